"""Hold volleyball against the Slime Volleyball benchmark, whose package is installed privately on first use.

    python benchmarks/volleyball.py [STRATEGY ...] [--episodes 200] [--seed 1] [--json]

With no strategy, it checks our rules against those of `slimevolleygym`, step by step. Otherwise it judges each strategy
(a file, a built-in name or a run) in that package's own game, against its `BaselinePolicy`. The strategy is given only
the package's observation. The figure is the leaderboard's: the mean score, from -5 to 5, over 3,000 steps at most.
"""

import argparse
import contextlib
import io
import json
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import peer

import arena
from arena.lanes.operations import FLOAT
from arena.lanes.structures import leaves
from arena.lanes.value import Value
from arena.matches.rules.engine import engine_of
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import Stepper, stepper_for
from arena.matches.strategies.finding import StrategyLike, find_strategy

STEPS = 3000
DEAD_ZONE = 0.03
STRIDE, EDGES = 17.5 / 30, (2, 22.5)  # a player's step, and its least and greatest distance from the net
TOLERANCE = 1e-3
# The package's player has the right half and ours the left, and it measures each player's x outwards from the net.
# These factors turn its observation of twelve numbers into these parts of our state.
FACTORS = 10 * np.array([-1, 1, -1, 1, -1, 1, -1, 1, 1, 1, 1, 1])
PARTS = [
    f"state.{body}.{vector}.{axis}"
    for body in ("players[0]", "ball", "players[1]")
    for vector in ("position", "velocity")
    for axis in "xy"
]


@cache
def original() -> ModuleType:
    """The package, imported into this process so that no step waits on a pipe. Our own libraries come first."""
    ask = [peer.python_of("slimevolley"), "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]
    sys.path.append(subprocess.check_output(ask, text=True).strip())
    with contextlib.redirect_stderr(io.StringIO()), np.printoptions():  # gym prints a notice, and it restyles NumPy
        from slimevolleygym import slimevolley
    return slimevolley


class Match:
    """One episode of the package's game, with its bot on the left. Its gym wrapper would only add to the cost."""

    def __init__(self, seed: int, number: int) -> None:
        self.game = original().Game(np.random.default_rng([seed, number]))
        self.bot, self.score, self.over = original().BaselinePolicy(), 0, False

    def step(self, buttons: Any) -> None:
        left, right = self.game.agent_left, self.game.agent_right
        left.setAction(self.bot.predict(left.getObservation()))
        right.setAction(buttons)
        self.score += self.game.step()
        self.over = min(left.life, right.life) <= 0


def stepper_of(strategy: StrategyLike) -> Stepper:
    engine = engine_of("volleyball")
    found = find_strategy(strategy, engine, "player")
    return stepper_for(engine, [found.compile(engine)] * 2)


def judge(strategy: StrategyLike, episodes: int, seed: int) -> np.ndarray:
    """The score of each episode against the bot."""
    stepper = stepper_of(strategy)
    starts, scores = episode_starts(seed, episodes), []
    world, seat = stepper.memories[0].rows.view(np.float32), stepper.engine.seats[0]
    rows = [stepper.engine.states.rows[part] for part in PARTS]
    for first in range(0, episodes, stepper.width):
        matches = [Match(seed, number) for number in range(first, min(first + stepper.width, episodes))]
        stepper.begin(starts[:, first : first + stepper.width])
        for _ in range(STEPS):
            lanes = [lane for lane, match in enumerate(matches) if not match.over]
            if not lanes:
                break
            observations = np.array([matches[lane].game.agent_right.getObservation() for lane in lanes])
            world[np.ix_(rows, lanes)] = (observations * FACTORS).T
            stepper.think()
            (action,) = seat.read_actions(stepper.memories[1])
            run, jump = action.run.data, action.jump.data
            buttons = np.stack([run > DEAD_ZONE, run < -DEAD_ZONE, jump > 0], axis=1).tolist()
            for lane in lanes:
                matches[lane].step(buttons[lane])
            stepper.advance()  # only so that the strategy's clock runs: the next observation replaces the state
        scores += [match.score for match in matches]
    return np.array(scores)


class Step(NamedTuple):
    """One step of the package's game. States are dicts of our names."""

    before: dict[str, float]
    actions: list[dict[str, float]]
    after: dict[str, float]

    @property
    def served(self) -> bool:
        return self.after["state.wait"] > self.before["state.wait"]


def state_of(game: Any) -> dict[str, float]:
    """The package's state under our names. Both put side 0 on the left."""
    bodies = game.agent_left, game.ball, game.agent_right
    state = dict(zip(PARTS, (float(part) for body in bodies for part in (body.x, body.y, body.vx, body.vy))))
    points = {"state.points[0]": 5 - game.agent_right.life, "state.points[1]": 5 - game.agent_left.life}
    return state | points | {"state.wait": game.delayScreen.life}


def original_steps(episodes: int, seed: int) -> Iterator[Step]:
    """The bot plays itself, with a share of random buttons that rises from none in the first episode to all."""
    rng = np.random.default_rng(seed)
    for slips in np.linspace(0, 1, episodes):
        game, bots = original().Game(rng), [original().BaselinePolicy() for _ in range(2)]
        for _ in range(STEPS):
            before, actions = state_of(game), []
            for agent, bot in zip((game.agent_left, game.agent_right), bots):
                meant = bot.predict(agent.getObservation())
                forward, backward, jump = buttons = rng.integers(2, size=3).tolist() if rng.random() < slips else meant
                agent.setAction(buttons)
                actions.append({"run": forward - backward, "jump": jump})
            game.step()
            yield Step(before, actions, state_of(game))
            if min(game.agent_left.life, game.agent_right.life) <= 0:
                break


def error_of(step: Step, ours: dict[str, float]) -> float:
    """The largest difference in any part of the state. The velocity of a new serve is left out, since it is random."""
    parts = [part for part in step.after if not (step.served and part.startswith("state.ball.velocity"))]
    return max(abs(ours[part] - step.after[part]) for part in parts)


def is_tie(step: Step) -> bool:
    """Whether a player's stride ends just on the edge of its half, where rounding decides if it is still moving."""
    for side, facing in enumerate((1, -1)):
        stride = step.actions[side]["run"] * facing * STRIDE
        x = abs(step.before[f"state.players[{side}].position.x"] + stride)
        if stride and any(abs(x - edge) < 1e-5 for edge in EDGES):
            return True
    return False


def errors_of(steps: list[Step]) -> np.ndarray:
    """Takes each step with our rules as evolution runs them: compiled, and in single precision."""
    stepper, errors = stepper_of("random"), []
    engine, (world, *seats) = stepper.engine, stepper.memories
    for first in range(0, len(steps), stepper.width):
        block = steps[first : first + stepper.width]
        block += block[-1:] * (stepper.width - len(block))
        stepper.begin(episode_starts(0, stepper.width))
        for part in block[0].before:
            world.write(
                engine.states.rows[part], Value.of([step.before[part] for step in block]), engine.states.kinds[part]
            )
        for side, memory in enumerate(seats):
            for name, register in engine.seats[side].language.output_registers.items():
                memory.write(register, Value.of([step.actions[side][name] for step in block]), FLOAT)
        for memory in stepper.memories:
            memory.commit()
        stepper.advance()
        errors += [error_of(step, leaves(stepper.state(lane), "state")) for lane, step in enumerate(block)]
    return np.array(errors[: len(steps)])


def check(episodes: int, seed: int) -> dict[str, float]:
    """Each step starts from the package's state, since a rally would magnify the least difference in rounding."""
    steps = list(original_steps(episodes, seed))
    errors, ties = errors_of(steps), np.array([is_tie(step) for step in steps])
    return {
        "steps": len(steps),
        "points": sum(step.served for step in steps),
        "steps that end in a tie of rounding": int(ties.sum()),
        "other steps that differ": int((errors[~ties] > TOLERANCE).sum()),
        "largest error in those others": errors[~ties].max(),
    }


def summary(scores: np.ndarray) -> dict[str, float]:
    counts = {"won": scores > 0, "drawn": scores == 0, "lost": scores < 0}
    figures = {"score": scores.mean(), "error": scores.std(ddof=1) / len(scores) ** 0.5}
    return figures | {name: int(episodes.sum()) for name, episodes in counts.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("strategies", nargs="*", metavar="STRATEGY")
    parser.add_argument("--episodes", type=int, help="default: 200 for a strategy, and 40 for the check")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if args.episodes is not None and args.episodes < 2:
        parser.error("give two episodes or more")
    if not args.strategies:
        figures = check(args.episodes or 40, args.seed)
        print(json.dumps(figures) if args.json else "\n".join(f"{name}: {x:g}" for name, x in figures.items()))
        sys.exit("The rules differ." if figures["other steps that differ"] else 0)
    try:
        judged = {name: summary(judge(name, args.episodes or 200, args.seed)) for name in args.strategies}
    except arena.ArenaError as error:
        parser.error(str(error))
    line = "{}: {score:.3f} ± {error:.3f} (won {won}, drew {drawn}, lost {lost})"
    print(json.dumps(judged) if args.json else "\n".join(line.format(name, **own) for name, own in judged.items()))


if __name__ == "__main__":
    main()
