"""The settings of runs that evolve bit strings."""

from typing import Annotated, Literal

from pydantic import Field

from arena.evolution.settings import MAX_POPULATION, RunSettings, TopologyName, Word

MAX_BITS = 100_000


class BitSettings(RunSettings):
    """The defaults are those of an objective. The numbers game has its own, in `problems.numbers_game.SETTINGS`."""

    population: int = Field(30, ge=2, le=MAX_POPULATION, description="The size of each population.")
    tournament: int = Field(2, ge=1, le=1000, description="How many contend to be each parent.")
    elites: int = Field(1, ge=0, description="How many of the best pass on unchanged.")
    bits: int | None = Field(None, ge=1, le=MAX_BITS, description="The length of a bit string.")
    density: float = Field(0.5, ge=0, le=1, description="The chance that a first-generation bit is set.")
    selection: Annotated[Literal["tournament", "proportionate"], Word] = Field(
        "tournament", description="How the parents of bit strings are chosen."
    )
    crossover: float = Field(1.0, ge=0, le=1, description="The chance that a child mixes two parents.")
    mutation: float | None = Field(None, ge=0, le=1, description="The chance that a bit flips; 1 / bits if left out.")

    topology: TopologyName = Field("k-random", description="Who meets whom.")
    opponents: int = Field(15, ge=1, description="The K of k-random.")
    populations: int = Field(1, ge=1, le=2, description="How many populations of bit strings play each other.")
    shared_opponents: bool = Field(False, description="Have a whole population meet the same K opponents.")
    dimensions: int = Field(1, ge=1, description="Numbers game: how many numbers a string holds.")
    gap: Annotated[Literal["largest", "smallest"], Word] = Field(
        "largest", description="Numbers game: the dimension that decides is the one with this gap."
    )

    surrogate: bool = Field(False, description="Let SVMs stand in for some real evaluations.")
    alpha: float = Field(0.9, ge=0, le=1, description="The weight that an SVM keeps at each relearning.")
