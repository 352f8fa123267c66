"""The settings of the surrogate where trees evolve. They are mixed into those of games and of fitness cases."""

import logging
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from arena.errors import ArenaError

MAX_BROOD = 100_000
_MATCHES_A_GENERATION = 64
_ELITES_ONE_IN = 5
_SHORT_BUDGET = 20_000

Predictor = Annotated[Literal["svm", "coin"], BeforeValidator(lambda name: str(name).strip().lower())]


class ScreeningSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    surrogate: bool = Field(False, description="Let SVMs choose which children and matches are worth a real trial.")
    alpha: float = Field(0.5, ge=0, le=1, description="Surrogate: the weight that an SVM keeps at each relearning.")
    surplus: int = Field(6, ge=1, le=1000, description="Surrogate: children bred for each place; 1 screens none.")
    predictor: Predictor = Field("svm", description="Surrogate: a coin in place of the SVMs is a control.")
    min_accuracy: float = Field(
        0.55, ge=0, le=1, description="The surrogate is set aside while its audited accuracy is below this."
    )


class MatchScreeningSettings(ScreeningSettings):
    predicted: float = Field(0.2, ge=0, le=0.9, description="Surrogate: the share of matches that it predicts.")
    pooling: bool = Field(True, description="Surrogate: pool the results of strategies that behave alike.")


def point_out_idle(settings: ScreeningSettings) -> None:
    for name, field in MatchScreeningSettings.model_fields.items():
        if not settings.surrogate and getattr(settings, name, field.default) != field.default:
            logging.getLogger("arena").warning(f"The setting '{name}' is ignored: it counts only with --surrogate.")


def brood_size(population: int, settings: ScreeningSettings) -> int:
    if population * settings.surplus > MAX_BROOD:
        raise ArenaError(f"The surrogate screens at most {MAX_BROOD:,} children at once. Lower surplus or population.")
    return population * settings.surplus


def game_defaults(roles: int, own: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """What the surrogate puts over a game's `own` settings, which are made for plain evolution.

    Pooling makes one match a strategy enough, and needs mean results. Bold children need many elites to fall back on.
    A game's own population and length are kept only where they are the smaller, as in a costly game.
    """
    most = _MATCHES_A_GENERATION * 2 // roles
    population = given.get("population") or min(own.get("population") or most, most)
    defaults = {"population": population, "elites": max(population // _ELITES_ONE_IN, 1)}
    if given.get("budget") is None and given.get("generations") is None:
        defaults["budget"] = min(own.get("budget") or _SHORT_BUDGET, _SHORT_BUDGET)
    return defaults | {"topology": "k-random", "opponents": 1, "archive": 0, "sharing": False}
