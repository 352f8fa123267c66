"""`arena play` and `arena show`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import arena
from arena.cli.options import STRATEGY_HELP, GameName, Json, Overwrite, Seed, Set, Threads, game_options
from arena.cli.output import print_json, print_table, say
from arena.store.paths import shell_command

PLAYER_HELP = f"{STRATEGY_HELP} Also a Python bot's .py file, or a team written as A+B+C."


def play(
    game: GameName,
    a: Annotated[str, Argument(metavar="A", help=PLAYER_HELP)],
    b: Annotated[str, Argument(metavar="B", help="Its opponent, which takes the second role if there are two.")],
    episodes: Annotated[int, Option(help="How many episodes to play.")] = 16,
    replay: Annotated[Path | None, Option(metavar="FILE", help="Record the episodes, for arena watch.")] = None,
    overwrite: Overwrite = False,
    assignments: Set = None,
    seed: Seed = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Play one strategy against another."""
    options = game_options(assignments)
    result = arena.play(
        game, a, b, episodes=episodes, options=options, seed=seed, threads=threads, replay=replay, overwrite=overwrite
    )
    if as_json:
        print_json(result)
        return
    rows = zip(result.names, result.wins, (f"{score:.3f}" for score in result.scores))
    print_table(["strategy", "wins", "mean score"], rows, right=["wins", "mean score"])
    say(f"{result.episodes:,} episodes, {result.draws:,} drawn, with seed {result.seed}.")
    if replay:
        say(f"Next: arena watch {shell_command(replay)}")


def show(
    strategy: Annotated[str, Argument(metavar="STRATEGY", help=STRATEGY_HELP)],
    format: Annotated[str, Option(metavar="text|python|dot")] = "text",
    game: Annotated[str | None, Option(help="The game, where the name alone is ambiguous.")] = None,
    role: Annotated[str | None, Option(help="One role only, where the name stands for two.")] = None,
    raw: Annotated[bool, Option("--raw", help="Leave an evolved program as it is, not simplified.")] = False,
    assignments: Set = None,
    as_json: Json = False,
) -> None:
    """Print a strategy's program."""
    text = arena.show(strategy, format=format, game=game, role=role, options=game_options(assignments), raw=raw)
    print_json({"format": format, "text": text}) if as_json else say(text.rstrip())


COMMANDS = (play, show)
