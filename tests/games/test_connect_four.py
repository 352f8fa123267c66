from itertools import pairwise, product

import numpy as np
import pytest
from driving import Driver

import arena

CELLS = list(product(range(7), range(6)))
LINES = [
    line
    for (x, y), (dx, dy) in product(CELLS, [(1, 0), (0, 1), (1, 1), (1, -1)])
    if (line := frozenset((x + i * dx, y + i * dy) for i in range(4))) <= set(CELLS)
]


def boards_of(cells):
    """(episodes, rows, columns) of 0 and 1."""
    bits = cells.left.data.astype(np.int64) | cells.right.data.astype(np.int64) << 28
    return bits[:, None, None] >> (7 * np.arange(7) + np.arange(6)[:, None]) & 1


def discs(cells):
    return [frozenset(map(tuple, np.argwhere(board.T).tolist())) for board in boards_of(cells)]


def pictures(first, second, marks):
    """Each board's marks from the top, as OpenSpiel prints them."""
    owners = (boards_of(first) + 2 * boards_of(second))[:, ::-1].reshape(-1, 42)
    return np.ascontiguousarray(np.array([".", *marks])[owners]).view("U42")[:, 0]


def test_agrees_with_open_spiel_at_every_step():
    pyspiel = pytest.importorskip("pyspiel")
    games, rng = 2000, np.random.default_rng(0)
    driver = Driver("connect-four", games, opening=0)
    rules = pyspiel.load_game("connect_four")
    live, results = {i: rules.new_initial_state() for i in range(games)}, []
    for move in range(42):
        senses = driver.senses(move % 2)
        # Half of the games put off winning, so that full columns and full boards come up.
        reluctance = senses["wins"] * (np.arange(games) % 2)[:, None]
        columns = (rng.random((games, 7)) + 3 * senses["legal"] - reluctance).argmax(axis=1)
        driver.play([[columns], [columns]])
        state = driver.state
        over, scores = driver.game.over(state).data, np.transpose([x.data for x in driver.game.score(state)])
        boards = pictures(state.theirs, state.mine, "ox" if move % 2 else "xo")
        for i, oracle in list(live.items()):
            assert np.flatnonzero(senses["legal"][i]).tolist() == oracle.legal_actions()
            oracle.apply_action(columns[i])
            assert boards[i] == str(oracle).replace("\n", "")
            assert (over[i], scores[i].tolist()) == (oracle.is_terminal(), oracle.returns())
            if over[i]:
                results.append(live.pop(i).returns()[0])
    assert not live
    assert set(results) == {-1, 0, 1}


def threats(own, other):
    return {cell for line in LINES if len(line - own) == 1 for cell in line - own - other}


def playable(filled):
    return {(x, y) for x, y in CELLS if (x, y) not in filled and (y == 0 or (x, y - 1) in filled)}


def wins_now(own, other):
    return threats(own, other) & playable(own | other)


def unstoppable(own, other):
    """With `other` to move."""
    replies = playable(own | other)
    return bool(replies) and not wins_now(other, own) and all(wins_now(own, other | {cell}) for cell in replies)


def good(own, other, rows):
    rivals = threats(other, own)
    return {(x, y) for x, y in threats(own, other) if y % 2 == rows and all((x, h) not in rivals for h in range(y))}


def begun(cell, own, other):
    return sum(cell in line and not line & other and bool(line & own) for line in LINES)


def test_senses_match_a_plain_search_of_the_board():
    games, rng = 10, np.random.default_rng(1)
    driver, seen, live = Driver("connect-four", games), set(), np.ones(games, bool)
    for move in range(4, 42):
        senses, state = driver.senses(0), driver.state
        for i in np.flatnonzero(live):
            before, theirs = discs(state.mine)[i], discs(state.theirs)[i]
            for x, y in playable(before | theirs):
                mine = before | {(x, y)}
                ours, moves = threats(mine, theirs), playable(mine | theirs)
                expected = {
                    "wins": (x, y) in threats(before, theirs),
                    "blocks": (x, y) in threats(theirs, before),
                    "loses": bool(wins_now(theirs, mine)),
                    "traps": unstoppable(mine, theirs),
                    "forces": bool(ours & moves),
                    "wastes": (x, y + 1) in threats(before, theirs),
                    "threats": len(ours - moves),
                    "good_threats": len(good(mine, theirs, move % 2) - moves),
                    "their_good_threats": len(good(theirs, mine, 1 - move % 2)),
                    "stacked": sum((a, b + 1) in ours for a, b in ours),
                    "lines": sum((x, y) in line and not line & theirs for line in LINES) / 4,
                    "twos": begun((x, y), before, theirs) / 4,
                    "their_twos": begun((x, y), theirs, before) / 4,
                    "opens": begun((x, y + 1), theirs, mine) / 4,
                    "my_row": 1 if y % 2 == move % 2 else -1,
                    "height": y / 5,
                }
                if not expected["loses"]:
                    forks = [theirs | {reply} for reply in moves if wins_now(theirs | {reply}, mine)]
                    expected["trapped"] = any(unstoppable(fork, mine) for fork in forks)
                assert {name: round(senses[name][i, x].item(), 5) for name in expected} == expected, (mine, theirs, x)
                seen |= {name for name, value in expected.items() if value}
        columns = (rng.random((games, 7)) + 3 * senses["legal"] - senses["wins"] - senses["loses"]).argmax(axis=1)
        driver.play([[columns], [columns]])
        live &= ~driver.game.over(driver.state).data
    assert len(seen) == 17


def test_the_opening_is_random_and_never_ends_the_game():
    driver = Driver("connect-four", 500, opening=6)
    state = driver.state
    assert (state.mine.count().data == 3).all() and (state.theirs.count().data == 3).all()
    assert not driver.game.over(state).data.any()
    assert len(set(discs(state.mine))) > 200


@pytest.mark.parametrize(
    ("weaker", "stronger"), list(pairwise(["random", "greedy", "blocker", "tactician", "strategist"]))
)
def test_each_baseline_beats_the_one_before(weaker, stronger):
    wins = arena.play("connect-four", weaker, stronger, episodes=400, seed=1, threads=1).wins
    assert wins[1] > 1.5 * wins[0]
