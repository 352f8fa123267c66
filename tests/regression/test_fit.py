import csv
import io
import json
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes, load_iris

import arena
from arena.errors import ArenaError
from arena.regression.model import Model

pytestmark = pytest.mark.filterwarnings("error")

QUICK = {"seed": 1, "population": 100, "generations": 15, "threads": 1}
FLAGS = [text for name, value in QUICK.items() for text in (f"--{name}", value)]
FITNESSES = ["objective", "csaw", "psaw", "competitive", "host-parasite"]


def law(function, rows=120):
    a, b, c = np.random.default_rng(0).uniform(1, 5, (3, rows))
    return pd.DataFrame({"a": a, "b": b, "c": c, "y": function(a, b)})


def iris():
    data = load_iris(as_frame=True)
    return data.data.assign(kind=data.target_names[data.target])


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize(
    ("function", "formula"),
    [(lambda a, b: 2 * a + 1, "2 * a + 1"), (lambda a, b: 3 * a * b, "3 * a * b"), (lambda a, b: 5 + 0 * a, "5")],
)
def test_an_exact_law_comes_back_as_written(function, formula):
    assert arena.fit(law(function), **QUICK).formula == formula


@pytest.mark.parametrize(
    ("frame", "cost"),
    [
        (load_diabetes(as_frame=True, scaled=False).frame, ()),
        (iris(), ()),
        (iris(), ["versicolor:virginica=30"]),
        (iris()[50:].assign(shade=["dark", "pale"] * 50).iloc[:, [5, 0, 1, 2, 4]], {("virginica", "versicolor"): 9}),
    ],
)
def test_the_formula_and_the_export_give_the_predictions(frame, cost):
    model = arena.fit(frame, cost=cost, **QUICK).model
    predictions = arena.predict(model, frame)["prediction"].tolist()
    names, values = model.features(frame, [])
    source = model.formula if len(model.target.classes) > 2 else f"prediction = {model.formula}"
    exec(model.to_python(), module := {})
    for row, cells, prediction in zip(frame.to_dict("records"), values.T.tolist(), predictions):
        exec(source, scope := vars(math) | dict(zip(names, cells)))
        assert scope["prediction"] == pytest.approx(prediction) == module["predict"](row)


def test_scores_are_those_of_the_predictions():
    frame = load_diabetes(as_frame=True).frame
    result = arena.fit(frame[:300], test=frame[300:], fitness="psaw", **QUICK)
    errors = arena.predict(result.model, frame[300:])["prediction"] - frame["target"][300:]
    assert result.test.rmse == pytest.approx(np.sqrt((errors**2).mean()))
    assert result.quality == pytest.approx(1 - (errors**2).mean() / frame["target"][300:].var(ddof=0))
    assert result.baseline.mae == pytest.approx((frame["target"][300:] - frame["target"][:300].mean()).abs().mean())
    assert result.rows == 300 and result.test.rmse < result.baseline.rmse


@pytest.mark.parametrize(("offset", "step", "size"), [(1_700_000_000, 1, 1), (0, 1, 1e-9), (0, 1e200, 1e-200)])
def test_the_size_of_values_does_not_matter(offset, step, size):
    t = np.arange(100.0)
    frame = pd.DataFrame({"t": offset + step * t, "y": size * ((t / 50 - 1) ** 2 + 3)})
    assert arena.fit(frame, **QUICK).test.r2 > 0.9999


def test_predictions_far_from_the_training_rows_do_not_blow_up(caplog):
    frame = law(lambda a, b: a**3 / b + np.sin(1000 * a))
    wild = pd.DataFrame({"a": [1e200, -1e9, 0, 3], "b": [1e-300, 0, -5, 1e-12], "c": 0.0})
    predictions = arena.predict(arena.fit(frame, **QUICK).model, wild)["prediction"]
    assert predictions.abs().max() < 2 * frame["y"].max() and "The formula is undefined" in caplog.text


@pytest.mark.parametrize("wild", [1e12, -9999])
def test_a_wild_value_does_not_squeeze_its_column(wild, caplog, tmp_path):
    clean = law(lambda a, b: 3 * a + b, 400)
    spoilt = clean.assign(a=clean["a"].mask(clean.index == 7, wild))
    result = arena.fit(spoilt, test=clean, fitness="csaw", out=tmp_path, **QUICK)
    assert result.test.r2 > 0.999999 and "Did not learn from 1 training row" in caplog.text
    assert "on 399 rows" in arena.report(tmp_path).page.read_text(encoding="utf-8")
    assert "'a' has 1 value far from the rest (at 7)" in caplog.text
    assert arena.resume(tmp_path).model == result.model
    assert arena.fit(spoilt, test=clean, clip=False, functions="+ -", **QUICK).test.r2 < 0.5


def test_a_far_value_that_the_target_follows_is_kept(caplog):
    frame = law(lambda a, b: a)
    frame.loc[0, ["a", "y"]] = 1e4
    assert arena.fit(frame, holdout=0, **QUICK).formula == "a"
    assert "'y' has 1 value far" in caplog.text and "'a' has" not in caplog.text


def test_a_wild_value_among_the_test_rows_is_pointed_out(caplog):
    arena.fit(law(np.add), test=law(np.add, 4).assign(b=[1, 2, 9999, 3]), **QUICK)
    assert "'b' has 1 value far from the rest (at 2). That may spoil the test" in caplog.text


def test_columns_that_evolution_missed_are_added_unless_the_size_is_set():
    x = np.random.default_rng(0).normal(size=(600, 40))
    frame = pd.DataFrame(x).add_prefix("x").assign(y=x.sum(axis=1) > 0)
    free, capped = (arena.fit(frame, **QUICK, **size) for size in ({}, {"max_nodes": 40}))
    assert len(capped.model.used) < len(free.model.used) == 40 and free.test.accuracy > 0.9


def test_a_formula_that_found_nothing_says_so(caplog):
    assert not arena.fit(law(lambda a, b: np.sin(1e4 * a * b)), size_penalty=30, **QUICK).model.terms
    assert "the formula is a constant" in caplog.text


def test_a_straight_line_is_not_held_back():
    model = arena.fit(law(lambda a, b: 2 * a + np.sin(1e4 * b) / 10), **QUICK | {"functions": "+ -"}).model
    assert arena.predict(model, law(np.add).assign(a=1000))["prediction"].mean() == pytest.approx(2000, 0.02)


def test_costs_move_the_decision():
    x = np.random.default_rng(0).normal(size=(2, 600))
    frame = pd.DataFrame({"x": x[0], "state": np.where(x.sum(axis=0) > 0, "ill", "well")})
    aware, plain = (
        arena.fit(frame, cost="ill:well=5", fitness="csaw", follow_costs=follow, **QUICK) for follow in (True, False)
    )
    assert aware.train.cost < 0.8 * plain.train.cost and aware.test.cost < aware.baseline.cost


@pytest.mark.parametrize("fitness", FITNESSES)
@pytest.mark.parametrize("frame", [iris(), law(lambda a, b: np.sqrt(a + b) + np.sin(99 * a) / 9)], ids=["classes", "y"])
def test_resuming_is_exact(tmp_path, fitness, frame):
    settings = QUICK | {"fitness": fitness, "interval": 3, "population": 33}
    whole = arena.fit(frame, out=tmp_path / "whole", **settings | {"generations": 10})
    arena.fit(frame, out=tmp_path / "parts", **settings | {"generations": 4})
    resumed = arena.resume(tmp_path / "parts", generations=10)
    assert (resumed.model, resumed.curve, resumed.evaluations) == (whole.model, whole.curve, whole.evaluations)
    assert len({(tmp_path / name / "generations.jsonl").read_text() for name in ("whole", "parts")}) == 1
    assert whole.test.error < whole.baseline.error / 2


@pytest.mark.parametrize("fitness", ["objective", "psaw"])
def test_threads_change_nothing(fitness):
    frame, settings = law(lambda a, b: np.log(a + b), 6000), QUICK | {"generations": 6, "fitness": fitness}
    one, two = (arena.fit(frame, **settings | {"threads": threads}) for threads in (1, 2))
    assert (one.model, one.curve) == (two.model, two.curve)


def test_limits():
    frame = law(lambda a, b: np.sin(2.5 * a))
    assert 1500 < arena.fit(frame, budget=2050, population=100, seed=1).evaluations <= 2050
    timed = arena.fit(frame, time=1e-6, population=2, seed=1)
    assert timed.generations == 1 and timed.settings.generations is None


def test_awkward_headers_survive_fit_save_load_and_reordering(cli, tmp_path):
    frame = law(lambda a, b: a + 2 * b).set_axis(["petal length", "temp_%", "min", "class"], axis=1)
    frame["class"] += 3 * frame["min"]
    frame.to_csv("fit.csv", index=False, encoding="utf-8-sig")
    frame.iloc[:, [2, 1, 0]].to_csv("new.csv", index=False)
    result = cli("fit", "fit.csv", "--out", "run", "--json", *FLAGS).json
    assert set(result["formula"].split(" + ")) == {"petal_length", "2 * temp_pct", "3 * min_"}
    assert result["rows"] == 120 and result["test"]["r2"] == pytest.approx(1) and result["train"]["rmse"] < 1e-9
    for model in ("run", "run/model.json"):
        predictions = [float(row["prediction"]) for row in rows_of(cli("predict", model, "new.csv").out)]
        assert predictions == pytest.approx(frame["class"].tolist())
    assert cli("fit", "fit.csv", "--out", "run").code == 2
    assert "def predict(row)" in cli("predict", "run", "--python").out


def test_text_and_missing_cells_are_handled_and_counted(cli, tmp_path):
    lines = [
        f"{colour},{n},{kind}" for n in range(12) for colour, kind in zip(["red", "blue", "tan"], ["=1+1", "b", "-"])
    ]
    (tmp_path / "fit.csv").write_text("\n".join(["colour,size,kind", *lines, "red,?,=1+1", "red,3,NA", "blue,4,"]))
    (tmp_path / "new.csv").write_text("colour,size,note\nred,007,@x\ngreen,-2.5,y\ntan,,-a\n")
    fitted = cli("fit", "fit.csv", "--out", "run", "--json", *FLAGS)
    assert fitted.json["rows"] == 37 and fitted.json["test"] == {"rows": 9, "accuracy": 1, "cost": 0}
    assert "Dropped 2 rows with no value for 'kind' (line 39, 40)" in fitted.err and "1 missing cell" in fitted.err
    predicted = cli("predict", "run", "new.csv", "--inputs")
    first, second, third = rows_of(predicted.out)
    assert (first["line"], first["prediction"], first["size"], first["note"]) == ("2", "'=1+1", "007", "'@x")
    assert (second["size"], third["prediction"], third["note"]) == ("-2.5", "-", "'-a")
    assert "1 new or rare text ('green')" in predicted.err


def test_class_codes_keep_their_zeros(cli, tmp_path):
    (tmp_path / "t.csv").write_text("x,code\n" + "".join(f"{n},{'007' if n < 10 else '010'}\n" for n in range(20)))
    assert cli("fit", "t.csv", "--out", "run", "--cost", "007:010=2", *FLAGS).code == 0
    assert {row["prediction"] for row in rows_of(cli("predict", "run", "t.csv").out)} == {"007", "010"}


def test_a_class_first_seen_in_the_test_rows_counts_as_wrong():
    assert arena.fit(iris()[:100], test=iris(), **QUICK).test.accuracy == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"target": "knid"}, "Did you mean 'kind'"),
        ({"task": "regression"}, "needs numbers in 'kind'"),
        ({"task": "clasification"}, "Did you mean 'classification'"),
        ({"cost": "setosa=5"}, "TRUE:PREDICTED=COST"),
        ({"cost": "setosa:virginca=5"}, "Did you mean 'virginica'"),
        ({"cost": "setosa:virginica=nan"}, "A mistake costs"),
        ({"functions": "+ sqr"}, "Did you mean 'sqrt'"),
        ({"populaton": 5}, "Did you mean 'population'"),
        ({"budget": 10}, "needs a budget"),
        ({"grid": True}, "only for host-parasite"),
        ({"max_nodes": 3}, "one node for each term"),
        ({"fitness": "csaw", "error": "squared"}, "--error hits"),
        ({"test": iris().iloc[:, 1:]}, "needs column 'sepal length"),
        ({"table": iris().assign(big=1e308), "target": "kind"}, "beyond the limit"),
        ({"table": iris()[:50]}, "from 2 to 256 classes"),
    ],
)
def test_refusals_leave_no_folder(tmp_path, given, message):
    with pytest.raises(ArenaError, match=message):
        arena.fit(**{"table": iris(), "out": tmp_path / "run"} | given)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    "change",
    [{"terms": ["__import__('os')"]}, {"terms": ["unknown"]}, {"terms": ["(" * 5000]}, {"weights": []}, {"format": 3}],
)
def test_a_damaged_model_is_refused(tmp_path, change):
    document = arena.fit(law(lambda a, b: a), **QUICK).model.model_dump(mode="json")
    (tmp_path / "model.json").write_text(json.dumps(document | change))
    with pytest.raises(ArenaError, match=r"model\.json"):
        Model.load(tmp_path / "model.json")


@pytest.mark.parametrize(("fitness", "target"), [("csaw", "kind"), ("objective", "<b>")])
def test_reports_show_the_fit_and_the_hard_rows(tmp_path, fitness, target):
    frame = iris().rename(columns={"petal width (cm)": "<b>"})
    frame.loc[:3] = frame.loc[[4] * 4].to_numpy()
    frame.loc[0, target] = frame.loc[149, target]  # four equal rows contradict it
    arena.fit(frame, target=target, fitness=fitness, holdout=0, interval=1, out=tmp_path, **QUICK)
    page = arena.report(tmp_path).page.read_text(encoding="utf-8")
    assert "Learning curve" in page and "baseline" in page and "&lt;b&gt;" in page and page.count("<b>") == 1
    assert rows_of((tmp_path / "report" / "cases.csv").read_text(encoding="utf-8"))[0]["position"] == "0"
