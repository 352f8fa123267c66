"""`arena.play`: one match between strategies, bots or teams."""

from dataclasses import dataclass
from pathlib import Path

from arena.game.loader import GameLike
from arena.lanes.threads import thread_count
from arena.matches.competitors import CompetitorLike, find_competitor
from arena.matches.judging import JudgedBy, judged_by
from arena.matches.recordings import record
from arena.matches.replays import write_replay
from arena.matches.rules.engine import Options, engine_of
from arena.matches.runner import Runner
from arena.matches.stepping.episode import Episode
from arena.seeds import given_or_drawn
from arena.store.files import claim_file

_EPISODES = 16


@dataclass(frozen=True)
class Played:
    """The tuples have an entry for each player, in the order in which they were given."""

    names: tuple[str, ...]
    episodes: int
    wins: tuple[int, ...]
    draws: int
    """The episodes that nobody won. In a game of one side that is all of them."""
    scores: tuple[float, ...]
    """Means over the episodes, without shaping."""
    seed: int
    judged_by: JudgedBy


def play(
    game: GameLike,
    a: CompetitorLike,
    b: CompetitorLike | None = None,
    *more: CompetitorLike,
    episodes: int | None = None,
    options: Options = None,
    seed: int | None = None,
    threads: int | None = None,
    replay: Path | str | None = None,
    overwrite: bool = False,
) -> Played:
    """Give a player for each side, in the order of the roles. With one role, each start is played from every side.

    `episodes` is by default 16, or as many fewer as gives each player each side equally often.
    `replay` names a file in which to record every episode, for `arena.watch`.
    """
    if replay is not None:
        claim_file(Path(replay), overwrite)
    engine, seed = engine_of(game, options), given_or_drawn(seed)
    given = [name for name in (a, b, *more) if name is not None]
    engine.need_a_player_a_side(len(given))
    episodes = engine.whole_rotations(_EPISODES) if episodes is None else episodes
    competitors = [find_competitor(name, engine, seat.role.name) for name, seat in zip(given, engine.seats)]
    names, lineup = tuple(each.name for each in competitors), [each.compile(engine) for each in competitors]
    runner = Runner(engine, [[player] for player in lineup], thread_count(threads))
    results = runner.play([[0] * engine.sides], seed, episodes)
    if replay is not None:
        recordings = (record(Episode(engine, lineup, seed, index), names) for index in range(episodes))
        write_replay(Path(replay), engine.game.name, seed, episodes, recordings, engine.sides)
    wins, scores = tuple(results.wins[0].tolist()), tuple(results.scores[0].tolist())
    return Played(names, episodes, wins, int(results.draws[0]), scores, seed, judged_by(engine))
