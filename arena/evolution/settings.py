"""Every setting of a run, declared once. Flags, settings files and keyword arguments all come from these fields."""

import secrets
from collections.abc import Mapping
from copy import copy
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from arena.evolution.surrogate_settings import MatchScreeningSettings

MAX_POPULATION = 100_000
MAX_TREE_NODES = 2_000


def _spelt_plainly(name: Any) -> Any:
    return name.strip().lower().replace("_", "-").replace(" ", "-") if isinstance(name, str) else name


Word = BeforeValidator(_spelt_plainly)
"""Lets a word from a fixed list be written in any letter case, with spaces or underscores for its dashes."""

TopologyName = Annotated[Literal["single-elimination", "round-robin", "random-pairing", "k-random"], Word]


def plain_keys(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Lets a key be written as its flag is, and in any letter case."""
    return {key.lower().replace("-", "_"): value for key, value in settings.items()}


def draw_seed() -> int:
    return secrets.randbelow(1_000_000)


def _with_default(model: type[BaseModel], name: str, default: object) -> Any:
    """An inherited field with another default."""
    field = copy(model.model_fields[name])
    field.default = default
    return field


def _rate(default: float, meaning: str) -> float:
    return Field(default, ge=0, le=1, description=f"Relative chance that a child {meaning}.")


class RunSettings(BaseModel):
    """What every kind of run has."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    seed: int = Field(default_factory=draw_seed, ge=0, lt=2**63, description="Drawn at random if left out.")
    generations: int | None = Field(200, ge=1, description="How many populations to evaluate.")
    budget: int | None = Field(
        None, ge=1, description="The most matches or evaluations to spend. Alone, it lifts the limit on generations."
    )
    population: int = Field(256, ge=2, le=MAX_POPULATION, description="The size of each population.")
    tournament: int = Field(5, ge=1, le=1000, description="How many contend to be each parent.")
    elites: int = Field(2, ge=0, description="How many of the best pass on unchanged.")

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, given: Any) -> Any:
        given = plain_keys(given)
        return {"generations": None} | given if given.get("budget") is not None else given

    @model_validator(mode="after")
    def _has_an_end(self) -> "RunSettings":
        if self.generations is None and self.budget is None:
            raise ValueError("give generations or a budget, or the run would never end")
        return self


class TreeSettings(RunSettings):
    """What runs that evolve trees have."""

    max_nodes: int = Field(100, ge=1, le=MAX_TREE_NODES, description="The size cap of a program, over all its trees.")
    initial_depth: int = Field(3, ge=0, le=8, description="The greatest depth of a first-generation tree.")
    parsimony: float = Field(0.1, ge=0, le=1, description="The chance that a parent is the smaller of two winners.")
    crossover: float = _rate(0.35, "takes a subtree from a mate")
    subtree_mutation: float = _rate(0.15, "has a subtree replaced by a new one")
    point_mutation: float = _rate(0.1, "has one node changed")
    hoist_mutation: float = _rate(0.05, "has a subtree replaced by a part of it")
    constant_mutation: float = _rate(0.15, "has a constant nudged")
    graft_mutation: float = _rate(0.2, "has a subtree wrapped in a new node")
    blend_mutation: float = _rate(0.0, "has a subtree scaled, added to or given an alternative")


class GameSettings(MatchScreeningSettings, TreeSettings):
    """The settings of `arena evolve`."""

    # Results of matches are noisy, so selection is gentler than on tables and more of the best are tried again.
    population: int = _with_default(TreeSettings, "population", 192)
    tournament: int = _with_default(TreeSettings, "tournament", 4)
    elites: int = _with_default(TreeSettings, "elites", 8)
    parsimony: float = _with_default(TreeSettings, "parsimony", 0.25)
    crossover: float = _with_default(TreeSettings, "crossover", 0.55)
    islands: int = Field(1, ge=1, description="Groups of 16 or more that breed apart but play each other.")

    topology: TopologyName = Field("k-random", description="Who meets whom.")
    opponents: int = Field(2, ge=1, description="The K of k-random.")
    episodes: int = Field(16, ge=1, le=50_000, description="Episodes in a match.")
    second_population: int | None = Field(
        None, ge=2, le=MAX_POPULATION, description="The size of the second role's population, if it differs."
    )
    archive: int = Field(2, ge=0, le=128, description="Past champions that each strategy meets; 0 for none.")
    archive_choice: Annotated[Literal["unbeaten", "uniform"], Word] = Field(
        "unbeaten", description="Favour past champions that are not yet beaten, or draw them evenly."
    )
    sharing: bool = Field(False, description="Count a win for more when few others win against that opponent.")
    balance: bool = Field(False, description="Pause a population while it wins nearly every episode.")
    playoff: int = Field(128, ge=1, le=128, description="The most past champions in the final play-off.")

    @model_validator(mode="after")
    def _screens_one_island(self) -> "GameSettings":
        if self.surrogate and self.islands > 1:
            raise ValueError("the surrogate screens a whole population at once, so islands must be 1")
        return self
