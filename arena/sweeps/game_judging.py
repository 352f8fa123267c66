"""Judges a game's champions from outside: against a panel of each other, and against the scripted baselines."""

import logging
from collections.abc import Sequence
from functools import partial

from arena.matches.engine import Engine
from arena.sweeps.cross_play import Court
from arena.sweeps.game_runs import sweep_engine
from arena.sweeps.sweep_file import SweepFile
from arena.sweeps.verdicts import Judge, Trial, Verdict

log = logging.getLogger("arena")

_LABELS = {"baselines": "Share won against the baselines", "beats_all_baselines": "Beats every baseline"}


def _fits(own: Engine, shared: Engine) -> bool:
    """Whether every strategy of one game can be played in the other."""
    return len(own.seats) == len(shared.seats) and all(
        (a.role.name, a.role.actions) == (b.role.name, b.role.actions)
        and set(a.sense_names) <= set(b.sense_names)
        and {p.name for p in a.language.primitives} <= {p.name for p in b.language.primitives}
        for a, b in zip(own.seats, shared.seats)
    )


def appoint(file: SweepFile) -> Judge:
    engines = {treatment.name: sweep_engine(file, treatment.options) for treatment in file.treatments}
    return partial(_judge, file, engines, sweep_engine(file, file.options))


def _judge(
    file: SweepFile, engines: dict[str, Engine], shared: Engine, trials: Sequence[Trial], threads: int
) -> Verdict:
    if all(_fits(engine, shared) for engine in engines.values()):
        court = Court(file.judging, shared, trials, threads)
        panel_size = court.meet_panel()
        court.meet_baselines()
        method = (
            f"Quality is the share of episodes that a run's champion wins against a panel of {panel_size} "
            "champions, drawn evenly from the treatments. A draw counts half, and 0.5 is the panel's own level."
        )
        method += "" if shared.symmetric else " Each role meets the panel's other role, and the two are averaged."
        options = shared.game.options.items()
        if changed := [f"{k} = {v}" for k, v in options if any(e.game.options[k] != v for e in engines.values())]:
            method += f" All are judged with {', '.join(changed)}."
        verdict = Verdict("Share won in cross-play", method, "matches", labels=_LABELS, cross_play=court.cross_play())
    else:
        reason = "The treatments' options change what a strategy senses or does, so their champions cannot meet."
        log.warning("%s Quality is the share won against the baselines.", reason)
        for name, engine in engines.items():
            if own := [trial for trial in trials if trial.treatment == name]:
                Court(file.judging, engine, own, threads).meet_baselines()
        for trial in trials:
            trial.figures = {"quality": trial.figures.pop("baselines")} | trial.figures
            trial.curves = {"quality": trial.curves["baselines"]}
        method = f"{reason} Quality is the share of episodes won against the baselines, in each treatment's own game."
        verdict = Verdict(_LABELS["baselines"], method, "matches", labels=_LABELS)
    for trial in trials:
        for name, value in trial.result.figures.items():
            trial.figures[f"measure {name}" if name in trial.figures else name] = value
    return verdict
