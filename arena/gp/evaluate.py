"""Runs a program on NumPy values, node by node: slow, obvious and open to inspection."""

from collections.abc import Mapping

import numpy as np

from arena.gp.language import CONSTANT, Language
from arena.gp.parsing import Tree
from arena.gp.primitives import VECTOR, Primitive
from arena.gp.programs import Program, Programs
from arena.lanes.operations import FLOAT
from arena.lanes.value import Number, Value, data_as
from arena.lanes.vec import Vec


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


def evaluate_tree(language: Language, root: Tree, inputs: Mapping[str, Number], known: dict[Tree, Number]) -> Number:
    """One part of a program as it was parsed. `known` has the values worked out so far, and gains the new ones."""
    stack = [root]
    while stack:  # not recursive: a long chain of tests is deeper than Python's stack
        tree = stack.pop()
        if tree in known:
            continue
        if waiting := [child for child in tree.children if child not in known]:
            stack += [tree, *waiting]
        elif primitive := language.primitive(tree.symbol):
            known[tree] = primitive.function(*(known[child] for child in tree.children))
        elif tree.symbol == CONSTANT:
            known[tree] = Value.of(np.float32(tree.constant))
        else:
            known[tree] = inputs[language.input_names[tree.symbol - language.first_input]]
    return known[root]


def evaluate_programs(language: Language, programs: Programs, inputs: np.ndarray) -> np.ndarray:
    """What `machine.run_programs` gives, for primitives that cannot be compiled."""
    rows = map(Value.of, inputs)
    named = {name: Vec(next(rows), next(rows)) if t == VECTOR else next(rows) for name, t in language.inputs.items()}
    results = []
    for index in range(len(programs)):
        outputs = evaluate(language, programs[index], named).values()
        parts = [part for output in outputs for part in (output if isinstance(output, Vec) else [output])]
        results.append([np.broadcast_to(data_as(part, FLOAT), inputs.shape[1]) for part in parts])
    return np.array(results)
