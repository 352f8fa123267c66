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

_BOT = f'''\
class Bot:
    """Make a new one for each player and episode."""

    player = 0
    memory = None

    def _run(self, senses):
        program, starts = _PROGRAMS.get(self.player) or _PROGRAMS[None]
        actions = program(**senses | (self.memory or starts))
        return actions, {{name: _kept(actions.pop("{NEXT}" + name)) for name in starts}}

    def act(self, /, **senses):
        actions, self.memory = self._run(senses)
        return actions'''

_CHOOSE = '''

    def choose(self, legal, **senses):
        """For a game with a Choice. Only the option that is taken changes the memory."""
        best, highest = 0, None
        results = []
        for option, is_legal in enumerate(legal):
            results.append(self._run({{k: v[option] if isinstance(v, list) else v for k, v in senses.items()}}))
            rating = max(-3e38, results[option][0]["{choice}"])
            if is_legal and (highest is None or rating > highest):
                best, highest = option, rating
        actions, self.memory = results[best]
        return actions | {{"{choice}": best}}'''

_CANNOT_CHOOSE = """

    def choose(self, legal, **senses):
        raise NotImplementedError("This game has a Choice. Export the strategy again, with --game FILE.")"""


class Part(NamedTuple):
    language: Language
    program: Program
    starts: Starts


def to_bot(parts: Mapping[int | None, Part], choices: list[str], suffix: str = "") -> str:
    """`parts` are by the player's number, with None for all the others. `choices` has the actions that may be one.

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
    choose = _CHOOSE.format(choice=choices[0]) if len(choices) == 1 else _CANNOT_CHOOSE if choices else ""
    bot = _BOT.replace("class Bot", f"class Bot{suffix}").replace("_PROGRAMS", f"_PROGRAMS{suffix}")
    return module_source(definitions, [*functions, table, _KEPT, bot + choose]) + "\n"
