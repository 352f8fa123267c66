"""`arena games`, `arena new-game` and `arena check`."""

from textwrap import indent
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import arena
from arena.cli.options import STRATEGY_HELP, GameName, Json, Seed, Set, Threads, game_options
from arena.cli.output import print_json, say
from arena.store.paths import shell_command

if TYPE_CHECKING:
    from arena.leagues.checking import CheckedEntries

_CHECKED_HELP = f"{STRATEGY_HELP} Also a bot, or a folder or zip file of a class's entries."


def games(
    game: Annotated[str | None, Argument(metavar="[GAME]", help="A built-in game or a .py file to describe.")] = None,
    assignments: Set = None,
    as_json: Json = False,
) -> None:
    """List the built-in games and their strategies, or describe one game."""
    if game is not None:
        from arena.authoring.checking import describe

        text = describe(game, options=game_options(assignments))
        print_json({"format": "markdown", "text": text}) if as_json else say(text.rstrip())
        return
    listed = arena.games()
    if as_json:
        print_json(listed)
        return
    for info in listed:
        say(f"{info.name}: {info.summary}")
        for role, names in info.strategies.items():
            say(f"    {role}: {', '.join(names)}")
    say("\n`arena games GAME` gives a game's rules, options, senses and actions.")


def new_game(
    name: Annotated[str, Argument(metavar="NAME")],
    kind: Annotated[
        str, Option(metavar="duel|board|crowd", help="Two in real time, turns on a board, or 1 to 8 sides.")
    ] = "duel",
    as_json: Json = False,
) -> None:
    """Write NAME.py, a small, complete game to change into your own."""
    from arena.authoring.template import KINDS

    path = arena.new_game(name, kind)
    if as_json:
        print_json({"file": path})
        return
    run = f"runs/{path.stem}"
    say(f"Wrote {path}, {KINDS[kind].about}. Try it as it is, and then make it your own:\n")
    playing = ("play", path, run, *KINDS[kind].opponents)
    for words in (("check", path), ("evolve", path, "--out", run), playing, ("watch", run)):
        say(f"    {shell_command('arena', *words)}")


def check(
    game: GameName,
    strategy: Annotated[str | None, Argument(metavar="[STRATEGY|FOLDER]", help=_CHECKED_HELP)] = None,
    allow_code: Annotated[bool, Option("--allow-code", help="Run the Python bots in a folder or zip file.")] = False,
    assignments: Set = None,
    seed: Seed = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Look for faults in a game, or in a strategy, and print the game's measures of it. Exits 1 on a problem."""
    from arena.leagues.checking import holds_entries

    if strategy and holds_entries(strategy):
        checked = arena.check_entries(
            game, strategy, options=game_options(assignments), seed=seed, allow_code=allow_code
        )
        print_json(checked) if as_json else _print_entries(checked)
        raise Exit(1 if checked.problems else 0)
    result = arena.check(game, strategy, options=game_options(assignments), seed=seed, threads=threads)
    if as_json:
        print_json(result)
    else:
        _print_findings(result.problems, result.notes)
        for name, value in result.measures.items():
            say(f"{name}: {value:.6g}")
        count, subject = len(result.problems), f"{game} with {strategy}" if strategy else game
        verdict = f"has {count} problem{'s' * (count > 1)}" if count else "is sound"
        speed = (
            f" It plays {float(f'{result.steps_per_second:.2g}'):,.0f} steps a second."
            if result.steps_per_second
            else ""
        )
        say(f"{subject} {verdict} (seed {result.seed}).{speed}")
    raise Exit(1 if result.problems else 0)


def _print_findings(problems: list[str], notes: list[str], margin: str = "") -> None:
    for title, findings in (("Problem", problems), ("Note", notes)):
        for finding in findings:
            say(indent(f"{title}: {indent(finding, '  ').lstrip()}\n", margin))


def _print_entries(checked: "CheckedEntries") -> None:
    """The files with something to read come last, where a terminal leaves them in view."""
    for file in sorted(checked.files, key=lambda file: bool(file.problems or file.notes)):
        count = len(file.problems)
        say(f"{file.name}: {count} problem{'s' * (count > 1)}" if count else f"{file.name}: sound")
        _print_findings(file.problems, file.notes, "  ")
    for group in checked.identical:
        say(f"Identical: {', '.join(group)}")
    sound = sum(not file.problems for file in checked.files)
    say(f"Sound: {sound:,} of {len(checked.files):,} (seed {checked.seed}).")


COMMANDS = (games, new_game, check)
