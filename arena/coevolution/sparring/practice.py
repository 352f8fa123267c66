"""One role's matches against given opponents, within a budget."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import isqrt
from typing import NamedTuple

import numpy as np

from arena.coevolution.hybrid.effort import Effort
from arena.coevolution.hybrid.pool import FixedPool
from arena.coevolution.hybrid.side import Side
from arena.coevolution.referee import Referee
from arena.errors import ArenaError
from arena.evolution.game_settings import game_settings
from arena.evolution.streams import Use, stream
from arena.gp.programs import Program, Programs
from arena.matches.players import PlayerLike
from arena.matches.rules.engine import Engine

OnPractice = Callable[[int, int], None] | None
"""It is told the matches played so far, and the budget."""

LEAST_BUDGET, MAX_BUDGET = 100, 100_000_000
_BUDGET_AN_OPPONENT = 25
_USUAL_BUDGET, _LEAST_USUAL_BUDGET = 10_000, 400
_COMPILED_STEPS, _PYTHON_STEPS = 1e8, 2.5e5
"""What a few seconds allow: world steps in machine code, or the steps of one player in Python."""
_PYTHON_EPISODES = 4
_MOST_PAIRS, _MOST_STEPS, _MOST_PROBES = 16, 32, 6
_MOST_EPISODES = 16_384
"""Against one opponent, at one time."""


class Marks(NamedTuple):
    """Of some programs, each as a mean over the opponents."""

    scores: np.ndarray
    """Without shaping."""
    shares: np.ndarray
    episodes: int
    """That each played."""

    def ranking(self) -> list[int]:
        """By score, the best first; of equals, the earlier."""
        return np.argsort(-np.where(np.isfinite(self.scores), self.scores, -np.inf), kind="stable").tolist()


class Practice:
    """With no `budget`, it takes as many matches as a few seconds allow, judging by a match that `sample` plays."""

    def __init__(
        self,
        engine: Engine,
        role: int,
        opponents: Sequence[PlayerLike],
        sample: Program,
        budget: int | None,
        seed: int,
        threads: int,
        progress: OnPractice = None,
    ) -> None:
        least = max(LEAST_BUDGET, _BUDGET_AN_OPPONENT * len(opponents))
        if budget is not None and not least <= budget <= MAX_BUDGET:
            raise ArenaError(f"The budget must be from {least:,} to {MAX_BUDGET:,} matches, not {budget:,}.")
        self._in_python = not (engine.game.compiled and all(isinstance(one, Program) for one in opponents))
        episodes = game_settings(engine, {"method": "plain"}).episodes
        self.referee = Referee(engine, seed, min(episodes, _PYTHON_EPISODES) if self._in_python else episodes, threads)
        self.side, self.pool = (
            Side(self.referee, role, lambda side: opponents),
            FixedPool(engine.rival_of(role).language, opponents),
        )
        self.rng, self._progress = stream(seed, 0, Use.TUNING), progress
        self.side.table(Programs.of([sample]), opponents[:1], 1, self.rng)
        self.steps_a_match = max(self.referee.state.steps, 1)
        self.budget = budget or max(self.affordable, _LEAST_USUAL_BUDGET, least)

    @property
    def affordable(self) -> int:
        """The matches of a few seconds. It goes by counts and not by the clock, so a seed always gives one result."""
        engine = self.referee.engine
        steps = _PYTHON_STEPS / engine.rival_of(self.side.role).copies if self._in_python else _COMPILED_STEPS
        return min(int(steps / self.steps_a_match), _USUAL_BUDGET)

    @property
    def spent(self) -> int:
        return self.referee.state.spent

    @property
    def left(self) -> int:
        return self.budget - self.spent

    def cost(self, programs: int, share: float) -> int:
        """The matches in which to `judge` so many programs with this share of the budget. It is one a pair at least."""
        pairs = programs * len(self.pool)
        most_repeats = max(_MOST_EPISODES // self.referee.episodes, 1)
        return pairs * int(np.clip(share * self.budget // pairs, 1, most_repeats))

    def judge(self, programs: Sequence[Program], share: float) -> Marks:
        """All from the same starts, which no earlier match had."""
        pairs = np.indices((len(programs), len(self.pool))).reshape(2, -1)
        repeats = self.cost(len(programs), share) // pairs.shape[1]
        results = self.side.play(Programs.of(programs), self.pool.players, pairs, pairs[1], repeats, self.rng)
        self.tell_progress()
        scores, shares = (
            table[:, self.side.role].reshape(len(programs), -1).mean(axis=1)
            for table in (results.scores, results.success)
        )
        return Marks(scores, shares, results.episodes * len(self.pool))

    def effort(self, matches: int) -> Effort | None:
        """The largest round of tuning within so many matches, if one fits."""
        pairs = int(np.clip(isqrt(max(matches, 0) // 3), 2, _MOST_PAIRS))
        repeats = min(-(-matches // (2 * pairs * _MOST_STEPS)), max(_MOST_EPISODES // self.referee.episodes, 1))
        effort = Effort(pairs, _MOST_STEPS, max(repeats, 1), int(np.clip(matches // 100, 1, _MOST_PROBES)))
        looked_at = len(self.pool) if len(self.pool) > 1 else 0
        while effort.steps and effort.matches(looked_at) > matches:
            effort = replace(effort, steps=effort.steps - 1)
        return effort if effort.steps else None

    def tell_progress(self) -> None:
        if self._progress:
            self._progress(self.spent, self.budget)


def chosen_role(name: object, roles: Sequence[str], wanted: str | None) -> str:
    """`roles` are those that the strategy with this name can play."""
    if wanted and wanted not in roles:
        raise ArenaError(f"'{name}' does not play {wanted}. It plays {' or '.join(roles)}.")
    if not wanted and len(roles) > 1:
        logging.getLogger("arena").warning("'%s' is taken as %s. For the other role, add --role %s.", name, *roles[:2])
    return wanted or roles[0]
