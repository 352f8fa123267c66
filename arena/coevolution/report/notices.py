"""Says in plain words where a run fell short or went wrong. Each test asks for more than luck would give."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import comb, sqrt
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arena.coevolution.report.ancestors import Ancestors
from arena.coevolution.report.diagnosis import Champion, Diagnosis
from arena.matches.strategies.finding import baselines
from arena.tournament.cycles import find_cycles

LOSES_TO_SCRIPT = "loses to a script"

_CYCLING_SHARE = {3: 0.04, 4: 0.04, 6: 0.01}
"""For each length, the share of all groups that must form a cycle: about a fifth of what pure cycling gives."""
_LEAST_FALL, _STANDARD_ERRORS = 0.25, 3
"""Forgetting is a fall in the share of points that passes both."""
_LEAST_COLLAPSE = 0.25
"""A collapse is a fall in self-play by this share of the range of all the champions' scores, and more than luck."""
_FLAT, _ONE_SIDED = 0.9, 0.99
"""The gradient is lost if this share of a population ties, or the other role takes this share of the points."""
_SHORTEST_STRETCH, _MOSTLY = 5, 0.8


@dataclass(frozen=True)
class Notice:
    kind: str
    """loses to a script, cycling, forgetting, collapse or lost gradient."""
    heading: str
    text: str


class Advice(NamedTuple):
    """What helps, which depends on the method."""

    cycling: str
    forgetting: str
    one_sided: str


_FOR_PLAIN = Advice(
    "A larger archive keeps old opponents in play; some games simply have no best strategy.",
    "A larger archive, or more opponents, helps a population to keep what it has learnt.",
    "The setting `balance` pauses the side that is ahead.",
)
_FOR_HYBRID = Advice(
    "A longer run gives its pool of opponents more kinds of play; some games simply have no best strategy.",
    "Its pool holds only the run's own strategies, so it can forget how to meet play that none of them shows.",
    "If the scores below still move, the run is sound and the game favours one role.",
)
_FOR_GIVEN = Advice(*["The run aims only at the opponents that it was given. Add others with --against."] * 3)


def notices_of(diagnosis: Diagnosis) -> list[Notice]:
    ancestors, roles, two_roles = diagnosis.ancestors, list(diagnosis.history), not diagnosis.engine.symmetric
    advice = _FOR_GIVEN if diagnosis.run.stored.against else _FOR_HYBRID if diagnosis.is_hybrid else _FOR_PLAIN
    notices = [notice for role in roles for notice in beaten_by_scripts(diagnosis, role)]
    if diagnosis.by_score:
        return notices + list(_by_score(diagnosis, advice))
    if ancestors:
        notices += cycling(ancestors, roles, advice)
    for role, champion in diagnosis.champions.items():
        who = f"the best {role}" if two_roles else "the best strategy"
        records = {c.baseline: (c.generations, c.success) for c in diagnosis.curves if c.role == role}
        if ancestors:
            records["the run's own champions"] = ancestors.generations, ancestors.against_all(champion.side)
        notices += forgetting(who, records, diagnosis.episodes, advice)
        ties, shares = diagnosis.history[role]["fitness_ties"], diagnosis.history[role]["win_share"]
        notices += lost_gradient(role if two_roles else "", ties[: diagnosis.bred], shares, advice)
    return notices


def _by_score(diagnosis: Diagnosis, advice: Advice) -> Iterator[Notice]:
    """Nobody beats anybody, and to earn less from an opponent that one has stopped exploiting is not to forget."""
    ancestors, two_roles = diagnosis.ancestors, not diagnosis.engine.symmetric
    if ancestors and ancestors.scores is not None:
        yield from collapse(ancestors.generations, ancestors.scores[: 1 + two_roles])
    for role, figures in diagnosis.history.items():
        ties = figures["fitness_ties"][: diagnosis.bred]
        yield from lost_gradient(role if two_roles else "", ties, np.empty(0), advice)


def collapse(generations: np.ndarray, scores: np.ndarray) -> Iterator[Notice]:
    """`scores` is [role, row, column]. It takes a fall for every role, as one role's loss may be the other's gain."""
    width = max(len(generations) // 6, 3)
    if len(generations) < 2 * width or not np.isfinite(scores).all():
        return
    own = scores.diagonal(axis1=1, axis2=2)
    levels = np.median(sliding_window_view(own, width, axis=1), axis=2)
    scatter = 1.3 * np.median(np.abs(np.diff(own)), axis=1) / sqrt(width)
    least = np.maximum(_LEAST_COLLAPSE * np.ptp(scores, axis=(1, 2)), _STANDARD_ERRORS * sqrt(2) * scatter)
    excess = (levels[:, :-width] - levels[:, -1:] - least[:, None]).min(axis=0)
    if excess[peak := excess.argmax()] > 0:
        then, now = (" and ".join(f"{level:.3g}" for level in levels[:, at]) for at in (peak, -1))
        yield Notice(
            "collapse",
            "Everyone ended up worse off",
            f"In self-play the best scored {then} around generation {generations[peak + width // 2]}, but about {now} "
            "near the end. In a dilemma that is cooperation breaking down. It lasts only where a strategy can sense "
            "what the other did and answer it, which may take --memory.",
        )


def beaten_by_scripts(diagnosis: Diagnosis, role: str) -> Iterator[Notice]:
    """With two roles, losing to the other role's script may be the game's doing, so its own role's are the test."""
    champion, scripts = diagnosis.champions[role], baselines(diagnosis.engine, role)
    advice = "Run for longer, or give the script to --start, so that the run goes on from it."
    if diagnosis.engine.sides == 1:
        heading, facts = "A script scores more than the champion", _scripts_ahead(champion, "the game")
    elif diagnosis.by_score:
        heading = f"A script earns more than the {'' if diagnosis.engine.symmetric else role + ' '}champion"
        facts = _scripts_ahead(champion, "the scripts")
        advice = "The run never meets them, and suits its own kind. To suit them, give them to --against."
        advice = _FOR_GIVEN.forgetting if diagnosis.run.stored.against else advice
    elif diagnosis.engine.symmetric:
        heading = "The champion loses to a script"
        facts = [
            f"It takes {result.success:.0%} of the points against {name}."
            for name, result in champion.results.items()
            if name in scripts and result.is_clear_loss
        ]
    else:
        heading = f"The {role} champion loses to a script"
        facts = _scripts_ahead(champion, "the other role's scripts" if diagnosis.engine.sides == 2 else "scripts")
    if facts:
        yield Notice(LOSES_TO_SCRIPT, heading, " ".join([*facts, advice]))


def _scripts_ahead(champion: Champion, field: str) -> list[str]:
    scores = ", ".join(f"{ahead.script} {ahead.score:.3g}" for ahead in champion.scripts_ahead)
    return [
        f"Against {field} it scores {ahead.champions_score:.3g}, where these do better: {scores}."
        for ahead in champion.scripts_ahead[:1]
    ]


def cycling(ancestors: Ancestors, roles: list[str], advice: Advice = _FOR_PLAIN) -> Iterator[Notice]:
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
                f"{advice.cycling}",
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


def forgetting(
    who: str, records: dict[str, tuple[np.ndarray, np.ndarray]], episodes: int, advice: Advice = _FOR_PLAIN
) -> Iterator[Notice]:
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
        yield Notice("forgetting", "The run forgot what it once knew", " ".join([*falls, advice.forgetting]))


def lost_gradient(
    role: str, fitness_ties: np.ndarray, win_share: np.ndarray, advice: Advice = _FOR_PLAIN
) -> Iterator[Notice]:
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
            f"the margins of the scores guide them. {advice.one_sided}",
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
