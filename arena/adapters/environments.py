"""`arena.vector_env` and `arena.parallel_env`: any game as an environment for reinforcement learning."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.game.loader import GameLike
from arena.matches.competitors import CompetitorLike, find_competitor, roles_of
from arena.matches.rules.engine import Engine, Options, engine_of

if TYPE_CHECKING:
    from arena.adapters.gymnasium_env import ArenaVectorEnv
    from arena.adapters.learners import Opponents
    from arena.adapters.pettingzoo_env import ArenaEnv


def vector_env(
    game: GameLike,
    worlds: int,
    *,
    opponent: CompetitorLike | None = None,
    side: int | str | None = None,
    options: Options = None,
    shaping: bool = False,
    autoreset_mode: str = "NextStep",
    render_mode: str | None = None,
) -> "ArenaVectorEnv":
    """A Gymnasium `VectorEnv` of `worlds` episodes at a time, with a row for each learning player.

    Every player learns, unless `opponent` plays all sides but one. That one is `side`: a number or a role's name.
    By default they take the role that the opponent leaves free, and in a one-role game they play every side in turn.
    With `shaping`, the rewards include the game's shaping bonus.
    """
    _require("gymnasium", "vector_env needs Gymnasium")
    from arena.adapters.gymnasium_env import ArenaVectorEnv
    from arena.adapters.learners import Learners

    engine = engine_of(game, options)
    learners = Learners(engine, worlds, _opponents(engine, opponent, side), shaping, change_ends=side is None)
    return ArenaVectorEnv(learners, autoreset_mode, render_mode)


def parallel_env(
    game: GameLike,
    *,
    opponent: CompetitorLike | None = None,
    side: int | str | None = None,
    options: Options = None,
    render_mode: str | None = None,
) -> "ArenaEnv":
    """Every player is an agent, unless `opponent` plays all sides but one.

    `side` is then that of the agents: a number or a role's name. By default it is the first that is left free.
    """
    _require("pettingzoo", "parallel_env needs PettingZoo")
    from arena.adapters.learners import Learners
    from arena.adapters.pettingzoo_env import ArenaEnv

    engine = engine_of(game, options)
    return ArenaEnv(Learners(engine, 1, _opponents(engine, opponent, side)), render_mode)


def _require(package: str, problem: str) -> None:
    """Each of these packages comes with the extra of its own name."""
    if find_spec(package) is None:
        raise ArenaError(f'{problem}. Install it with: pip install "coevolution-arena[{package}]"')


def _opponents(engine: Engine, opponent: CompetitorLike | None, side: int | str | None) -> "Opponents":
    from arena.adapters.learners import Opponent

    if opponent is None:
        if side is not None:
            raise ArenaError("With a side, name the opponent that plays the other, such as opponent='random'.")
        return {}
    if engine.sides == 1:
        raise ArenaError(f"{engine.game.name} has one side, so leave out the opponent.")
    ours = _free_side(engine, opponent) if side is None else engine.side_of(side) if isinstance(side, str) else side
    if ours not in range(engine.sides):
        numbers = ", ".join(map(str, range(engine.sides)))
        raise ArenaError(f"A side is {numbers} or the name of a role, not {side!r}.")
    theirs = {
        index: find_competitor(opponent, engine, seat.role.name)
        for index, seat in enumerate(engine.seats)
        if index != ours
    }
    return {index: Opponent(one.name, one.compile(engine)) for index, one in theirs.items()}


def _free_side(engine: Engine, opponent: CompetitorLike) -> int:
    return 0 if engine.seats[1].role.name in roles_of(opponent, engine) else 1
