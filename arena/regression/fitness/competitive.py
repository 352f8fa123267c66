"""Juillé and Pollack's competitive fitness: a program scores the cases that it solves and its opponent does not."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena.evolution.streams import Use, stream
from arena.regression.fitness.objective import CaseEvaluator
from arena.regression.settings import CaseSettings
from arena.tournament.topologies import Topology, check_match_count

_BYTES_AT_ONCE = 4_000_000


class SolvedCases:
    """A bit for each program and case, kept apart by what a case is worth."""

    def __init__(self) -> None:
        self._parts: list[tuple[float, np.ndarray]] = []

    def add(self, solved: np.ndarray, stakes: np.ndarray) -> None:
        """`solved` has shape (programs, cases)."""
        for stake in np.unique(stakes):
            packed = np.packbits(solved & (stakes == stake), axis=1)
            self._parts.append((float(stake), np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)]).view(np.uint64)))

    def play(self, pairs: np.ndarray) -> np.ndarray:
        """Both sides' one-sided counts. Their difference is that of the objective scores, and would add nothing."""
        results = np.zeros(pairs.shape)
        for stake, bits in self._parts:
            counts = np.bitwise_count(bits).sum(axis=1, dtype=np.int64)
            step = max(_BYTES_AT_ONCE // bits[0].nbytes, 1)
            for begin in range(0, len(pairs), step):
                some = pairs[begin : begin + step]
                both = np.bitwise_count(bits[some[:, 0]] & bits[some[:, 1]]).sum(axis=1, dtype=np.int64)
                results[begin : begin + step] += stake * (counts[some] - both[:, None])
        return results


def topology_of(settings: CaseSettings, populations: int) -> Topology:
    topology = Topology(settings.topology, [settings.population] * populations, settings.opponents)
    check_match_count(topology.matches)
    return topology


class CompetitiveEvaluator(CaseEvaluator):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.topology, self.stakes = topology_of(self.settings, 1), self.steering.stakes

    def assess(self, populations: Sequence[Any], generation: int) -> list[np.ndarray]:
        solved = SolvedCases()
        for rows, errors in self.case_errors(populations[0]):
            solved.add(errors <= self.tolerance, self.stakes[rows])
        return self.topology.run(solved.play, stream(self.settings.seed, generation, Use.PAIRING)).fitness
