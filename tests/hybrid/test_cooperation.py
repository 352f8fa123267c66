"""The hybrid method in a dilemma."""

from dilemmas import DILEMMA, write

import arena


def test_it_finds_cooperation_that_retaliates(tmp_path):
    game = write(tmp_path, "dilemma", DILEMMA)
    run = arena.evolve(game, budget=60_000, seed=1)
    champion = run.champions["player"]
    (own, _), (defectors, _) = arena.cross_play(game, [champion, "mean"], champion, episodes=256, seed=2).scores[:, 0]
    assert own > 2.2 and defectors < own
    assert run.all_matches <= 60_000
