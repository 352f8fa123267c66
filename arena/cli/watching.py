"""`arena demo` and `arena watch`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arena.cli.options import STRATEGY_HELP, Json, NewRules, Out, Overwrite, Seed, Set, Threads, Trust, game_options
from arena.cli.output import print_json, progress_bar, results_folder, say
from arena.store.paths import shell_command


def demo(out: Out = None, overwrite: Overwrite = False, seed: Seed = None, threads: Threads = None) -> None:
    """Evolve soccer teams for a few seconds, and watch them improve."""
    from arena.coevolution import demo
    from arena.store.runs import Run
    from arena.viewer.watching import watch
    from arena.viewer.window import has_display

    with results_folder(out, "demo") as folder, progress_bar(demo.GAME) as progress:
        result = demo.demo(folder, overwrite=overwrite, seed=seed, threads=threads, progress=progress)
    seed = result.settings.seed
    say(f"{result.generations} generations, {result.all_matches:,} matches, {result.seconds:.0f} s, seed {seed}.")
    if has_display():
        say("The window shows an early, a middle and a late generation against one opponent. H lists its keys.")
        watch(folder, seed=seed, threads=threads)
    else:
        watch(folder, seed=seed, threads=threads, export=Run(folder).claim("demo.gif"), overwrite=True)
        say(f"There is no display, so early, middle and late matches are in {folder / 'demo.gif'}")
    run = shell_command(folder)
    say(f"Next: arena watch {run}, arena report {run}, or arena watch {demo.GAME} human {run}")


def watch(
    what: Annotated[str, Argument(metavar="REPLAY|RUN|GAME", help="A replay, a run folder, or a game.")],
    players: Annotated[
        list[str] | None, Argument(metavar="[A B ...]", help=f"One for each side. {STRATEGY_HELP} Or: human.")
    ] = None,
    assignments: Set = None,
    episode: Annotated[int | None, Option(help="Numbered from 1. Default: 1, or for a run a typical one.")] = None,
    speed: Annotated[float, Option(help="2 is twice the game's own pace.")] = 1,
    mates: Annotated[str | None, Option(metavar="STRATEGY", help="What a human's team-mates play.")] = None,
    view: Annotated[str | None, Option(metavar="stages|duel|latest", help="How to show a run.")] = None,
    generation: Annotated[list[int] | None, Option(metavar="N", help="A generation to show. Repeat it.")] = None,
    opponent: Annotated[str | None, Option(metavar="STRATEGY", help="Whom a run's generations play.")] = None,
    role: Annotated[str | None, Option(help="The role whose progress to show.")] = None,
    game: NewRules = None,
    trust: Trust = False,
    export: Annotated[Path | None, Option(metavar="FILE", help="Write a .html, .gif, .mp4 or .png.")] = None,
    width: Annotated[int | None, Option(help="Of the export, in pixels. Default: 1280, or 800 for a GIF.")] = None,
    fps: Annotated[int | None, Option(help="Its pictures a second. Default: 30, or 25 for a GIF.")] = None,
    seconds: Annotated[float | None, Option(help="Cut it short. A PNG shows the last moment.")] = None,
    overwrite: Overwrite = False,
    seed: Seed = None,
    threads: Threads = None,
    as_json: Json = False,
) -> None:
    """Watch a replay, a run or a match, or play in one. In the window, H lists the keys."""
    from arena.viewer.watching import watch

    result = watch(what, *players or (), options=game_options(assignments), seed=seed, threads=threads,
                   episode=episode, speed=speed, mates=mates, view=view, generations=generation or (),
                   opponent=opponent, role=role, game=game, trust=trust, export=export, width=width, fps=fps,
                   seconds=seconds, overwrite=overwrite)  # fmt: skip
    if as_json:
        print_json(result)
    elif export:
        say(f"Wrote {export}: episode {result.episode}, with seed {result.seed}.")


COMMANDS = (demo, watch)
