"""The page of a game's run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from arena.coevolution.report.charts import HALF, TALL, WIDE, Series, ancestor_map, lines
from arena.coevolution.report.diagnosis import Diagnosis
from arena.coevolution.report.notices import Notice
from arena.errors import ArenaError
from arena.matches.episode import Episode
from arena.matches.finding import baselines
from arena.matches.recordings import record
from arena.pages.page import COLOURS, write_page
from arena.pages.player import pack, players
from arena.store.paths import without_full_paths

_CLIP_SECONDS = 120
_POINTS = "share of points"
_PALE = ("#2563c955", "#e0701a55")


def write_run_page(path: Path, diagnosis: Diagnosis, notices: list[Notice]) -> Path:
    roles, ancestors = list(diagnosis.champions), diagnosis.ancestors
    labels = roles if len(roles) == 2 else [""]
    against_all = {label: (ancestors.generations, ancestors.against_all(side)) for side, label in enumerate(labels)}
    return write_page(
        path,
        "run.html",
        title=diagnosis.run.name,
        diagnosis=diagnosis,
        settings=_publishable(diagnosis.run.description["settings"]),
        options=_publishable(diagnosis.engine.game.options),
        notices=notices,
        payoff=diagnosis.run.description.get("surrogate"),
        baselines={role: _baseline_charts(diagnosis, role) for role in roles},
        measures=_measure_charts(diagnosis),
        ancestor_map=ancestor_map(ancestors, roles),
        against_all=lines(against_all, _POINTS, shares=True, size=TALL),
        population=_population_charts(diagnosis),
        clip=_clip(diagnosis),
    )


def _publishable(values: Mapping[str, Any]) -> dict[str, Any]:
    """A setting may name a file."""
    return {
        name: without_full_paths(str(value)) if isinstance(value, str | Path | list | tuple) else value
        for name, value in values.items()
    }


def _baseline_charts(diagnosis: Diagnosis, role: str) -> tuple[Markup, Markup]:
    curves = [curve for curve in diagnosis.curves if curve.role == role]
    return (
        lines({f"v {c.baseline}": (c.generations, c.success) for c in curves}, _POINTS, shares=True),
        lines({f"v {c.baseline}": (c.generations, c.score) for c in curves}, "mean score"),
    )


def _measure_charts(diagnosis: Diagnosis) -> dict[str, Markup]:
    series: dict[str, dict[str, Series]] = {}
    for role, points in diagnosis.measures.items():
        for name in dict.fromkeys(name for point in points for name in point):
            values = [point.get(name, np.nan) for point in points]
            series.setdefault(name, {})["" if diagnosis.engine.symmetric else role] = diagnosis.measured, values
    return {name: lines(by_role, name, size=HALF if len(series) > 1 else WIDE) for name, by_role in series.items()}


def _population_charts(diagnosis: Diagnosis) -> dict[str, Markup]:
    def logged(**labels: str) -> dict[str, Series]:
        return {
            label if diagnosis.engine.symmetric else f"{role} {label}": (generations, figures[name])
            for name, label in labels.items()
            for role, figures in diagnosis.history.items()
        }

    generations = np.arange(1, diagnosis.generations + 1)
    colours = COLOURS if diagnosis.engine.symmetric else (*COLOURS[:2], *_PALE)  # each role keeps its hue
    charts = {
        "size": lines(logged(mean_nodes="mean", best_nodes="best"), "nodes", from_zero=True, colours=colours),
        "diversity": lines(logged(diversity="distinct", fitness_ties="tied"), "members", shares=True, colours=colours),
    }
    if not diagnosis.engine.symmetric:
        charts["balance"] = lines(logged(win_share=""), _POINTS, shares=True)
        charts["scores"] = lines(logged(mean_score=""), "mean score")
    return charts


def _clip(diagnosis: Diagnosis) -> dict[str, Any]:
    """The two roles' champions, or the one champion and the baseline that it finds hardest."""
    engine, champions = diagnosis.engine, diagnosis.champions
    programs = [champion.program for champion in champions.values()]
    names = [f"{role} champion" for role in champions]
    if engine.symmetric:
        ((role, champion),) = champions.items()
        hardest = min(champion.results, key=lambda name: (champion.results[name].success, champion.results[name].score))
        programs.append(baselines(engine, role)[hardest].compile(engine))
        names = ["champion", hardest]
    try:
        clip = pack(record(Episode(engine, programs, diagnosis.seed), names), _CLIP_SECONDS)
    except ArenaError as error:  # a game that cannot be drawn yet still gets its report
        return {"names": names, "problem": without_full_paths(str(error), engine.game.path or diagnosis.run.folder)}
    return {"names": names, "player": players([clip])}
