"""`arena fit`, `arena predict` and `arena solve`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, create_model
from typer import Argument, Option

import arena
from arena.bitstrings.settings import BitSettings
from arena.cli.options import Json, Out, Overwrite, Threads, settings_flags
from arena.cli.output import print_json, print_table, printable, progress_bar, results_folder, say
from arena.errors import ArenaError
from arena.regression.settings import FitSettings, SolveSettings
from arena.store.paths import shell_command

if TYPE_CHECKING:
    from arena.evolution.results import Solved
    from arena.regression.fit_job import Fitted

TableFile = Annotated[Path, Argument(metavar="TABLE", help="A CSV or other text table, or an Excel file.")]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="Such as cp1251. Default: UTF-8, UTF-16 or this computer's legacy code page."),
]


@settings_flags(FitSettings)
def fit(
    table: TableFile,
    target: Annotated[str | None, Option(metavar="COLUMN", help="The column to predict. Default: the last.")] = None,
    task: Annotated[
        str | None, Option(metavar="regression|classification", help="Default: what the target's values suggest.")
    ] = None,
    cost: Annotated[
        list[str] | None, Option(metavar="TRUE:PREDICTED=COST", help="The cost of a mistake. Others cost 1.")
    ] = None,
    test: Annotated[Path | None, Option(metavar="TABLE", help="Test on this table, and hold out no rows.")] = None,
    encoding: Encoding = None,
    out: Out = None,
    overwrite: Overwrite = False,
    threads: Threads = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Evolve a formula that predicts one column of a table."""
    with results_folder(out, table.stem) as folder, progress_bar(table.name, "evaluations") as progress:
        settings |= {"target": target, "task": task, "cost": cost or (), "test": test, "encoding": encoding}
        result = arena.fit(table, out=folder, overwrite=overwrite, threads=threads, progress=progress, **settings)
    print_fitted(result, as_json)


def print_fitted(result: "Fitted", as_json: bool) -> None:
    from arena.regression.scores import MEASURES, baseline_name

    model = result.model
    if as_json:
        figures = ("formula", "rows", "seconds", "generations", "evaluations", "mean_nodes", "folder")
        scores = {"train": result.train, "test": result.test, "baseline": result.baseline}
        print_json(
            {name: getattr(result, name) for name in figures}
            | {name: part and part.given() for name, part in scores.items()}
            | {"target": model.target.name, "legend": model.legend, "seed": result.settings.seed}
            | ({"surrogate": result.surrogate} if result.surrogate else {})
        )
        return
    say(model.target.name + (":\n" if len(model.target.classes) > 2 else " = ") + result.formula)
    for name, meaning in model.legend.items():
        say(f"  where {name} is {meaning}")
    parts = {"training": result.train, "test": result.test, baseline_name(model): result.baseline}
    header = [MEASURES[name] for name in result.train.given()]
    say("")
    print_table(["", *header], ([name, *part.texts()] for name, part in parts.items() if part), right=header)
    say(f"\n{result.generations:,} generations in {result.seconds:.1f} s, with seed {result.settings.seed}.")
    if result.surrogate:
        say(str(result.surrogate))
    predicting, reporting = (shell_command("arena", verb, result.folder) for verb in ("predict", "report"))
    say(f"Next: {predicting} TABLE, or {reporting}")


def predict(
    model: Annotated[Path, Argument(metavar="MODEL|RUN", help="A model.json, or the run folder that holds it.")],
    table: Annotated[
        Path | None, Argument(metavar="TABLE", help="It needs the columns that the formula reads.")
    ] = None,
    inputs: Annotated[bool, Option("--inputs", help="Write the table's own columns too, as they are spelt.")] = False,
    python: Annotated[bool, Option("--python", help="Print the model as a Python module, and read no table.")] = False,
    encoding: Encoding = None,
) -> None:
    """Write a model's predictions for a table as CSV."""
    from arena.regression.model import Model
    from arena.regression.predicting import prediction_csv

    if python == (table is not None):
        raise ArenaError("Give a table to predict, or else --python for the model's source.")
    for text in prediction_csv(model, table, inputs, encoding) if table else [Model.load(model).to_python()]:
        sys.stdout.write(printable(text) if sys.stdout.isatty() else text)


def _either_field(name: str) -> tuple[Any, Any]:
    """A flag of `arena solve`. Where formulas and bit strings differ on it, its help speaks of both."""
    first, *others = (model.model_fields[name] for model in (SolveSettings, BitSettings) if name in model.model_fields)
    if not others or others[0].default == first.default:
        return first.annotation, first
    bits = others[0]
    own = "" if bits.description == first.description else f"{bits.description} Default: "
    meaning = f"{first.description} Default: {first.default}. For bit strings: {own}{bits.default}."
    return first.annotation, Field(None, description=meaning)


_fields: dict[str, Any] = {name: _either_field(name) for name in SolveSettings.model_fields | BitSettings.model_fields}


@settings_flags(create_model("SolveFlags", __config__={"defer_build": True}, **_fields))
def solve(
    problem: Annotated[str, Argument(metavar="PROBLEM", help="quintic, sextic, pagie, spirals, numbers or knapsack.")],
    instance: Annotated[Path | None, Option(metavar="FILE", help="The items of a knapsack.")] = None,
    out: Out = None,
    overwrite: Overwrite = False,
    threads: Threads = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Evolve a formula or a bit string for a standard problem.

    The spirals and the numbers game have some defaults of their own.
    """
    with results_folder(out, Path(problem).stem) as folder, progress_bar(problem, "evaluations") as progress:
        result = arena.solve(
            problem, instance=instance, out=folder, overwrite=overwrite, threads=threads, progress=progress, **settings
        )
    print_solved(result, as_json)


def print_solved(result: "Solved", as_json: bool) -> None:
    figures = {name: value for name, value in vars(result).items() if name not in ("curve", "formula", "_records")}
    if as_json:
        print_json(figures)
        return
    say(f"Best: {result.best:.6g}")
    if figures.get("test_error") is not None:
        say(f"Mean error: {figures['train_error']:.6g} on the training cases, {figures['test_error']:.6g} between them")
    say(f"Solution: {result.solution}")
    if result.surrogate:
        say(str(result.surrogate))
    say(
        f"{result.generations:,} generations and {result.evaluations:,} evaluations in {result.seconds:.1f} s, "
        f"with seed {result.seed}."
    )
    say(f"Next: {shell_command('arena', 'report', result.folder)}")


COMMANDS = (fit, predict, solve)
