"""Play a connect-four strategy against OpenSpiel's Monte Carlo tree search, at rising numbers of rollouts.

    python benchmarks/mcts.py STRATEGY [--rollouts 10 100 1000] [--games 100] [--opening 4] [--seed 1]

Each opening is played from both sides. The search has OpenSpiel's usual settings: an exploration constant of 2, one
random rollout for each simulation, and proven wins and losses backed up. A score above 0.5 means the strategy is ahead.
"""

import argparse

import numpy as np
import pyspiel

import arena
from arena.gp.programs import Program
from arena.matches.players import SteeredPlayer
from arena.matches.rules.engine import Engine, engine_for
from arena.matches.stepping.episode import Episode
from arena.matches.strategies.finding import find_strategy


def play(engine: Engine, program: Program, rollouts: int, opening: int, seed: int, index: int) -> float:
    """The strategy's result: 1, 0.5 or 0. It moves first in even games, and two games in a row share an opening."""
    game = pyspiel.load_game("connect_four")
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed + index)
    search = pyspiel.MCTSBot(game, evaluator, 2.0, rollouts, 1000, True, seed + index, False)
    moves = np.random.default_rng([seed, index // 2]).integers(7, size=opening).tolist()
    state, own_side = game.new_initial_state(), index % 2
    episode = Episode(engine, [SteeredPlayer(program)] * 2, seed, index)
    while not episode.over:
        side = state.current_player()
        if moves or side != own_side:
            episode.steer(side, 0, {"column": moves.pop(0) if moves else search.step(state)})
        state.apply_action(episode.actions(side, 0)["column"])
        episode.advance()
    if not state.is_terminal() or list(episode.scores) != state.returns():
        raise RuntimeError(f"Arena and OpenSpiel disagree about the game {state.history()}")
    return (state.returns()[own_side] + 1) / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("strategy", help="a strategy file, a run folder or a built-in name")
    parser.add_argument("--rollouts", type=int, nargs="+", default=[10, 30, 100, 300, 1000, 3000])
    parser.add_argument("--games", type=int, default=100, help="games at each number of rollouts")
    parser.add_argument("--opening", type=int, choices=range(7), default=4, help="random moves at the start")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.games < 2 or min(args.rollouts) < 2 or args.seed < 0:
        parser.error("games and rollouts must be at least 2, and the seed at least 0")
    # The opening is played from here, so that OpenSpiel sees its moves too.
    engine = engine_for(arena.load_game("connect-four", opening=0))
    try:
        program = find_strategy(args.strategy, engine_for(arena.load_game("connect-four")), "player").compile(engine)
    except arena.ArenaError as error:
        parser.error(str(error))
    print("rollouts   won  drawn  lost  score ± standard error")
    for rollouts in args.rollouts:
        results = np.array([play(engine, program, rollouts, args.opening, args.seed, i) for i in range(args.games)])
        won, drawn, lost = ((results == result).sum() for result in (1, 0.5, 0))
        error = results.std(ddof=1) / len(results) ** 0.5
        print(f"{rollouts:8} {won:5} {drawn:6} {lost:5}  {results.mean():.3f} ± {error:.3f}", flush=True)


if __name__ == "__main__":
    main()
