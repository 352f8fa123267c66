"""The settings of runs that evolve bit strings."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from arena.errors import ArenaError
from arena.evolution.settings import RunSettings, SurrogateSettings, TopologyName, Word, with_default

MAX_BITS = 100_000

MATCH_SETTINGS = ("topology", "opponents", "populations", "shared_opponents")
NUMBERS_SETTINGS = ("dimensions", "gap")
SURROGATE_SETTINGS = ("alpha", "variant", "real", "relearn", "surplus", "kernel", "predictor", "min_accuracy")


class BitSettings(SurrogateSettings, RunSettings):
    """The defaults are those of an objective. The numbers game has its own, in `numbers_game.SETTINGS`."""

    population: int = with_default(RunSettings, "population", 30)
    tournament: int = with_default(RunSettings, "tournament", 2)
    elites: int = with_default(RunSettings, "elites", 1)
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

    alpha: float = with_default(SurrogateSettings, "alpha", 0.9)
    surplus: int = with_default(SurrogateSettings, "surplus", 15)
    variant: Annotated[Literal["screened", "mixed", "alternating"], Word] = Field(
        "screened", description="Screen surplus children, or use one of the air GA's two variants."
    )
    real: int | None = Field(
        None, ge=1, description="M, the real evaluations in a generation; half the population if left out."
    )
    relearn: int = Field(4, ge=1, description="T, the generations from one SVM to the next.")
    kernel: Annotated[Literal["linear", "rbf"], Word] = Field("linear", description="The SVMs' kernel.")

    @property
    def length(self) -> int:
        if self.bits is None:
            raise ArenaError("Say how long a bit string is, as in bits=100.")
        return self.bits

    @property
    def flip_rate(self) -> float:
        return 1 / self.length if self.mutation is None else self.mutation

    @property
    def kept(self) -> int:
        """The elites, who are at most half of the population."""
        return min(self.elites, self.population // 2)

    @property
    def real_evaluations(self) -> int:
        return self.real or max(2, self.population // 2)

    @model_validator(mode="after")
    def _real_fits(self) -> "BitSettings":
        if self.real_evaluations > self.population:
            raise ValueError(f"real cannot be more than the population, {self.population}")
        return self
