"""Checks that the numbers stay finite, and that compiled rules give the same ones as NumPy."""

from contextlib import suppress
from typing import Any

import numpy as np

from arena.authoring.checks.findings import Findings
from arena.errors import GameError
from arena.game.snapshots import NOT_FINITE, snapshot
from arena.lanes.grid import Grid
from arena.lanes.operations import FLOAT
from arena.lanes.parts import field_of, map_leaves
from arena.lanes.probe import CodeLine, Probe, probing
from arena.lanes.structures import leaves
from arena.lanes.value import is_number, kind_of
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import ALIVE, RESULTS
from arena.matches.rules.seats import Seat
from arena.matches.rules.starts import episode_starts
from arena.matches.rules.states import StateRows
from arena.matches.stepping.steppers import NumpyStepper, Stepper

_STAY_FINITE = (
    "Write v.unit() for v / v.length(), divide by maximum(x, 1e-9), take sqrt(maximum(x, 0)), and clip() what grows."
)
_ONE_SPOT = "all bodies on one spot"
_COMPARED_STEPS = (3, 40)
"""With the last. Large rules take a good part of a second for a step on NumPy."""
_QUIET_NAN = 0x7FC00000


class Arithmetic:
    def __init__(self, engine: Engine, findings: Findings) -> None:
        self.engine, self.findings, self.source = engine, findings, findings.source
        self._paths: dict[int, str] = {}
        self._decimals: list[int] = []
        if isinstance(states := engine.states, StateRows):
            for path, leaf in leaves(states.example).items():
                cells = leaf.width * leaf.height if isinstance(leaf, Grid) else 1
                rows = range(states.rows[path], states.rows[path] + cells)
                self._paths |= dict.fromkeys(rows, path)
                self._decimals += rows if states.kinds[path] == FLOAT else []
        self._sentinels: set[str] = set()
        """Fields that begin infinite on purpose, such as a record to beat."""

    def advance(self, stepper: Stepper, clock: int, label: str, compare: bool = False) -> bool:
        """`stepper.advance()`, checked."""
        compiled, world = self.engine.game.compiled, stepper.memories[0].rows
        alive = world[ALIVE] != 0
        before = [memory.rows.copy() for memory in stepper.memories] if compiled else []
        if clock == 0:
            self._sentinels |= {path for path, text, _ in self._wild_fields(stepper, alive) if text != "nan"}
        going = stepper.advance()
        # Walking a Python state is slow, and a NaN seldom goes away.
        for path, text, lane in self._wild_fields(stepper, alive) if compiled or not going or clock % 16 == 0 else ():
            if text == "nan" or path not in self._sentinels:
                line = self._line_that_makes(text, stepper, before, lane) if compiled else None
                field = self.source.line_of(field_of(path))
                self._report(f"{path} is {text} after step {clock + 1}", label, line or field)
        rows = self.engine.result_rows
        for method, own in (("score", rows.scores), ("shaping", rows.fitness)) if not going else ():
            if not np.isfinite(stepper.results[own]).all():
                self._report(f"{method}() is NaN or infinite", label, self.source.line_of(method))
        if compare and compiled and (clock in _COMPARED_STEPS or not going):
            self._compare(stepper, before, alive)
        return going

    def check_senses(self, seat: Seat, senses: np.ndarray, label: str) -> None:
        """`senses` has a row for each input register."""
        for register in np.flatnonzero(~np.isfinite(senses).all(axis=1))[:1]:
            name = [name for name, first in seat.language.input_registers.items() if first <= register][-1]
            self._report(f"the sense '{name}' is NaN or infinite", label, self.source.line_of_key(name))

    def check_one_spot(self, stepper: Stepper, seed: int) -> None:
        """Play seldom puts two bodies in exactly one place, but a long run will."""
        left, bottom, right, top = self.engine.game.view
        spot = {".x": 0.45 * left + 0.55 * right, ".y": 0.45 * bottom + 0.55 * top}

        def moved(path: str, leaf: Any) -> Any:
            return spot.get(path[-2:], leaf) if is_number(leaf) and kind_of(leaf) == FLOAT else leaf

        stepper.begin(episode_starts(seed, stepper.width))
        stepper.think()  # a fault that needs no crowd is reported as such
        states, world = self.engine.states, stepper.memories[0]
        with suppress(TypeError, RecursionError):  # an uncompiled game's state may be anything
            states.store(world, map_leaves(moved, "state", states.load(world)))
            world.commit()
        try:
            stepper.think()
            for seat, memory in zip(self.engine.seats, stepper.memories[1:]):
                inputs = seat.input_count
                self.check_senses(
                    seat, memory.rows[: inputs * seat.copies].view(np.float32).reshape(inputs, -1), _ONE_SPOT
                )
                memory.rows[inputs * seat.copies :] = 0  # so that they stay there
            self.advance(stepper, 0, f"{_ONE_SPOT} and zero actions")
        except GameError as error:
            if isinstance(error.__cause__, ArithmeticError):  # any other may only mean that no such state can arise
                self.findings.add(f"With {_ONE_SPOT}: {error}", None, _STAY_FINITE)

    def _report(self, what: str, label: str, line: int | CodeLine | None) -> None:
        if not self.findings.problems:  # the first NaN causes the others
            self.findings.add(f"The numbers do not stay finite: with {label}, {what}.", line, _STAY_FINITE)

    def _wild_fields(self, stepper: Stepper, alive: np.ndarray) -> list[tuple[str, str, int]]:
        """The path, value and lane of each number that is not finite."""
        if not self.engine.game.compiled:
            return [
                (path, text, 0) for path, text in snapshot({"state": stepper.state()}).items() if text in NOT_FINITE
            ]
        numbers = stepper.memories[0].rows[self._decimals].view(np.float32)
        places = zip(*np.nonzero(~np.isfinite(numbers) & alive))
        return [(self._paths[self._decimals[row]], str(numbers[row, lane]), lane) for row, lane in places]

    def _on_numpy(self, stepper: Stepper, memories: list[np.ndarray]) -> NumpyStepper:
        twin = NumpyStepper(self.engine, stepper.lineup, memories[0].shape[1])
        for memory, rows in zip(twin.memories, memories):
            memory.rows[:] = rows[: len(memory.rows)]
        return twin

    def _line_that_makes(self, text: str, stepper: Stepper, before: list[np.ndarray], lane: int) -> CodeLine | None:
        twin = self._on_numpy(stepper, [rows[:, lane : lane + 1] for rows in before])
        lines: dict[str, CodeLine | None] = {}
        with probing(Probe(not_finite=lines)):
            twin.advance()
        return lines.get(text) or next(filter(None, lines.values()), None)

    def _compare(self, stepper: Stepper, before: list[np.ndarray], alive: np.ndarray) -> None:
        """Take the same step on NumPy, from senses to results."""
        twin = self._on_numpy(stepper, before)
        twin.think()
        senses = [_differences(ours.rows, theirs, alive) for ours, theirs in zip(twin.memories[1:], before[1:])]
        twin.advance()
        rows = _differences(twin.memories[0].rows[RESULTS:], stepper.memories[0].rows[RESULTS:], alive)
        if (any(senses) or rows) and not self.findings.problems:
            what = "a sense or action" if any(senses) else self._paths.get(RESULTS + rows[0], "the score")
            self.findings.add(
                f"The compiled rules and the same rules on NumPy disagree about {what}.",
                self.source.line_of("sense" if any(senses) else "step"),
                "The rules must do the same at every call, and must not look inside a game value (.data, str).",
            )


def _differences(ours: np.ndarray, theirs: np.ndarray, lanes: np.ndarray) -> list[int]:
    """The rows whose bits differ. The sign of a NaN does not count."""
    a, b = ours[:, lanes], theirs[: len(ours), lanes]
    both_nan = (a & 0x7FFFFFFF == _QUIET_NAN) & (b & 0x7FFFFFFF == _QUIET_NAN)
    return np.flatnonzero(((a != b) & ~both_nan).any(axis=1)).tolist()
