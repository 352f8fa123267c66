"""Reads the checkpoints of Arena 0.1, which hold the same state under other names."""

import re

import numpy as np

from arena.store.arrays import Arrays

_RENAMED = (
    (r"(task\.surrogate|task\.ranker|population0\.surrogate)\.", "search.surrogate.model."),
    (r"search\.surrogate\.model\.played_", "search.surrogate.model.played."),
    (r"population(\d)\.(bits|cases)", r"search.optimizers.\1.members"),
    (r"population(\d)\.", r"search.optimizers.\1.members."),
    (r"fitness(\d)", r"search.optimizers.\1.fitness"),
    (r"task\.(steps|checks)", r"search.evaluator.referee.\1"),
    (r"task\.archive(\d)\.", r"search.evaluator.pools.\1.archive."),
    (r"task\.champions(\d)\.", r"search.evaluator.pools.\1.programs."),
    (r"task\.players(\d)\.", r"search.surrogate.seats.\1.programs."),
    (r"task\.probes(\d)", r"search.surrogate.probes.\1"),
    (r"task\.relearn_at", "search.surrogate.relearn_at"),
    (r"task\.(best|solution)", r"search.evaluator.champion.\1"),
    (r"task\.", "search.evaluator."),
)
_MODEL = "search.surrogate.model."
_ENSEMBLES = {"": "ensemble", "second_": "second", "good_": "among_good"}
_PACKED = {
    f"{_MODEL}counts": ("saved", "screened", "audited", "right", "fallbacks", "told", "learning_doubt"),
    f"{_MODEL}seconds": ("own_seconds", "real_seconds"),
    "search.evaluator.standing": ("champion_error", "champion_charge"),
}
"""Arrays of numbers that now have names of their own."""


def upgraded(old: Arrays, fresh: Arrays) -> Arrays:
    """A checkpoint of either format in today's. The first lacks what follows from the settings, which is in `fresh`."""
    if "fitness0" not in old:
        return old
    new = fresh | {_renamed(name): array for name, array in old.items()}
    new["search.evaluator.spent"] = new["search.evaluator.referee.spent"] = old["spent"]
    if "task.solution" in old:
        new["search.evaluator.champion.curve"] = old["task.curve"]
        for name in filter(re.compile(r"population\d\.bits").fullmatch, old):
            new[_renamed(name)] = np.unpackbits(old[name], axis=1, count=len(old["task.solution"])).astype(bool)
    for packed in _PACKED.keys() & new.keys():
        owner = packed.rpartition(".")[0]
        new |= {f"{owner}.{name}": number for name, number in zip(_PACKED[packed], new[packed], strict=True)}
    for prefix, name in _ENSEMBLES.items():
        if f"{_MODEL}{prefix}shapes" in new:
            new |= _split_ensemble(new, _MODEL + prefix, f"{_MODEL}{name}.members")
    return new


def _renamed(name: str) -> str:
    for pattern, replacement in _RENAMED:
        name = re.sub(f"^{pattern}", replacement, name)
    return name


def _split_ensemble(arrays: Arrays, prefix: str, path: str) -> Arrays:
    """Its SVMs were joined end to end."""
    shapes = arrays[f"{prefix}shapes"].reshape(-1, 3)
    weights = np.split(arrays[f"{prefix}weights"], shapes[:, 0].cumsum())
    support = np.split(arrays[f"{prefix}support"], shapes[:, 1:].prod(axis=1).cumsum())
    members = {f"{path}.length": np.array(len(shapes))}
    for i, shape in enumerate(shapes):
        members[f"{path}.{i}.weights"], members[f"{path}.{i}.support"] = weights[i], support[i].reshape(shape[1:])
        members |= {f"{path}.{i}.{name}": arrays[prefix + name][i] for name in ("bias", "gamma")}
    return members
