"""Memory: registers that a program reads at one step and writes for the next.

A register is an input of a language, with an output of the same type. A strategy gives its registers names of its own.
To be played, it is put into numbered ones: a number and a vector, then another number and another vector, and so on.
So a language with less memory is the beginning of one with more, and a program's trees say how much it has.
"""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from arena.gp import primitives
from arena.gp.language import CONSTANT, NEXT, Language
from arena.gp.primitives import NUMBER, VECTOR
from arena.gp.programs import Program, Programs
from arena.lanes.maths import clip
from arena.lanes.structures import where
from arena.lanes.value import Number
from arena.lanes.vec import Vec

MAX_REGISTERS = 32
"""Of each type."""
LARGEST, SMALLEST = 1e6, 1e-15

Starts = Mapping[str, float | tuple[float, float]]
"""A strategy's registers by name, with what each holds when an episode starts."""

_NUMBERED = {NUMBER: "memory_{}", VECTOR: "vector_memory_{}"}
_WRITES_NUMBERED = re.compile(NEXT + r"((vector_)?memory_\d+_*)")
_STARTED = "(started)"
"""The numbered registers start at 0. This one is 1 after the first step, and until then other starts stand in."""


def kept(x: Number) -> Number:
    """What a register holds once x is written to it. Numbers that fade away end at 0, as denormal ones are slow."""
    if type(x) is Vec:
        return Vec(kept(x.x), kept(x.y))
    return where(abs(x) >= SMALLEST, clip(x, -LARGEST, LARGEST), 0.0)


def numbered_registers(size: int, has_vectors: bool, taken: Collection[str]) -> dict[str, int]:
    """The names and types of `size` number registers, and of as many vector ones if the game has vectors."""
    registers = {}
    for number in range(1, size + 1):
        for type_ in (NUMBER, VECTOR) if has_vectors else (NUMBER,):
            name = _NUMBERED[type_].format(number)
            while name in taken or NEXT + name in taken:
                name += "_"
            registers[name] = type_
    return registers


def without_unread_memory(lines: Mapping[str, str], actions: Collection[str]) -> tuple[Starts, dict[str, str]]:
    """Of a program that was printed with numbered registers: those that can affect an action, and the lines needed."""
    writes = [match for name in lines if name not in actions and (match := _WRITES_NUMBERED.fullmatch(name))]
    if not writes:
        return {}, dict(lines)
    line_of = {name: name for name in lines} | {match[1]: match[0] for match in writes}
    needed, waiting = set(), [name for name in actions if name in lines]
    while waiting:
        if (name := waiting.pop()) not in needed:
            needed.add(name)
            waiting += [line_of[word] for word in re.findall(r"\w+", lines[name]) if word in line_of]
    starts: Starts = {match[1]: (0.0, 0.0) if match[2] else 0.0 for match in writes if match[0] in needed}
    return starts, {name: text for name, text in lines.items() if name in needed}


def types_of(starts: Starts) -> dict[str, int]:
    return {name: VECTOR if isinstance(start, tuple) else NUMBER for name, start in starts.items()}


def size_of(starts: Starts) -> int:
    """How many numbered registers of each type it takes to hold these."""
    types = list(_types_with_started(starts).values())
    return max(types.count(NUMBER), types.count(VECTOR))


def _types_with_started(starts: Starts) -> dict[str, int]:
    return types_of(starts) | ({_STARTED: NUMBER} if any(map(np.any, starts.values())) else {})


def _places(starts: Starts, numbered: Language) -> dict[str, str]:
    """The numbered register that holds each named one."""
    free = {type_: iter([name for name, t in numbered.memory.items() if t == type_]) for type_ in (NUMBER, VECTOR)}
    return {name: next(free[type_]) for name, type_ in _types_with_started(starts).items()}


def recalled(starts: Starts, numbered: Language, held: Mapping[str, Number]) -> dict[str, Number]:
    """What a strategy reads from its named registers, given what the numbered ones hold."""
    values = {name: held[place] for name, place in _places(starts, numbered).items()}
    if values.pop(_STARTED, 1):
        return values
    return {name: Vec(*start) if isinstance(start, tuple) else start for name, start in starts.items()}


def in_numbered_registers(program: Program, named: Language, starts: Starts, numbered: Language) -> Program:
    """The same program in the language `numbered`, which differs from `named` only in its memory."""
    places = _places(starts, numbered)
    reads = {named.input_symbol(name): _read(numbered, places, name, start) for name, start in starts.items()}
    trees = {}
    for output, tree in zip(named.outputs, trees_of(named, program)):
        nodes = zip(tree.symbols.tolist(), tree.constants.tolist())
        trees[output] = joined([reads.get(symbol) or _node(symbol, constant) for symbol, constant in nodes])
    trees[NEXT + _STARTED] = _node(CONSTANT, 1)
    writes = {place: trees[NEXT + name] for name, place in places.items()}
    unchanged = {place: _node(numbered.input_symbol(place)) for place in numbered.memory}
    return joined([*(trees[action] for action in named.actions), *(unchanged | writes).values()])


def _read(numbered: Language, places: Mapping[str, str], name: str, start: float | tuple[float, float]) -> Program:
    register = _node(numbered.input_symbol(places[name]))
    if not np.any(start):
        return register
    if isinstance(start, tuple):
        parts = [_node(CONSTANT, part) for part in start]
        at_first = joined([_node(numbered.symbol_of(primitives.vector_of)), *parts])
    else:
        at_first = _node(CONSTANT, start)
    return _if_above(numbered, places[_STARTED], 0, register, at_first)


def for_each_player(language: Language, player_input: str, programs: Sequence[Program]) -> Program:
    """One program that is `programs[i]` wherever the input `player_input` is i."""
    trees = trees_of(language, programs[0])
    for player in range(1, len(programs)):
        if programs[player].key() != programs[player - 1].key():
            pairs = zip(trees_of(language, programs[player]), trees)
            trees = [_if_above(language, player_input, player - 0.5, own, earlier) for own, earlier in pairs]
    return joined(trees)


def count_registers(language: Language, programs: Programs) -> np.ndarray:
    """For each program, how many registers it writes. `language` must know all their primitives."""
    if not len(programs):
        return np.zeros(0, np.int64)
    # A node makes one tree of its arguments. Any symbol past the last known one is an input, as that one is.
    trees_gained = (1 - language.tables.arity).take(programs.symbols, mode="clip")
    return np.add.reduceat(trees_gained, programs.starts[:-1]) - len(language.actions)


def padded(language: Language, programs: Programs) -> Programs:
    """With a tree for each register of `language` that they lack, which leaves the register as it is."""
    counts = count_registers(language, programs).tolist() if language.memory else []
    if all(count == len(language.memory) for count in counts):
        return programs
    reads = [_node(language.input_symbol(name)) for name in language.memory]
    return Programs.of(joined([programs[index], *reads[count:]]) for index, count in enumerate(counts))


def reads_memory(language: Language, program: Program) -> bool:
    """Whether any of its actions depends on a register."""
    actions = joined(trees_of(language, program)[: len(language.actions)])
    return bool(np.isin(actions.symbols, [language.input_symbol(name) for name in language.memory]).any())


def trees_of(language: Language, program: Program) -> list[Program]:
    finished = np.cumsum(1 - language.tables.arity[program.symbols])
    ends = 1 + np.searchsorted(np.maximum.accumulate(finished), np.arange(1, finished[-1]))
    return list(map(Program, np.split(program.symbols, ends), np.split(program.constants, ends)))


def joined(parts: Sequence[Program]) -> Program:
    return Program(*map(np.concatenate, zip(*parts)))


def _node(symbol: int, constant: float = 0.0) -> Program:
    return Program(np.array([symbol], np.int16), np.array([constant], np.float32))


def _if_above(language: Language, name: str, threshold: float, then: Program, otherwise: Program) -> Program:
    is_vector = language.types[then.symbols[0]] == VECTOR
    test = language.symbol_of(primitives.vector_if_greater if is_vector else primitives.if_greater)
    return joined([_node(test), _node(language.input_symbol(name)), _node(CONSTANT, threshold), then, otherwise])
