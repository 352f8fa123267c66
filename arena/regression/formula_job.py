"""The job of evolving a formula for a problem, and its result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

from arena.errors import ArenaError
from arena.evolution.ask_tell import AskAndTell, breeding_arguments
from arena.evolution.job import Job
from arena.evolution.operators import Operators
from arena.evolution.results import Measurements, Solved
from arena.evolution.settings import resolved
from arena.evolution.trees import tree_ga
from arena.gp.programs import Programs
from arena.regression.fitness.own import OwnEvaluator
from arena.regression.functions import language_of
from arena.regression.model_files import ROWS
from arena.regression.problems import STANDARD, Problem, check_input_names
from arena.regression.runner import CaseRunner
from arena.regression.search import EVALUATORS, FormulaSearch
from arena.regression.settings import SolveSettings
from arena.regression.solutions import SOLUTION, Solution, load_problem, save_problem
from arena.store.runs import Run
from arena.validation import validated

_TOLERANCE = 0.01


@dataclass(frozen=True, kw_only=True)
class SolvedFormula(Solved):
    """What `solve` returns when the solution is a formula."""

    train_error: float | None
    """The mean absolute error, or the share of cases in the wrong class; None without targets."""
    test_error: float | None
    """The same on the problem's test cases."""
    formula: Solution = field(repr=False)
    """Call it with the inputs by name."""


@dataclass(frozen=True, kw_only=True)
class FormulaJob(Job):
    kind = "formula"
    result_files = (ROWS, SOLUTION)

    problem: Problem
    name: str
    """That of a standard problem; "cases"; or "function" if the user's functions assign fitness."""
    settings: SolveSettings

    @classmethod
    def of(cls, problem: Any, given: Mapping[str, Any], operators: Operators) -> Self:
        """`problem` is a Problem, or the name of a standard one."""
        own: dict[str, Any] = {}
        if isinstance(problem, str):
            name, (problem, own) = problem, STANDARD[problem]
        else:
            name = "function" if problem.objective or problem.match else "cases"
        settings, classes, test = resolved(SolveSettings, own, given), problem.cases().classes, problem.test
        if test and (
            test.inputs.keys() != problem.inputs.keys() or test.cases().classes != classes or test.targets is None
        ):
            raise ArenaError("A Problem's test cases need the same inputs and the same kind of targets.")
        if settings.scaling and classes:
            raise ArenaError("Scaling is for targets that are numbers. Leave it out.")
        if not problem.match:
            settings.point_out_unused()
        settings = settings.completed(classes > 0, settings.scaling, "absolute", _TOLERANCE)
        return cls(problem=problem, name=name, settings=settings, operators=operators)

    def build(self, threads: int) -> FormulaSearch:
        problem, settings, cases = self.problem, self.settings, self.problem.cases()

        def gauge(runner: CaseRunner, champion: Programs) -> float:
            """Whatever is evolved for, one measure is reported."""
            error = Solution.of(runner, champion).error(problem)
            return 1 - error if cases.classes else error

        kind = partial(OwnEvaluator, problem=problem) if self.name == "function" else EVALUATORS[settings.fitness]
        evaluator = kind(
            language=language_of(list(problem.inputs), 1, settings.functions),
            cases=cases,
            settings=settings,
            threads=threads,
            scaled=settings.scaling,
            gauge=gauge if problem.targets is not None and not problem.objective else None,
        )
        return FormulaSearch(evaluator, self.operators)

    def finish(self, search: FormulaSearch, run: Run | None, **common: Any) -> SolvedFormula:
        problem, evaluator = self.problem, search.evaluator
        solution = Solution.of(evaluator.runner, evaluator.state.champion)
        if run:
            solution.save(run)
        return SolvedFormula(
            best=evaluator.curve[-1][1],
            evaluations=search.spent,
            solution=solution.text,
            curve=evaluator.curve,
            train_error=None if problem.targets is None else solution.error(problem),
            test_error=solution.error(problem.test) if problem.test else None,
            formula=solution,
            **common,
        )

    def describe(self) -> dict[str, Any]:
        return {"problem": self.name, "inputs": list(self.problem.inputs)}

    def store(self, run: Run) -> None:
        save_problem(run, self.problem)

    @classmethod
    def from_run(cls, run: Run, problem: Any) -> Self:
        name, stored = str(run.description.get("problem")), load_problem(run)
        if name == "function":
            if not isinstance(problem, Problem) or not (problem.objective or problem.match):
                raise ArenaError(
                    f"{run.folder} does not store your functions. Resume it from Python, and give the Problem again."
                )
            stored = replace(stored, objective=problem.objective, match=problem.match)
        elif problem is not None:
            raise ArenaError(f"{run.folder} holds its own problem. Resume it without one.")
        return cls(
            problem=stored, name=name, settings=validated(SolveSettings, run.description["settings"], run.folder)
        )

    @classmethod
    def report(cls, run: Run, **options: Any) -> list[Any]:
        from arena.regression.report import write_report  # matplotlib is slow to import

        write_report(run)
        return []

    def measure(self, result: SolvedFormula) -> Measurements:
        figures = {"quality": result.best} | ({} if result.test_error is None else {"test_error": result.test_error})
        return Measurements(result.evaluations, figures, result.curve, result.solution)


def formula_optimizer(inputs: Sequence[str], **settings: Any) -> AskAndTell[Solution]:
    """Breeds formulas of these inputs, which you evaluate yourself. It takes the breeding settings of `solve`."""
    operators, settings = breeding_arguments(settings)
    names, chosen = [inputs] if isinstance(inputs, str) else list(inputs), resolved(SolveSettings, settings)
    check_input_names(names)
    language = language_of(names, 1, chosen.functions)
    return AskAndTell(tree_ga(language, chosen, operators=operators), chosen.seed, partial(Solution, language))
