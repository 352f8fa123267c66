"""Says in plain words where a run cycled, forgot or lost its gradient. Each test asks for more than luck would give."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import comb, sqrt

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arena.coevolution.report.ancestors import Ancestors
from arena.coevolution.report.diagnosis import Diagnosis
from arena.tournament.cycles import find_cycles

_CYCLING_SHARE = {3: 0.04, 4: 0.04, 6: 0.01}
"""For each length, the share of all groups that must form a cycle: about a fifth of what pure cycling gives."""
_LEAST_FALL, _STANDARD_ERRORS = 0.25, 3
"""Forgetting is a fall in the share of points that passes both."""
_FLAT, _ONE_SIDED = 0.9, 0.99
"""The gradient is lost if this share of a population ties, or the other role takes this share of the points."""
_SHORTEST_STRETCH, _MOSTLY = 5, 0.8


@dataclass(frozen=True)
class Notice:
    kind: str
    """cycling, forgetting or lost gradient."""
    heading: str
    text: str


def notices_of(diagnosis: Diagnosis) -> list[Notice]:
    ancestors, roles = diagnosis.ancestors, list(diagnosis.history)
    notices = list(cycling(ancestors, roles))
    for side, role in enumerate(roles):
        who = f"the best {role}" if len(roles) == 2 else "the best strategy"
        records = {c.baseline: (c.generations, c.success) for c in diagnosis.curves if c.role == role}
        records["the run's own champions"] = ancestors.generations, ancestors.against_all(side)
        notices += forgetting(who, records, diagnosis.episodes)
        figures = diagnosis.history[role]
        notices += lost_gradient(role if len(roles) == 2 else "", figures["fitness_ties"], figures["win_share"])
    return notices


def cycling(ancestors: Ancestors, roles: list[str]) -> Iterator[Notice]:
    """Looks at the whole run, and then at its end alone, which early progress would otherwise outweigh."""
    size = len(ancestors.generations)
    for first, length in product((0, size // 2, size * 2 // 3), [3] if ancestors.symmetric else [4, 6]):
        generations = ancestors.generations[first:]
        count = len(generations)
        wins, draws = _episode_tables(ancestors, first)
        if ancestors.symmetric:
            names = [f"generation {generation}" for generation in generations]
            groups = comb(count, 3)
        else:
            names = [f"the {role} of generation {generation}" for role in roles for generation in generations]
            groups = comb(count, length // 2) ** 2
        cycles = find_cycles(wins, draws, limit=1, length=length)
        # A part of the run has so few groups that one odd champion could reach the share alone.
        if cycles.count >= max(_CYCLING_SHARE[length] * groups, count if first else 1):
            example = [names[index] for index in cycles.strongest[0].entrants]
            yield Notice(
                "cycling",
                "The run goes round in circles",
                f"From generation {generations[0]} on, champions beat each other in {cycles.count:,} "
                f"cycle{'s' * (cycles.count > 1)}. For one, {example[0]} beats "
                f"{', which beats '.join([*example[1:], example[0]])}. So a later champion need not be a better one. "
                "A larger archive keeps old opponents in play; some games simply have no best strategy.",
            )
            return


def _episode_tables(ancestors: Ancestors, first: int) -> tuple[np.ndarray, np.ndarray]:
    """Wins and draws from sample `first` on, as a league has them: with two roles, each has entrants of its own."""
    wins, losses = ancestors.wins[first:, first:], ancestors.losses[first:, first:]
    draws = ancestors.episodes - wins - losses
    if ancestors.symmetric:
        return wins, draws
    never_met = np.zeros_like(wins)
    return np.block([[never_met, wins], [losses.T, never_met]]), np.block([[never_met, draws], [draws.T, never_met]])


def forgetting(who: str, records: dict[str, tuple[np.ndarray, np.ndarray]], episodes: int) -> Iterator[Notice]:
    """`records` has the generations and their success against each opponent. Medians pass over one odd champion."""
    falls = []
    for opponent, (generations, success) in records.items():
        width = max(len(success) // 6, 3)
        if len(success) < 2 * width:
            continue
        levels = np.median(sliding_window_view(success, width), axis=1)
        peak = levels[:-width].argmax()
        # All points share their starts, so several of them lessen the scatter among champions, but not that luck.
        scatter = 1.3 * np.median(np.abs(np.diff(success))) / sqrt(width)
        error = sqrt(2 * (0.25 / episodes + scatter**2))
        if levels[peak] - levels[-1] > max(_LEAST_FALL, _STANDARD_ERRORS * error):
            falls.append(
                f"Against {opponent}, {who} took {levels[peak]:.0%} of the points around generation "
                f"{generations[peak + width // 2]}, but about {levels[-1]:.0%} near the end."
            )
    if falls:
        advice = "A larger archive, or more opponents, helps a population to keep what it has learnt."
        yield Notice("forgetting", "The run forgot what it once knew", " ".join([*falls, advice]))


def lost_gradient(role: str, fitness_ties: np.ndarray, win_share: np.ndarray) -> Iterator[Notice]:
    """`role` is empty in a one-role game."""
    if stretch := _stretch(fitness_ties >= _FLAT):
        yield Notice(
            "lost gradient",
            "Selection had no gradient to climb",
            f"In {stretch}, nine in ten of the {role + ' ' if role else ''}population had the very same fitness, so "
            "parents were picked almost at random. More episodes or opponents tell strategies apart, and so does "
            "shaping in the game.",
        )
    if stretch := _stretch(win_share <= 1 - _ONE_SIDED):
        yield Notice(
            "lost gradient",
            f"The {role} population was left behind",
            f"In {stretch}, it took 1% of the points or less. Wins then give neither side a gradient, and only "
            "the margins of the scores guide them. The setting `balance` pauses the side that is ahead.",
        )


def _stretch(flagged: np.ndarray) -> str:
    """Names the longest stretch that is mostly flagged, if there is one of a tenth of the run."""
    width = max(len(flagged) // 10, _SHORTEST_STRETCH)
    if len(flagged) < width:
        return ""
    mostly = np.convolve(flagged, np.ones(width), "valid") >= _MOSTLY * width
    spans = np.flatnonzero(np.diff(mostly, prepend=False, append=False)).reshape(-1, 2)
    if not len(spans):
        return ""
    begin, end = max(spans, key=np.ptp)
    inside = begin + np.flatnonzero(flagged[begin : end - 1 + width])
    return f"{'' if len(inside) > np.ptp(inside) else 'most of '}generations {inside[0] + 1} to {inside[-1] + 1}"
