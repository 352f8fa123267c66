"""What programs do in a sample of situations from real play. It costs far less to look at than matches do."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from arena.coevolution.probes import actions_in, outputs_in
from arena.evolution.weights import decorrelating, draw_offsets
from arena.gp.language import Language
from arena.gp.primitives import NUMBER, VECTOR, vector_length
from arena.gp.programs import Program, Programs
from arena.gp.sums import Algebra, Sum, Term
from arena.matches.rules.engine import Engine

_FEW = 128
"""The situations that are enough for setting the size of a step."""
_SHARE_OF_ONE = 1 / 8
"""Each number's step is first set to have this share of the effect that all are to have together."""
_UNSEEN = 0.02
_DAMPING = 0.3
_GRAIN = 1024


class Behaviour:
    """`situations` are the senses of one role: (registers, situations, options)."""

    def __init__(self, engine: Engine, role: int, situations: np.ndarray) -> None:
        self.engine, self.role, self.situations = engine, role, situations

    def few(self) -> "Behaviour":
        return Behaviour(self.engine, self.role, self.situations[:, :_FEW])

    def values(self, algebra: Algebra, sums: Sequence[Sum]) -> np.ndarray:
        """Of sums of numbers: a row for each, with a column for each situation and option."""
        programs = Programs.of(algebra.to_template((terms,), (), [NUMBER])[0] for terms in sums)
        return outputs_in(self.engine, _of_one_number(algebra.language), programs, self.situations).reshape(
            len(sums), -1
        )

    def sizes(self, algebra: Algebra, terms: Iterable[Term]) -> dict[Term, float]:
        """The root mean square of each, where it is not 0; or 1 if it has none."""
        listed, types = list(terms), algebra.language.types
        lengths = [algebra.call(vector_length, (term,)) if types[term.symbol] == VECTOR else term for term in listed]
        values = self.values(algebra, [(length,) for length in lengths]).astype(np.float64)
        values[~np.isfinite(values)] = 0
        sizes = np.sqrt(np.square(values).sum(axis=1) / np.maximum(np.count_nonzero(values, axis=1), 1))
        return {term: float(size) or 1.0 for term, size in zip(listed, sizes)}

    def changes(self, program: Program, others: Programs) -> np.ndarray:
        """A row for each of the others: its actions less those of `program`."""
        actions = actions_in(self.engine, self.role, Programs.joined([Programs.of([program]), others]), self.situations)
        return actions[1:] - actions[0]

    def distances(self, program: Program, others: Programs) -> np.ndarray:
        """The mean over situations of the squared change in the actions. Another option counts 2."""
        return self._distances(self.changes(program, others))

    def distances_among(self, programs: Programs) -> np.ndarray:
        actions = actions_in(self.engine, self.role, programs, self.situations)
        return np.array([self._distances(actions - own) for own in actions])

    def _distances(self, changes: np.ndarray) -> np.ndarray:
        return np.square(changes).sum(axis=1, dtype=np.float64) / self.situations.shape[1]

    def spread(
        self, program: Program, positions: np.ndarray, guess: np.ndarray, distance: float, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """How to vary the constants at `positions` so that the actions move by `distance`, with each playing its part.

        It returns the size of each one's step, and the spread for an evolution strategy. So neither the units of
        the senses nor the shape of the program need a setting.
        """
        start, count = program.constants[np.atleast_2d(positions)[0]].astype(np.float64), len(guess)
        steps, wanted = guess, distance * _SHARE_OF_ONE
        for most in (5, 5, 1.5):
            changes = self.changes(
                program, variants(program, positions, start + np.vstack([np.diag(steps), -np.diag(steps)]))
            )
            effects = self._distances(changes).reshape(2, count).mean(axis=0)
            steps = steps * np.clip(self._factor(wanted, effects), 1 / 5, most)
        if self.engine.seats[self.role].role.choice:  # the least step breaks a tie between options
            steps = np.maximum(steps, guess / 10)
        steps = np.where(effects < wanted * _UNSEEN, 0.3 * np.abs(start), steps)
        spread = steps[:, None] * decorrelating(_correlations(changes[:count] - changes[count:]))
        scale = np.sqrt(1 / _SHARE_OF_ONE / count)
        for _ in range(2):
            trials = variants(program, positions, start + draw_offsets(spread * scale, 16, rng))
            scale *= np.clip(self._factor(distance, self.distances(program, trials).mean()), 1 / 3, 2)
        return steps * scale, spread * scale

    def _factor(self, wanted: float, effects: np.ndarray) -> np.ndarray:
        """By which to multiply a step. A number's effect grows as its square, and a choice's more slowly."""
        root = np.sqrt(wanted / (effects + 1e-12))
        return root * np.sqrt(root) if self.engine.seats[self.role].role.choice else root


def variants(program: Program, positions: np.ndarray, rows: np.ndarray) -> Programs:
    """A copy of the program for each row, with the row's numbers as its constants at `positions`."""
    constants = np.tile(program.constants, (len(rows), 1))
    constants[:, np.atleast_2d(positions)] = np.clip(rows, -1e30, 1e30)[:, None]
    starts = np.arange(len(rows) + 1) * len(program.symbols)
    return Programs(np.tile(program.symbols, len(rows)), constants.ravel(), starts)


def _correlations(rows: np.ndarray) -> np.ndarray:
    """With more on the diagonal, which keeps two numbers of the same effect from taking huge opposite steps."""
    whole = np.rint(rows.astype(np.float64) * _GRAIN)  # their sums are exact, in whatever order a processor adds
    products = whole @ whole.T
    lengths = np.sqrt(products.diagonal()) + 1
    correlations = products / lengths / lengths[:, None]
    np.fill_diagonal(correlations, 1 + _DAMPING)
    return correlations


@cache
def _of_one_number(language: Language) -> Language:
    return Language(language.inputs, {"number": NUMBER}, language.primitives)
