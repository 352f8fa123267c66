"""Finds the constants that belong to tests of flags, such as the 0 in `last > 0`. Tuning could only break those."""

from typing import NamedTuple

import numpy as np

from arena.coevolution.hybrid.behaviour import Behaviour
from arena.coevolution.probes import outputs_in
from arena.gp.language import Language
from arena.gp.primitives import NUMBER, Primitive
from arena.gp.programs import Program, Programs

_FEW_VALUES = 5


class _Subtree(NamedTuple):
    nodes: slice
    constants: list[int]
    """The positions of those that are in no branch or test further down."""


def flag_constants(program: Program, behaviour: Behaviour) -> set[int]:
    """Their positions. A test is one of flags if each of its sides takes only a few values in real play."""
    language = behaviour.engine.seats[behaviour.role].language
    sides: list[_Subtree] = []

    def leaf(position: int, content: str | np.float32) -> _Subtree:
        return _Subtree(slice(position, position + 1), [] if isinstance(content, str) else [position])

    def branch(position: int, primitive: Primitive, arguments: list[_Subtree]) -> _Subtree:
        nodes = slice(position, arguments[-1].nodes.stop)
        if primitive.name == "if":
            sides.extend(arguments[:2])
            return _Subtree(nodes, [])
        return _Subtree(nodes, [constant for argument in arguments for constant in argument.constants])

    language.fold(program, leaf, branch)
    if not sides:
        return set()
    tested = Programs.of(Program(program.symbols[side.nodes], program.constants[side.nodes]) for side in sides)
    of_one_number = Language(language.inputs, {"number": NUMBER}, language.primitives)
    values = outputs_in(behaviour.engine, of_one_number, tested, behaviour.situations)
    has_few = [len(np.unique(seen)) <= _FEW_VALUES for seen in values]
    fixed: set[int] = set()
    for left in range(0, len(sides), 2):
        if has_few[left] and has_few[left + 1]:
            fixed.update(sides[left].constants, sides[left + 1].constants)
    return fixed
