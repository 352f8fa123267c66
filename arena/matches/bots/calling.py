"""Asks a bot for its actions: player by player, or a whole batch at once. It is the same in any process."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from arena.lanes.vec import Vec
from arena.matches.bots import answers
from arena.matches.bots.chance import Chance
from arena.matches.bots.code import BATCH, CHOOSE, BotFile, Code, Entry, load
from arena.matches.bots.faults import Fault
from arena.matches.bots.situation import Layout, Needs, Situation
from arena.matches.rules.choosing import best_legal

_SEED_MASK = 2**31 - 1  # so that any library takes it

OnMove = Callable[[int], object]
"""Is told the episode's place in the batch, before the bot is called for it."""


def loaded(code: Code, role: str) -> Entry:
    """What a file draws as it is run is the same every time."""
    Chance(0).enter(0)
    try:
        return load(code, role)
    except (Exception, SystemExit) as error:
        raise Fault.of(error, str(code.path) if isinstance(code, BotFile) else "") from error


def caller_for(entry: Entry, layout: Layout, on_move: OnMove | None = None) -> "Caller":
    if entry.form == CHOOSE and not layout.choice:
        raise Fault(f"It defines choose(), but {layout.role} has no choice to make. Call it act().", lines=entry.lines)
    return (BatchCaller if entry.form == BATCH else PlayerCaller)(entry, layout, on_move)


class Caller(ABC):
    """Holds what the bot remembers of one batch of episodes."""

    _ALSO_OFFERED: tuple[str, ...] = ("step", "seed", "player")

    def __init__(self, entry: Entry, layout: Layout, on_move: OnMove | None) -> None:
        self.entry, self.layout, self._on_move = entry, layout, on_move
        also = [*self._ALSO_OFFERED, *(["legal"] if layout.choice else [])]
        taken = entry.senses_taken(dict.fromkeys([*layout.senses, *layout.extras, *also]))
        self._senses = {name: layout.senses[name] for name in taken if name in layout.senses}
        self._extras = [name for name in taken if name in layout.extras]
        self._also = [name for name in taken if name not in self._senses and name not in self._extras]
        self.senses = list(self._senses)
        self.needs = Needs(entry.form == BATCH, bool(self._extras))
        self.shares_chance = False
        """Whether it has drawn from a global generator for a whole batch, whose episodes then depend on each other."""
        self._episode: int | None = None

    def answer(self, situation: Situation) -> np.ndarray:
        """float32 (episodes, players, options, outputs). It takes over the global generators."""
        with self._blamed():
            return self._answer(situation)

    @abstractmethod
    def _answer(self, situation: Situation) -> np.ndarray: ...

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            fault = Fault.of(error, self.entry.file)
            episode = self._episode if fault.episode is None else fault.episode
            raise Fault(fault.reason, episode, fault.lines or self.entry.lines) from error

    def _legal(self, registers: np.ndarray) -> np.ndarray:
        place = self.layout.legal_register
        return np.ones(registers.shape[:-1], bool) if place is None else registers[..., place] > 0


class PlayerCaller(Caller):
    """For `act` and `choose`, which get plain numbers."""

    def __init__(self, entry: Entry, layout: Layout, on_move: OnMove | None) -> None:
        super().__init__(entry, layout, on_move)
        self._begun: dict[int, tuple[Chance, list[Any]]] = {}
        """By episode: its chance, and the object of each player."""
        self._places = [(name, sense.register, sense.is_vector) for name, sense in self._senses.items()]

    def _answer(self, situation: Situation) -> np.ndarray:
        for episode in situation.fresh.nonzero()[0].tolist():
            self._begun.pop(episode, None)
        active = situation.active.nonzero()[0]
        clocks, seeds = situation.clock.tolist(), situation.seeds.tolist()
        found: list[float] = []
        for episode, of_players in zip(active.tolist(), situation.registers[active].tolist()):
            self._episode = episode
            if self._on_move:
                self._on_move(episode)
            bots = self._enter(episode, seeds[episode], clocks[episode])
            for place, (player, bot, by_option) in enumerate(zip(self.layout.players, bots, of_players)):
                known = {"step": clocks[episode], "seed": (seeds[episode] + player) & _SEED_MASK, "player": player}
                others = {name: known[name] for name in self._also if name in known}
                if self._extras:
                    others |= {name: situation.extras[episode][place][name] for name in self._extras}  # type: ignore[index]
                found += self._ask(bot, by_option, others)
        outputs = np.zeros((*situation.registers.shape[:3], self.layout.outputs), np.float32)
        with np.errstate(over="ignore"):
            outputs[active] = np.array(found, np.float32).reshape(-1, *outputs.shape[1:])
        return outputs

    def _enter(self, episode: int, seed: int, clock: int) -> list[Any]:
        if episode in self._begun:
            chance, bots = self._begun[episode]
            chance.enter(clock)
            return bots
        chance = Chance(seed)
        chance.enter(clock)
        bots = [self._new_bot(player) for player in self.layout.players]
        self._begun[episode] = chance, bots
        return bots

    def _new_bot(self, player: int) -> Any:
        if not self.entry.class_:
            return None
        bot = self.entry.class_()
        with suppress(TypeError):  # it has __slots__
            vars(bot).setdefault("player", player)
        return bot

    def _sensed(self, inputs: list[float]) -> dict[str, Any]:
        return {name: Vec(inputs[at], inputs[at + 1]) if vector else inputs[at] for name, at, vector in self._places}

    def _ask(self, bot: Any, by_option: list[list[float]], others: dict[str, Any]) -> list[float]:
        layout = self.layout
        function = self.entry.function if bot is None else getattr(bot, self.entry.form)
        if layout.legal_register is None:
            return answers.numbers(layout, function(**self._sensed(by_option[0]), **others))
        legal = [inputs[layout.legal_register] > 0 for inputs in by_option]
        sensed = [self._sensed(inputs) for inputs in by_option]
        if self.entry.form == CHOOSE:
            senses = {
                name: [one[name] for one in sensed] if sense.by_option else sensed[0][name]
                for name, sense in self._senses.items()
            }
            others |= {"legal": list(legal)} if "legal" in self._also else {}
            return answers.chosen(layout, function(**senses, **others), legal)
        found, ratings = [], []
        for senses, is_legal in zip(sensed, legal):
            others |= {"legal": is_legal} if "legal" in self._also else {}
            answer = function(**senses, **others)
            found += answers.numbers(layout, answer)
            ratings.append(answer[layout.choice])
        if hasattr(bot, "chose"):
            bot.chose(_taken(ratings, legal))
        return found


def _taken(ratings: list[Any], legal: list[bool]) -> int:
    """The option that the rules will take, which they decide in single precision."""
    with np.errstate(over="ignore"):
        return int(best_legal(np.array(ratings, np.float32).tolist(), legal))


class BatchCaller(Caller):
    """For `act_batch`, which gets arrays with a row for each player of each episode."""

    _ALSO_OFFERED = (*Caller._ALSO_OFFERED, "active", "fresh")
    _function: Callable[..., Any] | None = None

    def _answer(self, situation: Situation) -> np.ndarray:
        episodes, players, options, inputs = situation.registers.shape
        self._episode = first = int(situation.active.argmax())
        if self._on_move:
            self._on_move(first)
        registers = situation.registers.reshape(-1, options, inputs)
        legal, active = self._legal(registers), _by_row(situation.active, players)
        senses = {name: self._also_offered(name, situation, legal) for name in self._also}
        senses |= {name: _stacked(name, situation) for name in self._extras}
        for name, (at, is_vector, by_option) in self._senses.items():
            sense = registers[:, slice(None) if by_option else 0, slice(at, at + 2) if is_vector else at]
            senses[name] = sense.copy(order="K")  # the bot may keep it
        if is_new := self._function is None or situation.fresh.all():
            self._chance = Chance(int(situation.seeds[0]))
        with self._chance.watched(int(situation.seeds[first] + situation.clock[first]) & _SEED_MASK):
            if is_new or self._function is None:
                self._function = self.entry.class_().act_batch if self.entry.class_ else self.entry.function
            answer = self._function(**senses)
        self.shares_chance |= self._chance.was_drawn
        with np.errstate(over="ignore"):
            return answers.arrays(self.layout, answer, legal, active).reshape(episodes, players, options, -1)

    def _also_offered(self, name: str, situation: Situation, legal: np.ndarray) -> np.ndarray:
        players = np.array(self.layout.players)
        if name == "legal":
            return legal.copy()
        if name == "player":
            return np.tile(players, len(situation.active))
        if name == "seed":
            return (situation.seeds[:, None] + players).ravel() & _SEED_MASK
        by_episode = {"step": situation.clock, "active": situation.active, "fresh": situation.fresh}
        return _by_row(by_episode[name], len(players))


def _by_row(by_episode: np.ndarray, players: int) -> np.ndarray:
    return by_episode.repeat(players) if players > 1 else by_episode.copy()  # which is ten times as quick


def _stacked(name: str, situation: Situation) -> np.ndarray:
    """One of the game's extra senses for every row, with zeros where the episode is not active."""
    given = np.array([[one[name] for one in of_players] for of_players in situation.extras if of_players is not None])
    stacked = np.zeros((len(situation.active), *given.shape[1:]), given.dtype)
    stacked[situation.active] = given
    return stacked.reshape(-1, *given.shape[2:])
