"""A line of the log of a run that seeks one solution, as `Run.log` reads it."""

from pydantic import BaseModel

from arena.store.runs import LogRecord


class ContestFigures(BaseModel):
    """Of one population of bit strings that play matches."""

    mean_ones: float
    mean_fitness: float | None
    fitness_ties: float


class SolutionRecord(LogRecord):
    """A figure is None where it overflowed, or where this kind of run has no such figure."""

    evaluations: int
    best: float | None
    generation_best: float | None = None
    median: float | None = None
    mean: float | None = None
    best_nodes: int | None = None
    mean_nodes: float | None = None
    diversity: float | None = None
    solution: str = ""
    populations: tuple[ContestFigures, ...] = ()
