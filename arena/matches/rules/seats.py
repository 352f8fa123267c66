"""A strategy's view of a game: the registers in which it finds its players' senses and leaves their actions."""

from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

from arena.errors import about
from arena.game.interface import Game, Role
from arena.gp.language import NEXT, Language
from arena.gp.machine import read_register, write_register
from arena.gp.memory import kept, numbered_registers, padded
from arena.gp.primitives import NUMBER, PRIMITIVES, VECTOR
from arena.gp.programs import Program, Programs
from arena.lanes.maths import clip
from arena.lanes.memory import Memory
from arena.lanes.operations import FLOAT
from arena.lanes.random import Random
from arena.lanes.structures import pick, where
from arena.lanes.value import Flag, Number, is_number
from arena.lanes.vec import Vec
from arena.matches.rules.choosing import best_legal
from arena.matches.rules.plain_primitives import can_be_spelt, own_primitives

NOISE = {"noise": NUMBER, "noise_vector": VECTOR}
"""The senses that the engine adds: fresh draws from -1 to 1 for each step, player and option."""

LEGAL = "(legal)"
"""A register like a sense's, under a name that no program can spell."""

PLAYER = "(player)"
"""Another such register: a player's index, by which a mixed team picks its programs. It comes with memory."""

_MOST_NAMED_OPTIONS = 16

Senses = list[dict[str, Number]]
"""One dict for each copy: player by player, and within a player option by option."""


def sense_all(game: Game, role: Role, state: Any, side: int) -> Senses:
    return list(_sense_each(game, role, state, side))


def _sense_each(game: Game, role: Role, state: Any, side: int) -> Iterator[dict[str, Number]]:
    for player in range(role.players):
        senses = _checked(game.sense(state, side, player), "sense")
        for option in range(len(role.options)):
            of_option = _checked(game.sense_option(state, side, player, option), "sense_option")
            for name in senses.keys() & of_option.keys():
                raise about(name, ValueError(f"sense() and sense_option() both give '{name}'. Rename one"))
            yield {**senses, **of_option, LEGAL: where(game.legal(state, side, player, option), 1, 0)}
        if not role.options:
            yield dict(senses)


def _checked(senses: Any, method: str) -> Mapping[str, Number]:
    if not isinstance(senses, Mapping):
        problem = f"{method}() must return a dict of named numbers and Vecs, not {type(senses).__name__}"
        raise about(method, TypeError(problem))
    return senses


def _type_of(name: str, sense: Any) -> int:
    if not (is_number(sense) or isinstance(sense, Vec)):
        raise about(name, TypeError(f"the sense '{name}' must be a number or a Vec, not {type(sense).__name__}"))
    return VECTOR if isinstance(sense, Vec) else NUMBER


def _tamed(x: Number) -> Number:
    return Vec(_tamed(x.x), _tamed(x.y)) if type(x) is Vec else clip(where(x == x, x, 0.0), -1.0, 1.0)


def _automatic_senses(role: Role, taken: set[str]) -> dict[str, int | None]:
    senses: dict[str, int | None] = {}

    def add(name: str, option: int | None) -> None:
        while name in taken or name in senses:
            name += "_"
        senses[name] = option

    if len(role.options) > 1:
        add("option", None)
    for index, option in enumerate(role.options if 1 < len(role.options) <= _MOST_NAMED_OPTIONS else ()):
        name = "is_" + option.replace(" ", "_").replace("-", "_")
        add(name if can_be_spelt(name) else f"is_option_{index}", index)
    return senses


class Seat:
    """The registers of one role. Each holds a copy for every player and option, so one pass serves them all.

    `memory` is how many number registers its strategies have, and how many vector ones if the role has vectors.
    """

    def __init__(self, game: Game, role: Role, state: Any, side: int, memory: int = 0) -> None:
        example = next(_sense_each(game, role, state, side))
        self.role = role
        self.options = max(len(role.options), 1)
        self.copies = role.players * self.options
        self.senses = {name: _type_of(name, sense) for name, sense in example.items()}
        self.sense_names = [name for name in example if name != LEGAL]
        self.option_senses = list(game.sense_option(state, side, 0, 0)) if role.options else []
        """Those of `sense_names` that describe one option of the choice."""
        for name in [*self.sense_names, *role.actions]:
            if not can_be_spelt(name) or name in NOISE:
                problem = f"{name!r} cannot name a sense or action: use a Python identifier other than 'noise'"
                raise about(name, ValueError(problem))
        for name in self.senses.keys() & role.actions.keys():
            raise about(name, ValueError(f"'{name}' names both a sense and an action. Rename one"))
        self.automatic_senses = {} if self.option_senses else _automatic_senses(role, {*example, *role.actions})
        """What tells options apart if the game does not: the option that each is 1 for, or None for the index."""
        self._given = dict(self.senses)
        self.senses |= dict.fromkeys(self.automatic_senses, NUMBER)
        actions = {name: VECTOR if kind is Vec else NUMBER for name, kind in role.actions.items()}
        self.has_vectors = VECTOR in [*self.senses.values(), *actions.values()]
        self.noise = {name: type_ for name, type_ in NOISE.items() if type_ == NUMBER or self.has_vectors}
        self.own_primitives = own_primitives(game.primitives, game.compiled)
        rarity = {LEGAL: float("inf"), PLAYER: float("inf"), "noise_vector": 2}
        inputs = self.senses | self.noise | ({PLAYER: NUMBER} if memory else {})
        registers = numbered_registers(memory, self.has_vectors, inputs | actions)
        self.memory_names = list(registers)
        """Strategies read these as they do senses."""
        self.language = Language(inputs, actions, PRIMITIVES + self.own_primitives, rarity, registers)
        self.input_count = min(self.language.output_registers.values())
        """How many registers the senses, the noise and the memory take. The outputs follow them."""
        self.rows = self.language.fixed_registers * self.copies
        """The rows of memory that the inputs and the outputs take."""

    def padded(self, program: Program) -> Program:
        """A program with less memory than this seat has, or none, in this seat's language."""
        return padded(self.language, Programs.of([program]))[0] if self.memory_names else program

    def write_senses(self, memory: Memory, senses: Senses) -> None:
        for copy, named in enumerate(senses):
            types = {name: _type_of(name, sense) for name, sense in named.items()}
            for name, _ in types.items() ^ self._given.items():
                problem = f"all players of a role must always get the same senses, but '{name}' comes and goes"
                raise about(name, TypeError(problem))
            self._write(memory, copy, named | self._automatic(copy % self.options))

    def _automatic(self, option: int) -> dict[str, Number]:
        return {name: option if at is None else int(option == at) for name, at in self.automatic_senses.items()}

    def write_noise(self, memory: Memory, name: str, random: Random) -> None:
        for copy in range(self.copies):
            # Every kind is drawn, so that each has numbers of its own. Compiling drops those that are not written.
            drawn = {n: random.vec() if type_ == VECTOR else random.uniform(-1, 1) for n, type_ in self.noise.items()}
            self._write(memory, copy, {name: drawn[name]})

    def forget(self, memory: Memory) -> None:
        """Make the registers ready for a new episode."""
        blank = {name: Vec(0.0, 0.0) if type_ == VECTOR else 0.0 for name, type_ in self.language.memory.items()}
        for copy in range(self.copies if blank else 0):
            self._write(memory, copy, {PLAYER: copy // self.options, **blank})

    def remember(self, memory: Memory, has_moved: Flag) -> None:
        """Keep what each player wrote to its registers. With a choice, that is what it wrote for the option taken."""
        for first in range(0, self.copies, self.options):
            written, held = self._chosen_outputs(memory, first)[1], self.read_inputs(memory, first)
            values = {name: where(has_moved, kept(written[NEXT + name]), held[name]) for name in self.memory_names}
            for option in range(self.options):
                self._write(memory, first + option, values)

    def _write(self, memory: Memory, copy: int, named: Mapping[str, Number]) -> None:
        for name, value in named.items():
            write_register(memory, self.language.input_registers[name] * self.copies + copy, value, self.copies)

    def read_inputs(self, memory: Memory, copy: int) -> dict[str, Number]:
        return self._read(memory, copy, self.language.inputs, self.language.input_registers)

    def read_outputs(self, memory: Memory, copy: int) -> dict[str, Number]:
        return self._read(memory, copy, self.language.outputs, self.language.output_registers)

    def _read(self, memory: Memory, copy: int, types: Mapping[str, int], at: Mapping[str, int]) -> dict[str, Number]:
        return {name: read_register(memory, at[name] * self.copies + copy, t, self.copies) for name, t in types.items()}

    def read_actions(self, memory: Memory) -> list[SimpleNamespace]:
        """Each player's actions, made safe for the rules. With a choice, the others are the chosen option's."""
        players, choice = [], self.role.choice
        for first in range(0, self.copies, self.options):
            option, outputs = self._chosen_outputs(memory, first)
            actions = {name: option if name == choice else _tamed(outputs[name]) for name in self.role.actions}
            players.append(SimpleNamespace(**actions))
        return players

    def _chosen_outputs(self, memory: Memory, first: int) -> tuple[Number, Mapping[str, Number]]:
        """The option that a player takes, and its outputs for that option. `first` is the player's first copy."""
        outputs, choice = (
            [self.read_outputs(memory, first + option) for option in range(self.options)],
            self.role.choice,
        )
        option = self._choose(memory, first, [output[choice] for output in outputs]) if choice else 0
        return option, pick(outputs, option)

    def _choose(self, memory: Memory, first: int, ratings: Sequence[Number]) -> Number:
        legal_row = self.language.input_registers[LEGAL] * self.copies + first
        return best_legal(ratings, [memory.read(legal_row + option, FLOAT) > 0 for option in range(self.options)])
