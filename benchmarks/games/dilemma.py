"""The repeated prisoner's dilemma, with mistakes."""

from dataclasses import dataclass

from arena import Game, Role, option, where

SCRIPTS = {
    "cooperator": "1",
    "defector": "-1",
    "tit-for-tat": "other",
    "tit-for-two-tats": "max(other, other_before)",
    "two-tits-for-tat": "min(other, other_before)",
    "generous-tit-for-tat": "1 if noise > 1 / 3 else other",
    "suspicious-tit-for-tat": "other if played > 0 else -1",
    "win-stay-lose-shift": "own * other",
    "grudger": "-1 if wronged > 0 else 1",
}


@dataclass
class Prisoner:
    move: float = 1.0
    move_before: float = 1.0
    defections: int = 0
    earned: int = 0


@dataclass
class State:
    prisoners: list[Prisoner]
    round: int = 0


class Dilemma(Game):
    """Each round both cooperate (above 0) or defect. Cooperators earn 3 each and defectors 1 each.

    A lone defector earns 5, and its victim 0. The score is the mean over the rounds.
    """

    mistakes: float = option(0.05, "the chance that a move comes out as the other one", 0, 0.5)
    steps = 100

    def roles(self):
        baselines = {name: {"cooperate": formula} for name, formula in SCRIPTS.items()}
        return [Role("prisoner", {"cooperate": float}, baselines=baselines)]

    def start(self, random):
        return State([Prisoner(), Prisoner()])

    def sense(self, state, side, player):
        me, other = state.prisoners[side], state.prisoners[1 - side]
        return {
            "own": me.move,  # my last move: 1 if I cooperated, and -1 if I defected
            "other": other.move,  # the other's last move
            "other_before": other.move_before,  # its move before that
            "wronged": other.defections / self.steps,  # its defections so far, as a share of all the rounds
            "played": state.round / self.steps,  # the share of the rounds that are over
        }

    def step(self, state, actions, random):
        cooperates = [(actions[side][0].cooperate > 0) ^ random.chance(self.mistakes) for side in (0, 1)]
        for prisoner, own, other in zip(state.prisoners, cooperates, reversed(cooperates)):
            prisoner.move_before, prisoner.move = prisoner.move, where(own, 1.0, -1.0)
            prisoner.defections += where(own, 0, 1)
            prisoner.earned += where(other, where(own, 3, 5), where(own, 0, 1))
        state.round += 1
        return state

    def score(self, state):
        return [prisoner.earned / self.steps for prisoner in state.prisoners]
