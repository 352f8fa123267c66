"""`arena demo` and `arena watch`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import arena
from arena.cli.options import STRATEGY_HELP, Json, NewRules, Out, Overwrite, Seed, Set, Threads, Trust, game_options
from arena.cli.output import print_json, progress_bar, results_folder, say
from arena.errors import ArenaError
from arena.store.paths import shell_command

if TYPE_CHECKING:
    from arena.viewer.presenter import Presented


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
    what: Annotated[
        str, Argument(metavar="REPLAY|RUN|LEAGUE|GAME", help="A replay, a run, league or season, or a game.")
    ],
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
    top: Annotated[int | None, Option(metavar="N", help="A league's best N play. Default: 8; 2 is a final.")] = None,
    best_of: Annotated[
        int | None, Option(metavar="N", help="Episodes in a tie of a league's best. Default: 3.")
    ] = None,
    title: Annotated[str | None, Option(help="The heading of a league's knock-out.")] = None,
    allow_code: Annotated[bool, Option("--allow-code", help="Run the Python bots in a league's folder.")] = False,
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
    """Watch a replay, a run or a match, or play in one; H lists the keys. A league plays a knock-out."""
    from arena.leagues.layout import holds_league
    from arena.viewer.watching import watch

    if not players and holds_league(Path(what)):
        if any((assignments, episode, mates, view, generation, opponent, role)):
            raise ArenaError(
                "--set, --episode, --mates, --view, --generation, --opponent and --role are not for a league."
            )
        presented = arena.present(what, top=top, best_of=3 if best_of is None else best_of, title=title, seed=seed,
                                  speed=speed, game=game, trust=trust, allow_code=allow_code, export=export,
                                  width=width, fps=fps, seconds=seconds, overwrite=overwrite)  # fmt: skip
        print_json(presented) if as_json else _print_knock_out(presented)
        return
    if (top, best_of, title) != (None, None, None):
        raise ArenaError("--top, --best-of and --title are for a league's folder, as in `arena watch results --top 4`.")
    result = watch(what, *players or (), options=game_options(assignments), seed=seed, threads=threads,
                   episode=episode, speed=speed, mates=mates, view=view, generations=generation or (),
                   opponent=opponent, role=role, game=game, trust=trust, export=export, width=width, fps=fps,
                   seconds=seconds, overwrite=overwrite)  # fmt: skip
    if as_json:
        print_json(result)
    elif export:
        say(f"Wrote {export}: episode {result.episode}, with seed {result.seed}.")


def _print_knock_out(presented: "Presented") -> None:
    for tie in presented.ties:
        tally = " to ".join(f"{points:g}" for points in tie.tally)
        say(f"{tie.round}: {' v '.join(tie.names)}, {tally}. {tie.winner} wins{' ' * bool(tie.how)}{tie.how}.")
    say(f"{f'Winner: {presented.winner}' if presented.winner else 'Stopped early'} (seed {presented.seed}).")
    if presented.file:
        say(f"Wrote {presented.file}.")


COMMANDS = (demo, watch)
