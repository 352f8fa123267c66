"""`arena resume`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import arena
from arena.cli.evolving import print_evolved
from arena.cli.options import Json, Threads
from arena.cli.output import progress_bar, results_folder


def resume(
    run: Annotated[Path, Argument(metavar="RUN", help="A run folder.")],
    generations: Annotated[int | None, Option(metavar="TOTAL", help="A new total of generations.")] = None,
    budget: Annotated[int | None, Option(metavar="TOTAL", help="A new total of matches or evaluations.")] = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Carry on a stopped run, or lengthen a finished one."""
    with results_folder(run, ""), progress_bar(run.name) as progress:
        result = arena.resume(run, generations=generations, budget=budget, threads=threads, progress=progress)
    print_evolved(result, as_json)


COMMANDS = (resume,)
