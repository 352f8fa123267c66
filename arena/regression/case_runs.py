"""What `arena.fit` and `arena.solve` share."""

import logging
from typing import TypeVar

from arena.errors import ArenaError
from arena.evolution.surrogate_settings import point_out_idle
from arena.matches.common import stored_payoff
from arena.regression.cases import Cases
from arena.regression.contests import CompetitiveTask, HostParasiteTask
from arena.regression.settings import CaseSettings
from arena.regression.tasks import CaseTask, SawTask
from arena.store.runs import Run
from arena.surrogate.payoff import Payoff

Settings = TypeVar("Settings", bound=CaseSettings)

TASKS: dict[str, type[CaseTask]] = {
    "objective": CaseTask,
    "csaw": SawTask,
    "psaw": SawTask,
    "competitive": CompetitiveTask,
    "host-parasite": HostParasiteTask,
}
_USED_BY = {
    ("interval", "increment"): ("csaw", "psaw"),
    ("topology", "opponents"): ("competitive", "host-parasite"),
    ("subset",): ("host-parasite",),
}


def point_out_unused(settings: CaseSettings) -> None:
    """A setting of another fitness would otherwise seem to have made no difference."""
    for names, users in _USED_BY.items():
        for name in names:
            if settings.fitness not in users and getattr(settings, name) != CaseSettings.model_fields[name].default:
                message = f"The setting '{name}' is ignored: it counts only with --fitness {' or '.join(users)}."
                logging.getLogger("arena").warning(message)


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


def add_surrogate(task: CaseTask) -> None:
    """If the settings ask for one."""
    point_out_idle(task.settings)
    if task.settings.surrogate:
        from arena.regression.screened import ScreenedGenome  # scikit-learn is slow to import

        task.genomes[0] = ScreenedGenome(task)


def settle_payoff(task: CaseTask, run: Run | None) -> Payoff | None:
    return stored_payoff(task.genomes[0].ranker.payoff(task.spent) if task.settings.surrogate else None, run)


def curve_of(task: CaseTask) -> tuple[tuple[int, float], ...]:
    return tuple((int(spent), mark) for spent, mark in task.curve.tolist())
