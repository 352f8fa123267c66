"""Arguments and flags that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import BaseModel
from typer import Argument, Option

from arena.errors import ArenaError

GameName = Annotated[str, Argument(metavar="GAME", help="A built-in game, or the path of a game's .py file.")]
STRATEGY_HELP = "A file, a built-in name, a run folder, or RUN@12 for the best of generation 12."
Set = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Set an option of the game.")]
Seed = Annotated[int | None, Option(help="Drawn at random if left out.")]
Threads = Annotated[int | None, Option(help="Default: one for each core. The results do not depend on it.")]
Json = Annotated[bool, Option("--json", help="Print the result as one JSON document.")]
Out = Annotated[Path | None, Option(metavar="DIR", help="The folder for the results. Default: a new one in runs/.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace earlier results.")]

Command = Callable[..., None]


def game_options(assignments: list[str] | None) -> dict[str, str]:
    options = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise ArenaError(f"--set takes NAME=VALUE, not '{assignment}'.")
        options[name.strip().replace("-", "_")] = value.strip()
    return options


def settings_flags(model: type[BaseModel], default: str = "Default") -> Callable[[Command], Command]:
    """Give a command a flag for each field of `model`. Those that the user gives arrive in its `**settings`."""

    def decorate(command: Command) -> Command:
        own = [p for p in inspect.signature(command).parameters.values() if p.kind != p.VAR_KEYWORD]
        flags = []
        for name, field in model.model_fields.items():
            parts = get_args(field.annotation) or [field.annotation]
            type_ = next((type_ for type_ in (bool, int, float) if type_ in parts), str)
            words = "|".join(part for part in parts if isinstance(part, str))
            has_default = field.default is not None and field.default_factory is None
            meaning = f"{field.description} {default}: {field.default}." if has_default else field.description
            annotation = Annotated[type_ | None, Option(help=meaning, metavar=words or None)]  # type: ignore[valid-type]
            flags.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation))

        @wraps(command)
        def with_given_settings(**arguments: Any) -> None:
            command(**{k: value for k, value in arguments.items() if value is not None or k not in model.model_fields})

        vars(with_given_settings)["__signature__"] = inspect.Signature(own + flags)
        with_given_settings.__annotations__ = {p.name: p.annotation for p in own + flags}
        return with_given_settings

    return decorate
