"""What an environment needs to know of a world after each step, as a list of numbers."""

from arena.lanes.memory import Memory
from arena.lanes.operations import FLAG, FLOAT
from arena.lanes.structures import where
from arena.lanes.value import Number
from arena.matches.engine import Engine
from arena.matches.rules import ALIVE, RESULTS, ROTATION

# Places in the list. The first two have an entry for each side.
SIDES = 2
SCORE, TO_MOVE = 0, SIDES
TERMINATED, TRUNCATED, WINNER, STATUS_SIZE = range(2 * SIDES, 2 * SIDES + 4)

NO_WINNER = -1


def status(engine: Engine, world: Memory, shaping: bool) -> list[Number]:
    """It runs traced or on plain numbers. Plain rules are asked for `turn` only in play, and for `over` only after."""
    game, state = engine.game, engine.states.load(world)
    alive, swapped = world.read(ALIVE, FLAG), world.read(ROTATION, FLAG)
    scores = list(game.score(state))
    if shaping:  # a bonus is written for the end of an episode, and may be undefined before it
        scores = [
            score + where(abs(bonus) < float("inf"), bonus, 0) for score, bonus in zip(scores, game.shaping(state))
        ]
    turn = None if alive is False else game.turn(state)
    to_move = [alive if turn is None else where(turn == side, alive, False) for side in range(SIDES)]
    over = False if alive is True else game.over(state)
    winner, first_win = NO_WINNER, RESULTS + engine.result_rows.wins.start
    for seat in range(SIDES):
        winner = where(world.read(first_win + seat, FLOAT) > 0, where(swapped, 1 - seat, seat), winner)
    ended = alive ^ True
    return [*scores, *to_move, where(over, ended, False), where(over, False, ended), winner]
