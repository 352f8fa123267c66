"""`arena.play`: one match between two strategies, bots or teams."""

from dataclasses import dataclass
from pathlib import Path

from arena.game.loader import GameLike
from arena.lanes.threads import thread_count
from arena.matches.competitors import CompetitorLike, find_competitor
from arena.matches.engine import Options, engine_of
from arena.matches.episode import Episode
from arena.matches.recordings import record
from arena.matches.replays import write_replay
from arena.matches.runner import Runner
from arena.seeds import given_or_drawn
from arena.store.files import claim_file


@dataclass(frozen=True)
class Played:
    """Pairs are in the order A, B."""

    names: tuple[str, str]
    episodes: int
    wins: tuple[int, int]
    draws: int
    scores: tuple[float, float]
    """Means over the episodes, without shaping."""
    seed: int


def play(
    game: GameLike,
    a: CompetitorLike,
    b: CompetitorLike,
    *,
    episodes: int = 16,
    options: Options = None,
    seed: int | None = None,
    threads: int | None = None,
    replay: Path | str | None = None,
    overwrite: bool = False,
) -> Played:
    """In a two-role game A takes the first role. In a one-role game each start is played from both ends.

    `replay` names a file in which to record every episode, for `arena.watch`.
    """
    if replay is not None:
        claim_file(Path(replay), overwrite)
    engine, seed = engine_of(game, options), given_or_drawn(seed)
    first, second = (find_competitor(name, engine, seat.role.name) for name, seat in zip((a, b), engine.seats))
    lineup = [competitor.compile(engine) for competitor in (first, second)]
    results = Runner(engine, [[player] for player in lineup], thread_count(threads)).play([(0, 0)], seed, episodes)
    if replay is not None:
        names = first.name, second.name
        recordings = (record(Episode(engine, lineup, seed, index), names) for index in range(episodes))
        write_replay(Path(replay), engine.game.name, seed, episodes, recordings)
    wins, scores = tuple(results.wins[0].tolist()), tuple(results.scores[0].tolist())
    return Played((first.name, second.name), episodes, wins, int(results.draws[0]), scores, seed)
