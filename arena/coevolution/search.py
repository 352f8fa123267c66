"""What a search for a game's champions must offer, beyond what the loop needs."""

from typing import NamedTuple, Protocol

from arena.coevolution.referee import Referee
from arena.evolution.search import Search
from arena.gp.programs import Program


class Champion(NamedTuple):
    program: Program
    about: str
    """How it was chosen, as the end of a sentence."""


class GameSearch(Search, Protocol):
    """Its `record` has `matches`, and under `roles` the figures and the best `program` of each."""

    referee: Referee

    def finish(self) -> list[Champion]:
        """One for each role. Any matches that choosing them takes are counted by the referee."""
