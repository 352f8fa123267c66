"""A user's own selection, variation and fitness. What they return is checked, since compiled code will trust it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from arena.errors import ArenaError
from arena.evolution.ga import Select, Vary
from arena.evolution.population import Population
from arena.gp.language import CONSTANT, Language
from arena.gp.packing import pack_programs, unpack_programs
from arena.gp.parsing import parse
from arena.gp.programs import Program, Programs


@dataclass(frozen=True)
class Operators:
    select: Callable[[Population, int, np.random.Generator], Any] | None = None
    """Gives the indices of so many parents."""
    vary: Callable[[Population, int, int, np.random.Generator], Any] | None = None
    """Gives one child, from the indices of its parent and a mate."""
    fitness: Callable[[Population], Any] | None = None
    """Gives a number for each member, in place of its usual fitness."""

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> tuple["Operators", dict[str, Any]]:
        """Sorts keyword arguments into operators and settings. A `fitness` that is a word is a setting."""
        names = [field.name for field in fields(cls)]
        settings = {name: value for name, value in arguments.items() if name not in names or isinstance(value, str)}
        functions = {name: arguments[name] for name in arguments.keys() - settings.keys()}
        for name, function in functions.items():
            if function is not None and not callable(function):
                raise ArenaError(f"{name} should be a function, not {function!r:.60}.")
        return cls(**functions), settings

    @property
    def names(self) -> list[str]:
        """Those that are given."""
        return [name for name, function in vars(self).items() if function]

    def selection(self) -> Select | None:
        if not (select := self.select):
            return None

        def checked(population: Population, count: int, rng: np.random.Generator) -> np.ndarray:
            chosen = _array(answer := select(population, count, rng), (count,), "iu")
            if chosen is None or not ((chosen >= 0) & (chosen < len(population))).all():
                raise _refusal("select", answer, f"{count} indices, each from 0 to {len(population) - 1}")
            return chosen.astype(np.int64)

        return checked

    def rescoring(self) -> Callable[[Population], np.ndarray] | None:
        if not (fitness := self.fitness):
            return None

        def checked(population: Population) -> np.ndarray:
            marks = _array(answer := fitness(population), (len(population),), "biuf")
            if marks is None:
                raise _refusal("fitness", answer, f"a number for each of the {len(population)} members")
            return marks.astype(np.float64)

        return checked

    def variation(self, max_nodes: int = 0) -> Vary | None:
        """A tree that grows past `max_nodes` is replaced by its parent."""
        if not (vary := self.vary):
            return None

        def child_of(population: Population, parent: int, mate: int, rng: np.random.Generator) -> Any:
            child, original = vary(population, parent, mate, rng), population.members[parent]
            if population.language is None:
                return _checked_bits(child, len(original))
            program = _checked_program(child, population.language)
            return program if len(program.symbols) <= max(max_nodes, len(original.symbols)) else original

        def checked(
            population: Population, elites: np.ndarray, parents: np.ndarray, mates: np.ndarray, rng: np.random.Generator
        ) -> Any:
            members = [population.members[elite] for elite in elites]
            members += [child_of(population, *pair, rng) for pair in zip(parents.tolist(), mates.tolist())]
            return Programs.of(members) if population.language else np.array(members)

        return checked


NO_OPERATORS = Operators()


def _checked_bits(child: Any, length: int) -> np.ndarray:
    bits = _array(child, (length,), "biu")
    if bits is None or not np.isin(bits, (0, 1)).all():
        raise _refusal("vary", child, f"{length} bits")
    return bits.astype(bool)


def _checked_program(child: Any, language: Language) -> Program:
    if isinstance(child, Mapping) and all(isinstance(part, str) for line in child.items() for part in line):
        return parse(language, child)
    try:
        symbols, constants = map(np.asarray, child)
        if symbols.min() < 0 or not np.isfinite(constants := constants.astype(np.float32)).all():
            raise ValueError
        alone = Programs(symbols, np.where(symbols == CONSTANT, constants, 0), np.array([0, len(symbols)]))
        return unpack_programs(language, pack_programs(language, alone))[0]
    except (TypeError, ValueError, LookupError):
        raise _refusal("vary", child, "a whole program with finite constants, or a formula for each output") from None


def _array(answer: Any, shape: tuple[int, ...], kinds: str) -> np.ndarray | None:
    """The answer as an array, if it has this shape and one of these kinds of NumPy type."""
    try:
        array = np.asarray(answer)
    except ValueError:
        return None
    return array if array.shape == shape and array.dtype.kind in kinds else None


def _refusal(name: str, answer: Any, wanted: str) -> ArenaError:
    return ArenaError(f"Your {name} function returned {answer!r:.60}. It should return {wanted}.")
