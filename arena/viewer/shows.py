"""Things to watch. Each gives, for an episode's number, the matches to put side by side."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError
from arena.game.interface import MAX_SIDES
from arena.matches.competitors import Competitor, CompetitorLike, find_competitor
from arena.matches.players import PlayerLike, SteeredPlayer
from arena.matches.recordings import Recording, record
from arena.matches.replays import Replay
from arena.matches.rules.engine import Engine
from arena.matches.rules.starts import MAX_EPISODES
from arena.matches.stepping.episode import Episode
from arena.matches.strategies.finding import baselines
from arena.matches.strategies.strategy import Strategy

HUMAN = "human"


@dataclass(frozen=True)
class Entry:
    """One match on screen. A recorded one has only its recording."""

    recording: Recording
    episode: Episode | None = None
    strategies: Sequence[Competitor] = ()
    """By side."""


def live(
    engine: Engine,
    strategies: Sequence[Competitor],
    seed: int,
    index: int,
    names: Sequence[str],
    notes: Sequence[str] | None = None,
    humans: Sequence[int] = (),
) -> Entry:
    """On a side that is in `humans`, the strategy plays the human's team-mates."""
    lineup: list[PlayerLike] = [strategy.compile(engine) for strategy in strategies]
    for side in humans:
        lineup[side] = SteeredPlayer(mates=lineup[side])
    episode = Episode(engine, lineup, seed, index)
    return Entry(record(episode, names, notes), episode, episode.by_side(strategies))


def unswapped(engine: Engine, number: int) -> int:
    """The index of the episode in which A plays start `number` from side 0."""
    return (number - 1) * engine.rotations


class Show(ABC):
    title: str
    seed: int
    episodes: int = MAX_EPISODES // MAX_SIDES
    humans: Sequence[int] = ()
    """The sides that people play."""

    def opening(self) -> int:
        """The episode to begin with, if the user names none."""
        return 1

    @abstractmethod
    def entries(self, number: int) -> list[Entry]:
        """Episodes are numbered from 1."""


class ReplayShow(Show):
    def __init__(self, path: Path) -> None:
        self.replay = Replay(path)
        heading = self.replay.heading
        self.title, self.seed, self.episodes = heading.game, heading.seed, heading.episodes

    def entries(self, number: int) -> list[Entry]:
        return [Entry(self.replay.recording(number - 1))]


class MatchShow(Show):
    """The episodes that `arena.play` scores under the same seed. A human keeps to one side."""

    def __init__(
        self, engine: Engine, given: Sequence[CompetitorLike], seed: int, mates: CompetitorLike | None
    ) -> None:
        engine.need_a_player_a_side(len(given))
        self.engine, self.title, self.seed = engine, engine.game.name, seed
        self.humans = [side for side, name in enumerate(given) if isinstance(name, str) and name == HUMAN]
        self.strategies, self.names, self.notes = [], [], []
        for side, seat in enumerate(engine.seats):
            role, human = seat.role.name, side in self.humans
            strategy = find_competitor((mates or self._mates(role)) if human else given[side], engine, role)
            helped = f"with {strategy.name}" if human and seat.role.players > 1 else ""
            self.strategies.append(strategy)
            self.names.append(HUMAN if human else strategy.name)
            self.notes.append(", ".join(filter(None, ["" if engine.symmetric else role, helped])))
        if len(self.humans) > 1 and (episode := self.entries(1)[0].episode) and episode.turn is None:
            raise ArenaError(f"Two humans can share only a game of turns, and in {self.title} all sides move at once.")

    def _mates(self, role: str) -> Strategy:
        """The scripted strategy with the longest program, which is seldom the weakest."""
        return max(baselines(self.engine, role).values(), key=lambda known: len(known.compile(self.engine).symbols))

    def entries(self, number: int) -> list[Entry]:
        index = unswapped(self.engine, number) if self.humans else number - 1
        return [live(self.engine, self.strategies, self.seed, index, self.names, self.notes, self.humans)]
