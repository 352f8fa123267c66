"""Judges a game's champions from outside: against a panel of each other, and against the scripted baselines."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from arena.matches.judging import judged_by
from arena.matches.rules.engine import Engine, engine_for
from arena.sweeps.judging.cross_play import CrossPlay
from arena.sweeps.sweep_file import SweepFile
from arena.sweeps.trials import Judge, Trial, Verdict

log = logging.getLogger("arena")

_LABELS = {"beats_all_baselines": "Beats every baseline", "self_play": "Mean score in self-play"}


def _fits(own: Engine, shared: Engine) -> bool:
    """Whether every strategy of one game can be played in the other."""
    return len(own.seats) == len(shared.seats) and all(
        (a.role.name, a.role.actions) == (b.role.name, b.role.actions)
        and set(a.sense_names) <= set(b.sense_names)
        and {p.name for p in a.language.primitives} <= {p.name for p in b.language.primitives}
        for a, b in zip(own.seats, shared.seats)
    )


def judge_for(file: SweepFile, jobs: Mapping[str, Any]) -> Judge:
    """The games are loaded before the runs, so that a file which is edited meanwhile does not change the judging."""
    game = replace(next(iter(jobs.values())).game, options=file.options)
    return partial(
        _judge, file, {name: job.engine.with_memory(0) for name, job in jobs.items()}, engine_for(game.load())
    )


def _judge(
    file: SweepFile, engines: dict[str, Engine], shared: Engine, trials: Sequence[Trial], threads: int
) -> Verdict:
    by_score = judged_by(shared) == "score"
    mark = "mean score" if by_score else "share of points"
    labels = _LABELS | {"baselines": f"{mark.capitalize()} against the baselines"}
    if all(_fits(engine, shared) for engine in engines.values()):
        cross_play = CrossPlay(file.judging, shared, trials, threads, by_score)
        panel_size = cross_play.meet_panel()
        cross_play.meet_baselines()
        method = (
            f"Quality is the {mark} that a run's champion takes against a panel of {panel_size} "
            "champions, drawn evenly from the treatments. "
        )
        if by_score:
            cross_play.meet_own()
            method += "The game is judged by score, so being ahead counts for nothing."
        elif shared.sides > 2:
            method += "Each of the panel takes all the other sides. Points go by placing, and 0.5 is an average one."
        else:
            method += "A win is one point and a draw half, and 0.5 is the panel's own level."
        method += "" if shared.symmetric else " Each role meets the panel's other role, and the two are averaged."
        options = shared.game.options.items()
        if changed := [f"{k} = {v}" for k, v in options if any(e.game.options[k] != v for e in engines.values())]:
            method += f" All are judged with {', '.join(changed)}."
        verdict = Verdict(
            f"{mark.capitalize()} in cross-play",
            method,
            "matches",
            labels=labels,
            by_score=by_score,
            cross_play=cross_play.between_treatments(),
        )
    else:
        reason = "The treatments' options change what a strategy senses or does, so their champions cannot meet."
        log.warning("%s Quality is the %s against the baselines.", reason, mark)
        for name, engine in engines.items():
            if own := [trial for trial in trials if trial.treatment == name]:
                CrossPlay(file.judging, engine, own, threads, by_score).meet_baselines()
        for trial in trials:
            trial.figures = {"quality": trial.figures.pop("baselines")} | trial.figures
            trial.curves = {"quality": trial.curves["baselines"]}
        method = f"{reason} Quality is the {mark} against the baselines, in each treatment's own game."
        verdict = Verdict(labels["baselines"], method, "matches", labels=labels, by_score=by_score)
    for trial in trials:
        for name, value in trial.result.figures.items():
            trial.figures[f"measure {name}" if name in trial.figures else name] = value
    return verdict
