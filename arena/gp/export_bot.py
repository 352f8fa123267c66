"""Programs with memory, or those of a mixed team, as the source of a Python class `Bot`."""

from collections.abc import Mapping
from typing import NamedTuple

from arena.gp.export import function_source, module_source
from arena.gp.language import NEXT, Language
from arena.gp.memory import LARGEST, SMALLEST, Starts
from arena.gp.programs import Program

_KEPT = f'''\
def _kept(x):
    """What a register holds once x is written to it."""
    if hasattr(x, "x"):
        return type(x)(_kept(x.x), _kept(x.y))
    return max(-{LARGEST}, min(x, {LARGEST})) if abs(x) >= {SMALLEST} else 0.0'''

_BOT = '''\
class Bot{suffix}:
    """Make a new one for each player and episode, and set `player` to its index in the team."""

    player = 0

    def __init__(self):
        self.memory = None
        self._writes = []

    def act(self, /, **senses):
        program, starts = _PROGRAMS{suffix}.get(self.player) or _PROGRAMS{suffix}[None]
        actions = program(**senses | (self.memory or starts))
        written = {{name: _kept(actions.pop("{next}" + name)) for name in starts}}
{ending}'''

_WITHOUT_CHOICE = """\
        self.memory = written
        return actions"""

_WITH_CHOICE = '''\
        self._writes.append(written){unless}
        return actions

    def chose(self, option):
        """Call it once `act` has rated every option in order. Only the option that is taken changes the memory."""
        self.memory, self._writes = self._writes[option], []'''

_UNLESS_NO_CHOICE = """
        if "legal" not in senses:  # which Arena gives only in a game with a Choice
            self.chose(0)"""


class Part(NamedTuple):
    language: Language
    program: Program
    starts: Starts


def to_bot(parts: Mapping[int | None, Part], has_choice: bool | None, suffix: str = "") -> str:
    """`parts` are by the player's number, with None for all the others. `has_choice` is None if it is unknown.

    `suffix` ends the names that are defined, so that one module can hold the bots of several roles.
    """
    definitions: dict[str, str] = {}
    functions, rows = [], []
    for number, (language, program, starts) in parts.items():
        name = ("_program" if number is None else f"_player_{number}") + suffix
        functions.append(function_source(language, program, name, definitions))
        if any(isinstance(start, tuple) for start in starts.values()):
            definitions.setdefault("Vec", "from arena import Vec")
        memory = ", ".join(f'"{k}": {"Vec" if isinstance(v, tuple) else ""}{v}' for k, v in starts.items())
        rows.append(f"    {None if number is None else number - 1}: ({name}, {{{memory}}}),\n")
    table = "# By the player's index, with None for any other: its program, and what its registers start at.\n"
    table += f"_PROGRAMS{suffix} = {{\n{''.join(rows)}}}"
    ending = _WITH_CHOICE.format(unless="" if has_choice else _UNLESS_NO_CHOICE)
    bot = _BOT.format(suffix=suffix, next=NEXT, ending=_WITHOUT_CHOICE if has_choice is False else ending)
    return module_source(definitions, [*functions, table, _KEPT, bot]) + "\n"
