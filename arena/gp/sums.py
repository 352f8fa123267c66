"""Programs as nested weighted sums: the form in which weights are tuned, and terms are added and dropped.

Every output is a sum of terms, and so is every argument of a term. A *path* leads to a part by its indices: the
output, a term of it, an argument of that term, and so on. So a path of odd length ends at a sum.

Rewriting a program in this form keeps its arithmetic but not its rounding, so the result must be played again.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from arena.gp import primitives as known
from arena.gp.language import CONSTANT, Language
from arena.gp.primitives import VECTOR, Primitive
from arena.gp.programs import Program


class Term(NamedTuple):
    """The weight times a sense, or times a primitive of its arguments. With the symbol CONSTANT it is the weight."""

    weight: float
    symbol: int = CONSTANT
    arguments: tuple["Sum", ...] = ()


Sum = tuple[Term, ...]
"""An empty one is 0."""
Sums = tuple[Sum, ...]
"""A whole program: one for each output."""
Path = tuple[int, ...]

LEFT, RIGHT, THEN, OTHERWISE = range(4)
"""The arguments of a case: THEN if LEFT > RIGHT else OTHERWISE."""

_LARGEST_WEIGHT = 1e30
_CASES = (known.if_greater, known.vector_if_greater)
_COMMUTATIVE = (known.multiply, known.vector_dot, known.smaller, known.larger)
_PRODUCTS = (known.multiply, known.vector_scale)
_LINEAR = (*_PRODUCTS, known.vector_dot, known.vector_cross, known.vector_left, known.vector_x, known.vector_y)
"""In each argument."""
_SIZES = (known.absolute, known.vector_length)
_IDEMPOTENT = (known.absolute, known.vector_unit)


def scaled(terms: Sum, factor: float) -> Sum:
    return tuple(term._replace(weight=term.weight * factor) for term in terms)


def divided(terms: Sum, divisor: float) -> Sum:
    """Unlike scaling by the inverse, this turns a weight equal to the divisor into exactly 1."""
    return tuple(term._replace(weight=term.weight / divisor) for term in terms)


def constant(number: float) -> Sum:
    return (Term(number),) if number else ()


def is_constant(terms: Sum) -> bool:
    return all(term.symbol == CONSTANT for term in terms)


def _constant_part(terms: Sum) -> float:
    return sum(term.weight for term in terms if term.symbol == CONSTANT)


def _growth(function: Callable, factor: float) -> float:
    """By how much the function's value is multiplied when an argument is multiplied by `factor`."""
    if function is known.vector_unit:
        return 1.0 if factor > 0 else -1.0
    return abs(factor) if function in _SIZES else factor


def every_term(sums: Sums, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    """Each comes before those inside it."""
    for outer, terms in enumerate(sums):
        for index, term in enumerate(terms):
            yield (*path, outer, index), term
            yield from every_term(term.arguments, (*path, outer, index))


def sum_at(sums: Sums, path: Path) -> Sum:
    return sums[path[0]] if len(path) == 1 else sum_at(sums[path[0]][path[1]].arguments, path[2:])


def with_sum(sums: Sums, path: Path, new: Sum) -> Sums:
    if len(path) > 1:
        terms, index = sums[path[0]], path[1]
        changed = terms[index]._replace(arguments=with_sum(terms[index].arguments, path[2:], new))
        new = (*terms[:index], changed, *terms[index + 1 :])
    return (*sums[: path[0]], new, *sums[path[0] + 1 :])


def with_weights(sums: Sums, weights: Mapping[Path, float], path: Path = ()) -> Sums:
    def changed(term: Term, here: Path) -> Term:
        return Term(weights.get(here, term.weight), term.symbol, with_weights(term.arguments, weights, here))

    return tuple(
        tuple(changed(term, (*path, outer, index)) for index, term in enumerate(terms))
        for outer, terms in enumerate(sums)
    )


def rounded(sums: Sums, digits: int) -> Sums:
    return with_weights(sums, {path: float(f"{term.weight:.{digits}g}") for path, term in every_term(sums)})


class Algebra:
    """Turns the programs of one language into sums and back, and keeps sums tidy."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._symbols = {primitive.function: symbol for symbol, primitive in enumerate(language.primitives, 1)}
        self._functions = {symbol: function for function, symbol in self._symbols.items()}

    def call(self, function: Callable, *arguments: Sum) -> Term:
        return Term(1.0, self._symbols[function], arguments)

    def case(self, type_: int, left: Sum, right: Sum, then: Sum, otherwise: Sum) -> Term:
        return self.call(_CASES[type_], left, right, then, otherwise)

    def product(self, number: Term, other: Term) -> Term:
        return self.call(_PRODUCTS[self.language.types[other.symbol]], (number,), (other,))

    def is_case(self, term: Term) -> bool:
        return self._functions.get(term.symbol) in _CASES

    def to_sums(self, program: Program) -> Sums:
        def leaf(position: int, content: str | np.float32) -> Sum:
            if isinstance(content, str):
                return (Term(1.0, int(program.symbols[position])),)
            return constant(float(content))

        def branch(position: int, primitive: Primitive, arguments: list[Sum]) -> Sum:
            match primitive.name, arguments:
                case "+", [a, b]:
                    return a + b
                case "-", [a, b]:
                    return a + scaled(b, -1)
                case "-", [a]:
                    return scaled(a, -1)
            return (Term(1.0, int(program.symbols[position]), tuple(arguments)),)

        return self.tidy(tuple(self.language.fold(program, leaf, branch).values()))

    def to_program(self, sums: Sums) -> Program:
        return self.to_template(sums, ())[0]

    def to_template(
        self, sums: Sums, free: Sequence[Path], types: Iterable[int] | None = None
    ) -> tuple[Program, np.ndarray]:
        """The program, and the position in it of each `free` weight. Other weights of 1 are left out."""
        symbols: list[int] = []
        constants: list[float] = []
        positions, written = {}, set(free)

        def put(symbol: int, number: float = 0.0) -> None:
            symbols.append(symbol)
            constants.append(max(-_LARGEST_WEIGHT, min(number, _LARGEST_WEIGHT)))

        def put_sum(terms: Sum, type_: int, path: Path) -> None:
            if not terms:
                zero = [self._symbols[known.vector_of], CONSTANT, CONSTANT] if type_ == VECTOR else [CONSTANT]
                for symbol in zero:
                    put(symbol)
            for _ in terms[1:]:
                put(self._symbols[known.vector_add if type_ == VECTOR else known.add])
            for index, term in enumerate(terms):
                put_term(term, type_, (*path, index))

        def put_term(term: Term, type_: int, path: Path) -> None:
            if term.symbol == CONSTANT or term.weight != 1 or path in written:
                if term.symbol != CONSTANT:
                    put(self._symbols[_PRODUCTS[type_]])
                positions[path] = len(symbols)
                put(CONSTANT, term.weight)
            if term.symbol != CONSTANT:
                put(term.symbol)
            for index, argument in enumerate(term.arguments):
                put_sum(argument, self.language.primitives[term.symbol - 1].arguments[index], (*path, index))

        for index, (terms, type_) in enumerate(zip(sums, types or self.language.outputs.values())):
            put_sum(terms, type_, (index,))
        program = Program(np.array(symbols, np.int16), np.array(constants, np.float32))
        return program, np.array([positions[path] for path in free], np.int64)

    def type_at(self, sums: Sums, path: Path) -> int:
        """Of the sum there."""
        if len(path) == 1:
            return list(self.language.outputs.values())[path[0]]
        return self.language.primitives[sum_at(sums, path[:-2])[path[-2]].symbol - 1].arguments[path[-1]]

    def tidy(self, sums: Sums) -> Sums:
        """With like terms collected, cases with the same test joined, and terms of weight 0 gone."""
        return tuple(self._collected(part for term in terms for part in self._tidy_term(term)) for terms in sums)

    def _collected(self, terms: Iterable[Term]) -> Sum:
        like: dict[tuple, Term] = {}
        for term in terms:
            if self.is_case(term):
                key = term.symbol, term.arguments[:THEN]
                like[key] = self._joined(like.get(key), term)
            else:
                key = term.symbol, term.arguments
                like[key] = term._replace(weight=term.weight + like[key].weight) if key in like else term
        collected = tuple(term for term in like.values() if term.weight)
        # Joining can leave a case with the same in both branches, whose terms may have their like outside it.
        opened = tuple(part for term in collected for part in self._without_idle_test(term))
        return collected if opened == collected else self._collected(opened)

    def _joined(self, earlier: Term | None, case: Term) -> Term:
        """One case for two with the same test. A case's weight goes into its branches."""
        left, right, *branches = case.arguments
        earlier_branches = earlier.arguments[THEN:] if earlier else ((), ())
        joined = [self._collected(old + scaled(new, case.weight)) for old, new in zip(earlier_branches, branches)]
        return Term(1.0, case.symbol, (left, right, *joined))

    def _without_idle_test(self, term: Term) -> Sum:
        is_idle = self.is_case(term) and term.arguments[THEN] == term.arguments[OTHERWISE]
        return term.arguments[THEN] if is_idle else (term,)

    def _tidy_term(self, term: Term) -> Sum:
        if not term.weight:
            return ()
        if not term.arguments:
            return (term,)
        function, arguments, weight = self._functions[term.symbol], self.tidy(term.arguments), term.weight
        if function in _CASES:
            return scaled(self._tidy_case(term.symbol, *arguments), weight)
        if function in _PRODUCTS:
            for factor, other in (arguments, arguments[::-1]):
                if is_constant(factor):
                    return self._collected(scaled(other, weight * _constant_part(factor)))
        if function is known.vector_of and not any(arguments):
            return ()
        if function in (*_LINEAR, *_SIZES, known.vector_unit):
            if not all(arguments):
                return ()
            # Such an argument's size says nothing that the weight outside cannot, so it is kept at 1.
            sizes = [self._size(argument) for argument in arguments]
            arguments = tuple(self._collected(divided(argument, size)) for argument, size in zip(arguments, sizes))
            for size in sizes:
                weight *= _growth(function, size)
        if function in _IDEMPOTENT and [part.symbol for part in arguments[0]] == [term.symbol]:
            return scaled(arguments[0], weight)
        if function in _COMMUTATIVE:
            arguments = tuple(sorted(arguments))
        return (Term(weight, term.symbol, arguments),)

    def _tidy_case(self, symbol: int, left: Sum, right: Sum, then: Sum, otherwise: Sum) -> Sum:
        """The test is put as a sum against a number."""
        difference = self._collected(left + scaled(right, -1))
        threshold = -_constant_part(difference)
        varying = tuple(term for term in difference if term.symbol != CONSTANT)
        if not varying:
            return then if threshold < 0 else otherwise
        size = abs(self._size(varying))
        left, right = self._collected(divided(varying, size)), constant(threshold / size)
        return (Term(1.0, symbol, (left, right, then, otherwise)),)

    def _size(self, terms: Sum) -> float:
        """The weight that is furthest from 0."""
        return max((term.weight for term in terms if not self.is_case(term)), key=abs, default=1.0)
