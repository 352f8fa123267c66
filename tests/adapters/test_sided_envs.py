"""Environments of games with one side, and with three."""

import numpy as np
import pytest
from sided_games import SHAPES, auction, cards

import arena

pytest.importorskip("gymnasium")


@pytest.mark.parametrize("options", SHAPES.values(), ids=SHAPES)
def test_rewards_go_to_the_side_that_earned_them(options, tmp_path):
    sides = options["sides"]
    env = arena.vector_env(auction(tmp_path), 5, options=options)
    seen, _ = env.reset(seed=1)
    is_last = np.arange(env.num_envs) % sides == sides - 1
    for _ in range(6):
        seen, rewards, _, truncated, infos = env.step(np.where(is_last[:, None], 2 * seen, 1).astype(np.float32))
        assert (rewards[is_last] > -0.05).all() and (rewards[~is_last] < 0).all()
    assert truncated.all() and (infos["winner"] == (sides - 1 if sides > 1 else -1)).all()


def test_learners_take_every_side_in_turn_and_wait_for_their_own(tmp_path):
    env = arena.vector_env(cards(tmp_path), 3, opponent="high")
    for episode in range(3):
        _, infos = env.reset(seed=None if episode else 1)
        assert infos["side"].tolist() == [(episode + world) % 3 for world in range(3)]
        for card in range(3):
            assert infos["to_move"].all()
            *_, truncated, infos = env.step(np.full(3, card))
        assert truncated.all()


def test_one_side_has_no_opponent(tmp_path):
    with pytest.raises(arena.ArenaError, match="leave out the opponent"):
        arena.vector_env(auction(tmp_path), 1, opponent="low", options={"sides": 1})
