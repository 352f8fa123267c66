"""Any state dataclass is saved and put back by the same code."""

from dataclasses import dataclass, field

import numpy as np
import pytest
from trees import LANGUAGE, some_programs

from arena.evolution.ga import Evaluated, GeneticAlgorithm
from arena.evolution.settings import TreeSettings
from arena.evolution.state import restore, to_arrays
from arena.evolution.trees import tree_ga
from arena.gp.language import Language
from arena.gp.programs import Programs


@dataclass
class Tuning:
    mean: np.ndarray
    program: Programs
    past: list[np.ndarray]


@dataclass
class Phase:
    language: Language
    ga: GeneticAlgorithm
    name: str = "first"
    rounds: int = 0
    paused: bool = False
    tuning: Tuning | None = None
    table: np.ndarray | None = field(default_factory=lambda: np.zeros(2))
    starts: list[Evaluated] = field(default_factory=list)


def new_phase():
    return Phase(LANGUAGE, tree_ga(LANGUAGE, TreeSettings(), 6))


def test_a_state_with_parts_that_come_and_go():
    phase, rng = new_phase(), np.random.default_rng(0)
    phase.ga.tell(phase.ga.ask(rng), rng.random(6))
    phase.name, phase.rounds, phase.paused, phase.table = "second", 3, True, None
    phase.tuning = Tuning(rng.random(4), some_programs(1), [rng.random(4), rng.random(4)])
    phase.starts = [Evaluated(some_programs(count), rng.random(count)) for count in (2, 5)]
    restore(copy := new_phase(), saved := to_arrays(phase))
    np.testing.assert_equal(to_arrays(copy), saved)
    assert (copy.name, copy.rounds, copy.paused, copy.table) == ("second", 3, True, None)
    assert copy.tuning.program[0].key() == phase.tuning.program[0].key() and len(copy.starts[1].members) == 5
    children = [ga.ask(np.random.default_rng(1)).symbols for ga in (phase.ga, copy.ga)]
    np.testing.assert_array_equal(*children)


@pytest.mark.parametrize("change", [{"ga.fitness": np.zeros(7)}, {"starts.length": np.array(10**9)}])
def test_arrays_that_do_not_fit_are_refused(change):
    phase = new_phase()
    phase.ga.tell(some_programs(6), np.zeros(6))
    with pytest.raises((ValueError, LookupError)):
        restore(new_phase(), to_arrays(phase) | change)
