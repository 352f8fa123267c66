"""Runs populations of programs on fitness cases."""

from collections.abc import Callable, Iterator

import numpy as np

from arena.gp.bytecode import Bytecode, assemble
from arena.gp.language import Language
from arena.gp.machine import build_machine
from arena.gp.programs import Programs
from arena.lanes.operations import LANES
from arena.lanes.threads import spread
from arena.regression.blocks import add_up, aligned, answer, in_blocks
from arena.regression.bounds import Bounds
from arena.regression.cases import Cases
from arena.regression.readouts import solve_readouts, sum_count, summing_kernel

_ANSWERS_AT_ONCE = 400_000
_QUICK_WORK = 300_000
"""Programs times cases that take less time than handing them to other threads."""


class CaseRunner:
    """With `scaled`, an answer is the best weighted sum of a program's trees, leaving out any that could blow up.

    Without, a program is one tree: its value is the answer, or its sign chooses between two classes.
    """

    def __init__(self, language: Language, cases: Cases, scaled: bool, threads: int) -> None:
        self.language, self.cases, self.scaled, self.threads = language, cases, scaled, threads
        self.trees, self.scores = len(language.outputs), cases.classes or 1
        self.copies = 4 if len(cases) <= 4 * LANES else 8
        self.width = self.copies * LANES
        self._machine = build_machine(language.primitives, self.copies)
        self._inputs = in_blocks(cases.inputs, self.width)
        self._group = 16 + len(cases.inputs) // 2  # enough programs to be worth loading a block for
        if scaled:
            self._kernel = summing_kernel(self.trees, cases.classes, self.copies)
            self.bounds = Bounds(language, cases.inputs)
            stakes, targets = cases.stakes, cases.targets.astype(np.float64)
            self._wanted = in_blocks(np.stack([stakes, cases.targets]), self.width)
            self._wanted[-1, 0, len(cases) % self.width or self.width :] = 0
            self._weight = stakes.sum(dtype=np.float64)
            if cases.classes:
                self._means = np.bincount(targets.astype(np.intp), stakes, cases.classes) / self._weight
                self._means = self._means.clip(1e-9)
            else:
                self._means = np.array([targets.mean()])
            self._variance = 1 - (self._means**2).sum() if cases.classes else targets.var()

    def squared_errors(self, programs: Programs) -> tuple[np.ndarray, np.ndarray]:
        """Each scaled program's mean squared error, in one pass. A class's target is 1 on its cases and 0 elsewhere.

        With them come leverages: how much noise in the targets could show in a prediction for an extreme new case.
        """
        explained, reach = self._solve(programs, assemble(self.language, programs, self.copies), self._readouts(0))
        return np.maximum(self._variance - explained, 0), reach / len(self.cases)

    def readouts(self, programs: Programs, bytecode: Bytecode | None = None) -> np.ndarray:
        """(programs, scores, 1 + trees)."""
        readouts = self._readouts(len(programs))
        if self.scaled:
            self._solve(programs, bytecode or assemble(self.language, programs, self.copies), readouts)
        else:
            readouts[:, -1, 1] = 1
        return readouts

    def answers(self, programs: Programs) -> Iterator[tuple[slice, np.ndarray]]:
        """Runs of cases, each with answers of shape (programs, cases), so that memory does not grow with the cases."""
        bytecode = assemble(self.language, programs, self.copies)
        readouts = self.readouts(programs, bytecode)
        step = max(_ANSWERS_AT_ONCE // (len(programs) * self.width), 1)
        for first in range(0, len(self._inputs), step):
            rows = slice(first * self.width, min((first + step) * self.width, len(self.cases)))
            yield (
                rows,
                self._answer(bytecode, readouts, self._inputs[first : first + step])[:, : rows.stop - rows.start],
            )

    def _readouts(self, count: int) -> np.ndarray:
        return np.zeros((count, self.scores, 1 + self.trees), np.float32)

    def _registers(self, bytecode: Bytecode) -> np.ndarray:
        return aligned(bytecode.rows // self.copies, self.width)

    def _share_out(self, work: Callable[[slice], None], programs: int, cases: int) -> None:
        if programs * cases < _QUICK_WORK:
            return work(slice(programs))
        group = self._group
        spread(lambda begin, end: work(slice(begin * group, end * group)), -(-programs // group), self.threads)

    def _solve(self, programs: Programs, bytecode: Bytecode, readouts: np.ndarray) -> np.ndarray:
        """Fill `readouts`, unless it is empty. Returns a row of explained variances and one of reaches."""
        totals = np.zeros((len(programs), sum_count(self.trees, self.scores)))

        def work(some: slice) -> None:
            natives = self._machine.address, self._kernel.address
            scratch = self._registers(bytecode), aligned(self._group, totals.shape[1], LANES)
            add_up(*natives, bytecode.code, bytecode.entries[some], self._inputs, self._wanted, *scratch, totals[some])

        self._share_out(work, len(programs), len(self.cases))
        results, discriminant = np.empty((2, len(programs))), bool(self.cases.classes and len(readouts))
        scratch = np.zeros((self.trees + self.scores, self.trees)), *np.zeros((2, self.trees))
        ranges = self.bounds.ranges(programs)
        solve_readouts(totals / self._weight, ranges, self._means, discriminant, *scratch, readouts, *results)
        return results

    def _answer(self, bytecode: Bytecode, readouts: np.ndarray, inputs: np.ndarray) -> np.ndarray:
        answers = np.empty((len(readouts), len(inputs), self.width), np.float32)

        def work(some: slice) -> None:
            code = self._machine.address, bytecode.code, bytecode.entries[some]
            answer(*code, inputs, readouts[some], self._registers(bytecode), aligned(2, self.width), answers[some])

        self._share_out(work, len(readouts), 2 * len(inputs) * self.width)
        return answers.reshape(len(readouts), -1)
