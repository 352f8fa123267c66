"""`arena.play`: one match between two strategies."""

from dataclasses import dataclass

from arena.api.common import Options, engine_of, given_or_drawn, thread_count
from arena.gp.programs import Programs
from arena.matches.loader import GameLike
from arena.matches.runner import Runner
from arena.store.finding import StrategyLike, find_strategy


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
    a: StrategyLike,
    b: StrategyLike,
    *,
    episodes: int = 16,
    options: Options = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Played:
    """In a two-role game A takes the first role. In a one-role game each start is played from both ends."""
    engine, seed = engine_of(game, options), given_or_drawn(seed)
    first, second = (find_strategy(name, engine, seat.role.name) for name, seat in zip((a, b), engine.seats))
    programs = [Programs.of([strategy.compile(engine)]) for strategy in (first, second)]
    results = Runner(engine, programs, thread_count(threads)).play([(0, 0)], seed, episodes)
    wins, scores = tuple(results.wins[0].tolist()), tuple(results.scores[0].tolist())
    return Played((first.name, second.name), episodes, wins, int(results.draws[0]), scores, seed)
