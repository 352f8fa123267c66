"""Juillé and Pollack's competitive fitness: a program scores the cases that it solves and its opponent does not."""

import numpy as np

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
