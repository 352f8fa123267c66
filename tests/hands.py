"""Rock, paper and scissors as a game file, and entrants and runs whose every result is known beforehand."""

from arena.matches.rules.engine import engine_of
from arena.matches.strategies.game_runs import GameRun, describe_game

HANDS = {"rock": "-1", "paper": "0", "scissors": "1"}

_SOURCE = '''"""Rock, paper and scissors."""

from dataclasses import dataclass

from arena import Disc, Game, Number, Role, option, where


@dataclass
class State:
    lead: Number = 0.0


class Hands(Game):
    two_roles: bool = option(False)
    ladder: bool = option(False, "the higher hand wins")
    luck: float = option(0.0)
    motto: str = option("")
    steps = 1
    compiled = COMPILED

    def roles(self):
        names = ["left", "right"] if self.two_roles else ["hand"]
        return [Role(name, {"hand": float}, baselines={"stone": {"hand": "-1"}}) for name in names]

    def start(self, random):
        return State()

    def step(self, state, actions, random):
        gap = actions[0][0].hand - actions[1][0].hand
        lead = gap if self.ladder else where(abs(gap) > 1.5, -gap, gap)
        return State(lead + self.luck * random.uniform(-1, 1))

    def score(self, state):
        return state.lead, -state.lead

    def shaping(self, state):
        return -9 * state.lead, 9 * state.lead

    def measures(self, policy):
        return {"answer": 42}

    def draw(self, state):
        return [Disc((0, 0), 0.5, 0)]
'''


def write_game(folder, compiled=True):
    path = folder / "hands.py"
    path.write_text(_SOURCE.replace("COMPILED", str(compiled)))
    return path


def write_hand(path, hand, role=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'format = 1\ngame = "hands"\nrole = "{role}"\n[program]\nhand = "{HANDS.get(hand, hand)}"\n')
    return path


def write_run(folder, game, hands, ties=0.1, **options):
    """An unfinished run whose best, in each role, plays each of `hands` in turn."""
    run = GameRun(folder)
    engine = engine_of(game, options)
    description = describe_game(engine) | {"settings": {"seed": 1, "population": 8, "max_nodes": 9}}
    figures = {"mean_score": 0, "best_score": None, "win_share": 0.5, "fitness_ties": ties}
    figures |= {"mean_nodes": 3, "best_nodes": 1, "diversity": 1}
    with run.creating(description, overwrite=False):
        run.keep_copy(engine.game)
        for generation, hand in enumerate(hands, 1):
            roles = dict.fromkeys(run.roles, figures | {"program": {"hand": str(HANDS.get(hand, hand))}})
            run.append({"generation": generation, "matches": 8 * generation, "roles": roles})
    return run
