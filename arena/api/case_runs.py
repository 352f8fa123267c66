"""What `arena.fit` and `arena.solve` share."""

from typing import TypeVar

from arena.errors import ArenaError
from arena.evolution.case_contests import CompetitiveTask, HostParasiteTask
from arena.evolution.case_settings import CaseSettings
from arena.evolution.case_tasks import CaseTask, SawTask
from arena.problems.cases import Cases

Settings = TypeVar("Settings", bound=CaseSettings)

TASKS: dict[str, type[CaseTask]] = {
    "objective": CaseTask,
    "csaw": SawTask,
    "psaw": SawTask,
    "competitive": CompetitiveTask,
    "host-parasite": HostParasiteTask,
}


def completed(settings: Settings, cases: Cases, scaled: bool, usual_error: str, tolerance: float) -> Settings:
    """With the error and tolerance that the user left out filled in."""
    error: str = settings.error or usual_error
    if cases.classes:
        # Only a scaled formula has scores to take the squared error of, and only objective fitness needs no rows.
        is_smooth = scaled and settings.fitness == "objective"
        if settings.error == "squared" and not is_smooth:
            raise ArenaError("With classes, squared error needs objective fitness and scaling. Use --error hits.")
        error = "squared" if is_smooth and error == "squared" else "hits"
    chosen = tolerance if settings.tolerance is None else settings.tolerance
    return settings.model_copy(update={"error": error, "tolerance": chosen})


def curve_of(task: CaseTask) -> tuple[tuple[int, float], ...]:
    return tuple((int(spent), mark) for spent, mark in task.curve.tolist())
