"""What an environment needs to know of a world after each step, as a list of numbers."""

from itertools import chain

from arena.lanes.memory import Memory
from arena.lanes.operations import FLAG, FLOAT
from arena.lanes.structures import where
from arena.lanes.value import Number
from arena.matches.rules.engine import Engine
from arena.matches.rules.kernels import ALIVE, RESULTS

# Places in the list. The last two are side 0's, and each further side's come PER_SIDE places later.
TERMINATED, TRUNCATED, WINNER, SCORE, TO_MOVE = range(5)
PER_SIDE = 2

NO_WINNER = -1


def status_size(engine: Engine) -> int:
    return SCORE + PER_SIDE * engine.sides


def status(engine: Engine, world: Memory, shaping: bool) -> list[Number]:
    """It runs traced or on plain numbers. Plain rules are asked for `turn` only in play, and for `over` only after."""
    game, state = engine.game, engine.states.load(world)
    alive = world.read(ALIVE, FLAG)
    scores = list(game.score(state))
    if shaping:  # a bonus is written for the end of an episode, and may be undefined before it
        scores = [
            score + where(abs(bonus) < float("inf"), bonus, 0) for score, bonus in zip(scores, game.shaping(state))
        ]
    turn = None if alive is False else game.turn(state)
    to_move = [alive if turn is None else where(turn == side, alive, False) for side in range(engine.sides)]
    over = False if alive is True else game.over(state)
    winner, first_win = NO_WINNER, RESULTS + engine.result_rows.wins.start
    wins = [world.read(first_win + seat, FLOAT) for seat in range(engine.sides)]
    for side, has_won in enumerate(engine.by_side(world, wins)):
        winner = where(has_won > 0, side, winner)
    ended = alive ^ True
    return [where(over, ended, False), where(over, False, ended), winner, *chain(*zip(scores, to_move))]
