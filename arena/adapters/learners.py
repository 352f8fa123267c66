"""The learning players of many worlds: their observations, actions and rewards. Both environments are built on it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from arena.adapters.compiled_worlds import CompiledWorlds
from arena.adapters.layout import Form, Layout, Part, mask_of, row_of
from arena.adapters.status import PER_SIDE, SCORE, TERMINATED, TO_MOVE, TRUNCATED
from arena.adapters.worlds import NO_ROW, SteppedWorlds, Worlds
from arena.errors import ArenaError
from arena.lanes.jit import jit
from arena.matches.players import IdlePlayer, PlayerLike
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import ROTATION

MAX_WORLDS = 100_000


class Opponent(NamedTuple):
    name: str
    player: PlayerLike


Opponents = Mapping[int, Opponent]
"""By seat: none, or one for each seat but the learners'."""


class Outcome(NamedTuple):
    """What a step has brought. Each array is (worlds, players)."""

    rewards: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    to_move: np.ndarray


class Learners:
    """Arrays have a first axis of worlds, and a second of the players who learn in one world.

    With `change_ends`, the learners of a one-role game meet their opponents from every side, as the starts say.
    """

    def __init__(
        self, engine: Engine, count: int, opponents: Opponents, shaping: bool = False, change_ends: bool = False
    ) -> None:
        if not isinstance(count, int | np.integer) or not 1 <= count <= MAX_WORLDS:
            raise ArenaError(f"worlds is a whole number from 1 to {MAX_WORLDS:,}, not {count!r}.")
        self.count, self.opponents = int(count), opponents
        self.rotations = engine.rotations if change_ends and opponents else 1
        lineup: list[PlayerLike] = [IdlePlayer()] * engine.sides
        self.names = ["agents"] * engine.sides
        for seat, opponent in opponents.items():
            lineup[seat], self.names[seat] = opponent.player, opponent.name
        kind = CompiledWorlds if engine.game.compiled else SteppedWorlds
        self.worlds: Worlds = kind(engine, lineup, self.count, shaping)
        self.engine = self.worlds.engine

        seats = [seat for seat in range(engine.sides) if seat not in opponents]
        self.places = [(seat, player) for seat in seats for player in range(engine.seats[seat].role.players)]
        """Each learning player's seat, and its number there."""
        self.layouts = {seat: Layout(self.engine.seats[seat]) for seat in seats}
        self.form = Form(*self.layouts.values())
        self._sense_rows = self._rows({seat: own.senses for seat, own in self.layouts.items()}, self.form.senses)
        self._legal_rows = self._rows({seat: own.legal for seat, own in self.layouts.items()}, self.form.options)
        self._action_rows, self._action_columns = self._action_places()
        self._seats = np.array([seat for seat, _ in self.places])
        self.sides = np.tile(self._seats, (self.count, 1))
        self.paid = np.zeros((self.count, len(self.places)))
        """The sum of each player's rewards in this episode."""

    def _row(self, seat: int, player: int, part: Part) -> int:
        return self.worlds.first_rows[seat] + row_of(part, self.engine.seats[seat], player)

    def _rows(self, parts: dict[int, list[Part]], width: int) -> np.ndarray:
        """The rows of each seat's `parts`, player by player, and padded to one width."""
        rows = np.full((len(self.places), width), NO_ROW)
        for index, (seat, player) in enumerate(self.places):
            rows[index, : len(parts[seat])] = [self._row(seat, player, part) for part in parts[seat]]
        return rows.ravel()

    def _action_places(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row that holds an action, and the column of `act`'s values that fills it."""
        rows, columns = [], []
        for index, (seat, player) in enumerate(self.places):
            layout, first = self.layouts[seat], index * (self.form.numbers + self.form.options)
            parts = list(enumerate(layout.ratings, first + self.form.numbers))
            for option in range(self.engine.seats[seat].options):  # the numbers are the same whichever option is taken
                parts += enumerate([part._replace(option=option) for part in layout.numbers], first)
            rows += [self._row(seat, player, part) for _, part in parts]
            columns += [column for column, _ in parts]
        return np.array(rows), np.array(columns)

    def begin(self, chosen: np.ndarray, starts: np.ndarray) -> None:
        self.paid[chosen] = 0
        if self.rotations > 1:
            self.sides[chosen] = (self._seats + starts[ROTATION, chosen, None]) % self.rotations
        self.worlds.begin(chosen, starts)

    def act(self, numbers: np.ndarray, choices: np.ndarray) -> None:
        """`numbers` is float32 (worlds, players, numbers). An illegal choice gives way to the first legal option."""
        if self.form.options:
            ratings = choices[..., None] == np.arange(self.form.options)
            numbers = np.concatenate([numbers, ratings], axis=2)
        self.worlds.write(self._action_rows, numbers.reshape(self.count, -1), self._action_columns)

    def senses(self) -> np.ndarray:
        return self.worlds.read(self._sense_rows).reshape(self.count, len(self.places), self.form.senses)

    def masks(self) -> np.ndarray:
        return mask_of(self.worlds.read(self._legal_rows).reshape(self.count, len(self.places), -1) > 0)

    def ended(self) -> np.ndarray:
        status = self.worlds.status
        return status[:, TERMINATED] + status[:, TRUNCATED] > 0

    def to_move(self) -> np.ndarray:
        return np.take_along_axis(self.worlds.status, TO_MOVE + PER_SIDE * self.sides, axis=1) > 0

    def play_to_own_turn(self) -> None:
        """Let the opponents move, in every world where the learners cannot."""
        waiting = np.empty(self.count, bool)
        while self.opponents and _find_waiting(self.worlds.status, self.sides, waiting):
            self.worlds.advance(waiting)

    def collect(self) -> Outcome:
        """Pay the change in each side's score since the last call."""
        rewards, flags = np.empty(self.paid.shape), np.empty((3, *self.paid.shape), bool)
        _collect(self.worlds.status, self.sides, self.paid, rewards, flags)
        return Outcome(rewards, flags[0], flags[1], flags[2])


@jit
def _find_waiting(status: np.ndarray, sides: np.ndarray, waiting: np.ndarray) -> int:
    """Flag the worlds that are under way but in which the learners' side is not to move, and count them."""
    count = 0
    for world in range(len(status)):
        ended = status[world, TERMINATED] > 0 or status[world, TRUNCATED] > 0
        waiting[world] = not ended and status[world, TO_MOVE + PER_SIDE * sides[world, 0]] == 0
        count += waiting[world]
    return count


@jit
def _collect(status: np.ndarray, sides: np.ndarray, paid: np.ndarray, rewards: np.ndarray, flags: np.ndarray) -> None:
    """Fill `rewards` and `flags`, which are those of an `Outcome`, and bring `paid` up to the scores."""
    for world in range(len(status)):
        for player in range(sides.shape[1]):
            side = sides[world, player]
            score = status[world, SCORE + PER_SIDE * side]
            rewards[world, player] = score - paid[world, player]
            paid[world, player] = score
            flags[0, world, player] = status[world, TERMINATED] > 0
            flags[1, world, player] = status[world, TRUNCATED] > 0
            flags[2, world, player] = status[world, TO_MOVE + PER_SIDE * side] > 0
