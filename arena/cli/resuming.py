"""`arena resume`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import arena
from arena.cli.evolving import print_evolved
from arena.cli.fitting import print_fitted, print_solved
from arena.cli.options import Json, NewRules, Threads, Trust
from arena.cli.output import progress_bar, results_folder


def resume(
    run: Annotated[Path, Argument(metavar="RUN", help="A run folder.")],
    generations: Annotated[int | None, Option(metavar="TOTAL", help="A new total of generations.")] = None,
    budget: Annotated[int | None, Option(metavar="TOTAL", help="A new total of matches or evaluations.")] = None,
    time: Annotated[float | None, Option(metavar="TOTAL", help="A new total of seconds.")] = None,
    game: NewRules = None,
    trust: Trust = False,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Carry on a stopped run, or lengthen a finished one."""
    from arena.store.runs import Run

    kind = Run(run).description["kind"]
    unit = "matches" if kind == "game" else "evaluations"
    with results_folder(run, ""), progress_bar(run.name, unit) as progress:
        result = arena.resume(
            run,
            generations=generations,
            budget=budget,
            time=time,
            game=game,
            trust=trust,
            threads=threads,
            progress=progress,
        )
    printers: dict[str, Callable[[Any, bool], None]] = {"game": print_evolved, "fit": print_fitted}
    printers.get(kind, print_solved)(result, as_json)


COMMANDS = (resume,)
