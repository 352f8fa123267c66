from types import SimpleNamespace

import numpy as np
import pytest
from driving import Driver, cells_of
from scipy.optimize import linprog
from scipy.sparse import block_diag

import arena
from arena.gp.parsing import parse
from arena.matches.measuring import measure
from arena.matches.rules.engine import engine_for


def picture(first, second, ball, holder):
    """A position as OpenSpiel prints it."""
    marks = {ball: "O", first: "A" if holder == 1 else "a", second: "B" if holder == -1 else "b"}
    assert holder == 0 or ball == (first if holder == 1 else second)
    return "".join("".join(marks.get((x, y), ".") for x in range(5)) + "\n" for y in (3, 2, 1, 0))


def pictures(state):
    return list(map(picture, *map(cells_of, [*state.players, state.ball]), state.holder.data))


def test_agrees_with_open_spiel_at_every_step():
    pyspiel = pytest.importorskip("pyspiel")
    games, rng = 2000, np.random.default_rng(0)
    driver, rules = Driver("grid-soccer", games, steps=60), pyspiel.load_game("markov_soccer")
    starts = {str(start): start for start in map(rules.new_initial_state().child, (2, 3))}
    live = {i: starts[seen].clone() for i, seen in enumerate(pictures(driver.state))}
    winners, coins = [], []
    for _ in range(60):
        moves = rng.integers(5, size=(2, games))
        driver.play(moves[:, None])
        state = driver.state
        seen, scores = pictures(state), driver.game.score(state)[0].data
        for i, oracle in list(live.items()):
            oracle.apply_actions(moves[:, i].tolist())
            orders = [oracle.child(coin) for coin in (0, 1)]
            fits = [o.returns()[0] == scores[i] and (o.is_terminal() or str(o) == seen[i]) for o in orders]
            assert any(fits), (oracle, seen[i])
            live[i] = orders[fits.index(True)]
            coins += [] if all(fits) else [fits[0]]
            if live[i].is_terminal():
                winners.append(live.pop(i).returns()[0])
    assert min(winners.count(1), winners.count(-1)) > 200
    assert len(coins) > 1000 and np.mean(coins) == pytest.approx(0.5, abs=0.04)


@pytest.fixture(scope="module")
def game():
    return arena.load_game("grid-soccer")


def test_the_measure_uses_every_position_and_transition_of_open_spiel(game):
    pyspiel = pytest.importorskip("pyspiel")
    names, (winner, following) = pictures(arena.Policy.stack(game.positions)), game.outcomes
    index = {name: i for i, name in enumerate(names)}
    waiting = list(map(pyspiel.load_game("markov_soccer").new_initial_state().child, (2, 3)))
    reached = set(map(str, waiting))
    assert reached == set(names[:2])
    for state in waiting:
        here = index[str(state)]
        for a, b, coin in np.ndindex(5, 5, 2):
            after = state.clone()
            after.apply_actions([a, b])
            after.apply_action(coin)
            assert after.returns()[0] == winner[a, b, coin, here]
            if not after.is_terminal():
                name = str(after)
                assert name == names[following[a, b, coin, here]]
                if name not in reached:
                    reached.add(name)
                    waiting.append(after)
    assert len(reached) == len(names) == 1444


def maximin(payoffs):
    """The row player's best mix in each of many matrix games, as one linear program."""
    count = len(payoffs)
    floors = block_diag([np.hstack([-matrix.T, np.ones((5, 1))]) for matrix in payoffs])
    totals = block_diag([np.array([[1, 1, 1, 1, 1, 0]])] * count)
    bounds = ([(0, 1)] * 5 + [(-1, 1)]) * count
    solved = linprog([0, 0, 0, 0, 0, -1] * count, floors, np.zeros(5 * count), totals, np.ones(count), bounds)
    return solved.x.reshape(count, 6)[:, :5]


def test_minimax_has_the_known_value_and_cannot_be_exploited(game):
    winner, following = game.outcomes
    values = np.zeros(1444)

    def payoffs():
        return np.where(winner != 0, winner, 0.9 * values[following]).mean(axis=2).transpose(2, 0, 1)

    for _ in range(22):  # Hoffman and Karp: improve side 0's mixes, then find what side 1 can hold them to
        first = maximin(payoffs())
        for _ in range(150):
            values = np.einsum("pa,pab->pb", first, payoffs()).min(axis=1)
    second = maximin(-payoffs().swapaxes(1, 2))
    assert values[:2] == pytest.approx([0.218484, -0.218484], abs=1e-6)
    policy = SimpleNamespace(chances=lambda states, side: (first, second)[side])
    assert game.measures(policy)["exploitability"] == pytest.approx(0, abs=1e-5)


def exploitability(game, move):
    engine = engine_for(game)
    return measure(engine, "player", parse(engine.language("player"), {"move": move}))["exploitability"]


def test_random_play_has_the_known_exploitability(game):
    uniform = SimpleNamespace(chances=lambda states, side: np.full((len(states), 5), 0.2))
    assert game.measures(uniform)["exploitability"] == pytest.approx(0.624, abs=5e-4)
    assert exploitability(game, "noise") == pytest.approx(game.measures(uniform)["exploitability"], abs=5e-4)


@pytest.mark.parametrize(
    "move", ["stays", "forward", "forward - wing - 3 * bumps if possession > 0 else guards + fetches"]
)
def test_no_strategy_without_noise_gets_below_the_known_floor(game, move):
    assert exploitability(game, move) >= 0.1476


def test_both_sides_sense_a_turned_pitch_alike(game):
    def turned(cell):
        return arena.Vec(4, 3) - cell

    for state in game.positions[::7]:
        twin = type(state)([turned(cell) for cell in state.players[::-1]], turned(state.ball), -state.holder)
        assert game.sense(state, 0, 0) == game.sense(twin, 1, 0)
        for option, opposite in enumerate([1, 0, 3, 2, 4]):
            assert game.sense_option(state, 0, 0, option) == game.sense_option(twin, 1, 0, opposite)
