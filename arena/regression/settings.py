"""The settings of runs that evolve formulas on fitness cases."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from arena.errors import ArenaError
from arena.evolution.settings import (
    MAX_TREE_NODES,
    Names,
    SurrogateSettings,
    TopologyName,
    TreeSettings,
    Word,
    plain_keys,
    point_out_idle,
    with_default,
)

MAX_TERMS = 32
_USED_BY = {
    ("interval", "increment"): ("csaw", "psaw"),
    ("topology", "opponents"): ("competitive", "host-parasite"),
    ("subset",): ("host-parasite",),
}

Measure = Annotated[Literal["absolute", "squared", "hits"], Word]


class CaseSettings(SurrogateSettings, TreeSettings):
    """What `arena fit` and `arena solve` share."""

    population: int = with_default(TreeSettings, "population", 500)
    functions: Annotated[str, Names] = Field("+ - * /", description="What formulas are made of.")
    fitness: Annotated[Literal["objective", "csaw", "psaw", "competitive", "host-parasite"], Word] = Field(
        "objective", description="How fitness is assigned."
    )
    error: Measure | None = Field(
        None, description="absolute, squared or hits. The default suits the task and fitness."
    )
    tolerance: float | None = Field(None, ge=0, description="The largest error with which a case counts as solved.")
    interval: int = Field(5, ge=1, description="SAW: generations between changes of the weights.")
    increment: float = Field(1.0, ge=0, le=1e6, description="SAW: the step by which a weight grows.")
    topology: TopologyName = Field("k-random", description="Who meets whom.")
    opponents: int = Field(16, ge=1, description="The K of k-random.")
    subset: int = Field(4, ge=1, le=1000, description="Host-parasite: the cases in a parasite.")
    grid: bool = Field(False, description="Host-parasite: meet and breed only among neighbours on a grid.")
    size_penalty: float = Field(0, ge=0, le=1000, description="The evidence that each node must bring; 0 for none.")

    @model_validator(mode="after")
    def _grid_has_parasites(self) -> Self:
        if self.grid and self.fitness != "host-parasite":
            raise ValueError("a grid is only for host-parasite fitness")
        return self

    def completed(self, has_classes: bool, scaled: bool, usual_error: str, tolerance: float) -> Self:
        """With the error and tolerance that the user left out filled in."""
        error: str = self.error or usual_error
        if has_classes:
            # Only a scaled formula has scores to take the squared error of, and only objective fitness needs no rows.
            is_smooth = scaled and self.fitness == "objective"
            if self.error == "squared" and not is_smooth:
                raise ArenaError("With classes, squared error needs objective fitness and scaling. Use --error hits.")
            error = "squared" if is_smooth and error == "squared" else "hits"
        chosen = tolerance if self.tolerance is None else self.tolerance
        return self.model_copy(update={"error": error, "tolerance": chosen})

    def point_out_unused(self) -> None:
        for names, users in _USED_BY.items():
            if self.fitness not in users:
                point_out_idle(self, names, f"with --fitness {' or '.join(users)}")
        if not self.surrogate:
            point_out_idle(self, SurrogateSettings.model_fields, "with --surrogate")


class SolveSettings(CaseSettings):
    """The settings of `arena solve`, for problems whose solution is a formula."""

    scaling: bool = Field(False, description="Give each formula the slope and intercept that suit it best.")


class FitSettings(CaseSettings):
    """The settings of `arena fit`."""

    generations: int | None = Field(120, ge=1, description="How many populations to evaluate; 100 with classes.")
    functions: Annotated[str, Names] = with_default(
        CaseSettings, "functions", "+ - * / square sqrt log exp sin tanh min max"
    )
    terms: int = Field(
        12, ge=1, le=MAX_TERMS, description="The trees of a program, which are summed; more with five classes or more."
    )
    max_nodes: int = Field(
        80, ge=1, le=MAX_TREE_NODES, description="The size cap of a program; with classes, 3 a term and at least 40."
    )
    initial_depth: int = with_default(CaseSettings, "initial_depth", 2)
    size_penalty: float = with_default(CaseSettings, "size_penalty", 3)
    holdout: float = Field(0.25, ge=0, le=0.9, description="The share of rows kept for testing, if no table is.")
    follow_costs: bool = Field(True, description="Let costs steer fitness and the decision, and not only judge them.")
    tuning: bool = Field(True, description="Tune the constants of the final formula of a regression.")
    add_columns: bool = Field(
        True, description="On a wide table, offer the final formula the columns that it lacks, unless its size is set."
    )
    clip: bool = Field(True, description="Hold wild inputs, and a curved formula's predictions, near the known ones.")

    @model_validator(mode="before")
    @classmethod
    def _a_given_size_holds(cls, given: Any) -> Any:
        given = plain_keys(given)
        return {"add_columns": False} | given if given.keys() & {"terms", "max_nodes"} else given

    def for_classes(self, classes: int) -> Self:
        """With the defaults of a classification. A label says less than a number, so long searches overfit sooner."""
        terms = self.terms if "terms" in self.model_fields_set else min(max(self.terms, 3 * classes), MAX_TERMS)
        own = {"terms": terms, "max_nodes": max(40, 3 * terms), "generations": 100}
        return self.model_copy(update={name: own[name] for name in own.keys() - self.model_fields_set})
