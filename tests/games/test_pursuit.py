from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from driving import Driver, cells_of

import arena
from arena import Random, Vec

STEPS = [(0, 0), (0, 1), (0, -1), (-1, 0), (1, 0)]
STAY, UP, DOWN, LEFT, RIGHT = range(5)


def everyone(state):
    return list(zip(*map(cells_of, [*state.predators, state.prey])))


def moved(cells, moves, size):
    """The rules of movement, the slow way."""
    ends = [((x + STEPS[move][0]) % size, (y + STEPS[move][1]) % size) for (x, y), move in zip(cells, moves)]
    while True:
        paths = list(zip(cells, ends))
        settled = [start if ends.count(end) > 1 or (end, start) in paths else end for start, end in paths]
        if settled == ends:
            return tuple(ends)
        ends = settled


def test_crowded_random_play_follows_the_slow_rules():
    games, rng = 300, np.random.default_rng(0)
    driver = Driver("pursuit", games, size=6, rest=0)
    for _ in range(25):
        before, moves = everyone(driver.state), rng.integers(5, size=(5, games))
        driver.play([moves[:4], moves[4:]])
        for cells, chosen, after, held in zip(before, moves.T, everyone(driver.state), driver.state.held.data):
            assert after == moved(cells, chosen, 6)
            assert len(set(after)) == 5
            x, y = after[4]
            assert held == sum(((x + dx) % 6, (y + dy) % 6) in after[:4] for dx, dy in STEPS[1:])


def after_step(cells, moves):
    game, random = arena.load_game("pursuit", rest=0), Random((0, 0), 0)
    *predators, prey = (Vec(*cell) for cell in cells)
    actions = [SimpleNamespace(move=move) for move in moves]
    state = replace(game.start(random), predators=predators, prey=prey)
    return game, game.step(state, [actions[:4], actions[4:]], random)


@pytest.mark.parametrize(("front", "advance"), [(RIGHT, 1), (STAY, 0), (LEFT, 0)])
def test_a_queue_moves_or_stops_as_one(front, advance):
    _, state = after_step([(x, 0) for x in range(5)], [RIGHT] * 4 + [front])
    assert [cell.x for cell in [*state.predators, state.prey]] == [x + advance for x in range(5)]


def test_surrounding_the_prey_across_the_edges_wins():
    cells = [(29, 0), (1, 0), (0, 1), (0, 28), (0, 0)]
    game, caught = after_step(cells, [STAY, STAY, STAY, UP, STAY])
    assert game.over(caught) and game.lead(caught) > 0 and game.score(caught) == (1, 0)
    game, free = after_step(cells, [STAY, STAY, STAY, UP, DOWN])
    assert not game.over(free) and game.lead(free) < 0


@pytest.mark.parametrize("size", [6, 7, 30])
def test_all_start_on_cells_of_their_own(size):
    for cells in everyone(Driver("pursuit", 500, size=size).state):
        assert len(set(cells)) == 5 and np.min(cells) >= 0 and np.max(cells) < size


def test_the_prey_rests_one_step_in_ten():
    driver = Driver("pursuit", 5000)
    driver.play([np.full((4, 5000), STAY), np.full((1, 5000), UP)])
    assert np.mean(driver.state.prey.y.data == 15) == pytest.approx(0.1, abs=0.015)


def test_the_better_baselines_score_more():
    def score(predator, prey):
        return arena.play("pursuit", predator, prey, episodes=200, seed=1, threads=1).scores[0]

    assert (
        score("random", "runner") < score("chaser", "runner") < score("flanker", "runner") < score("trapper", "runner")
    )
    assert score("flanker", "sitter") > score("flanker", "fleer") > score("flanker", "dodger")
