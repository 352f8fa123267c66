"""Who meets whom: members meet their peers under a topology, and guests who are drawn from pools."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from arena.evolution.streams import Use, stream
from arena.gp.language import Language
from arena.gp.programs import Programs
from arena.tournament.archive import Archive
from arena.tournament.groups import AnyTopology
from arena.tournament.lineups import lineups


@dataclass
class Pool:
    """Fixed strategies of one role. Each generation `count` are drawn as guests, whom all of the other role meet."""

    language: Language
    count: int
    programs: Programs = field(default_factory=lambda: Programs.of([]))
    weights: np.ndarray | None = None
    """Their relative chances, of which at least `count` are above 0; even if left out."""

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        """Distinct indices."""
        if self.count >= len(self.programs):
            return np.arange(len(self.programs))
        weights = self.chances()
        return rng.choice(len(weights), self.count, replace=False, p=weights / weights.sum())

    def chances(self) -> np.ndarray:
        return np.ones(len(self.programs)) if self.weights is None else self.weights

    def update(self, generation: int, drawn: np.ndarray, beaten: np.ndarray, best: Programs) -> None:
        """After a generation: the share of points that each guest lost, and the best member of this pool's role."""


@dataclass
class PastChampions(Pool):
    """Gains the best of each generation."""

    favour_unbeaten: bool = True
    archive: Archive = field(default_factory=Archive)

    def chances(self) -> np.ndarray:
        return self.archive.difficulty if self.favour_unbeaten else super().chances()

    def update(self, generation: int, drawn: np.ndarray, beaten: np.ndarray, best: Programs) -> None:
        self.archive, kept = self.archive.after_meeting(drawn, beaten).with_champion(generation)
        self.programs = Programs.joined([self.programs, best]).take(kept)


@dataclass(frozen=True)
class Opponents:
    sizes: Sequence[int]
    """Of each role's population. Where only one of two roles evolves, the other's is 0."""
    pools: Sequence[Pool]
    """One for each role."""
    peers: AnyTopology | None = None
    sides: int = 2
    """With more than two, a member meets the first guests on all the other sides, then the second, and so on."""

    @property
    def matches(self) -> int:
        """In the next generation."""
        guests = [min(pool.count, len(pool.programs)) for pool in self.pools]
        with_guests = sum(size * count for size, count in zip(self.sizes, reversed(guests)))
        return with_guests + (self.peers.matches if self.peers else 0)

    def draw(self, seed: int, generation: int) -> list[np.ndarray]:
        """For each role, the guests' indices in its pool."""
        return [pool.draw(stream(seed, generation, Use.POOL, role)) for role, pool in enumerate(self.pools)]

    def meet(
        self, play: Callable[[np.ndarray], np.ndarray], guests: Sequence[int], rng: np.random.Generator
    ) -> list[np.ndarray] | None:
        """Play a generation. Each role has so many `guests`, numbered on from its members.

        After a knock-out it returns the level that each member reached.
        """
        among_peers = self.peers.run(play, rng) if self.peers else None
        # Every member meets the same guests, so that their results can be compared.
        pairs = [
            lineups(
                role,
                mine=np.arange(size)[:, None],
                theirs=self.sizes[-1 - role] + np.arange(guests[-1 - role]),
                sides=self.sides,
            )
            for role, size in enumerate(self.sizes)
        ]
        if any(map(len, pairs)):
            play(np.concatenate(pairs))
        return among_peers.fitness if among_peers and among_peers.rounds else None
