"""Adds new terms to a program. Each has a weight of 0, so the program plays as before until tuning finds it a use."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from arena.coevolution.hybrid.behaviour import Behaviour
from arena.gp import primitives as known
from arena.gp.primitives import NUMBER, PRIMITIVES, VECTOR
from arena.gp.sums import THEN, Algebra, Path, Sum, Sums, Term, constant, every_term, is_constant, sum_at, with_sum
from arena.matches.rules.seats import Seat

T = TypeVar("T")

_NEW_TERMS = 16
"""In one round. Most prove idle, and each blurs the tuning of the others."""
_SENSES_AT_ONCE = 5
_CASE_CHANCE, _PRODUCT_CHANCE = 0.3, 0.25


class Site(NamedTuple):
    """A sum that can take more terms."""

    path: Path
    chance: float
    rates_options: bool
    """It adds straight to an option's rating, so a term that is the same for all the options would do nothing."""


class Vocabulary:
    """The simple terms of one role, from which new ones are made."""

    def __init__(self, seat: Seat, algebra: Algebra) -> None:
        self.algebra = algebra
        language = algebra.language

        def senses(names: Iterable[str], type_: int) -> list[Term]:
            return [Term(1.0, language.input_symbol(name)) for name in names if language.inputs[name] == type_]

        def parts(vectors: Sequence[Term]) -> list[Term]:
            return [algebra.call(part, (vector,)) for vector in vectors for part in (known.vector_x, known.vector_y)]

        of_options = [*seat.option_senses, *seat.automatic_senses]
        names = [*seat.sense_names, *seat.automatic_senses, *seat.memory_names]
        self.numbers, self.vectors = senses(names, NUMBER), senses(names, VECTOR)
        self.noise = {type_: Term(1.0, language.input_symbol(name)) for name, type_ in seat.noise.items()}
        self.units = [algebra.call(known.vector_unit, (vector,)) for vector in self.vectors]
        self.basis = [[*self.numbers, Term(1.0), *parts(self.vectors)], [*self.vectors, *self.units]]
        """By type."""
        self.of_options = [*senses(of_options, NUMBER), *parts(senses(of_options, VECTOR)), self.noise[NUMBER]]
        self.own = language.primitives[len(PRIMITIVES) :]
        self.choice = list(language.outputs).index(seat.role.choice) if seat.role.choice else None
        """The index of the output that rates options."""

    def basis_of(self, type_: int, rates_options: bool) -> list[Term]:
        return self.of_options if rates_options else self.basis[type_]

    def draw(self, type_: int, rng: np.random.Generator) -> Term:
        """A sense, or one function of senses."""
        call, own = self.algebra.call, [primitive for primitive in self.own if primitive.result == type_]
        draw = rng.random()
        if draw < 0.08:
            return self.noise[type_]
        if own and draw < 0.4:
            primitive = _one_of(own, rng)
            return call(primitive.function, *((self._sense(argument, rng),) for argument in primitive.arguments))
        if type_ == VECTOR and (not self.vectors or draw > 0.7):
            along = (self.draw(NUMBER, rng) if rng.random() < 0.8 else Term(1.0),)
            return call(known.vector_of, *((along, ()) if rng.random() < 0.5 else ((), along)))
        if not self.vectors:
            return self._sense(NUMBER, rng)
        first, second = ((_one_of(self.vectors, rng),) for _ in range(2))
        if type_ == VECTOR:
            return call(_one_of((known.vector_unit, known.vector_left), rng), first)
        if draw < 0.6:
            vector = first if rng.random() < 0.6 else (call(known.vector_unit, first),)
            return call(_one_of((known.vector_x, known.vector_y), rng), vector)
        if draw < 0.8:
            return call(known.vector_length, first)
        return call(_one_of((known.vector_dot, known.vector_cross), rng), first, second)

    def _sense(self, type_: int, rng: np.random.Generator) -> Term:
        return _one_of((self.vectors if type_ == VECTOR else self.numbers) or [self.noise[type_]], rng)


def with_basis(sums: Sums, vocabulary: Vocabulary) -> Sums:
    """Every output gains every sense that it can use as it is."""
    for index, type_ in enumerate(vocabulary.algebra.language.outputs.values()):
        new = vocabulary.basis_of(type_, index == vocabulary.choice)
        sums = with_sum(sums, (index,), sums[index] + _unused(sums[index], new))
    return sums


def with_new_terms(sums: Sums, vocabulary: Vocabulary, behaviour: Behaviour, rng: np.random.Generator) -> Sums:
    """A few sums each gain a case, some products or some simple terms."""
    maker, sites = _TermMaker(sums, vocabulary, behaviour, rng), _sites(sums, vocabulary)
    chances, added = np.array([site.chance for site in sites]), 0
    for index in rng.choice(len(sites), _NEW_TERMS, p=chances / chances.sum()):
        site = sites[index]
        terms, type_, kind = sum_at(sums, site.path), vocabulary.algebra.type_at(sums, site.path), rng.random()
        present = _shuffled(_small(terms), rng)
        basis = _shuffled(vocabulary.basis_of(type_, site.rates_options) or [vocabulary.draw(type_, rng)], rng)
        if kind < _CASE_CHANCE:
            new = _unused((), [*present[:3], *basis[:_SENSES_AT_ONCE]])
            terms += maker.case(type_, new)
        else:
            if kind < _CASE_CHANCE + _PRODUCT_CHANCE:
                new = _unused(terms, maker.products(type_, [*present[:2], basis[0]]))
            else:
                functions = [] if site.rates_options else [vocabulary.draw(type_, rng) for _ in range(2)]
                new = _unused(terms, basis[: _SENSES_AT_ONCE + 2] + functions)
            terms += new
        sums, added = with_sum(sums, site.path, terms), added + len(new)
        if added >= _NEW_TERMS:
            break
    return sums


class _TermMaker:
    """Makes cases and products. They turn on senses, or on numbers that the program has already found a use for."""

    def __init__(self, sums: Sums, vocabulary: Vocabulary, behaviour: Behaviour, rng: np.random.Generator) -> None:
        self.vocabulary, self.algebra, self.behaviour, self.rng = vocabulary, vocabulary.algebra, behaviour, rng
        used = _small(term for _, term in every_term(sums) if not is_constant((term,)))
        self.used_numbers = [term for term in used if self.algebra.language.types[term.symbol] == NUMBER]

    def number(self) -> Term:
        if self.vocabulary.numbers and self.rng.random() < 0.6:
            return _one_of(self.vocabulary.numbers, self.rng)
        if self.used_numbers and self.rng.random() < 0.3:
            return _one_of(self.used_numbers, self.rng)
        return self.vocabulary.draw(NUMBER, self.rng)

    def products(self, type_: int, factors: Sequence[Term]) -> list[Term]:
        products = [self.algebra.product(self.number(), factor) for factor in factors if not is_constant((factor,))]
        if type_ == NUMBER and self.rng.random() < 0.5:
            products.append(self.algebra.call(known.absolute, (self.number(),)))
        return products

    def case(self, type_: int, branch: Sum) -> Sum:
        """A term that adds `branch` on one side of a threshold; none, if the numbers drawn for it never vary."""
        numbers = [self.number(), self.number()]
        rows = self.behaviour.values(self.algebra, [(number,) for number in numbers])
        seen = [(number, np.unique(row[np.isfinite(row)])) for number, row in zip(numbers, rows)]
        varied = [(number, values) for number, values in seen if len(values) > 1]
        if not varied:
            return ()
        number, values = min(varied, key=lambda pair: len(pair[1]))  # a flag makes the best case
        below = int(self.rng.uniform(0.1, 0.9) * (len(values) - 1))
        threshold = (float(values[below]) + float(values[below + 1])) / 2
        branches = (branch, ()) if self.rng.random() < 0.5 else ((), branch)
        return (self.algebra.case(type_, (number,), constant(threshold), *branches),)


def _sites(sums: Sums, vocabulary: Vocabulary) -> list[Site]:
    """The deeper a sum lies, the less often it is chosen."""
    sites: dict[Path, Site] = {(index,): Site((index,), 1.0, index == vocabulary.choice) for index in range(len(sums))}
    for path, term in every_term(sums):
        outer = sites[path[:-1]]
        for index, argument in enumerate(term.arguments):
            here = (*path, index)
            if vocabulary.algebra.is_case(term) and index >= THEN:
                sites[here] = Site(here, 0.6 * outer.chance, outer.rates_options)
            elif len(argument) > 1:
                sites[here] = Site(here, 0.3 * outer.chance, False)
            elif is_constant(argument):
                sites[here] = Site(here, 0.0, False)
            else:
                sites[here] = Site(here, (0.1 if argument[0].arguments else 0.02) * outer.chance, False)
    return list(sites.values())


def _unused(terms: Sum, candidates: Iterable[Term]) -> Sum:
    """Those that are not among `terms`, each once and with a weight of 0."""
    there = {term._replace(weight=0.0) for term in terms}
    return tuple(term for term in dict.fromkeys(term._replace(weight=0.0) for term in candidates) if term not in there)


def _small(terms: Iterable[Term]) -> list[Term]:
    """Those with at most two others inside, each with a weight of 1."""
    return [term._replace(weight=1.0) for term in terms if len(list(every_term(term.arguments))) <= 2]


def _one_of(items: Sequence[T], rng: np.random.Generator) -> T:
    return items[int(rng.integers(len(items)))]


def _shuffled(items: Sequence[T], rng: np.random.Generator) -> list[T]:
    return [items[index] for index in rng.permutation(len(items))]
