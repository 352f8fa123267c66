import numpy as np
import pytest

import arena
from arena.matches.cross_play import cross_play

SHORT = {"episodes": 6, "seed": 4, "options": {"steps": 60}}


def test_every_cell_is_the_match_that_play_plays():
    rows, columns = ["chaser", "random"], ["keeper", "chaser", "tactician"]
    table = cross_play("soccer", rows, columns, **SHORT)
    assert (table.rows, table.columns, table.scores.shape) == (rows, columns, (2, 3, 2))
    for i, j in np.ndindex(2, 3):
        played = arena.play("soccer", rows[i], columns[j], **SHORT)
        assert (tuple(table.scores[i, j]), tuple(table.wins[i, j])) == (played.scores, played.wins)
        assert table.shares[i, j] == (played.wins[0] + played.draws / 2) / 6
    assert table.to_frame().loc["chaser", "chaser"] == 0.5


def test_the_rows_may_be_of_either_role():
    predators, prey = ["chaser", "pack", "random"], ["dodger", "random"]
    table, turned = (cross_play("predator-prey", *sides, **SHORT) for sides in [(predators, prey), (prey, predators)])
    assert (table.scores[:2, :, 0] > 0).all() and (table.scores[..., 1] <= 0).all()
    np.testing.assert_allclose(turned.shares, 1 - table.shares.T)
    np.testing.assert_array_equal(turned.scores, table.scores.swapaxes(0, 1)[..., ::-1])


def test_a_drawn_seed_repeats_the_table():
    table = cross_play("connect-four", "random", ["random", "strategist"])
    again = cross_play("connect-four", ["random"], iter(table.columns), seed=table.seed)
    np.testing.assert_array_equal(again.scores, table.scores)


def test_names_stay_text_in_a_notebook():
    strategy = arena.Strategy(game="soccer", program={"move": "ball", "kick": "goal"}, name="<b>&")
    page = cross_play("soccer", [strategy], [strategy] * 31, episodes=2, options={"steps": 60})._repr_html_()
    assert "<b>" not in page and page.count("&lt;b&gt;&amp;") == 31 and page.count(">0.50<") == 30


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        ([], ["random"], "rows need at least one"),
        (["chasr"], ["random"], "Did you mean 'chaser'"),
        (["chaser", "dodger"], ["random"], "'dodger' plays prey, not predator"),
        (["random"], [None], "Each of the columns is"),
        (["random"] * 1001, ["random"] * 1000, "limit of 1,000,000"),
    ],
)
def test_bad_lists_are_explained(rows, columns, message):
    with pytest.raises(arena.ArenaError, match=message):
        cross_play("predator-prey", rows, columns)
