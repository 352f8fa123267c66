"""Reads the best programs of chosen generations from a run's log."""

from collections.abc import Sequence

from arena.errors import ArenaError
from arena.gp.programs import Programs
from arena.matches.rules.engine import Engine
from arena.matches.strategies.game_runs import GameRun


def champions_of(engine: Engine, run: GameRun, generations: Sequence[int]) -> dict[int, Programs]:
    """By side, for each role that evolved: the best of each of these generations. The log is read once."""
    wanted, records = set(generations), {}
    first, last = max(min(wanted, default=1), 1), max(wanted, default=0)
    for generation, record in zip(range(first, last + 1), run.records(first - 1)):
        if generation in wanted:
            records[generation] = record
    if missing := wanted - records.keys():
        raise ArenaError(f"{run.folder} has no generation {min(missing)}: it has {run.generations}, numbered from 1.")
    return {
        side: Programs.of(run.champion_in(records[generation], role.name).compile(engine) for generation in generations)
        for side, role in enumerate(engine.roles)
        if role.name in run.evolved_roles
    }
