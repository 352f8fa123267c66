"""OpenSpiel's Monte Carlo tree search as a connect-four bot. It needs `pip install open_spiel`.

arena league connect-four examples/mcts_bot.py champion random
"""

import pyspiel

SIMULATIONS = 1000
GAME = pyspiel.load_game("connect_four")


def choose(board: list[list[int]], first: float, seed: int, step: int) -> dict[str, int]:
    # OpenSpiel calls the first player x and the second o.
    marks = {0: ".", int(first): "x", -int(first): "o"}
    rows = [[marks[column[row]] for column in board] for row in range(6)]
    state = GAME.new_initial_state({"board": rows, "current_player": marks[1], "is_terminal": False, "winner": ""})
    seed = (seed + step) % 2**31
    search = pyspiel.MCTSBot(GAME, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, SIMULATIONS, 100, True, seed, False)
    return {"column": search.step(state)}
