"""Figures for the log. They are taken in every generation, so they must cost little beside even a cheap one."""

import math
from collections import Counter

import numpy as np

from arena.gp.programs import Programs
from arena.lanes.jit import jit


def loggable(number: float, digits: int | None = None) -> float | None:
    """JSON has no NaN."""
    if not math.isfinite(number):
        return None
    return float(number) if digits is None else round(float(number), digits)


def median(values: np.ndarray) -> float:
    """As `np.median`, which takes ten times as long on a population."""
    ordered, count = np.sort(values), len(values)
    return math.nan if math.isnan(ordered[-1]) else (ordered[(count - 1) // 2] + ordered[count // 2]) / 2


def tied_share(fitness: np.ndarray) -> float:
    """The share of a population that has its commonest fitness. At 1, selection has nothing to go by."""
    return max(Counter(np.fmax(fitness, -np.inf).tolist()).values()) / len(fitness)


def diversity(programs: Programs) -> float:
    """The share of programs that differ in more than their constants."""
    hashes = np.zeros(len(programs), np.uint64)
    _hash_shapes(programs.symbols, programs.starts, hashes)
    hashes.sort()
    return round((1 + int(np.count_nonzero(hashes[1:] != hashes[:-1]))) / len(programs), 4)


@jit
def _hash_shapes(symbols: np.ndarray, starts: np.ndarray, hashes: np.ndarray) -> None:
    for program in range(len(hashes)):
        bits = np.uint64(0)
        for node in range(starts[program], starts[program + 1]):
            bits = (bits + np.uint64(symbols[node] + 1)) * np.uint64(0x9E3779B97F4A7C15)
        hashes[program] = bits
