"""The commands. Each reads its arguments, calls the library and prints; heavy imports wait inside them."""

import logging
import sys

import typer

from arena.cli import authoring, evolving, fitting, leagues, playing, resuming, sweeping, watching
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
for module in (watching, evolving, resuming, playing, leagues, authoring, fitting, sweeping):
    for command in module.COMMANDS:
        app.command()(command)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"Note: {printable(record.getMessage())}", file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    logging.getLogger("arena").handlers = [_Notes()]
    try:
        app(arguments, prog_name="arena")
    except (ArenaError, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
