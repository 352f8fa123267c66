"""SVMs fitted one after another, whose say fades with age (Hasegawa and others, 2014, equation 1)."""

from dataclasses import dataclass, field, replace

import numpy as np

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
        self.members = [replace(m, weights=np.append(m.weights, np.zeros(added))[-kept:]) for m in self.members]

    def margins(self, features: np.ndarray) -> np.ndarray:
        """The members' weighted mean: above zero for True, and near zero when unsure."""
        say = self.alpha ** np.arange(len(self.members))
        say = say / say.sum()
        if self.kernel == "linear" and not self.votes:  # a sum of linear functions is one linear function
            weights, bias = [member.weights for member in self.members], [member.bias for member in self.members]
            return features @ (say @ np.array(weights)) + say @ np.array(bias)
        margins = np.array([member.margins(features) for member in self.members])
        return say @ (np.sign(margins) if self.votes else margins)
