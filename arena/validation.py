"""Checks named values against a pydantic model, and says in one message what is wrong."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from arena.errors import ArenaError, suggest

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], values: Mapping[str, Any], place: object) -> Model:
    """`place` begins the message: a file, or what the values are."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt key also shows up as a missing one, and the misspelling is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    key = ".".join(map(str, fault["loc"]))
    reason = fault["msg"].removeprefix("Value error, ").replace("Input", "it", 1).rstrip(".")
    if fault["type"] == "extra_forbidden":
        problem = f"there is no key '{key}'. {suggest(key, model.model_fields)}"
    elif fault["type"] == "missing":
        problem = f"the key '{key}' is missing."
    else:
        problem = f"{key} cannot be {fault['input']!r:.60}: {reason}." if key else f"{reason}."
    raise ArenaError(f"{place}: {problem}")
