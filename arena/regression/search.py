"""The search for a formula, which `arena.fit` and `arena.solve` share."""

from arena.errors import ArenaError
from arena.evolution.operators import Operators
from arena.evolution.search import PopulationSearch
from arena.evolution.trees import tree_ga
from arena.regression.fitness.competitive import CompetitiveEvaluator
from arena.regression.fitness.host_parasite import HostParasiteEvaluator, on_grid, parasite_ga
from arena.regression.fitness.objective import CaseEvaluator
from arena.regression.fitness.saw import SawEvaluator

EVALUATORS: dict[str, type[CaseEvaluator]] = {
    "objective": CaseEvaluator,
    "csaw": SawEvaluator,
    "psaw": SawEvaluator,
    "competitive": CompetitiveEvaluator,
    "host-parasite": HostParasiteEvaluator,
}
"""By the setting `fitness`."""


class FormulaSearch(PopulationSearch):
    evaluator: CaseEvaluator

    def __init__(self, evaluator: CaseEvaluator, operators: Operators) -> None:
        settings = evaluator.settings
        if settings.grid and operators.select:
            raise ArenaError("On a grid, parents are chosen among neighbours. Leave out grid or your select function.")
        formulas = tree_ga(evaluator.language, settings, operators=operators, case_results=evaluator.case_results)
        gas = [on_grid(formulas, settings.tournament) if settings.grid else formulas]
        if settings.fitness == "host-parasite":
            gas.append(parasite_ga(settings, len(evaluator.cases)))
        surrogate = None
        if settings.surrogate:
            from arena.regression.screening import CaseScreening  # scikit-learn is slow to import

            surrogate = CaseScreening(gas, evaluator)
        super().__init__(gas, evaluator, settings.seed, surrogate)
