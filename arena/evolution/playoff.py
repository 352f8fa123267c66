"""Chooses a run's champions by a round robin among its past ones, as the latest may have forgotten much."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.evolution.loop import Use, stream
from arena.evolution.settings import GameSettings
from arena.gp.programs import Program, Programs
from arena.gp.selection import ranking
from arena.matches.engine import Engine
from arena.matches.runner import Runner
from arena.tournament.archive import Archive
from arena.tournament.topologies import Topology

_BUDGET_SHARE = 0.05


class Winner(NamedTuple):
    generation: int
    program: Program


def _round_robin(settings: GameSettings, roles: int, generations: int) -> Topology:
    """As many entrants as are asked for, there are, and a small share of any budget pays for."""
    entrants = min(settings.playoff, generations)
    while settings.budget and Topology("round-robin", [entrants] * roles).matches > max(
        settings.budget * _BUDGET_SHARE, 1
    ):
        entrants -= 1
    return Topology("round-robin", [entrants] * roles)


def playoff_matches(settings: GameSettings, roles: int, generations: int) -> int:
    topology = _round_robin(settings, roles, generations)
    return topology.matches if topology.sizes[0] > 1 else 0


def play_off(
    engine: Engine,
    settings: GameSettings,
    archives: Sequence[Archive],
    champions: Sequence[Programs],
    generations: int,
    threads: int,
) -> list[Winner]:
    """The winner for each role. Entrants are spread over the archive, and shaping does not count."""
    topology = _round_robin(settings, len(archives), generations)
    places = np.linspace(len(archives[0]) - 1, 0, topology.sizes[0]).round().astype(int)
    entrants = [programs.take(places) for programs in champions]
    best = [0] * len(entrants)
    if len(places) > 1:
        runner, seed = Runner(engine, entrants, threads), (settings.seed, generations, Use.PLAYOFF)
        outcome = topology.run(lambda pairs: runner.play(pairs, seed, settings.episodes).scores, stream(*seed))
        best = [int(ranking(np.where(np.isfinite(f), f, np.nan), places * -1, 1)[0]) for f in outcome.fitness]
    return [Winner(int(a.generations[places[i]]), programs[i]) for a, programs, i in zip(archives, entrants, best)]
