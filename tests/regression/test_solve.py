import numpy as np
import pytest

import arena
from arena.errors import ArenaError
from arena.regression.problems import STANDARD, Problem

QUICK = {"seed": 1, "population": 60, "threads": 1}
X = np.linspace(-1, 1, 21)
FITNESSES = [{"fitness": name} for name in ("objective", "csaw", "psaw", "competitive", "host-parasite")]
FITNESSES += [{"fitness": "host-parasite", "grid": True}, {"fitness": "competitive", "topology": "single-elimination"}]


def test_the_standard_problems():
    pagie, spirals = STANDARD["pagie"][0], STANDARD["spirals"][0]
    x, y = pagie.inputs.values()
    assert len(x) == 676 and np.diff(np.unique(x)) == pytest.approx(0.4)
    assert pagie.targets == pytest.approx(1 / (1 + x**-4) + 1 / (1 + y**-4))
    assert len(spirals.targets) == 194 and spirals.cases().inputs[:, [0, 8, 97]].round(5).T.tolist() == [
        [0, 6.5],
        [6, 0],
        [0, -6.5],
    ]


@pytest.mark.parametrize("fitness", FITNESSES, ids=lambda fitness: " ".join(map(str, fitness.values())))
@pytest.mark.parametrize("name", STANDARD)
def test_every_problem_under_every_fitness(tmp_path, name, fitness):
    result = arena.solve(name, budget=1250, **QUICK, **fitness)
    spent, marks = np.array(result.curve).T
    assert result.evaluations == 1200 and (np.diff(spent) > 0).all() and result.best == marks[-1]
    assert (np.diff(-marks if name == "spirals" else marks) < 1e-6).all()
    assert result.train_error == pytest.approx(1 - result.best if name == "spirals" else result.best)
    arena.solve(name, generations=7, out=tmp_path, **QUICK, **fitness)
    resumed = arena.resume(tmp_path, budget=1250)
    assert (resumed.solution, resumed.curve) == (result.solution, result.curve)


@pytest.mark.parametrize("settings", [{}, {"scaling": True}, {"error": "hits"}])
def test_best_is_the_mean_absolute_error_of_the_exported_formula(settings):
    result, problem = arena.solve("sextic", generations=10, **QUICK, **settings), STANDARD["sextic"][0]
    exec(result.formula.to_python(), module := {})
    outputs = np.array([module["formula"](x=x)["result"] for x in problem.inputs["x"]])
    assert result.best == pytest.approx(np.abs(outputs - problem.targets).mean(), abs=1e-5)


def error_of(outputs):
    assert np.isfinite(outputs).all()
    return np.abs(outputs - (X * X + X)).mean()


@pytest.mark.parametrize(
    "judge",
    [
        {"targets": X * X + X},
        {"objective": lambda outputs: -error_of(outputs)},
        {"match": lambda a, b: np.sign(error_of(b) - error_of(a))},
    ],
    ids=["cases", "objective", "match"],
)
def test_users_own_problems(tmp_path, judge):
    problem, settings = Problem({"x": X}, **judge), QUICK | {"population": 150, "opponents": 6}
    result = arena.solve(problem, generations=12, **settings)
    assert error_of(result.formula(x=X)) < 0.1
    arena.solve(problem, generations=4, out=tmp_path, **settings)
    if "targets" not in judge:
        with pytest.raises(ArenaError, match="give the Problem again"):
            arena.resume(tmp_path)
    assert arena.resume(tmp_path, generations=12, problem=None if "targets" in judge else problem).curve == result.curve
    assert "Learning curve" in arena.report(tmp_path).page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("problem", "settings", "message"),
    [
        ("quintik", {}, "Did you mean 'quintic'"),
        ("quintic", {"instance": "items.txt"}, "Only knapsack"),
        ("quintic", {"bits": 5}, "'bits' is for bit strings"),
        ("numbers", {"max_nodes": 5}, "'max_nodes' is for formulas"),
        ("numbers", {"fitness": "csaw"}, "always competitive"),
        ("spirals", {"scaling": True}, "Scaling is for"),
        (Problem({"x": X}), {}, "needs targets"),
        (Problem({"x": X}, X[1:]), {}, "equally long"),
        (Problem({"x": X}, X * np.nan), {}, "finite"),
        (Problem({"min": X}, X), {}, "cannot be called"),
        (Problem({"x": X}, objective=lambda outputs: outputs), {}, "one number"),
        (Problem({"x": X}, objective=np.sum), {"fitness": "csaw"}, "own functions assign"),
    ],
)
def test_refusals(problem, settings, message):
    with pytest.raises(ArenaError, match=message):
        arena.solve(problem, **QUICK, **settings)


@pytest.mark.parametrize(
    "problem",
    [["spirals", "--fitness", "csaw"], ["numbers", "--fitness", "competitive"], ["knapsack", "--instance", "k.txt"]],
)
def test_the_command_solves_resumes_and_reports(cli, tmp_path, problem):
    (tmp_path / "k.txt").write_text("3 10\n5 4\n6 6\n4 5\n")
    first = cli("solve", *problem, "--population", 20, "--generations", 3, "--out", "run", "--json").json
    assert first["evaluations"] > 0 and first["seconds"] > 0
    assert cli("resume", "run", "--generations", 5, "--json").json["best"] >= first["best"]
    assert "Best: " in cli("resume", "run").out
    assert cli("report", "run").code == 0 and "<svg" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")
    assert "holds no model" in cli("predict", "run", "k.txt").err


def test_a_setting_of_another_fitness_is_pointed_out(caplog):
    arena.solve("quintic", fitness="csaw", interval=2, topology="round-robin", generations=1, population=5)
    assert "'topology' is ignored" in caplog.text and "interval" not in caplog.text
