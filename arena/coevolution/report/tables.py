"""The numbers of a run's report, as CSV files."""

from dataclasses import astuple
from pathlib import Path

import numpy as np

from arena.coevolution.report.diagnosis import FIGURES, Diagnosis
from arena.coevolution.report.notices import Notice
from arena.pages.page import write_csv


def write_run_tables(folder: Path, diagnosis: Diagnosis, notices: list[Notice]) -> None:
    """The run's champion has the word `champion` in place of a generation."""
    history, baselines, measures = [], [], []
    for role, champion in diagnosis.champions.items():
        table = np.stack([diagnosis.history[role][name] for name in FIGURES], axis=1).tolist()
        history += [(generation, role, *row) for generation, row in enumerate(table, 1)]
        for curve in (curve for curve in diagnosis.curves if curve.role == role):
            points = [*zip(curve.generations, curve.success, curve.score)]
            points.append(("champion", *champion.results[curve.baseline]))
            baselines += [(generation, role, curve.baseline, *results) for generation, *results in points]
        for label, values in [*zip(diagnosis.measured, diagnosis.measures[role]), ("champion", champion.measures)]:
            measures += [(label, role, *measure) for measure in values.items()]
    ancestors = diagnosis.ancestors
    generations, success = ancestors.generations, ancestors.success
    meetings = [
        (generations[a], generations[b], wins, ancestors.episodes - wins - losses, losses, success[a, b])
        for (a, b), wins, losses in zip(np.ndindex(success.shape), ancestors.wins.flat, ancestors.losses.flat)
        if a != b or not ancestors.symmetric
    ]
    write_csv(folder / "generations.csv", ["generation", "role", *FIGURES], history)
    write_csv(folder / "baselines.csv", ["generation", "role", "baseline", "success", "score"], baselines)
    write_csv(folder / "measures.csv", ["generation", "role", "measure", "value"], measures)
    write_csv(folder / "ancestors.csv", ["generation", "opponent", "wins", "draws", "losses", "success"], meetings)
    write_csv(folder / "notices.csv", ["kind", "heading", "text"], map(astuple, notices))
