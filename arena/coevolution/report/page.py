"""The page of a game's run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from arena.coevolution.report.charts import HALF, TALL, WIDE, Series, ancestor_map, lines
from arena.coevolution.report.diagnosis import Diagnosis, most_telling
from arena.coevolution.report.notices import LOSES_TO_SCRIPT, Notice
from arena.coevolution.report.tables import counter_file
from arena.coevolution.sparring.exploiting import Exploited
from arena.errors import ArenaError
from arena.evolution.game_settings import PLAIN_ONLY
from arena.evolution.settings import SurrogateSettings
from arena.matches.players import PlayerLike
from arena.matches.recordings import record
from arena.matches.stepping.episode import Episode
from arena.pages.page import COLOURS, write_page
from arena.pages.player import pack, players
from arena.store.paths import public_path, shell_command, without_full_paths
from arena.tournament.lineups import facing

_CLIP_SECONDS = 120
_POINTS = "share of points"
_PALE = "55"
"""The opacity to put after a colour."""


def write_run_page(path: Path, diagnosis: Diagnosis, notices: list[Notice], counters: dict[str, Exploited]) -> Path:
    roles, folder = list(diagnosis.champions), Path(public_path(diagnosis.run.folder))
    return write_page(
        path,
        "run.html",
        title=diagnosis.run.name,
        diagnosis=diagnosis,
        by_score=diagnosis.by_score,
        settings=_publishable(_settings_in_use(diagnosis)),
        options=_publishable(diagnosis.engine.game.options),
        notices=notices,
        is_sound=all(notice.kind == LOSES_TO_SCRIPT for notice in notices),
        given=[str(fields.get("name")) for fields in diagnosis.run.stored.against],
        counters=counters,
        counter_files={role: counter_file(number) for number, role in enumerate(counters, 1)},
        attack=shell_command("arena", "exploit", "GAME", folder),
        payoff=diagnosis.run.description.get("surrogate"),
        baselines={role: _baseline_charts(diagnosis, role) for role in roles},
        measures=_measure_charts(diagnosis),
        ancestors=_ancestor_charts(diagnosis),
        population=_population_charts(diagnosis),
        clip=_clip(diagnosis),
    )


def _lines(diagnosis: Diagnosis, series: Mapping[str, Series], y_label: str, **style: Any) -> Markup:
    tuning_from = diagnosis.bred + 1 if diagnosis.bred < diagnosis.generations else None
    return lines(series, y_label, tuning_from=tuning_from, **style)


def _ancestor_charts(diagnosis: Diagnosis) -> tuple[Markup, Markup] | None:
    roles, ancestors = list(diagnosis.champions), diagnosis.ancestors
    if ancestors is None or diagnosis.generations == 1:
        return None
    labels = roles if len(roles) == 2 else [""]
    against_all = {label: (ancestors.generations, ancestors.against_all(side)) for side, label in enumerate(labels)}
    mark, shares = "mean score" if diagnosis.by_score else _POINTS, not diagnosis.by_score
    return ancestor_map(ancestors, roles), _lines(diagnosis, against_all, mark, shares=shares, size=TALL)


def _settings_in_use(diagnosis: Diagnosis) -> dict[str, Any]:
    settings = diagnosis.run.description["settings"]
    idle = [] if settings.get("surrogate") else [*SurrogateSettings.model_fields, "predicted", "pooling"]
    idle += PLAIN_ONLY if diagnosis.is_hybrid else []
    return {name: value for name, value in settings.items() if name not in idle}


def _publishable(values: Mapping[str, Any]) -> dict[str, Any]:
    """A setting may name a file."""
    return {
        name: without_full_paths(str(value)) if isinstance(value, str | Path | list | tuple) else value
        for name, value in values.items()
    }


def _baseline_charts(diagnosis: Diagnosis, role: str) -> tuple[Markup | None, Markup]:
    """Points and scores. By score, self-play takes the place of points, if all the roles evolved."""
    curves = [curve for curve in diagnosis.curves if curve.role == role]
    series = {f"v {c.baseline}" if diagnosis.engine.sides > 1 else "": (c.generations, c.score) for c in curves}
    scores = _lines(diagnosis, series, "mean score")
    if diagnosis.by_score and (ancestors := diagnosis.ancestors) and ancestors.scores is not None:
        own = ancestors.scores[diagnosis.champions[role].side].diagonal()
        return _lines(diagnosis, {"": (ancestors.generations, own)}, "mean score"), scores
    if diagnosis.by_score:
        return None, scores
    points = {f"v {c.baseline}": (c.generations, c.success) for c in curves}
    return _lines(diagnosis, points, _POINTS, shares=True), scores


def _measure_charts(diagnosis: Diagnosis) -> dict[str, Markup]:
    series: dict[str, dict[str, Series]] = {}
    for role, points in diagnosis.measures.items():
        for name in dict.fromkeys(name for point in points for name in point):
            values = [point.get(name, np.nan) for point in points]
            series.setdefault(name, {})["" if diagnosis.engine.symmetric else role] = diagnosis.measured, values
    size = HALF if len(series) > 1 else WIDE
    return {name: _lines(diagnosis, by_role, name, size=size) for name, by_role in series.items()}


def _population_charts(diagnosis: Diagnosis) -> dict[str, Markup]:
    """Once tuning has begun there is no population, but only a leader and trials that share its form."""

    def logged(last: int, **labels: str) -> dict[str, Series]:
        return {
            label if diagnosis.engine.symmetric else f"{role} {label}": (np.arange(1, last + 1), figures[name][:last])
            for name, label in labels.items()
            for role, figures in diagnosis.history.items()
        }

    last, bred, roles = diagnosis.generations, diagnosis.bred, len(diagnosis.history)
    colours = (
        COLOURS if roles == 1 else (*COLOURS[:roles], *(colour + _PALE for colour in COLOURS[:roles]))
    )  # each role keeps its hue
    sizes = logged(last, mean_nodes="mean", best_nodes="best")
    if diagnosis.is_hybrid:
        sizes = logged(last, best_nodes="leader") | logged(bred, mean_nodes="mean")
    variety = logged(bred, diversity="distinct", fitness_ties="tied")
    charts = {
        "size": _lines(diagnosis, sizes, "nodes", from_zero=True, colours=colours),
        "diversity": lines(variety, "members", shares=True, colours=colours),
    }
    if roles > 1 and not diagnosis.by_score:
        charts["balance"] = _lines(diagnosis, logged(last, win_share=""), _POINTS, shares=True)
    if roles > 1 or diagnosis.by_score:
        charts["scores"] = _lines(diagnosis, logged(last, mean_score=""), "mean score")
    return charts


def _clip(diagnosis: Diagnosis) -> dict[str, Any]:
    """The roles' champions; or the one champion and its most telling opponent, of those given if any were."""
    engine, champions, yardsticks = diagnosis.engine, diagnosis.champions, diagnosis.yardsticks
    programs: list[PlayerLike] = [champion.program for champion in champions.values()]
    names = [f"{role} champion" for role in champions]
    if len(champions) == 1:
        (champion,) = champions.values()
        side, results = champion.side, champion.results
        names = list(yardsticks.given_against(side) or results)
        opponent = most_telling({name: results[name] for name in names}, diagnosis.by_score)
        others = [one.compile(engine) for one in yardsticks.against(side)[opponent]]
        programs, names = facing(side, programs[0], others), facing(side, "champion", [opponent] * len(others))
    try:
        clip = pack(record(Episode(engine, programs, diagnosis.seed), names), _CLIP_SECONDS)
    except ArenaError as error:  # a game that cannot be drawn yet still gets its report
        return {"names": names, "problem": without_full_paths(str(error), engine.game.path or diagnosis.run.folder)}
    return {"names": names, "player": players([clip])}
