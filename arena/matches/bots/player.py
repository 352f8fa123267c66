"""A bot as a `Player`: it gathers what the bot may know from the seat, and writes the bot's answer there."""

import hashlib
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from copy import copy, deepcopy
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from arena.errors import about
from arena.game.blame import blame
from arena.game.interface import Game
from arena.gp.primitives import VECTOR
from arena.lanes.memory import PlainMemory
from arena.lanes.value import Value
from arena.lanes.vec import Vec
from arena.matches.bots.calling import caller_for, loaded
from arena.matches.bots.chance import lending_global_random
from arena.matches.bots.code import Code, Entry
from arena.matches.bots.faults import BotError, Fault
from arena.matches.bots.situation import Layout, Needs, Sense, Situation
from arena.matches.players import IdlePlayer, Player
from arena.matches.rules.batches import SeatView
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import CLOCK, KEY, ROTATION
from arena.matches.rules.seats import LEGAL
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import stepper_for

_WIDEST_BATCH, _WIDEST_PLAYER_BY_PLAYER = 8192, 64


class Brain(Protocol):
    """A loaded bot that is ready for a batch of episodes, in this process or in another."""

    @property
    def needs(self) -> Needs: ...

    @property
    def senses(self) -> list[str]:
        """Those of the layout's that it is to be given."""

    @property
    def shares_chance(self) -> bool: ...

    def answer(self, situation: Situation) -> np.ndarray: ...


class LocalBrain:
    """What the bot prints goes to standard error, as standard output may be a command's JSON."""

    def __init__(self, entry: Entry, layout: Layout) -> None:
        self._caller = caller_for(entry, layout)
        self.needs, self.senses, self.shares_chance = self._caller.needs, self._caller.senses, False

    def answer(self, situation: Situation) -> np.ndarray:
        with lending_global_random(), redirect_stdout(sys.stderr):
            outputs = self._caller.answer(situation)
        self.shares_chance = self._caller.shares_chance
        return outputs


class LocalBrains:
    """Loads the code once, for any number of seats."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._entry: Entry | None = None

    def __call__(self, layout: Layout) -> Brain:
        if self._entry is None:
            with lending_global_random(), redirect_stdout(sys.stderr):
                self._entry = loaded(self._code, layout.role)
        return LocalBrain(self._entry, layout)


@dataclass
class _Learnt:
    """What all the seated copies of a player have found out about its bot."""

    widest: int


class BotPlayer(Player):
    """Plays some of a side's players, by default all. Making one loads the bot, so one that cannot play is refused."""

    def __init__(
        self, name: str, brains: Callable[[Layout], Brain], engine: Engine, role: str, players: Sequence[int] = ()
    ) -> None:
        self.name, self._brains, self._extras = name, brains, _extra_names(engine, engine.side_of(role))
        self._players = tuple(players or range(engine.roles[engine.side_of(role)].players))
        needs = self.for_seat(engine, engine.side_of(role))._brain.needs
        self._learnt = _Learnt(_WIDEST_BATCH if needs.is_batch else _WIDEST_PLAYER_BY_PLAYER)

    @property
    def widest(self) -> int:
        return self._learnt.widest

    def for_seat(self, engine: Engine, index: int) -> "BotPlayer":
        player = copy(self)
        player._sit(engine, index)
        return player

    def _sit(self, engine: Engine, index: int) -> None:
        self._engine, self._seat = engine, index
        self._layout = _layout(engine, index, self._players, self._extras)
        is_whole_side = len(self._players) == engine.seats[index].role.players
        self._own: Any = slice(None) if is_whole_side else list(self._players)
        try:
            self._brain: Brain = self._brains(self._layout)
        except Fault as fault:
            raise BotError(self.name, fault, index) from fault.__cause__
        self._has_turns = _has_own(engine.game, "turn")
        self.reads = self._brain.senses
        self.reads_state = self._has_turns or self._brain.needs.takes_extras

    def reset(self, view: SeatView) -> None:
        self._count = len(np.trim_zeros(view.alive, "b")) or len(view.alive)  # the lanes after those are padding
        self._seeds, self._fresh = np.zeros(self._count, np.int64), np.zeros(self._count, bool)
        self.restart(view, np.arange(self._count))

    def restart(self, view: SeatView, episodes: np.ndarray) -> None:
        """The seed is a one-way hash, since the episode's key would give away the cards that were dealt."""
        keys = np.vstack([view.world.rows[KEY : KEY + 2], self._sides(view)]).T[episodes].astype("<i4", "C")
        salt = bytes(self._players[:1])  # the members of a team draw apart
        digests = b"".join(hashlib.blake2b(key, digest_size=8, salt=salt).digest() for key in keys)
        self._seeds[episodes] = np.frombuffer(digests, "<u8") >> 2
        self._fresh[episodes] = True

    def act(self, view: SeatView) -> None:
        count = self._count
        active = view.alive[:count]
        if self._has_turns:
            active &= self._is_own_turn(view)[:count]
        if not active.any():
            return
        clock = view.world.rows[CLOCK, :count]
        extras = self._extra_senses(view, active) if self._brain.needs.takes_extras else []
        registers = view.registers[:count, self._own, :, : view.seat.input_count]
        rotation = view.world.rows[ROTATION, :count]
        try:
            outputs = self._brain.answer(
                Situation(registers, active, self._fresh, clock, rotation, self._seeds, extras)
            )
        except Fault as fault:
            fault.episode = int(active.argmax()) if fault.episode is None else fault.episode
            raise BotError(self.name, fault, self._seat, 1 + int(clock[fault.episode])) from fault.__cause__
        self._fresh = np.zeros(count, bool)
        if self._brain.shares_chance:
            self._learnt.widest = 1
        place = 0
        for name, is_vector in self._layout.actions.items():
            view.actions[name][:count, self._own] = outputs[..., slice(place, place + 2) if is_vector else place]
            place += 1 + is_vector

    def _sides(self, view: SeatView) -> np.ndarray:
        return (view.world.rows[ROTATION] + self._seat) % self._engine.sides

    def _is_own_turn(self, view: SeatView) -> np.ndarray:
        with blame(self._engine.game.path), np.errstate(all="ignore"):
            turn = self._engine.game.turn(self._engine.states.load(view.world))
        sides = self._sides(view)
        return sides == (sides if turn is None else turn.data if isinstance(turn, Value) else turn)

    def _extra_senses(self, view: SeatView, active: np.ndarray) -> list[list[dict[str, Any]] | None]:
        engine, world, sides = self._engine, view.world, self._sides(view).tolist()
        extras: list[list[dict[str, Any]] | None] = [None] * len(active)
        for lane in active.nonzero()[0].tolist():
            state = engine.states.load(PlainMemory(world.rows[:, lane : lane + 1]) if engine.game.compiled else world)
            extras[lane] = [_offered(engine.game, state, sides[lane], player, self._extras) for player in self._players]
        return extras


def _has_own(game: Game, method: str) -> bool:
    return getattr(getattr(game, method), "__func__", None) is not getattr(Game, method)


def _offered(game: Game, state: Any, side: int, player: int, names: Sequence[str] | None = None) -> dict[str, Any]:
    with blame(game.path):
        offered = game.sense_for_bots(state, side, player)
        if not isinstance(offered, Mapping) or (names is not None and offered.keys() != set(names)):
            raise about("sense_for_bots", TypeError("sense_for_bots() must return a dict, always with the same names"))
        # An uncompiled game may hand out a part of its very state, which a bot must not be able to change.
        return dict(offered) if game.compiled else deepcopy(dict(offered))


def _extra_names(engine: Engine, side: int) -> tuple[str, ...]:
    if not _has_own(engine.game, "sense_for_bots"):
        return ()
    stepper = stepper_for(engine, [IdlePlayer()] * len(engine.seats))
    stepper.begin(episode_starts(0, 1, rotations=engine.rotations))
    names = tuple(_offered(engine.game, stepper.state(), side, 0))
    with blame(engine.game.path):
        for name in engine.seats[side].language.inputs.keys() & names:
            raise about("sense_for_bots", ValueError(f"sense_for_bots() gives '{name}', which is a sense. Rename one"))
    return names


def _layout(engine: Engine, index: int, players: tuple[int, ...], extras: tuple[str, ...]) -> Layout:
    seat = engine.seats[index]
    role, places = seat.role, seat.language.input_registers
    by_option = {*seat.option_senses, *seat.automatic_senses, *seat.noise} if role.choice else set()
    senses = {
        name: Sense(places[name], seat.language.inputs[name] == VECTOR, name in by_option)
        for name in [*seat.sense_names, *seat.automatic_senses, *seat.noise]
    }
    actions = {name: kind is Vec for name, kind in role.actions.items()}
    return Layout(role.name, players, senses, extras, actions, role.choice, role.options, places.get(LEGAL))
