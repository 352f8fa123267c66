"""What Python bots cost, in CPU time, with that of their processes included.

    python benchmarks/bots.py [--episodes 16] [--rivals 12] [--volleyball] [--json]

It plays a simple bot against some strategies in `arena.play`, and then the same matches in a league, where the bot has
a process of its own. The league's time is taken less that of the same league without the bot. With --volleyball it
also plays 512 matches against volleyball_bot.py in one call, and the same matches against a strategy.
"""

import argparse
import json
import resource
import tempfile
from collections.abc import Callable
from pathlib import Path

import arena

HERE = Path(__file__).resolve().parent
BOTS = {"soccer": "chaser", "grid-soccer": "random", "volleyball": "returner"}
"""For each game, the strategy whose export is the bot."""


def cpu_seconds(work: Callable[[], object]) -> float:
    """The least of three tries, after one that compiles."""

    def used() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    tries = []
    for _ in range(4):
        before = used()
        work()
        tries.append(used() - before)
    return min(tries[1:])


def league_against_play(game: str, folder: Path, episodes: int, rivals: int) -> dict[str, float]:
    bot = folder / "bot.py"
    bot.write_text(arena.show(BOTS[game], game=game, format="python"), encoding="utf-8")
    (folder / "rival.toml").write_text(arena.show("random", game=game), encoding="utf-8")
    rival = arena.Strategy.read(folder / "rival.toml")
    others = [rival.model_copy(update={"name": f"rival-{number}"}) for number in range(rivals)]
    settings = {"episodes": episodes, "seed": 1, "threads": 1}
    in_play = cpu_seconds(lambda: [arena.play(game, bot, other, **settings) for other in others])
    with_bot = cpu_seconds(lambda: arena.league(game, [bot, *others], **settings))
    in_league = with_bot - cpu_seconds(lambda: arena.league(game, others, **settings))
    return {"seconds in play": in_play, "seconds in a league": in_league, "speed in a league": in_play / in_league}


def batch_against_strategy() -> dict[str, float]:
    from arena.matches.competitors import find_competitor
    from arena.matches.rules.engine import engine_of
    from arena.matches.runner import Runner

    engine, figures = engine_of("volleyball"), {}
    names = {"the batch bot": HERE / "volleyball_bot.py", "a strategy": "spiker"}
    players = [find_competitor(name, engine, "player").compile(engine) for name in names.values()]
    runner = Runner(engine, [players])
    for index, name in enumerate(names):
        lineups = [(1, index)] * 512
        steps = runner.play(lineups, 1, 16).steps.sum()
        figures[f"million steps a second against {name}"] = (
            steps / 1e6 / cpu_seconds(lambda lineups=lineups: runner.play(lineups, 1, 16))
        )
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", nargs="*", choices=BOTS, default=list(BOTS))
    parser.add_argument("--episodes", type=int, default=16)
    parser.add_argument("--rivals", type=int, default=12)
    parser.add_argument("--volleyball", action="store_true", help="installs slimevolleygym on first use")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        figures = {game: league_against_play(game, Path(folder), args.episodes, args.rivals) for game in args.games}
    if args.volleyball:
        figures["volleyball in batches"] = batch_against_strategy()
    lines = [f"{name}: {', '.join(f'{key} {x:.2f}' for key, x in own.items())}" for name, own in figures.items()]
    print(json.dumps(figures) if args.json else "\n".join(lines))


if __name__ == "__main__":
    main()
