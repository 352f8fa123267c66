"""The interface that a game implements."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import Field, TypeAdapter, ValidationError

from arena.errors import ArenaError, GameError, about, suggest
from arena.game.shapes import Shape
from arena.lanes.random import Random
from arena.lanes.value import Flag, Number
from arena.lanes.vec import Vec

T = TypeVar("T")

MAX_SIDES = 8
MAX_PLAYERS = 64
MAX_OPTIONS = 400
MAX_STEPS = 100_000

Actions = Sequence[Sequence[Any]]
"""`actions[side][player].name` is one action of one player."""


class Choice:
    """An action that picks one of some named options. The rules get the option's index."""

    def __init__(self, *options: object) -> None:
        if len(options) == 1 and isinstance(options[0], Iterable) and not isinstance(options[0], str):
            raise TypeError("a Choice takes its options one by one. Write Choice(*options) for Choice(options)")
        if not 1 <= len(options) <= MAX_OPTIONS:
            raise ValueError(f"a Choice has 1 to {MAX_OPTIONS} options, not {len(options)}")
        self.options = tuple(map(str, options))


def _is_program(lines: object) -> bool:
    return isinstance(lines, Mapping) and all(isinstance(formula, str) for formula in lines.values())


@dataclass(frozen=True)
class Role:
    """A kind of side. All its players run one strategy."""

    name: str
    actions: Mapping[str, type[float] | type[Vec] | Choice]
    """`float` is a number from -1 to 1, and `Vec` a vector with each part from -1 to 1."""
    players: int = 1
    baselines: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Scripted strategies kept in the game's own file: for each name, its program."""

    def __post_init__(self) -> None:
        if not self.name.replace("-", "_").isidentifier():
            raise ValueError(f"a role's name is one word of letters, digits and dashes, not {self.name!r}")
        if not 1 <= self.players <= MAX_PLAYERS:
            raise ValueError(f"a role has 1 to {MAX_PLAYERS} players, not {self.players}")
        kinds = list(self.actions.values()) if isinstance(self.actions, Mapping) else []
        if not kinds:
            raise ValueError('a role needs actions such as {"move": Vec, "power": float, "aim": Choice("a", "b")}')
        for name, kind in self.actions.items():
            if kind not in (float, Vec) and not isinstance(kind, Choice):
                raise ValueError(
                    f"the action '{name}' must be float, Vec or a Choice(...), not {kind!r:.40}. "
                    "For yes or no, use float and test whether it is above 0"
                )
        if sum(isinstance(kind, Choice) for kind in kinds) > 1:
            raise ValueError("a role has at most one Choice. Make one whose options are the combinations")
        if not isinstance(self.baselines, Mapping) or not all(map(_is_program, self.baselines.values())):
            example = {"simple": dict.fromkeys(self.actions, "FORMULA")}
            raise TypeError(f"each baseline is a dict with a formula, as text, for each action: baselines={example}")

    @property
    def choice(self) -> str | None:
        """The name of the action that is a Choice, if there is one."""
        return next((name for name, kind in self.actions.items() if isinstance(kind, Choice)), None)

    @property
    def options(self) -> tuple[str, ...]:
        """The options of this role's choice; empty if it has none."""
        return next((kind.options for kind in self.actions.values() if isinstance(kind, Choice)), ())


@dataclass(frozen=True)
class Option:
    default: Any
    meaning: str = ""
    low: float | None = None
    high: float | None = None


def option(default: T, meaning: str = "", low: float | None = None, high: float | None = None) -> T:
    """Declares a field of a game that users may change with `--set NAME=VALUE`."""
    return cast(T, Option(default, meaning, low, high))


class Game:
    """Subclass this in a file of its own. Every annotated field of the subclass is an option.

    The state is any dataclass of numbers, Vecs, Grids and lists of them. Sides are counted from 0.
    """

    sides = 2
    """From 1 to 8."""
    steps = 10_000
    """An episode ends after this many steps, if `over` has not ended it before."""
    view = (-1.0, -1.0, 1.0, 1.0)
    """The left, bottom, right and top of what `draw` draws."""
    pace = 20.0
    """The steps a second at which to show the game."""
    compiled = True
    """False lets the rules use any Python. They then see plain numbers, one episode at a time."""
    primitives: Sequence[Callable[..., Any]] = ()
    """Functions that strategies may use beside the usual ones. Annotate vector arguments and results as `Vec`."""
    settings: Mapping[str, Any] = {}
    """Settings of `arena evolve` that suit this game better than the general defaults."""
    judged_by: Literal["wins", "score"] | None = None
    """What its players want. Left out, it is wins if the game defines `lead` or its scores are opposed, else score."""

    name = "game"
    path: Path | None = None
    source = b""

    def __init__(self, **options: object) -> None:
        declared = self.declared_options()
        for name in options.keys() - declared.keys():
            raise ArenaError(f"{self.name} has no option '{name}'. {suggest(name, declared)}")
        self.options: dict[str, Any] = {}
        for name, (type_, spec) in declared.items():
            if name in ("name", "path", "source", "options", "summary") or callable(getattr(Game, name, None)):
                raise GameError(f"{self.name} cannot have an option called '{name}': Game uses that name.")
            low, high = (1, MAX_STEPS) if name == "steps" and spec.low is None else (spec.low, spec.high)
            bounds = Field(ge=low, le=high, allow_inf_nan=False if type_ is float else None)
            given = options.get(name, spec.default)
            try:
                self.options[name] = TypeAdapter(cast(Any, Annotated[type_, bounds])).validate_python(given)
            except ValidationError as error:
                problem = error.errors()[0]["msg"].replace("Input", "it")
                raise ArenaError(f"The option {name} of {self.name} cannot be {given!r}: {problem}.") from None
        vars(self).update(self.options)

    @classmethod
    def declared_options(cls) -> dict[str, tuple[Any, Option]]:
        """Each option's type and declaration."""
        declared = {}
        for ancestor in reversed(cls.__mro__[: cls.__mro__.index(Game)]):
            for name, type_ in inspect.get_annotations(ancestor, eval_str=True).items():
                if name in ("view", "pace", "compiled", "primitives", "settings", "judged_by"):
                    continue
                if not hasattr(cls, name):
                    raise GameError(f"The option '{name}' of {cls.name} needs a default value.")
                value = getattr(cls, name)
                declared[name] = (type_, value if isinstance(value, Option) else Option(value))
        for name, value in inspect.getmembers(cls):
            if isinstance(value, Option) and name not in declared:
                written = f"{name}: {type(value.default).__name__} = option(...)"
                raise about(name, TypeError(f"the option '{name}' needs a type. Write {written}"))
        return declared

    @property
    def summary(self) -> str:
        """The first line of the game's file."""
        module = sys.modules.get(type(self).__module__)
        return (getattr(module, "__doc__", None) or "").strip().partition("\n")[0]

    def roles(self) -> Sequence[Role]:
        """One role, which all the sides play, or one for each side, in their order."""
        raise NotImplementedError("the game needs a method roles(self)")

    def start(self, random: Random) -> Any:
        """A new state."""
        raise NotImplementedError("the game needs a method start(self, random)")

    def sense(self, state: Any, side: int, player: int) -> Mapping[str, Number]:
        """What one player knows: named numbers and vectors. A comment beside each becomes its description."""
        return {}

    def sense_option(self, state: Any, side: int, player: int, option: int) -> Mapping[str, Number]:
        """What a player knows about one option of its choice. The strategy rates each option, and the best is taken."""
        return {}

    def sense_for_bots(self, state: Any, side: int, player: int) -> Mapping[str, Any]:
        """More that a player knows, for Python bots alone: a board, say. It gets plain numbers, so any Python will do.

        Like `sense`, it must give nothing that the side may not know.
        """
        return {}

    def legal(self, state: Any, side: int, player: int, option: int) -> Flag:
        """Whether an option may be taken. If none may, the rules get option 0."""
        return True

    def turn(self, state: Any) -> Number:
        """The side to move, whose opponents' actions are then all 0; None when all move at once."""
        return None

    def step(self, state: Any, actions: Actions, random: Random) -> Any:
        """The next state. It may be `state` itself, changed."""
        raise NotImplementedError("the game needs a method step(self, state, actions, random)")

    def over(self, state: Any) -> Flag:
        """Whether the episode has ended early. It is asked after every step."""
        return False

    def score(self, state: Any) -> Sequence[Number]:
        """Each side's score so far."""
        raise NotImplementedError("the game needs a method score(self, state)")

    def scoreboard(self, state: Any) -> Sequence[Number]:
        """What the viewer shows for each side, if not its score: goals, say, where the score is their difference."""
        return self.score(state)

    def scoreboard_text(self, state: Any) -> str:
        """Words for the viewer to show in place of the numbers, such as "tags 2 of 5". It gets plain numbers."""
        return ""

    def shaping(self, state: Any) -> Sequence[Number]:
        """Each side's bonus at the end. It adds to fitness, to give evolution a slope, but never decides a win."""
        return (0,) * self.sides

    def lead(self, state: Any) -> Number:
        """At the end: positive if side 0 has won, negative if side 1 has, and 0 for a draw. For two sides only."""
        first, second = self.score(state)
        return first - second

    def measures(self, policy: Any) -> dict[str, float]:
        """Named figures that judge a strategy, given as a `Policy`. They are reported, and never steer evolution."""
        return {}

    def draw(self, state: Any) -> Sequence[Shape]:
        """Shapes for one episode. Here the state holds plain numbers, so any Python will do."""
        raise NotImplementedError("the game needs a method draw(self, state) before it can be watched")
