"""What one kind of program may say: its inputs, its outputs and its primitives."""

from collections.abc import Callable, Collection, Mapping, Sequence
from copy import copy
from itertools import accumulate
from typing import NamedTuple, TypeVar

import numpy as np

from arena.errors import ArenaError, suggest
from arena.gp.primitives import NUMBER, PRIMITIVES, TYPE_NAMES, VECTOR, Primitive
from arena.gp.programs import Program
from arena.lanes.operations import OPERANDS

T = TypeVar("T")

CONSTANT = 0
"""The symbol of every constant. The primitives follow it, and then the inputs."""

NEXT = "next_"
"""With a register's name, this names the output that the register will hold at the next step."""

BRANCHES, LEAVES = 0, 1
SUM, PRODUCT, CHOICE = 0, 1, 2
_CARDS_PER_WEIGHT = 12
_CONSTANT_SHARE = 0.25
"""The share of new number leaves that are constants."""


class Tables(NamedTuple):
    """A language as arrays, for numba. Most have one entry for each symbol."""

    arity: np.ndarray
    result: np.ndarray
    arguments: np.ndarray
    register: np.ndarray
    """The register of an input; -1 for other symbols."""
    decks: np.ndarray
    """[BRANCHES or LEAVES, type, card]: symbols, each as many times as its weight calls for."""
    deck_sizes: np.ndarray
    joints: np.ndarray
    """[type, SUM, PRODUCT or CHOICE]: the symbol that adds, scales or chooses; -1 if evolution may not use it."""
    output_types: np.ndarray
    output_registers: np.ndarray
    first_free_register: int
    widest: int
    """VECTOR if any symbol gives one."""


class Language:
    """`inputs` and `outputs` map names to NUMBER or VECTOR. `rarity` makes some inputs less often drawn.

    Each register of `memory` becomes one more input and one more output. The other outputs are the `actions`.
    """

    def __init__(
        self,
        inputs: Mapping[str, int],
        outputs: Mapping[str, int],
        primitives: Sequence[Primitive] = PRIMITIVES,
        rarity: Mapping[str, float] | None = None,
        memory: Mapping[str, int] | None = None,
    ) -> None:
        self.actions, self.memory = dict(outputs), dict(memory or {})
        inputs = {**inputs, **self.memory}
        outputs = {**outputs, **{NEXT + name: type_ for name, type_ in self.memory.items()}}
        self.inputs, self.outputs, self.primitives = dict(inputs), dict(outputs), tuple(primitives)
        self.first_input = 1 + len(primitives)
        self.input_names = list(inputs)
        self.types = [NUMBER, *(primitive.result for primitive in primitives), *inputs.values()]
        # A number takes one register and a vector two. Inputs come first, then outputs.
        *registers, self.fixed_registers = accumulate([0, *(1 + t for t in [*inputs.values(), *outputs.values()])])
        self.input_registers = dict(zip(inputs, registers))
        self.output_registers = dict(zip(outputs, registers[len(inputs) :]))
        self.symbol_names = np.array(
            [
                "constant",
                *(f"{p.name}({', '.join(TYPE_NAMES[type_] for type_ in p.arguments)})" for p in primitives),
                *(f"the {TYPE_NAMES[type_]} {name}" for name, type_ in inputs.items()),
            ]
        )
        self._rarity = dict(rarity or {})
        self.tables = self._tabulate([primitive.weight for primitive in primitives])

    def using(self, names: Collection[str]) -> "Language":
        """The same symbols and registers, but evolution draws only the primitives with these names."""
        known = [primitive.name for primitive in self.primitives]
        for name in names:
            if name not in known:
                raise ArenaError(f"There is no function '{name}'. {suggest(name, known)}")
        narrowed = copy(self)
        narrowed.tables = self._tabulate([(p.weight or 1) if p.name in names else 0 for p in self.primitives])
        return narrowed

    def input_symbol(self, name: str) -> int:
        return self.first_input + self.input_names.index(name)

    def symbol_of(self, function: Callable[..., object]) -> int:
        return 1 + [primitive.function for primitive in self.primitives].index(function)

    def primitive(self, symbol: int) -> Primitive | None:
        return self.primitives[symbol - 1] if CONSTANT < symbol < self.first_input else None

    def fold(
        self,
        program: Program,
        leaf: Callable[[int, str | np.float32], T],
        branch: Callable[[int, Primitive, list[T]], T],
    ) -> dict[str, T]:
        """Reduce each output's tree from the leaves up.

        `leaf(position, input name or constant)` and `branch(position, primitive, reduced arguments)` make the results.
        """
        stack: list[T] = []
        for position, symbol in reversed(list(enumerate(program.symbols.tolist()))):
            if primitive := self.primitive(symbol):
                stack.append(branch(position, primitive, [stack.pop() for _ in primitive.arguments]))
            elif symbol == CONSTANT:
                stack.append(leaf(position, program.constants[position]))
            else:
                stack.append(leaf(position, self.input_names[symbol - self.first_input]))
        return dict(zip(self.outputs, reversed(stack)))

    def _tabulate(self, primitive_weights: Sequence[float]) -> Tables:
        count = len(self.types)
        arity, arguments = np.zeros(count, np.int64), np.zeros((count, OPERANDS), np.int64)
        weights = np.zeros((2, 2, count))
        for symbol, (name, type_) in enumerate(self.inputs.items(), self.first_input):
            weights[LEAVES, type_, symbol] = 1 / self._rarity.get(name, 1)
        weights[LEAVES, NUMBER, CONSTANT] = (
            max(weights[LEAVES, NUMBER].sum(), 1) * _CONSTANT_SHARE / (1 - _CONSTANT_SHARE)
        )
        has_vectors = VECTOR in self.inputs.values()
        for symbol, primitive in enumerate(self.primitives, 1):
            arity[symbol] = len(primitive.arguments)
            arguments[symbol, : arity[symbol]] = primitive.arguments
            if has_vectors or VECTOR not in primitive.arguments:  # else no leaf could end its branch
                weights[BRANCHES, primitive.result, symbol] = primitive_weights[symbol - 1]
        usable = {(p.name, p.arguments): s for s, p in enumerate(self.primitives, 1) if weights[BRANCHES, p.result, s]}
        joints = [[("+", (t, t)), ("*", (NUMBER, t)), ("if", (NUMBER, NUMBER, t, t))] for t in (NUMBER, VECTOR)]
        cards = np.ceil(weights * _CARDS_PER_WEIGHT).astype(np.int64)
        decks = np.zeros((2, 2, cards.sum(axis=2).max()), np.int16)
        for deck in np.ndindex(2, 2):
            decks[deck][: cards[deck].sum()] = np.arange(count).repeat(cards[deck])
        return Tables(
            arity,
            np.array(self.types, np.int64),
            arguments,
            np.array([-1] * self.first_input + list(self.input_registers.values()), np.int64),
            decks,
            cards.sum(axis=2),
            np.array([[usable.get(joint, -1) for joint in row] for row in joints], np.int64),
            np.array(list(self.outputs.values()), np.int64),
            np.array(list(self.output_registers.values()), np.int64),
            self.fixed_registers,
            max(self.types),
        )
