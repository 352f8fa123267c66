"""Plays the matches that judge a sweep's champions."""

from collections.abc import Sequence
from itertools import combinations, product, zip_longest

import numpy as np
from numpy.typing import ArrayLike

from arena.gp.programs import Programs
from arena.matches.rules.engine import Engine
from arena.matches.runner import Runner
from arena.matches.strategies.finding import baselines
from arena.matches.strategies.members import Member
from arena.sweeps.sweep_file import Judging
from arena.sweeps.trials import Trial
from arena.tournament.lineups import lineups

MOST_IN_CROSS_PLAY = 24
_COMPILED = {"panel": 64, "episodes": 16, "baseline_episodes": 256}
_UNCOMPILED = {"panel": 12, "episodes": 4, "baseline_episodes": 16}
_CURVE_OPPONENTS = 8
_PANEL_STARTS, _BASELINE_STARTS, _CROSS_STARTS, _OWN_STARTS = range(1001, 1005)  # no run draws on these streams


class CrossPlay:
    """The strategies of some trials in one game. Each trial enters its snapshots and then its champions.

    Its marks are shares of points, or mean scores where the game is judged by score.
    """

    def __init__(
        self, judging: Judging, engine: Engine, trials: Sequence[Trial], threads: int, by_score: bool = False
    ) -> None:
        self.engine, self.trials, self.roles = engine, trials, [role.name for role in engine.roles]
        self.by_score = by_score
        self.effort = (_COMPILED if engine.game.compiled else _UNCOMPILED) | judging.model_dump(exclude_none=True)
        counts = np.array([len(trial.result.history) + 1 for trial in trials])
        self.owners, self.finals = np.repeat(np.arange(len(trials)), counts), counts.cumsum() - 1
        self.groups: dict[str, list[int]] = {}
        for index, trial in enumerate(trials):
            self.groups.setdefault(trial.treatment, []).append(index)
        self.baselines = [baselines(engine, role) for role in self.roles]
        programs = []
        for role, scripted in zip(self.roles, self.baselines):
            texts = [text for trial in trials for text in _programs(trial, role)]
            evolved = [Member.evolved(text, engine.language(role).actions).compile(engine, role) for text in texts]
            programs.append(Programs.of(evolved + [strategy.compile(engine) for strategy in scripted.values()]))
        self.runner = Runner(engine, programs, threads)

    def _play(
        self, side: int, entries: np.ndarray, rivals: ArrayLike, starts: tuple[int, ...], episodes: int
    ) -> np.ndarray:
        sides, episodes = self.engine.sides, self.engine.even_episodes(episodes)
        results = self.runner.play(lineups(side, mine=entries, theirs=rivals, sides=sides), starts, episodes)
        return (results.scores if self.by_score else results.success)[:, side]

    def _note(self, name: str, shares: np.ndarray) -> None:
        """`shares` has a row for each role and a column for each entry."""
        for index, trial in enumerate(self.trials):
            spent = [point[0] for point in trial.result.history] + [trial.result.spent]
            trial.curves[name] = list(zip(spent, shares[:, self.owners == index].mean(axis=0).tolist()))
            trial.figures[name] = trial.curves[name][-1][1]
            if len(self.roles) > 1:
                trial.figures |= {f"{r} {name}": float(s[self.finals[index]]) for r, s in zip(self.roles, shares)}

    def meet_panel(self) -> int:
        """Every champion meets the same panel, its own run included, so the work grows only as the runs do.

        Returns the panel's size.
        """
        groups = self.groups
        rounds = list(zip_longest(*groups.values()))[: max(1, self.effort["panel"] // len(groups))]
        panel = [index for members in rounds for index in members if index is not None]
        # A snapshot meets only some rounds of the panel. The seeds take turns, so their mean stands for all of it.
        turns = max(1, len(rounds) // max(1, _CURVE_OPPONENTS // len(groups)))
        places = {index: place for members in groups.values() for place, index in enumerate(members)}
        turn_of_entry = np.array([places[owner] % turns for owner in self.owners.tolist()])
        shares = np.full((len(self.roles), len(self.owners), len(panel)), np.nan)
        for column, member in enumerate(panel):
            entries = np.union1d(self.finals, np.flatnonzero(turn_of_entry == places[member] % turns))
            for side in range(len(self.roles)):
                starts, episodes = (0, places[member], _PANEL_STARTS), self.effort["episodes"]
                shares[side, entries, column] = self._play(side, entries, self.finals[member], starts, episodes)
        self._note("quality", np.nanmean(shares, axis=2))
        return len(panel)

    def meet_own(self) -> None:
        """Each run's champions with each other. Those of two runs may not share a convention, though both are good."""
        effort, sides = self.effort["baseline_episodes"], range(len(self.roles))
        scores = np.mean([self._play(s, self.finals, self.finals, (0, 0, _OWN_STARTS), effort) for s in sides], axis=0)
        for trial, score in zip(self.trials, scores.tolist()):
            trial.figures["self_play"] = score

    def between_treatments(self) -> dict[tuple[str, str], float]:
        """Treatment against treatment. All their champions take part alike, each meeting a few of the other's."""
        if len(self.groups) > MOST_IN_CROSS_PLAY:
            return {}
        shares = {}
        # One's share of points gives the other's, and is a half against its own kind. Scores must all be played,
        # as must the shares of one that is alone among the other's copies.
        groups, is_mirrored = self.groups.items(), not self.by_score and self.engine.sides == 2
        for (name, ours), (other, theirs) in combinations(groups, 2) if is_mirrored else product(groups, groups):
            places = np.arange(max(len(ours), len(theirs)))
            shifts = min(len(ours), len(theirs), max(1, self.effort["panel"] // (2 * len(self.groups))))
            entries, episodes = self.finals[ours].take(places, mode="wrap"), self.effort["episodes"]
            results = [
                self._play(side, entries, rivals, (0, shift, _CROSS_STARTS), episodes)
                for shift in range(1, shifts + 1)
                for rivals in [self.finals[theirs].take(places + shift, mode="wrap")]
                for side in range(len(self.roles))
            ]
            shares[name, other] = float(np.mean(results))
            if is_mirrored:
                shares[other, name] = 1 - shares[name, other]
        return shares

    def meet_baselines(self) -> None:
        snapshots = np.setdiff1d(np.arange(len(self.owners)), self.finals)
        means, each = [], {}
        for side, role in enumerate(self.roles):
            shares = np.zeros((len(self.baselines[-1 - side]), len(self.owners)))
            for row, name in enumerate(self.baselines[-1 - side]):
                rival, starts = len(self.owners) + row, (0, 0, _BASELINE_STARTS)
                for entries, effort in ((snapshots, "episodes"), (self.finals, "baseline_episodes")):
                    shares[row, entries] = self._play(side, entries, rival, starts, self.effort[effort])
                each[f"v {name}" if self.engine.symmetric else f"{role} v {name}"] = shares[row, self.finals]
            means.append(shares.mean(axis=0))
        self._note("baselines", np.array(means))
        for index, trial in enumerate(self.trials):
            if not self.by_score:
                trial.figures["beats_all_baselines"] = int(all(shares[index] > 0.5 for shares in each.values()))
            trial.figures |= {name: float(shares[index]) for name, shares in each.items()}


def _programs(trial: Trial, role: str) -> list[dict[str, str]]:
    return [best[role] for _, best in trial.result.history] + [trial.result.champions[role].program]
