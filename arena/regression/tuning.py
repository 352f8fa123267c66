"""Tunes the constants inside a scaled program by Gauss-Newton steps on its squared error."""

import numpy as np

from arena.gp.language import CONSTANT
from arena.gp.machine import run_programs
from arena.gp.programs import Program, Programs
from arena.regression.runner import CaseRunner

TUNING_EVALUATIONS = 200
"""The most that tuning spends."""

_ROWS = 2000
_LENGTHS = (1.0, 0.5, 0.1)


def tuned(runner: CaseRunner, program: Program) -> tuple[Program, int]:
    """The program, with new constants if they gain more than chance would, and the evaluations spent.

    None of its trees may have a pole, and none gets one.
    """
    places = np.flatnonzero(program.symbols == CONSTANT)
    cases, step = runner.cases, -(-len(runner.cases) // _ROWS)
    inputs, targets = cases.inputs[:, ::step], cases.targets[::step].astype(np.float64)
    if not 0 < len(places) < len(targets) / 4:
        return program, 0

    def moved(base: Program, changes: np.ndarray) -> Programs:
        constants = np.tile(base.constants, (len(changes), 1))
        constants[:, places] += changes.clip(-1e6, 1e6)
        return Programs.of(Program(base.symbols, row) for row in constants)

    def fitted(columns: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Least-squares coefficients, and what they leave."""
        centred = (columns - columns.mean(axis=1, keepdims=True, dtype=np.float64)).T
        sizes = np.linalg.norm(centred, axis=0).clip(1e-30)
        coefficients = np.linalg.lstsq(centred / sizes, wanted - wanted.mean(), rcond=1e-5)[0] / sizes
        return coefficients, wanted - wanted.mean() - centred @ coefficients

    best, outputs, spent = program, run_programs(runner.language, Programs.of([program]), inputs)[0], 1
    coefficients, left = fitted(outputs, targets)
    while spent + len(places) + len(_LENGTHS) + 2 <= TUNING_EVALUATIONS:
        spent += len(places) + len(_LENGTHS)
        nudges = 1e-3 * (np.abs(best.constants[places]) + 0.1)
        slopes = coefficients @ (run_programs(runner.language, moved(best, np.diag(nudges)), inputs) - outputs)
        change = fitted(np.vstack([slopes, outputs]), left)[0][: len(places)] * nudges
        trials, before = moved(best, np.outer(_LENGTHS, change)), left @ left
        safe = runner.bounds.safe(trials)
        for index, values in enumerate(run_programs(runner.language, trials, inputs)):
            if safe[index].all() and (fit := fitted(values, targets))[1] @ fit[1] < left @ left:
                best, outputs, (coefficients, left) = trials[index], values, fit
        if left @ left >= 0.999 * before:
            break
    before, after = runner.squared_errors(Programs.of([program, best]))[0]
    pays = after < before * np.exp(-2 * len(places) / len(cases)) + 1e-6  # Akaike's criterion
    return best if pays else program, spent + 2
