"""What commands print. Results go to standard output, and progress to standard error."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from arena.store.paths import shell_command


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


def say(text: str) -> None:
    print(printable(text))


def print_json(document: Any) -> None:
    print(to_json(document, indent=2, inf_nan_mode="null").decode())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], right: Sequence[str] = ()) -> None:
    """The columns named in `right` are aligned right."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(Text(name), justify="right" if name in right else "left", overflow="fold") for name in header]
    table = Table(*columns, box=None, pad_edge=False, header_style="bold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


@contextmanager
def bar(title: str, state: str) -> Iterator[Callable[[float, str], None]]:
    """Yields a function of the share done and the state in words. The bar leaves no line behind, and none in a log."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[state]}"),
        TimeRemainingColumn(),
        console=console,
        refresh_per_second=4,
        speed_estimate_period=3600,  # one run of a sweep can take minutes
        transient=True,
        disable=not console.is_terminal,
    ) as progress:
        task = progress.add_task(printable(title), total=1, state=state)
        yield lambda done, state: progress.update(task, completed=done, state=state)


@contextmanager
def progress_bar(title: str, unit: str = "matches") -> Iterator[Callable[[Any], None]]:
    """Yields a `progress` callback for the generation loop."""
    with bar(title, "compiling") as show:
        yield lambda progress: show(progress.done, f"generation {progress.generation:,}, {progress.spent:,} {unit}")


@contextmanager
def results_folder(out: Path | None, name: str) -> Iterator[Path]:
    """`out`, or else a new folder in runs/. If a run in it is stopped, says how to carry on."""
    from arena.store.files import fresh_folder
    from arena.store.runs import is_run

    folder = out or fresh_folder(name)
    try:
        yield folder
    except KeyboardInterrupt:
        if is_run(folder):
            command = shell_command("arena", "resume", folder)
            print(printable(f"Stopped, and saved. To carry on: {command}"), file=sys.stderr)
        sys.exit(130)
    finally:
        if out is None:
            with suppress(OSError):  # only a folder that stayed empty goes
                folder.rmdir()
                folder.parent.rmdir()
