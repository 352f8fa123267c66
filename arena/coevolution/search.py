"""What a search for a game's champions must offer, beyond what the loop needs."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from arena.coevolution.referee import Referee
from arena.evolution.operators import Operators
from arena.evolution.search import Search
from arena.gp.language import Language
from arena.gp.programs import Program
from arena.matches.players import PlayerLike


class Given(NamedTuple):
    """What a search is given besides its settings. Each list has an entry for each role."""

    languages: Sequence[Language]
    founders: Sequence[Sequence[Program]]
    """Programs for the first generation."""
    opponents: Sequence[Sequence[PlayerLike]]
    """The players to beat. If there are any, only the roles that meet them evolve."""
    operators: Operators


class Champion(NamedTuple):
    program: Program
    about: str
    """How it was chosen, as the end of a sentence."""


class GameSearch(Search, Protocol):
    """Its `record` has `matches`, and under `roles` the figures and the best `program` of each."""

    referee: Referee

    def finish(self) -> dict[int, Champion]:
        """One for each role that evolved. Any matches that choosing them takes are counted by the referee."""
