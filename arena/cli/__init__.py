"""The commands. Each reads its arguments, calls the library and prints; heavy imports wait inside them."""

import atexit
import errno
import gc
import io
import logging
import sys
from typing import NoReturn

import typer

from arena.cli import authoring, evolving, fitting, leagues, playing, resuming, sparring, sweeping, watching
from arena.cli.options import accepting_trust
from arena.cli.output import printable
from arena.errors import ArenaError

app = typer.Typer(
    help="Coevolve strategies for games, watch them play, and run leagues. Begin with: arena demo",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (watching, evolving, resuming, sparring, playing, leagues, authoring, fitting, sweeping):
    for command in module.COMMANDS:
        app.command()(accepting_trust(command))

_FIXES = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT), " Make room, and try again: what was saved before is unharmed."),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.EROFS), " Work in a folder of your own, or on a copy in one."),
}


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"Note: {printable(record.getMessage())}", file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(100_000)  # importing numba and tracing a game make many objects and little garbage
    atexit.register(gc.freeze)  # spares the last collections
    logging.getLogger("arena").handlers = [_Notes()]
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, output sent to a file is in a code page
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="arena")
    except ArenaError as error:
        _refuse(str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _refuse(f"{place}{error.strerror or error}.{_FIXES.get(error.errno or 0, '')}")
    except MemoryError:
        _refuse("There is not enough memory. Use a smaller population, or fewer rows or episodes.")


def _refuse(message: str) -> NoReturn:
    print(f"Error: {printable(message)}", file=sys.stderr)
    sys.exit(2)
