"""`arena games`, `arena new-game` and `arena check`."""

from textwrap import indent
from typing import Annotated

from typer import Argument, Exit

import arena
from arena.cli.options import STRATEGY_HELP, GameName, Json, Seed, Set, Threads, game_options
from arena.cli.output import print_json, say
from arena.store.paths import shell_command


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


def new_game(name: Annotated[str, Argument(metavar="NAME")], as_json: Json = False) -> None:
    """Write NAME.py, a small, complete game to change into your own."""
    path = arena.new_game(name)
    if as_json:
        print_json({"file": path})
        return
    run = f"runs/{path.stem}"
    say(f"Wrote {path}, a sumo bout. Try it as it is, and then make it your own:\n")
    for words in (("check", path), ("evolve", path, "--out", run), ("play", path, run, "charger"), ("watch", run)):
        say(f"    {shell_command('arena', *words)}")


def check(
    game: GameName,
    strategy: Annotated[str | None, Argument(metavar="[STRATEGY]", help=STRATEGY_HELP)] = None,
    assignments: Set = None,
    seed: Seed = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Look for faults in a game, or in a strategy, and print the game's measures of it. Exits 1 on a problem."""
    result = arena.check(game, strategy, options=game_options(assignments), seed=seed, threads=threads)
    if as_json:
        print_json(result)
    else:
        for title, findings in (("Problem", result.problems), ("Note", result.notes)):
            for finding in findings:
                say(f"{title}: {indent(finding, '  ').lstrip()}\n")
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


COMMANDS = (games, new_game, check)
