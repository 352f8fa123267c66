"""Runs a program on NumPy values, node by node: slow, obvious and open to inspection."""

from collections.abc import Mapping

import numpy as np

from arena.gp.language import Language
from arena.gp.primitives import Primitive
from arena.gp.programs import Program
from arena.lanes.value import Number, Value


def evaluate(
    language: Language, program: Program, inputs: Mapping[str, Number], nodes: dict[int, Number] | None = None
) -> dict[str, Number]:
    """Each output, from inputs that are Values or Vecs of them. `nodes` is filled with the value at each position."""
    seen = {} if nodes is None else nodes

    def leaf(position: int, content: str | np.float32) -> Number:
        seen[position] = inputs[content] if isinstance(content, str) else Value.of(content)
        return seen[position]

    def branch(position: int, primitive: Primitive, arguments: list[Number]) -> Number:
        seen[position] = primitive.function(*arguments)
        return seen[position]

    return language.fold(program, leaf, branch)
