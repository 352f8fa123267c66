"""A line of the log of a game's run, as `Run.log` reads it."""

from pydantic import BaseModel

from arena.store.runs import LogRecord


class RoleRecord(BaseModel):
    """One role in one generation. A figure is None where it overflowed, or where the method has no such figure."""

    program: dict[str, str]
    """That of the generation's best."""
    mean_score: float | None = None
    best_score: float | None = None
    win_share: float | None = None
    fitness_ties: float | None = None
    mean_nodes: float | None = None
    best_nodes: int | None = None
    diversity: float | None = None


class GameRecord(LogRecord):
    matches: int
    roles: dict[str, RoleRecord]
