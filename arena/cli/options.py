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
Trust = Annotated[bool, Option("--trust", help="Run the game code that the folder carries, though you never named it.")]
NewRules = Annotated[str | None, Option("--game", metavar="FILE", help="Use this game in place of the run's own copy.")]

Command = Callable[..., None]


def game_options(assignments: list[str] | None) -> dict[str, str]:
    options = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise ArenaError(f"--set takes NAME=VALUE, not '{assignment}'.")
        options[name.strip().replace("-", "_")] = value.strip()
    return options


def accepting_trust(command: Command) -> Command:
    """A command that takes only strategies or a model from a run needs no --trust, but a script may pass it to all."""
    parameters = list(inspect.signature(command).parameters.values())
    if any(parameter.name == "trust" for parameter in parameters):
        return command
    flag = Annotated[bool, Option("--trust", hidden=True)]
    parameters.append(inspect.Parameter("trust", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=flag))

    @wraps(command)
    def ignoring_trust(trust: bool, **arguments: Any) -> None:
        command(**arguments)

    return _with_parameters(ignoring_trust, parameters)


def _with_parameters(command: Command, parameters: list[inspect.Parameter]) -> Command:
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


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

        return _with_parameters(with_given_settings, own + flags)

    return decorate
