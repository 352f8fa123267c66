"""Trees and their breeding in DEAP, shared by its two measurements."""

import copy
import operator
import random
from functools import partial

from deap import algorithms, base, gp, tools

MAX_NODES = 100


class Fitness(base.Fitness):
    weights = (1.0,)


class Tree(gp.PrimitiveTree):
    def __init__(self, nodes):
        super().__init__(nodes)
        self.fitness = Fitness()


def divide(a, b):
    return a / b if abs(b) > 1e-6 else 1.0


constant = partial(random.uniform, -1, 1)


def primitives(inputs: int) -> gp.PrimitiveSet:
    known = gp.PrimitiveSet("strategy", inputs)
    for function in (operator.add, operator.sub, operator.mul, divide, min, max):
        known.addPrimitive(function, 2)
    known.addEphemeralConstant("constant", constant)
    return known


def random_tree(known: gp.PrimitiveSet) -> Tree:
    """About 35 nodes."""
    while True:
        nodes = gp.genGrow(known, 4, 6)
        if len(nodes) <= 45:
            return Tree(nodes)


def breed(population: list[Tree], known: gp.PrimitiveSet, stock: bool = False) -> list[Tree]:
    """Tournaments of three, 90% subtree crossover and 10% subtree mutation, under a size cap.

    `stock` copies trees and caps their size as DEAP's own examples do, with deep copies. Nodes are never changed in
    place, so shallow copies serve as well, and are faster.
    """
    toolbox = base.Toolbox()
    toolbox.clone = copy.deepcopy if stock else Tree
    toolbox.mate = gp.cxOnePoint
    toolbox.mutate = partial(gp.mutUniform, expr=partial(gp.genGrow, min_=0, max_=2), pset=known)
    if stock:
        capped = gp.staticLimit(key=len, max_value=MAX_NODES)
        toolbox.mate, toolbox.mutate = capped(toolbox.mate), capped(toolbox.mutate)
    parents = tools.selTournament(population, len(population), tournsize=3)
    children = algorithms.varAnd(parents, toolbox, cxpb=0.9, mutpb=0.1)
    return [child if len(child) <= MAX_NODES else Tree(parent) for child, parent in zip(children, parents)]
