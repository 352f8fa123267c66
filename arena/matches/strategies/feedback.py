"""All that is wrong with a strategy, each thing with its fix. Reading it for play stops at the first."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from arena.errors import ArenaError, suggest
from arena.gp.primitives import NUMBER
from arena.gp.proofreading import MAX_ERRORS, FixedTest, fixed_tests, proofread
from arena.matches.rules.engine import Engine
from arena.matches.rules.starts import episode_starts
from arena.matches.stepping.steppers import stepper_for
from arena.matches.strategies.finding import built_in_strategies
from arena.matches.strategies.strategy import Strategy, title_of
from arena.store.files import MAX_TEXT_BYTES, TomlError, parse_document, read_text
from arena.store.toml_mistakes import lines_of_block

_TRIAL_EPISODES, _TRIAL_STEPS = 16, 500
_KEYS = [key for key in ("format", *Strategy.model_fields) if key != "name"]


@dataclass
class Feedback:
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Proofreader:
    """Runs none of what it reads."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def of_file(self, path: Path) -> Feedback:
        """Each mistake is mended or passed over, in memory, so that those after it are found too."""
        feedback = Feedback()
        try:
            document, faulty = _document(path, feedback.problems)
            self._mend_keys(document, feedback.problems)
            self._read(Strategy.from_document(document, path), faulty, feedback)
        except ArenaError as error:
            feedback.problems.append(str(error))
        if len(feedback.problems) >= MAX_ERRORS:
            feedback.problems[MAX_ERRORS:] = []
            feedback.notes.append(f"Only the first {MAX_ERRORS} problems are listed.")
        return feedback

    def of_strategy(self, strategy: Strategy) -> Feedback:
        feedback = Feedback()
        try:
            self._read(strategy, (), feedback)
        except ArenaError as error:
            feedback.problems.append(str(error))
        return feedback

    def _mend_keys(self, document: dict[str, Any], problems: list[str]) -> None:
        strays = {key: document.pop(key) for key in list(document) if key not in (*_KEYS, "name")}
        actions = {action for role in self.engine.roles for action in role.actions}
        if "program" not in document and actions & strays.keys():
            problems.append("Put the heading [program] above the lines of the program.")
            document["program"], strays = strays, {}
        for key, value in strays.items():
            problems.append(f"There is no key '{key:.60}'. {suggest(key, _KEYS)}")
            if meant := re.match(r"Did you mean '(\w+)'", suggest(key, _KEYS)):
                document.setdefault(meant[1], value)
        for key, value, written in (("format", 1, "1"), ("game", self.engine.game.name, f'"{self.engine.game.name}"')):
            if key not in document:
                problems.append(f"The file needs the line `{key} = {written}`, above any heading.")
                document[key] = value

    def _read(self, strategy: Strategy, faulty: Collection[str], feedback: Feedback) -> None:
        role, is_readable = strategy.role_in(self.engine), not faulty
        for number, member in strategy.members().items():
            whose = f"For {title_of(number)}: " if strategy.players else ""
            language = member.language(self.engine.with_memory(0).language(role))
            reading = proofread(language, member.program, faulty)
            feedback.problems += [whose + error for error in reading.errors]
            # Evolution writes inequalities that never change, and they do no harm.
            for test in fixed_tests(language, reading, self._signs[role]) if reading.tests else ():
                if not test.is_inequality:
                    feedback.problems.append(whose + _in_words(test))
                elif not strategy.senses:
                    feedback.notes.append(whose + _in_words(test))
            is_readable &= not reading.errors
        if gone := [sense for sense in strategy.senses if sense not in self.engine.language(role).inputs]:
            feedback.notes.append(f"{strategy.game} has changed since this was evolved: it lacks {', '.join(gone)}.")
        if is_readable:
            strategy.compile(self.engine)  # for what only the whole shows, such as its size

    @cached_property
    def _signs(self) -> dict[str, list[str]]:
        """Each role's senses that are 1 or -1, and nothing else, all through a trial of random play."""
        engine = self.engine
        lineup = [built_in_strategies(engine, seat.role.name)["random"].compile(engine) for seat in engine.seats]
        stepper, starts = stepper_for(engine, lineup), episode_starts(0, _TRIAL_EPISODES, rotations=engine.rotations)
        seen: dict[tuple[str, str], set[float]] = {
            (seat.role.name, name): set()
            for seat in engine.seats
            for name in seat.sense_names
            if seat.senses[name] == NUMBER
        }
        for first in range(0, _TRIAL_EPISODES, stepper.width):
            stepper.begin(starts[:, first : first + stepper.width])
            for _ in range(_TRIAL_STEPS):
                stepper.think()
                for view in stepper.views:
                    for name, values in view.senses.items():
                        if (known := seen.get((view.seat.role.name, name))) is not None and known <= {1, -1}:
                            known.update(np.unique(values[view.alive]).tolist())
                if not stepper.advance():
                    break
        signs = [key for key, values in seen.items() if values == {1, -1}]
        return {role.name: [name for whose, name in signs if whose == role.name] for role in engine.roles}


def _document(path: Path, problems: list[str]) -> tuple[dict[str, Any], list[str]]:
    """The file's values, and the names on the lines that had to be left out."""
    lines = read_text(path, MAX_TEXT_BYTES).split("\n")
    faulty: list[str] = []
    mended: set[int] = set()
    while True:
        try:
            return parse_document("\n".join(lines), path), faulty
        except TomlError as error:
            if not error.line or len(problems) >= MAX_ERRORS or not lines[error.line - 1].strip():
                raise
            first = error.line - 1
            if first not in mended:
                problems.append(str(error))
            if error.mended and first not in mended:
                lines[first] = error.mended
                mended.add(first)
                continue
            for index in list(lines_of_block(lines, first)):
                faulty += re.findall(r"(?:^|:)\s*(\w+)\s*=(?!=)", lines[index][:200])
                lines[index] = ""


def _in_words(test: FixedTest) -> str:
    sense = test.senses[0]
    why = f"{' and '.join(test.senses)} {'is' if len(test.senses) == 1 else 'are each'} 1 or -1, and never 0"
    return (
        f"In '{test.line}': the test `{test.text}` is always {str(test.outcome).lower()}, because {why}. "
        f"Write `{sense} > 0` for yes, and `{sense} < 0` for no."
    )
