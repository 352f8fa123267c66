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
    players: Annotated[list[str], Argument(metavar="A B ...", help=f"One for each side, in order. {PLAYER_HELP}")],
    episodes: Annotated[int | None, Option(help="Default: 16, less any that the sides cannot share evenly.")] = None,
    replay: Annotated[Path | None, Option(metavar="FILE", help="Record the episodes, for arena watch.")] = None,
    overwrite: Overwrite = False,
    assignments: Set = None,
    seed: Seed = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Play strategies against each other."""
    options = game_options(assignments)
    result = arena.play(game, *players, episodes=episodes, options=options, seed=seed, threads=threads,
                        replay=replay, overwrite=overwrite)  # fmt: skip
    if as_json:
        print_json(result)
        return
    scores = [f"{score:.3f}" for score in result.scores]
    if len(players) == 1:
        say(f"{result.names[0]} scores {scores[0]} over {result.episodes:,} episodes, with seed {result.seed}.")
    elif result.judged_by == "score":
        print_table(["strategy", "mean score"], zip(result.names, scores), right=["mean score"])
        say(f"{result.episodes:,} episodes, with seed {result.seed}. This game is judged by score, so nobody wins.")
    else:
        rows = zip(result.names, result.wins, scores)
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
