"""The settings that runs share. Flags, settings files and keyword arguments all come from these fields."""

import logging
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from arena.errors import ArenaError
from arena.seeds import draw_seed
from arena.validation import validated

MAX_POPULATION = 100_000
MAX_TREE_NODES = 2_000
MAX_BROOD = 100_000
_LIMITS = ("generations", "budget", "time")

Settings = TypeVar("Settings", bound="RunSettings")


def _spelt_plainly(name: Any) -> Any:
    return name.strip().lower().replace("_", "-").replace(" ", "-") if isinstance(name, str) else name


def _joined(names: Any) -> Any:
    return " ".join(map(str, names)) if isinstance(names, list | tuple) else names


Word = BeforeValidator(_spelt_plainly)
"""Lets a word from a fixed list be written in any letter case, with spaces or underscores for its dashes."""
Names = BeforeValidator(_joined)
"""Lets names with spaces between them be given as a list."""

TopologyName = Annotated[Literal["single-elimination", "round-robin", "random-pairing", "k-random"], Word]


def plain_keys(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Lets a key be written as its flag is, and in any letter case."""
    return {key.lower().replace("-", "_"): value for key, value in settings.items()}


def sets_length(settings: Mapping[str, Any]) -> bool:
    return any(settings.get(name) is not None for name in _LIMITS)


def merged(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Each layer overrides those before it. A run's length is set as a whole: any limit replaces all earlier ones."""
    result: dict[str, Any] = {}
    for layer in map(plain_keys, layers):
        replaced = _LIMITS if sets_length(layer) else ()
        result = {name: value for name, value in result.items() if name not in replaced} | layer
    return result


def resolved(model: type[Settings], *layers: Mapping[str, Any]) -> Settings:
    """The layers, merged over the model's defaults and validated."""
    return validated(model, merged(*layers), "Settings")


def point_out_idle(settings: BaseModel, names: Iterable[str], condition: str) -> None:
    """For settings that do nothing in this run. One that was changed would seem to have made no difference."""
    for name in names:
        if getattr(settings, name) != type(settings).model_fields[name].default:
            logging.getLogger("arena").warning(f"The setting '{name}' is ignored: it counts only {condition}.")


def with_default(model: type[BaseModel], name: str, default: object) -> Any:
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
    time: float | None = Field(
        None, gt=0, description="The most seconds to run for. Alone, it lifts the limit on generations."
    )
    population: int = Field(256, ge=2, le=MAX_POPULATION, description="The size of each population.")
    tournament: int = Field(5, ge=1, le=1000, description="How many contend to be each parent.")
    elites: int = Field(2, ge=0, description="How many of the best pass on unchanged.")

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, given: Any) -> Any:
        given = plain_keys(given)
        return {"generations": None} | given if sets_length(given) else given

    @model_validator(mode="after")
    def _has_an_end(self) -> Self:
        if not sets_length(vars(self)):
            raise ValueError("give generations, a budget or a time, or the run would never end")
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


class SurrogateSettings(BaseModel):
    """What runs that can use the surrogate have. The defaults are those for trees."""

    model_config = RunSettings.model_config

    surrogate: bool = Field(False, description="Let SVMs choose what is worth a real trial.")
    alpha: float = Field(0.5, ge=0, le=1, description="Surrogate: the weight that an SVM keeps at each relearning.")
    surplus: int = Field(6, ge=1, le=10_000, description="Surrogate: children bred for each that is really tried.")
    predictor: Annotated[Literal["svm", "coin"], Word] = Field(
        "svm", description="Surrogate: a coin in place of the SVMs is a control."
    )
    min_accuracy: float = Field(
        0.55, ge=0, le=1, description="The surrogate is set aside while its audited accuracy is below this."
    )

    def brood(self, population: int) -> int:
        """How many trees to breed for a population of this size."""
        if population * self.surplus > MAX_BROOD:
            raise ArenaError(
                f"The surrogate screens at most {MAX_BROOD:,} children at once. Lower surplus or population."
            )
        return population * self.surplus
