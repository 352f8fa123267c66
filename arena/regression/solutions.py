"""The formula that solves a Problem, and how both are kept in a run folder."""

from dataclasses import dataclass
from math import inf
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel

from arena.errors import ArenaError
from arena.gp.export import to_python
from arena.gp.language import Language
from arena.gp.machine import run_programs
from arena.gp.parsing import parse
from arena.gp.printing import constant_text, to_lines
from arena.gp.programs import Program, Programs
from arena.regression.functions import FUNCTIONS, language_of
from arena.regression.model_files import FORMAT, damaged_rows, load_rows, save_rows, write_model
from arena.regression.problems import Problem
from arena.regression.runner import CaseRunner
from arena.store.files import check_format, read_document
from arena.store.runs import Run
from arena.validation import validated

SOLUTION = "champions/solution.json"


class _Stored(BaseModel):
    program: dict[str, str]


@dataclass(frozen=True)
class Solution:
    """One tree, whose functions are the protected ones of strategies: x / 0 is 1, and sqrt takes the absolute value."""

    language: Language
    program: Program

    @classmethod
    def of(cls, runner: CaseRunner, champion: Programs) -> Self:
        """Any scaling becomes part of the tree."""
        if not runner.scaled:
            return cls(runner.language, champion[0])
        intercept, slope = map(constant_text, runner.readouts(champion)[0, 0])
        *parts, (_, tree) = to_lines(runner.language, champion[0]).items()
        return cls.read(list(runner.language.inputs), dict(parts) | {"result": f"{slope} * ({tree}) + {intercept}"})

    @classmethod
    def read(cls, inputs: list[str], lines: dict[str, str]) -> Self:
        language = language_of(inputs, 1, " ".join(FUNCTIONS))
        return cls(language, parse(language, lines))

    @property
    def text(self) -> str:
        return to_lines(self.language, self.program, inf)["result"]

    def __repr__(self) -> str:
        return f"Solution({self.text!r})"

    def to_python(self) -> str:
        """A module that needs only `math`. Its `formula` takes the inputs by name, and returns {"result": number}."""
        return to_python(self.language, self.program, "formula")

    def __call__(self, **inputs: ArrayLike) -> np.ndarray:
        if inputs.keys() != self.language.inputs.keys():
            raise ArenaError(f"The formula takes, by name: {', '.join(self.language.inputs)}.")
        values = np.array(np.broadcast_arrays(*(inputs[name] for name in self.language.inputs)), np.float32)
        outputs = run_programs(self.language, Programs.of([self.program]), values.reshape(len(values), -1))
        return outputs.reshape(values.shape[1:])

    def error(self, problem: Problem) -> float:
        """The mean absolute error, or the share of cases in the wrong class."""
        cases, outputs = problem.cases(), self(**problem.inputs)
        answers = np.where(np.isfinite(outputs), outputs > 0, np.nan) if cases.classes else outputs
        return float(cases.errors(answers).mean(dtype=np.float64))

    def save(self, run: Run) -> None:
        write_model(run.claim(SOLUTION), {"format": FORMAT, "program": to_lines(self.language, self.program)})

    @classmethod
    def load(cls, run: Run) -> Self | None:
        """None if the run has not finished."""
        if not run.path(SOLUTION).exists():
            return None
        document = read_document(run.path(SOLUTION))
        check_format(document, FORMAT, run.path(SOLUTION))
        return cls.read(run.description["inputs"], validated(_Stored, document, run.path(SOLUTION)).program)


def save_problem(run: Run, problem: Problem) -> None:
    """Its cases. The run's description holds the names of the inputs."""
    arrays = {}
    for part, cases in ("train", problem), ("test", problem.test):
        if cases:
            arrays[f"{part}.inputs"] = np.array([cases.inputs[name] for name in problem.inputs], np.float32)
        if cases and cases.targets is not None:
            is_flag = np.asarray(cases.targets).dtype == bool
            arrays[f"{part}.targets"] = np.asarray(cases.targets, bool if is_flag else np.float32)
    save_rows(run, arrays)


def load_problem(run: Run) -> Problem:
    arrays, names = load_rows(run), run.description.get("inputs", [])
    if len(arrays.get("train.inputs", ())) != len(names) or not names:
        raise damaged_rows(run)
    test = Problem(dict(zip(names, arrays["test.inputs"])), arrays["test.targets"]) if "test.inputs" in arrays else None
    return Problem(dict(zip(names, arrays["train.inputs"])), arrays.get("train.targets"), test=test)
