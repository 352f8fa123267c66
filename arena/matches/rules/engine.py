"""A game made ready to play: its rules, its languages and, once they are needed, its compiled kernels."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from arena.errors import ArenaError, suggest
from arena.game.blame import blame
from arena.game.interface import Game
from arena.game.loader import GAME_MODULE, GameLike, from_source, load_game, renamed
from arena.game.reach import Reach
from arena.gp.language import Language
from arena.gp.machine import build_machine
from arena.gp.memory import count_registers
from arena.gp.programs import Programs
from arena.lanes.memory import Kernel, Memory
from arena.lanes.native import Native, compile_table_kernel
from arena.lanes.overflow import line_of
from arena.matches.rules.audit import audit, refuse
from arena.matches.rules.kernels import OVERFLOW, RESULTS, Rules
from arena.matches.rules.plain_primitives import PlainPrimitive
from arena.matches.rules.seats import Seat
from arena.matches.rules.states import StateRows

T = TypeVar("T")

Options = Mapping[str, Any] | None
"""A game's options, as `--set` gives them."""


class CompiledRules(NamedTuple):
    start: Native
    sense: Native
    step: Native
    finish: Native


class Engine(Rules):
    """Its seats have `memory` registers of each type. Each size has kernels of its own, so none pays for another."""

    def __init__(self, game: Game, memory: int = 0) -> None:
        super().__init__(game, memory)
        self._compiled: dict[int, CompiledRules] = {}
        self._by_memory = {memory: self}

    def with_memory(self, memory: int) -> "Engine":
        """The engine of the same game whose seats have this many registers of each type."""
        if memory not in self._by_memory:
            engine = Engine(self.game, memory)
            engine._by_memory = self._by_memory
            self._by_memory.setdefault(memory, engine)
        return self._by_memory[memory]

    def with_memory_for(self, programs: Sequence[Programs]) -> "Engine":
        """This engine, or one with more memory if any of these programs needs it. They are by role or by seat."""
        sizes = [
            int(count_registers(seat.language, group).max(initial=0)) // (2 if seat.has_vectors else 1)
            for seat, group in zip(self.seats, programs)
        ]
        return self.with_memory(max(self.memory, *sizes))

    def language(self, role: str) -> Language:
        return self.seats[self.side_of(role)].language

    def side_of(self, role: str) -> int:
        names = [known.name for known in self.roles]
        if role not in names:
            raise ArenaError(f"{self.game.name} has no role '{role}'. {suggest(role, names)}")
        return names.index(role)

    def need_two_sides(self, what: str) -> None:
        if self.sides != 2:
            raise ArenaError(f"{what} is for games of two sides, and {self.game.name} has {self.sides}.")

    def even_episodes(self, episodes: int) -> int:
        """The episodes to play when so many are asked for. Only a free-for-all rounds them, as 16 seldom suits it."""
        return self.whole_rotations(episodes) if self.rotations > 2 and episodes > 0 else episodes

    @property
    def has_one_kind_of_opponent(self) -> bool:
        return self.sides > 1 and len(self.roles) <= 2

    def need_one_kind_of_opponent(self, what: str) -> None:
        if self.sides == 1:
            raise ArenaError(f"{what} needs an opponent, and {self.game.name} has one side.")
        if len(self.roles) > 2:
            raise ArenaError(f"{what} is for games of one role or two, and {self.game.name} has {len(self.roles)}.")

    def need_a_player_a_side(self, count: int) -> None:
        if count != self.sides:
            takes = "a strategy" if self.sides == 1 else f"{self.sides} strategies, one for each side"
            order = "" if self.symmetric else f" ({', '.join(role.name for role in self.roles)})"
            raise ArenaError(f"{self.game.name} takes {takes}{order}, not {count}. Any side can be played by `random`.")

    def whole_rotations(self, episodes: int) -> int:
        """The most episodes, up to so many, in which each seat plays each side equally often; at least one round."""
        return max(episodes // self.rotations, 1) * self.rotations

    def rival_of(self, side: int) -> Seat:
        """The seat of the next side: with two sides, the other."""
        return self.seats[(side + 1) % self.sides]

    def other_seats(self, side: int) -> list[Seat]:
        return [*self.seats[:side], *self.seats[side + 1 :]]

    def for_each_seat(self, by_role: Sequence[T]) -> list[T]:
        """With one role, all the seats may share one item."""
        return list(by_role) * (len(self.seats) // len(by_role))

    def observe(self, world: Memory, *seats: Memory) -> None:
        """All that strategies read, in one kernel, for running on NumPy."""
        self.sense(world, *seats)
        for index, seat in enumerate(self.seats):
            for name in seat.noise:
                self.noise(index, name, world, *seats)

    @property
    def kernels(self) -> CompiledRules:
        """For a compiled game only. They are compiled again if its whole numbers prove larger than was assumed."""
        if (level := self.prepared_for) not in self._compiled:
            with blame(self.game.path):
                kernels = map(self._compile, (self.start, self.sense, self.step, self.finish))
                self._compiled.setdefault(level, CompiledRules(*kernels))
        return self._compiled[level]

    @property
    def prepared_for(self) -> int:
        return self.states.prepared_for if isinstance(self.states, StateRows) else 0

    def prepare(self, world: np.ndarray) -> None:
        """Have `kernels` suit the whole numbers that a world has come to hold."""
        if isinstance(self.states, StateRows):
            self.states.prepare(world)

    def results_in(self, world: np.ndarray) -> np.ndarray:
        """A view of the `result_rows` of a world, or of each of a stack of worlds."""
        return world[..., RESULTS : RESULTS + self.result_rows.count, :].view(np.float32)

    def check_overflow(self, world: np.ndarray) -> None:
        if self.guarded and (code := int(world[OVERFLOW].max())):
            refuse(
                self.game,
                "A whole number outgrows 32 bits (±2,147,483,647) here, so it would not be the one that Python gives.",
                line_of(code) or Reach(self.game).line_of_method("score"),
                "Make it a decimal number (start from 1.0, or write x * 1.0), keep it small with minimum(), % or &, "
                "split a board of bits over two numbers, or set `compiled = False` on the game.",
            )

    @cached_property
    def noise_kernels(self) -> list[dict[str, Native]]:
        """By seat and name, so that a match draws only the noise that is read. Uncompiled games have them too."""
        return [
            {name: self._compile(partial(self.noise, index, name)) for name in seat.noise}
            for index, seat in enumerate(self.seats)
        ]

    @cached_property
    def has_plain_primitives(self) -> bool:
        """If so there are no machines, and strategies run on NumPy."""
        return any(isinstance(primitive, PlainPrimitive) for primitive in self.seats[0].language.primitives)

    @cached_property
    def machines(self) -> list[Native]:
        if self.has_plain_primitives:
            return []
        with blame(self.game.path):
            return [build_machine(seat.language.primitives, seat.copies) for seat in self.seats]

    def _compile(self, kernel: Kernel) -> Native:
        return compile_table_kernel(kernel, 1 + len(self.seats))

    def compile(self) -> None:
        """Do now what the first match would otherwise wait for."""
        _ = self.machines, self.noise_kernels, self.game.compiled and self.kernels

    def __deepcopy__(self, memo: object) -> "Engine":
        """An engine holds nothing of any match, so copies of an episode share it."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Machine code cannot be pickled, and a game file is no module to import, so both are made again."""
        game = self.game
        if self.memory:
            return Engine.with_memory, (self.with_memory(0), self.memory)
        if type(game).__module__.startswith(GAME_MODULE):
            return _engine_from_source, (game.path, game.source, game.options, game.name)
        return engine_for, (game,)


def _engine_from_source(path: Path, source: bytes, options: Mapping[str, object], name: str) -> Engine:
    return engine_for(renamed(from_source(path, source, options), name))


def engine_of(game: GameLike, options: Options = None) -> Engine:
    return engine_for(load_game(game, **(options or {})))


def engine_for(game: Game) -> Engine:
    """Engines are kept, so a game with the same source and options compiles once a process."""
    return _engine(_Identity(game))


class _Identity:
    def __init__(self, game: Game) -> None:
        self.game, self.key = game, (type(game), repr(game.options))

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and self.key == other.key


@lru_cache(maxsize=16)
def _engine(identity: _Identity) -> Engine:
    engine = Engine(identity.game)
    if engine.guarded:
        audit(engine)
    return engine
