"""Turns a champion into a model: drops the terms that do not earn their place, fits the rest again and rounds."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from arena.gp.language import CONSTANT, Language
from arena.gp.programs import Program, Programs
from arena.regression.algebra import Algebra
from arena.regression.cases import CLASS_FLOOR
from arena.regression.datasets import Dataset, standardised
from arena.regression.formulas import size_of, work_out
from arena.regression.model import Model
from arena.regression.runner import CaseRunner

_ROWS = 50_000
"""The most rows that the final coefficients are fitted on."""
_EXACT = 1e-9
"""A share of the variance that is left unexplained only by rounding."""
_NEARLY_EXACT = 1e-4
_MOST_TERMS = 200
_CRITERION = attrgetter("criterion")
_ROWS_A_COLUMN = 5
"""With fewer rows than this for each column, or more columns than the next, the champion is offered none."""
_MOST_COLUMNS = 150
_OFFER = 0.2
"""The nodes charged for each column that is offered, as the best of many useless ones looks useful."""


class _Terms(NamedTuple):
    criterion: float
    error: float
    texts: list[str]
    standard: np.ndarray
    """(terms, rows), each with mean 0 and spread 1."""
    means: np.ndarray
    spreads: np.ndarray


def without_poles(runner: CaseRunner, program: Program) -> Program:
    """With a constant in place of each tree that evolution gave no weight, because it could blow up."""
    trees = runner.language.fold(
        program, lambda at, _: slice(at, at + 1), lambda at, _, parts: slice(at, parts[-1].stop)
    )
    zero = Program(np.array([CONSTANT], np.int16), np.zeros(1, np.float32))
    kept = Programs.of(
        Program(program.symbols[tree], program.constants[tree]) if safe else zero
        for tree, safe in zip(trees.values(), runner.bounds.safe(Programs.of([program]))[0])
    )
    return Program(kept.symbols, kept.constants)


def polished(
    dataset: Dataset, language: Language, program: Program, node_cost: float, add_columns: bool, follow_costs: bool
) -> Model:
    """`node_cost` is how much a node must lower the logarithm of the squared error."""
    truths, classes = dataset.learnt.targets, len(dataset.target.classes)
    rows = np.linspace(0, len(truths) - 1, min(len(truths), _ROWS)).round().astype(np.intp)
    if classes:
        rows = np.union1d(rows, np.unique(truths, return_index=True)[1])
        wanted = np.eye(classes)[:, truths[rows].astype(np.intp)]
    else:
        wanted = standardised(truths[rows])[0][None]
    values = dict(zip(dataset.columns.names, dataset.learnt.values[:, rows]))
    factored, expanded = (Algebra(language, dataset.units, expand) for expand in (False, True))
    ways = dict.fromkeys([factored.products(program), expanded.products(program)])
    columns = factored.columns()

    def pruned(texts: Iterable[str]) -> _Terms:
        prices = {text: _price(text, text in columns, classes > 0) for text in texts}
        return _pruned(prices, values, wanted, node_cost)

    terms = min(map(pruned, ways), key=_CRITERION)
    if terms.error < _NEARLY_EXACT:  # single precision cannot tell such a fit from the exact law beside it
        terms = min(terms, pruned(expanded.products(program, True)), key=_CRITERION)
    elif add_columns and len(columns) <= min(_MOST_COLUMNS, len(rows) / _ROWS_A_COLUMN):
        wider = min(pruned(columns), pruned([*columns, *terms.texts]), key=_CRITERION)
        terms = wider if wider.criterion + _OFFER * node_cost * len(columns) < terms.criterion else terms
    common: dict[str, Any] = {"target": dataset.target, "columns": dataset.columns, "terms": terms.texts}
    if classes:
        follows_costs = follow_costs and dataset.target.costs is not None
        return Model(**common, **_logistic(terms, truths[rows], wanted.mean(axis=1)), follows_costs=follows_costs)
    _, mean, spread = standardised(truths[rows])
    slopes = np.linalg.lstsq(terms.standard.T, wanted[0], rcond=1e-9)[0]
    left = (wanted[0] - slopes @ terms.standard).std()
    weights = _rounded(terms, slopes * spread, mean, spread * max(left / 200, 1e-11)) if np.ptp(truths) else [mean]
    is_straight = set(terms.texts) <= set(columns)
    limits = _limits(truths) if dataset.clip and not is_straight and left**2 > _EXACT else None
    return Model(**common, weights=[weights], fallback=[mean], limits=limits)


def _pruned(prices: dict[str, float], values: dict[str, np.ndarray], wanted: np.ndarray, node_cost: float) -> _Terms:
    """Backward elimination: while dropping a term saves more in size than it adds in error, the best such goes."""
    count, texts = wanted.shape[1], sorted(prices, key=len)[:_MOST_TERMS]
    usable, standard, moments = list[str](), np.empty((len(texts), count)), np.empty((len(texts), 2))
    for text in texts:
        column = work_out(text, values)
        if np.isfinite(column).all() and np.ptp(column) > 1e-12 * np.abs(column).max():
            standard[len(usable)], *moments[len(usable)] = standardised(column)
            usable.append(text)
    standard, total = standard[: len(usable)], wanted.var(axis=1).sum()
    gram, links = standard @ standard.T / count + 1e-11 * np.eye(len(usable)), standard @ wanted.T / count
    # Even with no size penalty, a term that adds nothing must go.
    costs, kept = (node_cost + 1e-6) * np.array([prices[text] for text in usable]), list(range(len(usable)))
    while True:
        inverse = np.linalg.inv(gram[np.ix_(kept, kept)])
        slopes = np.linalg.solve(gram[np.ix_(kept, kept)], links[kept])
        error = max(total - (slopes * links[kept]).sum(), 0) + (CLASS_FLOOR if len(wanted) > 1 else _EXACT)
        gains = costs[kept] - np.log1p((slopes**2).sum(axis=1) / np.abs(np.diag(inverse)) / error)
        if not kept or gains.max() < 0:
            criterion = np.log(error) + costs[kept].sum()
            return _Terms(criterion, error, [usable[place] for place in kept], standard[kept], *moments[kept].T)
        del kept[gains.argmax()]


def _price(term: str, is_column: bool, has_classes: bool) -> float:
    """In nodes. A curved term was picked from thousands, and on mere labels that flatters it more than a column."""
    if not has_classes:
        return 1 if is_column else size_of(term)
    return 0.5 if is_column else size_of(term) + 2


def _logistic(terms: _Terms, truths: np.ndarray, shares: np.ndarray) -> dict[str, Any]:
    priors = np.log(shares) if len(shares) > 2 else np.log(shares[1:] / shares[0])
    slopes, intercepts = np.zeros((len(priors), 0)), priors
    if terms.texts:
        # A first fit shows how large the coefficients run, which sets the prior of the second. Classes that overlap
        # are shrunk more than clean ones, and the half allows for the terms having been picked on these very rows.
        rows = terms.standard.T, truths.astype(np.intp)
        fit = LogisticRegression(solver="lbfgs", max_iter=1000, warm_start=True)
        variance = max(float((fit.fit(*rows).coef_ ** 2).mean()) / 2, 0.1)
        # From version 1.10, scikit-learn takes the penalty as `alpha`, which is 1 / C.
        fit.set_params(**({"alpha": 1 / variance} if "alpha" in fit.get_params() else {"C": variance})).fit(*rows)
        slopes, intercepts = fit.coef_, fit.intercept_
    weights = [_rounded(terms, row, intercept, 0.005) for row, intercept in zip(slopes, intercepts)]
    return {"weights": weights, "fallback": priors.tolist()}


def _rounded(terms: _Terms, slopes: np.ndarray, mean: float, tolerance: float) -> list[float]:
    """Coefficients and an intercept in the user's units, each with the digits that move a score by `tolerance`."""

    def shortened(number: float, step: float) -> float:
        return round(float(number), -int(np.floor(np.log10(max(step, 1e-320))))) + 0.0

    coefficients = [shortened(slope / spread, tolerance / spread) for slope, spread in zip(slopes, terms.spreads)]
    return [*coefficients, shortened(mean - np.dot(coefficients, terms.means), tolerance)]


def _limits(truths: np.ndarray) -> tuple[float, float]:
    """The known targets' range, widened by a tenth of it on each side, though not past zero."""
    low, high = float(truths.min()), float(truths.max())
    decimals = 1 - int(np.floor(np.log10(high - low)))
    lowest, highest = round(low - (high - low) / 10, decimals), round(high + (high - low) / 10, decimals)
    return (max(lowest, 0.0) if low >= 0 else lowest) + 0.0, (min(highest, 0.0) if high <= 0 else highest) + 0.0
