"""`arena.parallel_env`: any game as a PettingZoo environment."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.game.loader import GameLike
from arena.matches.engine import Engine, Options, engine_of
from arena.matches.finding import StrategyLike, find_strategies, find_strategy

if TYPE_CHECKING:
    from arena.adapters.pettingzoo_env import ArenaEnv


def parallel_env(
    game: GameLike,
    *,
    opponent: StrategyLike | None = None,
    side: int | str | None = None,
    options: Options = None,
    render_mode: str | None = None,
) -> "ArenaEnv":
    """Every player is an agent, unless `opponent` plays one side.

    `side` is then that of the agents: 0, 1 or a role's name. By default it is the first that the opponent leaves free.
    """
    if find_spec("pettingzoo") is None:
        raise ArenaError('parallel_env needs PettingZoo. Install it with: pip install "coevolution-arena[pettingzoo]"')
    from arena.adapters.pettingzoo_env import ArenaEnv

    engine = engine_of(game, options)
    if opponent is None:
        if side is not None:
            raise ArenaError("With a side, name the opponent that plays the other, such as opponent='random'.")
        return ArenaEnv(engine, {}, render_mode)
    ours = _free_side(engine, opponent) if side is None else engine.side_of(side) if isinstance(side, str) else side
    if ours not in (0, 1):
        raise ArenaError(f"A side is 0, 1 or the name of a role, not {side!r}.")
    theirs = find_strategy(opponent, engine, engine.seats[1 - ours].role.name)
    return ArenaEnv(engine, {1 - ours: theirs}, render_mode)


def _free_side(engine: Engine, opponent: StrategyLike) -> int:
    roles = {strategy.role_in(engine) for strategy in find_strategies(opponent, engine)}
    return 0 if engine.seats[1].role.name in roles else 1
