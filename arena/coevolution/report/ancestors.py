"""A run's champions against each other, generation by generation: the master tournament behind a CIAO plot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arena.coevolution.report.champions import champions_of
from arena.matches.judging import judged_by
from arena.matches.rules.engine import Engine
from arena.matches.rules.starts import Seed
from arena.matches.runner import Runner
from arena.matches.strategies.game_runs import GameRun
from arena.tournament.lineups import lineups


@dataclass(frozen=True)
class Ancestors:
    """The best of some generations against each other. A row plays the first role, and a column the last."""

    generations: np.ndarray
    wins: np.ndarray
    losses: np.ndarray
    """The episodes that each row won and lost against each column."""
    episodes: int
    symmetric: bool
    scores: np.ndarray | None = None
    """[side, row, column]: mean scores, where the game is judged by score."""

    @property
    def success(self) -> np.ndarray:
        """Each row's share of points: a win is one point, and a draw half."""
        return 0.5 + (self.wins - self.losses) / (2 * self.episodes)

    def against_all(self, side: int) -> np.ndarray:
        """For each generation, the mean share of points that this side's champion takes, or its mean score."""
        if self.scores is not None:
            return self.scores[side].mean(axis=1 - side)
        return self.success.mean(axis=1) if side == 0 else 1 - self.success.mean(axis=0)


def against_ancestors(
    engine: Engine, run: GameRun, generations: Sequence[int], seed: Seed, episodes: int, threads: int
) -> Ancestors:
    size = len(generations)
    # With one role and wins each pair meets once, and the other half of the table mirrors that.
    by_score = judged_by(engine) == "score"
    halved = engine.symmetric and not by_score
    rows, columns = np.tril_indices(size, -1) if halved else np.indices((size, size)).reshape(2, -1)
    runner = Runner(engine, [*champions_of(engine, run, generations).values()], threads)
    results = runner.play(lineups(0, mine=rows, theirs=columns, sides=engine.sides), seed, episodes)
    wins, losses = np.zeros((2, size, size), int)
    if engine.sides == 2:
        wins[rows, columns], losses[rows, columns] = results.wins.T
    else:  # the points for placings stand for so many wins
        wins[rows, columns] = np.rint(results.success[:, 0] * episodes)
        losses[rows, columns] = episodes - wins[rows, columns]
    if halved:
        wins, losses = wins + losses.T, losses + wins.T
    scores = results.scores.T[:2].reshape(2, size, size) if by_score else None
    return Ancestors(np.array(generations), wins, losses, episodes, engine.symmetric, scores)
