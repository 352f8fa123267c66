"""The settings of a game's run: those given, over the game's own, over the defaults."""

import logging
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from arena.errors import ArenaError
from arena.evolution.settings import (
    MAX_POPULATION,
    Names,
    SurrogateSettings,
    TopologyName,
    TreeSettings,
    Word,
    merged,
    plain_keys,
    point_out_idle,
    resolved,
    sets_length,
    with_default,
)
from arena.validation import validated

if TYPE_CHECKING:
    from arena.game.interface import Game
    from arena.matches.rules.engine import Engine

_HYBRID = {
    "population": 384,
    "elites": 48,
    "topology": "single-elimination",
    "max_nodes": 400,
    "crossover": 0.45,
    "blend_mutation": 0.25,
}
"""Where its defaults differ from those of the fields, which are the plain method's."""
_PLAIN_DETAILS = ("archive", "archive_choice", "sharing", "balance", "islands", "playoff", "second_population")
"""Among a game's own settings these only suit the plain method to it, so the hybrid method passes over them."""
PLAIN_ONLY = (*_PLAIN_DETAILS, "functions", "surrogate")
_TWO_SIDES_ONLY = ("surrogate", "sharing", "balance", "second_population")
_TINY_RUN_GENERATIONS = 16
_UNCOMPILED = {"budget": 3_000, "population": 48, "episodes": 2, "archive": 1}
"""Minutes of Python, where the general defaults would take hours."""
_SURROGATE_MATCHES_A_GENERATION = 64
_SURROGATE_ELITES_ONE_IN = 5
_SURROGATE_BUDGET = 20_000


class GameSettings(SurrogateSettings, TreeSettings):
    """The settings of `arena evolve`."""

    method: Annotated[Literal["hybrid", "plain"], Word] = Field(
        "hybrid", description="hybrid evolves programs and then tunes them; plain only evolves them."
    )
    functions: Annotated[str | None, Names] = Field(
        None, description="The only functions that evolution may use, with spaces between them."
    )
    memory: int = Field(
        0, ge=0, le=32, description="Number registers for each player, and as many vector ones if the game has vectors."
    )

    # Results of matches are noisy, so selection is gentler than on tables and more of the best are tried again.
    population: int = with_default(TreeSettings, "population", 192)
    tournament: int = with_default(TreeSettings, "tournament", 4)
    elites: int = with_default(TreeSettings, "elites", 8)
    parsimony: float = with_default(TreeSettings, "parsimony", 0.25)
    crossover: float = with_default(TreeSettings, "crossover", 0.55)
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

    predicted: float = Field(0.2, ge=0, le=0.9, description="Surrogate: the share of matches that it predicts.")
    pooling: bool = Field(True, description="Surrogate: pool the results of strategies that behave alike.")


def own_settings(game: "Game", method: str) -> dict[str, Any]:
    """What a game uses in place of the general defaults. A table under "plain" counts for that method alone."""
    from arena.game.blame import blame  # `arena --help` reads the fields above, and should not wait for NumPy

    with blame(game.path):
        declared = plain_keys(dict(game.settings))
        for_plain = plain_keys(dict(declared.pop("plain", {})))
    own = merged({} if game.compiled else _UNCOMPILED, declared)
    if method == "plain":
        return merged(own, for_plain)
    return {name: value for name, value in own.items() if name not in _PLAIN_DETAILS}


def plain_only(given: Mapping[str, Any]) -> list[str]:
    """The names of those settings that ask for something that only the plain method has."""
    asked = {name: value for name, value in given.items() if name in PLAIN_ONLY and value is not None}
    values = validated(GameSettings, asked, "Settings")  # a switch may be given as a word
    return [name for name in asked if getattr(values, name) is not False]


def _method(game: "Game", given: Mapping[str, Any], operators: Sequence[str]) -> str:
    """The one that is named. Otherwise it is hybrid, unless something is asked for that only plain has."""
    asked = own_settings(game, "hybrid") | dict(given)
    named = validated(GameSettings, {"method": asked.get("method", "hybrid")}, "Settings").method
    features = " and ".join([*plain_only(asked), *operators])
    if named == "plain" or not features:
        return named
    if "method" in given:
        raise ArenaError(f"Only the plain method has {features}. Use --method plain, or leave it out.")
    logging.getLogger("arena").warning(f"This run uses --method plain, as only it has {features}.")
    return "plain"


def game_settings(engine: "Engine", given: Mapping[str, Any], operators: Sequence[str] = ()) -> GameSettings:
    """`operators` names the user's own functions."""
    given = plain_keys(given)
    method = _method(engine.game, given, operators)
    implied = {"topology": "k-random"} if "opponents" in given else {}  # K means nothing in a knock-out
    defaults = _HYBRID if method == "hybrid" else {}
    settings = resolved(GameSettings, defaults, own_settings(engine.game, method), implied, given, {"method": method})
    if method == "hybrid" and "population" not in given:
        settings = _fitted_to_budget(settings, len(engine.roles))
    for name in _TWO_SIDES_ONLY:
        if getattr(settings, name):
            engine.need_two_sides(f"The setting {name}")
    if not settings.surrogate:
        point_out_idle(settings, [*SurrogateSettings.model_fields, "predicted", "pooling"], "with --surrogate")
        return settings
    suited = _suited_to_surrogate(settings, len(engine.roles), given)
    return settings.model_copy(update={name: value for name, value in suited.items() if name not in given})


def _fitted_to_budget(settings: GameSettings, roles: int) -> GameSettings:
    """With a smaller population, if the budget would hardly cover one generation of this one."""
    matches_a_member = roles * roles  # in a knock-out
    if settings.budget is None or settings.budget >= 2 * matches_a_member * settings.population:
        return settings
    population = max(settings.budget // (_TINY_RUN_GENERATIONS * matches_a_member), 2)
    return settings.model_copy(update={"population": population, "elites": max(population // 8, 1)})


def _suited_to_surrogate(settings: GameSettings, roles: int, given: Mapping[str, Any]) -> dict[str, Any]:
    """What replaces a game's own settings, which are made for plain evolution.

    Pooling makes one match a strategy enough, and needs mean results. Bold children need many elites to fall back on.
    A game's own population and length are kept only where they are the smaller, as in a costly game.
    """
    most = _SURROGATE_MATCHES_A_GENERATION * 2 // roles
    population = settings.population if "population" in given else min(settings.population, most)
    suited: dict[str, Any] = {"population": population, "elites": max(population // _SURROGATE_ELITES_ONE_IN, 1)}
    if not sets_length(given) and "budget" not in given:
        suited["budget"] = min(settings.budget or _SURROGATE_BUDGET, _SURROGATE_BUDGET)
        suited["generations"] = settings.generations if "generations" in settings.model_fields_set else None
    return suited | {"topology": "k-random", "opponents": 1, "archive": 0, "sharing": False, "islands": 1}
