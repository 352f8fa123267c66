"""`arena tune` and `arena exploit`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import arena
from arena.cli.options import STRATEGY_HELP, GameName, Json, Out, Overwrite, Seed, Set, Threads, game_options
from arena.cli.output import bar, print_json, print_table, results_folder, say
from arena.store.paths import shell_command

Budget = Annotated[int | None, Option(metavar="MATCHES", help="Default: 10,000, or fewer where matches are slow.")]
Role = Annotated[str | None, Option(help="The role that STRATEGY plays, where it could play either.")]


def tune(
    game: GameName,
    strategy: Annotated[str, Argument(metavar="STRATEGY", help=STRATEGY_HELP)],
    against: Annotated[
        list[str] | None, Option(metavar="STRATEGY", help="An opponent. Default: the game's built-in strategies.")
    ] = None,
    budget: Budget = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Default: a new file, NAME-tuned.toml.")] = None,
    overwrite: Overwrite = False,
    role: Role = None,
    assignments: Set = None,
    seed: Seed = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Improve the numbers of a strategy, keeping its names, comments and layout."""
    with _progress(f"tuning {Path(strategy).stem}") as progress:
        result = arena.tune(
            game,
            strategy,
            against=against or (),
            role=role,
            budget=budget,
            options=game_options(assignments),
            out=out or _fresh_file(f"{Path(strategy).stem}-tuned"),
            overwrite=overwrite,
            seed=seed,
            threads=threads,
            progress=progress,
        )
    if as_json:
        figures = {name: value for name, value in vars(result).items() if name not in ("text", "file")}
        print_json(figures | {"strategy": result.file})
        return
    rows = [("before", result.share_before, result.before), ("after", result.share_after, result.after)]
    _print_results("numbers", rows, result.judged_by)
    say(f"Each played {result.episodes:,} fresh episodes against {', '.join(result.opponents)}.")
    say(f"{result.matches:,} matches in all, with seed {result.seed}.")
    if result.changes:
        say(f"Changed: {', '.join(f'{old} to {new}' for old, new in result.changes)}")
        say(f"Tuned strategy: {result.file}")
    else:
        say(f"No better numbers were found, so {result.file} has the old ones. A larger --budget may find some.")


def exploit(
    game: GameName,
    strategy: Annotated[str, Argument(metavar="STRATEGY", help=f"{STRATEGY_HELP} Or a Python bot.")],
    budget: Budget = None,
    out: Out = None,
    overwrite: Overwrite = False,
    role: Role = None,
    assignments: Set = None,
    seed: Seed = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Search for a counter to a strategy, and say how beatable the strategy is."""
    name = Path(strategy).stem
    with results_folder(out, f"{name}-counter") as folder, _progress(f"countering {name}") as progress:
        result = arena.exploit(
            game,
            strategy,
            role=role,
            budget=budget,
            options=game_options(assignments),
            out=folder,
            overwrite=overwrite,
            seed=seed,
            threads=threads,
            progress=progress,
        )
    if as_json:
        print_json(result.figures() | {"counter": result.file})
        return
    known = f"{result.known} (the best before the search)", result.known_share, result.known_score
    _print_results(f"against {result.target}", [("the counter", result.share, result.score), known], result.judged_by)
    say(f"Each played {result.episodes:,} fresh episodes. {result.matches:,} matches in all, with seed {result.seed}.")
    say(f"Counter: {result.file}")
    say(f"Next: {shell_command('arena', 'show', result.file or folder)}")


def _print_results(heading: str, rows: list[tuple[str, float, float]], judged_by: str) -> None:
    shown = slice(None) if judged_by == "wins" else slice(1, None)
    columns = ["share of points", "mean score"][shown]
    cells = [(name, *(f"{figure:.3f}" for figure in figures[shown])) for name, *figures in rows]
    print_table([heading, *columns], cells, right=columns)


def _fresh_file(name: str) -> Path:
    paths = (Path(f"{name}.toml" if number == 1 else f"{name}-{number}.toml") for number in count(1))
    return next(path for path in paths if not path.exists())


@contextmanager
def _progress(title: str) -> Iterator[Callable[[int, int], None]]:
    with bar(title, "compiling") as show:
        yield lambda spent, budget: show(spent / budget, f"{spent:,} matches")


COMMANDS = (tune, exploit)
