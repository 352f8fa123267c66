import numpy as np

from arena.tournament.lineups import lineup, lineups


def test_mine_takes_the_side_of_its_role():
    assert lineup(0, mine="me", theirs="them") == ["me", "them"]
    assert lineup(1, mine="me", theirs="them") == ["them", "me"]


def test_indices_are_broadcast_into_a_row_for_each_match():
    assert lineups(1, mine=[4, 5], theirs=9).tolist() == [[9, 4], [9, 5]]
    assert lineups(0, mine=np.arange(2)[:, None], theirs=[7, 8]).tolist() == [[0, 7], [0, 8], [1, 7], [1, 8]]
    assert lineups(0, mine=np.arange(0), theirs=3).shape == (0, 2)
