"""Judges a game's champions from outside: against a panel of each other, and against the scripted baselines."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from arena.experiments.game_runs import sweep_engine
from arena.experiments.sweep_file import SweepFile
from arena.experiments.verdicts import Trial, Verdict
from arena.gp.parsing import parse
from arena.gp.programs import Programs
from arena.matches.engine import Engine
from arena.matches.runner import Runner
from arena.store.finding import baselines

log = logging.getLogger("arena")

_COMPILED = {"panel": 64, "episodes": 16, "baseline_episodes": 256}
_UNCOMPILED = {"panel": 12, "episodes": 4, "baseline_episodes": 16}
_CURVE_OPPONENTS = 8
_PANEL_STARTS, _BASELINE_STARTS = 1001, 1002  # no run draws its starts from these streams
_LABELS = {"baselines": "Share won against the baselines", "beats_all_baselines": "Beats every baseline"}


class _Court:
    """The strategies of some trials in one game. Each trial enters its snapshots and then its champions."""

    def __init__(self, file: SweepFile, engine: Engine, trials: Sequence[Trial], threads: int) -> None:
        self.engine, self.trials, self.roles = engine, trials, [role.name for role in engine.roles]
        self.effort = (_COMPILED if engine.game.compiled else _UNCOMPILED) | file.judging.model_dump(exclude_none=True)
        counts = np.array([len(trial.result.history) + 1 for trial in trials])
        self.owners, self.finals = np.repeat(np.arange(len(trials)), counts), counts.cumsum() - 1
        self.baselines = [baselines(engine, role) for role in self.roles]
        programs = []
        for role, scripted in zip(self.roles, self.baselines):
            texts = [text for trial in trials for text in _programs(trial, role)]
            evolved = [parse(engine.language(role), text) for text in texts]
            programs.append(Programs.of(evolved + [strategy.compile(engine) for strategy in scripted.values()]))
        self.runner = Runner(engine, programs, threads)

    def _play(self, side: int, entries: np.ndarray, rival: int, starts: tuple[int, ...], episodes: int) -> np.ndarray:
        pairs = np.stack([entries, np.full_like(entries, rival)][:: 1 - 2 * side], axis=1)
        return self.runner.play(pairs, starts, episodes).success[:, side]

    def _note(self, name: str, shares: np.ndarray) -> None:
        """`shares` has a row for each role and a column for each entry."""
        for index, trial in enumerate(self.trials):
            spent = [point[0] for point in trial.result.history] + [trial.result.spent]
            trial.curves[name] = list(zip(spent, shares[:, self.owners == index].mean(axis=0).tolist()))
            trial.figures[name] = trial.curves[name][-1][1]
            if len(self.roles) > 1:
                trial.figures |= {f"{r} {name}": float(s[self.finals[index]]) for r, s in zip(self.roles, shares)}

    def meet_panel(self) -> dict[tuple[str, str], float]:
        """Every champion meets the same panel, its own run included, so the work grows only as the runs do."""
        groups = defaultdict(list)
        for index, trial in enumerate(self.trials):
            groups[trial.treatment].append(index)
        rounds = list(zip_longest(*groups.values()))[: max(1, self.effort["panel"] // len(groups))]
        panel = [index for members in rounds for index in members if index is not None]
        # A snapshot meets only some rounds of the panel. The seeds take turns, so their mean stands for all of it.
        turns = max(1, len(rounds) // max(1, _CURVE_OPPONENTS // len(groups)))
        places = {index: place for members in groups.values() for place, index in enumerate(members)}
        turn_of_entry = np.array([places[owner] % turns for owner in self.owners])
        shares = np.full((len(self.roles), len(self.owners), len(panel)), np.nan)
        for column, member in enumerate(panel):
            entries = np.union1d(self.finals, np.flatnonzero(turn_of_entry == places[member] % turns))
            for side in range(len(self.roles)):
                starts, episodes = (0, places[member], _PANEL_STARTS), self.effort["episodes"]
                shares[side, entries, column] = self._play(side, entries, self.finals[member], starts, episodes)
        self._note("quality", np.nanmean(shares, axis=2))
        self.panel_size, finals = len(panel), shares[:, self.finals].mean(axis=0)
        return {
            (name, other): float(finals[rows][:, np.isin(panel, columns)].mean())
            for name, rows in groups.items()
            for other, columns in groups.items()
        }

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
            trial.figures["beats_all_baselines"] = int(all(shares[index] > 0.5 for shares in each.values()))
            trial.figures |= {name: float(shares[index]) for name, shares in each.items()}


def _programs(trial: Trial, role: str) -> list[dict[str, str]]:
    return [best[role] for _, best in trial.result.history] + [trial.result.champions[role].program]


def _fits(own: Engine, shared: Engine) -> bool:
    """Whether every strategy of one game can be played in the other."""
    return len(own.seats) == len(shared.seats) and all(
        (a.role.name, a.role.actions) == (b.role.name, b.role.actions)
        and set(a.sense_names) <= set(b.sense_names)
        and {p.name for p in a.language.primitives} <= {p.name for p in b.language.primitives}
        for a, b in zip(own.seats, shared.seats)
    )


def judge(file: SweepFile, trials: Sequence[Trial], threads: int) -> Verdict:
    engines = {treatment.name: sweep_engine(file, treatment.options) for treatment in file.treatments}
    shared = sweep_engine(file, file.options)
    if all(_fits(engine, shared) for engine in engines.values()):
        court = _Court(file, shared, trials, threads)
        cross_play = court.meet_panel()
        court.meet_baselines()
        method = (
            f"Quality is the share of episodes that a run's champion wins against a panel of {court.panel_size} "
            "champions, drawn evenly from the treatments. A draw counts half, and 0.5 is the panel's own level."
        )
        method += "" if shared.symmetric else " Each role meets the panel's other role, and the two are averaged."
        options = shared.game.options.items()
        if changed := [f"{k} = {v}" for k, v in options if any(e.game.options[k] != v for e in engines.values())]:
            method += f" All are judged with {', '.join(changed)}."
        verdict = Verdict("Share won in cross-play", method, "matches", labels=_LABELS, cross_play=cross_play)
    else:
        reason = "The treatments' options change what a strategy senses or does, so their champions cannot meet."
        log.warning("%s Quality is the share won against the baselines.", reason)
        for name, engine in engines.items():
            if own := [trial for trial in trials if trial.treatment == name]:
                _Court(file, engine, own, threads).meet_baselines()
        for trial in trials:
            trial.figures = {"quality": trial.figures.pop("baselines")} | trial.figures
            trial.curves = {"quality": trial.curves["baselines"]}
        method = f"{reason} Quality is the share of episodes won against the baselines, in each treatment's own game."
        verdict = Verdict(_LABELS["baselines"], method, "matches", labels=_LABELS)
    for trial in trials:
        for name, value in trial.result.figures.items():
            trial.figures[f"measure {name}" if name in trial.figures else name] = value
    return verdict
