"""Bradley-Terry ratings on the Elo scale, with 95% intervals, from counts of episodes won and drawn."""

from dataclasses import dataclass
from math import log, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from arena.errors import ArenaError

CENTRE = 1500.0
ELO_PER_LOGIT = 400 / log(10)
# Before any result a rating is normal about the centre with this spread. It keeps an unbeaten entrant finite.
PRIOR_SPREAD = 800.0
MAX_ENTRANTS = 5000

_PRIOR_PRECISION = (ELO_PER_LOGIT / PRIOR_SPREAD) ** 2
_Z_95 = NormalDist().inv_cdf(0.975)
_MAX_STEPS = 100


@dataclass(frozen=True)
class Ratings:
    """One value an entrant, in the order given. Ratings average 1500, and a lead of 400 means odds of ten to one.

    `low` and `high` bound an entrant's distance from that average. They allow for luck in independent episodes, not
    for results that no single ranking explains. Groups that never met each average 1500, with wide intervals.
    """

    rating: np.ndarray
    low: np.ndarray
    high: np.ndarray


def rate(wins: ArrayLike, draws: ArrayLike, distinct: np.ndarray | None = None) -> Ratings:
    """Rate entrants from `wins[i, j]`, the episodes i won against j, and `draws[i, j]`. A draw is half a win.

    Any schedule works. With two roles, a gap between the roles includes whatever edge the game gives one of them.
    `distinct[i, j]` is how many of a pair's episodes differ from each other; without it, all do.
    """
    wins, draws = episode_counts(wins, draws)
    if not len(wins):
        return Ratings(np.empty(0), np.empty(0), np.empty(0))
    episodes = wins + wins.T + draws
    if distinct is None or np.array_equal(distinct, episodes):
        return _rate(wins, draws)
    novelty = distinct / np.maximum(episodes, 1)
    # Ratings weigh all matches alike, or a sure win that repeats itself would count for less than a lucky one.
    alike = _rate(wins * novelty.max(), draws * novelty.max())
    cautious = _rate(wins * novelty, draws * novelty)
    return Ratings(alike.rating, np.minimum(alike.low, cautious.low), np.maximum(alike.high, cautious.high))


def _rate(wins: np.ndarray, draws: np.ndarray) -> Ratings:
    points = wins + draws / 2
    strength = _fit(points)
    below, above = _interval_reach(strength, points, draws)
    return Ratings(_on_elo_scale(strength), _on_elo_scale(strength - below), _on_elo_scale(strength + above))


def _on_elo_scale(strength: np.ndarray) -> np.ndarray:
    """Rounding makes level entrants exactly level, whatever order the sums were taken in."""
    return np.round(CENTRE + ELO_PER_LOGIT * strength, 6)


def share_interval(share: float, episodes: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share of points. Draws only lessen the luck, so it is safe for them too."""
    pull = _Z_95**2 / episodes
    centre = (share + pull / 2) / (1 + pull)
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)


def connected_groups(met: np.ndarray) -> np.ndarray:
    """Each entrant's group, numbered from 0 in order of first member. No chain of matches joins two groups."""
    groups = np.full(len(met), -1)
    for first in range(len(met)):
        if groups[first] >= 0:
            continue
        group, reached = groups.max() + 1, np.array([first])
        while len(reached):
            groups[reached] = group
            reached = np.flatnonzero(met[reached].any(axis=0) & (groups < 0))
    return groups


def episode_counts(wins: ArrayLike, draws: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Checked float copies of both tables, without entrants' episodes against themselves."""
    shape = np.shape(wins)
    if len(shape) != 2 or shape[0] != shape[1] or np.shape(draws) != shape:
        raise ArenaError(f"Wins and draws must be square tables of one size, not {shape} and {np.shape(draws)}.")
    if shape[0] > MAX_ENTRANTS:
        raise ArenaError(f"At most {MAX_ENTRANTS:,} entrants can be rated, not {shape[0]:,}. Enter fewer.")
    wins, draws = np.array(wins, dtype=float), np.array(draws, dtype=float)
    for table in (wins, draws):
        if not np.all(np.isfinite(table) & (table >= 0)):
            raise ArenaError("Wins and draws are counts of episodes: each must be finite and at least 0.")
        np.fill_diagonal(table, 0)
    if not np.array_equal(draws, draws.T):
        raise ArenaError("A draw counts for both entrants: make draws[i, j] equal to draws[j, i].")
    return wins, draws


def _logistic(lead: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(lead / 2)  # this form cannot overflow


def _log_loss(lead: np.ndarray) -> np.ndarray:
    """Minus the log of the chance to win with this lead: np.logaddexp(0, -lead), but faster."""
    return np.maximum(-lead, 0) + np.log1p(np.exp(-np.abs(lead)))


def _leads(strength: np.ndarray) -> np.ndarray:
    return strength[:, None] - strength


def _curvature(weights: np.ndarray) -> np.ndarray:
    """The Hessian of the cost, given each pair's information about its own lead."""
    return np.diag(weights.sum(axis=1) + _PRIOR_PRECISION) - weights


def _fit(points: np.ndarray) -> np.ndarray:
    """The most probable strengths, in logits, by Newton's method. The cost is convex, so there is one answer."""

    def cost(strength: np.ndarray) -> float:
        return np.sum(points * _log_loss(_leads(strength))) + _PRIOR_PRECISION / 2 * strength @ strength

    episodes = points + points.T
    strength = np.zeros(len(points))
    for _ in range(_MAX_STEPS):
        chance = _logistic(_leads(strength))
        pull = (points - episodes * chance).sum(axis=1) - _PRIOR_PRECISION * strength
        step = np.linalg.solve(_curvature(episodes * chance * chance.T), pull)
        # A long step can overshoot on lopsided results; one under half a logit cannot.
        while np.abs(step).max() > 0.5 and cost(strength + step) > cost(strength):
            step /= 2
        strength += step
        if np.abs(step).max() < 1e-6:
            break
    return strength - strength.mean()


def _interval_reach(strength: np.ndarray, points: np.ndarray, draws: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each interval reaches below and above its strength.

    Its scale is the standard error of the whole fit. Its lean comes from the likelihood of that entrant alone: an
    unbeaten one may be far stronger than its rating, but not far weaker.
    """
    episodes, leads = points + points.T, _leads(strength)
    chance = _logistic(leads)
    weights = episodes * chance * chance.T
    curvature = _curvature(weights)
    inverse = np.linalg.inv(curvature)
    # Draws carry less luck than wins and losses. The extra episode keeps a few draws from looking like certainty.
    luck = _curvature(weights * (1 - draws / (episodes + 1)))
    # The prior's doubt about the average itself is taken out, since the average is 1500 by definition.
    variance = np.sum((inverse @ luck) * inverse, axis=1) - 1 / (_PRIOR_PRECISION * len(points))
    own_error = np.diag(curvature) ** -0.5
    scale = np.sqrt(np.maximum(variance, 0)) / own_error
    # Moving down is moving up in the mirror league, where every result is reversed.
    below = _rise_allowed(-strength, points.T, _Z_95 * own_error)
    above = _rise_allowed(strength, points, _Z_95 * own_error)
    return scale * below, scale * above


def _rise_allowed(strength: np.ndarray, points: np.ndarray, guess: np.ndarray) -> np.ndarray:
    """How far each strength can rise, the others held still, until a likelihood-ratio test at 5% objects."""
    episodes, leads, lost = points + points.T, _leads(strength), points.sum(axis=0)

    def cost(rise: np.ndarray) -> np.ndarray:
        """Each entrant's own part of the cost, but for a constant."""
        results = np.sum(episodes * _log_loss(leads + rise[:, None]), axis=1) + lost * rise
        return results + _PRIOR_PRECISION / 2 * (strength + rise) ** 2

    limit = cost(np.zeros_like(guess)) + _Z_95**2 / 2
    rise = guess.copy()
    for _ in range(_MAX_STEPS):
        expected_losses = np.sum(episodes * _logistic(-leads - rise[:, None]), axis=1)
        step = (limit - cost(rise)) / (lost - expected_losses + _PRIOR_PRECISION * (strength + rise))
        rise += step
        if np.abs(step).max() < 1e-4:
            break
    return rise
