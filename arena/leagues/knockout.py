"""A seeded knock-out among a league's best, played an episode at a time so that it can be shown as it goes."""

from dataclasses import dataclass, field
from typing import NamedTuple

from arena.matches.players import PlayerLike

EXTRA_EPISODES = 2
"""A level tie goes on for at most so many more."""


@dataclass(frozen=True)
class Contender:
    name: str
    seed: int
    """From 1, by its place in the league."""
    player: PlayerLike = field(repr=False)


class Outcome(NamedTuple):
    """Of one episode. `winner` is 0 or 1 for a tie's first or second rival, and None for a draw.

    Where scores decide, it is the rival whose turn it was, and the other's score is 0.
    """

    winner: int | None
    scores: tuple[float, float] = (0, 0)


@dataclass
class Tie:
    """A rival is None until it is known, and for good where the other has a bye."""

    round: int
    best_of: int
    by_score: bool
    """If so, the rivals do not meet, as that would reward being ahead. They take turns against the same opponents."""
    rivals: list[Contender | None] = field(default_factory=lambda: [None, None])
    outcomes: list[Outcome] = field(default_factory=list)
    winner: Contender | None = None
    how: str = ""
    """How it was won, unless by the tally."""

    @property
    def tally(self) -> list[float]:
        if self.by_score:
            return [sum(outcome.scores[side] for outcome in self.outcomes) for side in (0, 1)]
        return [sum(outcome.winner == side for outcome in self.outcomes) for side in (0, 1)]

    @property
    def length(self) -> int:
        """In episodes, without any extra ones."""
        return self.best_of * (2 if self.by_score else 1)

    @property
    def is_decided(self) -> bool:
        first, second = self.tally
        left = self.length - len(self.outcomes)
        if self.by_score and (left > 0 or left % 2):
            return False
        if left > 0:
            return abs(first - second) > left
        return first != second or left <= -EXTRA_EPISODES


class KnockOut:
    """`contenders` are in the order of their seeds. Seeds 1 and 2 can meet only in the final, and the best get byes."""

    def __init__(self, contenders: list[Contender], best_of: int, by_score: bool = False) -> None:
        self.contenders = contenders
        depth = (len(contenders) - 1).bit_length()
        self.rounds = [[Tie(r, best_of, by_score) for _ in range(2 ** (depth - 1 - r))] for r in range(depth)]
        order = [0]
        while len(order) < 2**depth:
            order = [place for upper in order for place in (upper, 2 * len(order) - 1 - upper)]
        for slot, place in enumerate(order):
            self.rounds[0][slot // 2].rivals[slot % 2] = contenders[place] if place < len(contenders) else None
        for tie in self.rounds[0]:
            if tie.rivals[1] is None:
                self.settle(tie, 0, "bye")

    @property
    def ties(self) -> list[Tie]:
        """Those that are played, in order."""
        return [tie for ties in self.rounds for tie in ties if tie.how != "bye"]

    @property
    def final(self) -> Tie:
        return self.rounds[-1][0]

    def name_of(self, round_: int) -> str:
        later = len(self.rounds) - 1 - round_
        return ("Final", "Semi-final", "Quarter-final")[later] if later < 3 else f"Round of {2 ** (later + 1)}"

    def decide(self, tie: Tie) -> None:
        """By the tally, or if that is level, for the better seed."""
        first, second = tie.tally
        if first != second:
            self.settle(tie, int(second > first))
        else:
            seeds = [rival.seed for rival in tie.rivals if rival]
            self.settle(tie, seeds.index(min(seeds)), "as the higher seed")

    def settle(self, tie: Tie, winner: int, how: str = "") -> None:
        tie.winner, tie.how = tie.rivals[winner], how
        if tie is not self.final:
            index = [other is tie for other in self.rounds[tie.round]].index(True)
            self.rounds[tie.round + 1][index // 2].rivals[index % 2] = tie.winner
