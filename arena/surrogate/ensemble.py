"""SVMs fitted one after another, whose say fades with age (Hasegawa and others, 2014, equation 1)."""

from dataclasses import dataclass, field

import numpy as np

from arena.store.runs import Arrays
from arena.surrogate.machines import Kernel, Machine, fit_machine

MAX_MEMBERS = 100
MAX_ROWS = 6_000
_FADED = 0.01
"""An SVM is dropped once its weight is below this."""


@dataclass
class Ensemble:
    """A classifier over rows of features, which should be finite and of the order of 1. Labels are True or False."""

    alpha: float
    """The SVM fitted k relearnings ago has weight alpha ** k. With 0, the latest decides alone."""
    kernel: Kernel = "linear"
    votes: bool = False
    """Whether each SVM gives only its label, as in the paper, and not its margin."""
    bias: bool = True
    members: list[Machine] = field(default_factory=list)
    """The latest comes first."""

    def learn(self, features: np.ndarray, labels: np.ndarray) -> None:
        """Add an SVM fitted to these rows, or to an even spread of MAX_ROWS of them. Both labels must occur."""
        by_label, step = np.argsort(labels, kind="stable"), -(-len(labels) // (MAX_ROWS - 1))
        rows = np.union1d(by_label[::step], by_label[-1])  # the two ends keep a rare label from being lost
        self.add(fit_machine(features[rows], labels[rows], self.kernel, self.bias))

    def add(self, machine: Machine) -> None:
        members = [machine, *self.members][:MAX_MEMBERS]
        self.members = [member for age, member in enumerate(members) if self.alpha**age >= _FADED]

    def slide(self, added: int, kept: int) -> None:
        """For linear SVMs whose features are a queue: `added` have joined its end, and only the last `kept` stay."""
        self.members = [m._replace(weights=np.append(m.weights, np.zeros(added))[-kept:]) for m in self.members]

    def margins(self, features: np.ndarray) -> np.ndarray:
        """The members' weighted mean: above zero for True, and near zero when unsure."""
        say = self.alpha ** np.arange(len(self.members))
        say = say / say.sum()
        if self.kernel == "linear" and not self.votes:  # a sum of linear functions is one linear function
            weights, bias, _, _ = zip(*self.members)
            return features @ (say @ np.array(weights)) + say @ np.array(bias)
        margins = np.array([member.margins(features) for member in self.members])
        return say @ (np.sign(margins) if self.votes else margins)

    def pack(self, prefix: str = "") -> Arrays:
        """Members are joined end to end, since a checkpoint pays for each array that it holds."""
        arrays = {"shapes": np.array([(len(m.weights), *m.support.shape) for m in self.members], np.int64)}
        for name in Machine._fields:
            arrays[name] = np.concatenate([np.empty(0), *(getattr(m, name).ravel() for m in self.members)])
        return {prefix + name: array for name, array in arrays.items()}

    def unpack(self, arrays: Arrays, prefix: str = "") -> None:
        arrays = {name: arrays[prefix + name] for name in ("shapes", *Machine._fields)}
        shapes = arrays["shapes"].reshape(-1, 3)
        weights = np.split(arrays["weights"], shapes[:, 0].cumsum())
        support = np.split(arrays["support"], shapes[:, 1:].prod(axis=1).cumsum())
        self.members = [
            Machine(weights[i].copy(), arrays["bias"][i], support[i].reshape(shape[1:]).copy(), arrays["gamma"][i])
            for i, shape in enumerate(shapes)
        ]
