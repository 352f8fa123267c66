"""The rules beside an obvious version, in which a snake is a list of cells."""

import pytest

from arena.matches.rules.engine import engine_of
from arena.matches.stepping.episode import Episode
from arena.matches.strategies.finding import find_strategy


def after_step(bodies, lengths, heads, apples):
    """A snake that is out has no body."""
    moved = [[*body, head][-length:] if body else [] for body, length, head in zip(bodies, lengths, heads)]
    taken = {cell for body in moved for cell in body[:-1]}

    def survives(side):
        rivals = [other for other in range(4) if other != side and moved[other] and heads[other] == heads[side]]
        is_free = max(map(abs, heads[side])) <= 7 and heads[side] not in taken
        return is_free and all(lengths[other] < lengths[side] for other in rivals)

    bodies = [body if survives(side) else [] for side, body in enumerate(moved)]
    return bodies, [length + 3 * (bool(body) and body[-1] in apples) for body, length in zip(bodies, lengths)]


@pytest.mark.parametrize("seed", range(6))
def test_snakes_grow_crash_and_rank_as_lists_of_cells_do(seed):
    engine = engine_of("snakes")
    names = ["glutton", "hunter", "glutton", "survivor"]
    episode = Episode(engine, [find_strategy(name, engine, "snake").compile(engine) for name in names], seed)
    bodies, lengths, lived = [[tuple(snake.head)] for snake in episode.state.snakes], [4] * 4, [0] * 4
    while not episode.over:
        state, moves = episode.state, [episode.actions(side, 0)["move"] for side in range(4)]
        ways = [[s.heading, s.heading.left(), -s.heading.left()][move] for s, move in zip(state.snakes, moves)]
        heads = [tuple(snake.head + way) for snake, way in zip(state.snakes, ways)]
        bodies, lengths = after_step(bodies, lengths, heads, [*map(tuple, state.apples)])
        lived = [steps + bool(body) for steps, body in zip(lived, bodies)]
        episode.advance()
        assert list(episode.scoreboard) == [length * bool(body) for length, body in zip(lengths, bodies)]
    assert sum(map(bool, bodies)) <= 1 or episode.clock == 200
    ranks = list(zip(lived, lengths))
    assert list(episode.scores) == [sum((mine > other) - (mine < other) for other in ranks) for mine in ranks]
