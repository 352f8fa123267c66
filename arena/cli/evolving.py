"""`arena evolve`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import arena
from arena.cli.options import GameName, Json, Out, Overwrite, Set, Threads, game_options, settings_flags
from arena.cli.output import print_json, progress_bar, results_folder, say
from arena.evolution.game_settings import GameSettings
from arena.store.paths import shell_command

if TYPE_CHECKING:
    from arena.coevolution.job import Evolved


@settings_flags(GameSettings, "General default")
def evolve(
    game: GameName,
    assignments: Set = None,
    config: Annotated[Path | None, Option(metavar="FILE", help="A TOML file of settings. Flags override it.")] = None,
    start: Annotated[list[str] | None, Option(metavar="STRATEGY", help="Put this in the first generation.")] = None,
    against: Annotated[
        list[str] | None, Option(metavar="STRATEGY", help="Evolve to beat this strategy or bot.")
    ] = None,
    out: Out = None,
    overwrite: Overwrite = False,
    threads: Threads = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Coevolve strategies for a game.

    A run takes about a minute, and needs no settings. --time, --budget or --generations sets another length.

    The defaults below are those of --method plain, and a game's own settings replace them. The hybrid method has a
    population of 384 under single elimination, and programs of up to 400 nodes.
    """
    name = Path(game).stem
    with results_folder(out, name) as folder, progress_bar(name) as progress:
        result = arena.evolve(
            game,
            options=game_options(assignments),
            config=config,
            start=start or (),
            against=against or (),
            out=folder,
            overwrite=overwrite,
            threads=threads,
            progress=progress,
            **settings,
        )
    print_evolved(result, as_json)


def print_evolved(result: "Evolved", as_json: bool) -> None:
    from arena.matches.strategies.game_runs import GameRun

    assert result.folder is not None
    files = {role: GameRun(result.folder).champion_file(role) for role in result.champions}
    if as_json:
        figures = ("generations", "matches", "all_matches", "steps", "seconds", "mean_nodes", "folder")
        document = {name: getattr(result, name) for name in figures}
        stats = {"surrogate": asdict(result.surrogate)} if result.surrogate else {}
        print_json(document | {"champions": files, "seed": result.settings.seed} | stats)
        return
    say(
        f"{result.generations:,} generations, {result.all_matches:,} matches and {result.steps:,} steps "
        f"in {result.seconds:.1f} s, with seed {result.settings.seed}."
    )
    if result.surrogate:
        say(str(result.surrogate))
    for role, file in files.items():
        say(f"Champion {role}: {file}")
    watching, reporting = (shell_command("arena", verb, result.folder) for verb in ("watch", "report"))
    say(f"Next: {watching}, or {reporting}")


COMMANDS = (evolve,)
