"""Makes a job of each treatment of a sweep file, and a key that changes whenever its results would."""

import hashlib
import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from arena.bitstrings.job import BIT_PROBLEMS
from arena.bitstrings.knapsack import parse_knapsack
from arena.bitstrings.settings import BitSettings
from arena.coevolution.job import GameJob
from arena.errors import ArenaError, suggest
from arena.evolution.game_settings import GameSettings, game_settings, plain_only
from arena.evolution.job import Job
from arena.evolution.settings import RunSettings
from arena.game.loader import built_in_games, load_game
from arena.game.packed import PackedGame
from arena.jobs import problem_job
from arena.matches.rules.engine import engine_for
from arena.matches.strategies.finding import find_strategies
from arena.regression.settings import FitSettings, SolveSettings
from arena.sweeps.knapsacks import DrawnInstance
from arena.sweeps.sweep_file import OWN_KEYS, SweepFile, Treatment
from arena.sweeps.working import arena_version
from arena.validation import validated

_BUNDLED, _BUNDLED_TABLES = "sklearn:", ("breast_cancer", "diabetes", "digits", "iris", "wine")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


def job_for(file: SweepFile, treatment: Treatment) -> tuple[Job, str]:
    """Its job, with seed 0, and its key. A treatment that cannot run is refused."""
    make = {"game": _game_job, "problem": _problem_job, "table": _table_job}[file.kind]
    job, contents = make(file, treatment, treatment.settings | {"seed": 0})
    job.check()
    parts = job.kind, job.settings.model_dump(mode="json"), job.describe(), contents, arena_version()
    return job, digest(json.dumps(parts, sort_keys=True).encode())


# Each of these also gives digests of the files that the job's description does not hold.


def _game_job(file: SweepFile, treatment: Treatment, given: dict[str, Any]) -> tuple[Job, list[str]]:
    _check_keys(treatment, GameSettings, ("start", "files", "options"))
    source = file.subject if file.subject in built_in_games() else file.locate(file.subject)
    game = PackedGame.of(load_game(source, **treatment.options), map(str, _listed(given.pop("files", []))))
    engine = engine_for(game.load())
    engine.need_one_kind_of_opponent("A sweep")
    start = [s for name in _listed(given.pop("start", [])) for s in find_strategies(file.locate(name), engine)]
    settings = game_settings(engine, _shared_method(file) | given)
    return GameJob(game=game, settings=settings, start=start), [game.digest]


def _shared_method(file: SweepFile) -> dict[str, str]:
    """If one treatment needs the plain method, all use it. A comparison of methods has to name them."""
    if any("method" in other.settings for other in file.treatments):
        return {}
    features: set[str] = set()
    for other in file.treatments:
        with suppress(ArenaError):  # a bad value is reported under its own treatment's name
            features.update(plain_only(other.settings))
    if not features:
        return {}
    names = " and ".join(sorted(features))
    logging.getLogger("arena").warning(f"Every treatment uses the plain method, as only it has {names}.")
    return {"method": "plain"}


def _problem_job(file: SweepFile, treatment: Treatment, given: dict[str, Any]) -> tuple[Job, list[str]]:
    is_bits = file.subject.strip().lower() in BIT_PROBLEMS
    _check_keys(treatment, BitSettings if is_bits else SolveSettings, ("instance", "fitness"))
    instance = given.pop("instance", None)
    if isinstance(instance, dict):
        instance = parse_knapsack(validated(DrawnInstance, instance, "instance").text(), "instance")
    elif instance is not None:
        instance = file.locate(instance)
    elif file.subject.strip().lower() == "knapsack":
        raise ArenaError('knapsack takes instance = "FILE" or instance = { items = 100 }.')
    return problem_job(file.subject, instance, given), []


def _table_job(file: SweepFile, treatment: Treatment, given: dict[str, Any]) -> tuple[Job, list[str]]:
    from arena.regression.fitting import read_job  # pandas is slow to import

    _check_keys(treatment, FitSettings, ("target", "task", "cost", "test", "encoding"))
    if not all(isinstance(cost, str) for cost in _listed(given.get("cost", []))):
        raise ArenaError('Write costs as cost = ["TRUE:PREDICTED=COST", ...].')
    with TemporaryDirectory() as scratch:
        names = [file.subject, *([given.pop("test")] if "test" in given else [])]
        table, *tests = paths = [_table_file(file.locate(name), Path(scratch)) for name in names]
        job = read_job(table, test=tests[0] if tests else None, **given)
        if not tests and not job.settings.holdout:
            raise ArenaError('A sweep judges by test error. Give test = "FILE", or a holdout above 0.')
        return job, [digest(path.read_bytes()) for path in paths]


def _table_file(source: str, scratch: Path) -> Path:
    """One of scikit-learn's tables is written to `scratch`, so that it is read as a user's copy of it would be."""
    if not source.startswith(_BUNDLED):
        return Path(source)
    from sklearn import datasets

    name = source.removeprefix(_BUNDLED)
    if name not in _BUNDLED_TABLES:
        raise ArenaError(f"scikit-learn has no table '{name}'. {suggest(name, _BUNDLED_TABLES)}")
    table = getattr(datasets, f"load_{name}")(as_frame=True)
    if "target_names" in table:
        table.frame["target"] = table.target_names[table.target]
    table.frame.to_csv(path := scratch / f"{name}.csv", index=False, lineterminator="\n")
    return path


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _check_keys(treatment: Treatment, model: type[RunSettings], others: Iterable[str]) -> None:
    """The model would refuse the key too, but could not suggest the keys that only a sweep has."""
    known = [*(name for name in model.model_fields if name != "seed"), *others, *OWN_KEYS]
    for key in treatment.settings:
        if key not in known:
            raise ArenaError(f"There is no key '{key}'. {suggest(key, known)}")
