"""A sweep's report.html."""

from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from arena.pages.page import score_writer, win_colours, within_range, write_page
from arena.sweeps.charts import HALF, WIDE, curves_chart, runs_chart, style_of
from arena.sweeps.results import Swept
from arena.sweeps.sweep_file import public_value
from arena.sweeps.wording import Digits, better_and_worse, findings, label_of, ranked

_MOST_COMPARISONS, _MOST_FAILURES = 60, 30
_FAIR_SHARE = 0.9
"""A treatment that spends less than this share of what another does is pointed out."""


def write_sweep_page(swept: Swept) -> Path:
    file, verdict = swept.file, swept.verdict
    names, order = [treatment.name for treatment in file.treatments], ranked(swept)
    samples, summary = swept.samples(), swept.summary()
    runs = {name: [trial.result for trial in swept.finished if trial.treatment == name] for name in order}
    spent = {name: round(fmean(record.spent for record in records)) for name, records in runs.items()}
    width = WIDE if len(swept.curves) == 1 else HALF
    others = [(label_of(swept, figure), swept.summary(figure)) for figure in swept.figures[1:]]
    shared, own = _settings(swept)
    return write_page(
        swept.folder / "report.html",
        "sweep.html",
        title=file.title,
        swept=swept,
        file=file,
        verdict=verdict,
        subject=Path(file.subject).name,
        styles={name: style_of(place) for place, name in enumerate(names)},
        findings=findings(swept),
        any_significant=any(comparison.significant for comparison in swept.comparisons),
        order=order,
        summary=summary,
        digits=Digits.for_(summary.values()),
        runs=runs,
        spent=spent,
        underspent=[name for name in order if spent[name] < _FAIR_SHARE * max(spent.values())],
        runs_chart=runs_chart({n: samples[n] for n in order}, summary, names, verdict.lower_is_better),
        curves={label_of(swept, f): curves_chart(c, names, verdict.unit, width) for f, c in swept.curves.items()},
        comparisons=_comparisons(swept)[:_MOST_COMPARISONS],
        matrix=_matrix(swept, order),
        others=[(label, estimates, Digits.for_(estimates.values())) for label, estimates in others],
        failures=[(trial.treatment, str(trial.seed), trial.error) for trial in swept.failed[:_MOST_FAILURES]],
        shared=shared,
        own=own,
    )


def _comparisons(swept: Swept) -> list[dict[str, Any]]:
    """Each with the better treatment first, and the clearest at the top."""
    rows = []
    for comparison in sorted(swept.comparisons, key=lambda comparison: comparison.p):
        better, worse = better_and_worse(comparison, swept.verdict.lower_is_better)
        shown = comparison if better == comparison.first else comparison.reversed()
        rows.append({"better": better, "worse": worse, "test": shown, "effect": max(shown.effect, 1 - shown.effect)})
    return rows


def _matrix(swept: Swept, order: list[str]) -> list[list[tuple[float, str, str]]]:
    """Each cell's place on the scale of colours, its colour and its text."""
    if not swept.verdict.cross_play:
        return []
    table = np.array([[swept.verdict.cross_play.get((row, column), np.nan) for column in order] for row in order])
    by_score, write_score = swept.verdict.by_score, score_writer(table.flat, 3)
    shares = within_range(table) if by_score else table
    return [
        [
            (share, bytes(rgb).hex(), write_score(value) if by_score else f"{value:.0%}")
            for share, rgb, value in zip(*row)
        ]
        for row in zip(shares.tolist(), win_colours(shares), table.tolist())
    ]


def _settings(swept: Swept) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
    """What all treatments have in common, and what sets each apart."""
    jobs = {trial.treatment: trial.job for trial in swept.runs}
    full = {}
    for treatment in swept.file.treatments:
        job = jobs[treatment.name]
        options = {f"options.{name}": value for name, value in job.describe().get("options", {}).items()}
        settings = treatment.settings | job.settings.model_dump(mode="json", exclude={"seed"}) | options
        full[treatment.name] = {key: public_value(value) for key, value in settings.items()}
    keys = dict.fromkeys(key for settings in full.values() for key in settings)
    first = next(iter(full.values()))
    same = [key for key in keys if all(settings.get(key) == first.get(key) for settings in full.values())]
    own = {name: {k: v for k, v in s.items() if k not in same and v is not None} for name, s in full.items()}
    return {key: first[key] for key in same if first.get(key) is not None}, own
