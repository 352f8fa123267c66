"""A model reads new rows as it read its training rows, by every route."""

import csv
import datetime
import random

import numpy as np
import openpyxl
import pandas as pd
import pytest

import arena
from arena.errors import ArenaError
from arena.regression.model import Model
from arena.tables.columns import Columns
from arena.tables.notation import Notation, read_cell
from arena.tables.reading import read_table

pytestmark = pytest.mark.filterwarnings("error")

MONTH_FIRST, DAY_FIRST, ISO = ["08/17/2024", "01/02/2024"], ["17/08/2024", "01/02/2024"], ["2024-08-17", "2024-01-02"]
COMMA_THOUSANDS, POINT_THOUSANDS = ["1,234.5", "12,000"], ["1.234,5", "12.000"]
POINTS, COMMAS, PERCENT, KILOS = ["1.5", "2.25"], ["1,5", "2,25"], ["75%", "62%"], ["76 kg", "57 kg"]
DURATIONS = ["36:00:00", "0:01:30"]
QUICK = {"population": 30, "generations": 3, "seed": 1, "threads": 1}


def day(month, number):
    return (datetime.date(2024, month, number) - datetime.date(1970, 1, 1)).days


def write(path, separator=",", **columns):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([columns, *zip(*columns.values())])
    return path


def echo(frame, name="x"):
    """A model whose prediction is its reading of one feature, saved and loaded."""
    model = Model(target={"name": "y"}, columns=Columns.learn(frame)[0], terms=[name], weights=[[1, 0]], fallback=[0])
    return Model.model_validate_json(model.model_dump_json())


def exported(model):
    exec(model.to_python(), module := {})
    return module["predict"]


@pytest.fixture(params=["file", "frame"])
def trained_on(request, tmp_path):
    def trained_on(cells):
        if request.param == "frame":
            return echo(pd.DataFrame({"x": cells}))
        return echo(read_table(write(tmp_path / "train.csv", x=cells, n=range(len(cells)))).frame)

    return trained_on


@pytest.mark.parametrize(
    ("training", "cell", "value"),
    [
        (MONTH_FIRST, "02/10/2024", day(2, 10)),
        (MONTH_FIRST, "2/10/24 6:00 PM", day(2, 10) + 0.75),
        (MONTH_FIRST, "02-10-2024", day(2, 10)),
        (MONTH_FIRST, "2024-10-02", day(10, 2)),
        (DAY_FIRST, "02/10/2024", day(10, 2)),
        (["17.08.2024", "01.02.2024"], "02/10/2024", day(10, 2)),
        (ISO, "12/25/2024", day(12, 25)),
        (ISO, "2 Oct 2024", day(10, 2)),
        (ISO, "2024-10-02T09:00:00+03:00", day(10, 2) + 0.25),
        (COMMA_THOUSANDS, "2,500", 2500),
        (COMMA_THOUSANDS, "2.500", 2.5),
        (POINT_THOUSANDS, "2.500", 2500),
        (POINT_THOUSANDS, "2,500", 2.5),
        (["£1,200", "£950"], "£2,500", 2500),
        (["1.200,50 €", "950,00 €"], "2.500 €", 2500),
        (["$3", "$4"], "($5.50)", -5.5),
        (COMMAS, "2,500", 2.5),
        (COMMAS, "2.5", 2.5),
        (POINTS, "2,5", 2.5),
        (POINTS, "1,234.5", 1234.5),
        (POINTS, "NA", 1.875),
        (PERCENT, "50 %", 50),
        (PERCENT, "0", 0),
        (KILOS, "80kg", 80),
        (KILOS, "80", 80),
        (["1", "2", "3", "unknown"], "unknown", 2),
        (DURATIONS, "6:00:00", 0.25),
        (DURATIONS, "1 days 12:00:00", 1.5),
    ],
)
def test_a_new_cell_has_its_training_meaning(trained_on, tmp_path, training, cell, value):
    model = trained_on(training)
    files = [write(tmp_path / f"{n}.csv", separator, n=[1], x=[cell]) for n, separator in enumerate(",;")]
    for table in (*files, write(tmp_path / "alone.csv", x=[cell]), pd.DataFrame({"x": [cell]})):
        assert arena.predict(model, table)["prediction"].tolist() == [value]
    assert exported(model)({"x": cell}) == value


@pytest.mark.parametrize(
    ("training", "cell", "fix"),
    [
        (MONTH_FIRST, "25/12/2024", "month first.*2024-01-31"),
        (MONTH_FIRST, "02.10.2024", "month first"),
        (DAY_FIRST, "12/25/2024", "day first"),
        (ISO, "02/10/2024", "day or the month"),
        (ISO, "2024-02-30", "held dates"),
        (ISO, "45000", "held dates"),
        (COMMA_THOUSANDS, "2,5", "as in 1234.5"),
        (POINT_THOUSANDS, "2.5", "as in 1234,5"),
        (COMMAS, "2.500", "Write 2500 or 2,5000"),
        (POINTS, "2,500", "Write 2500 or 2.5000"),
        (POINTS, "50%", "no unit"),
        (POINTS, "tall", "Write a number"),
        (POINTS, "2024-01-31", "Write a number"),
        (PERCENT, "0.5", "as in 50%"),
        (PERCENT, "5‰", "to '%'"),
        (KILOS, "5000 g", "to 'kg'"),
        (["$3", "$4"], "€5", r"to '\$'"),
        (["$3", "$4"], "A$5", r"to '\$'"),
        (["$3", "$4"], "$5k", "Write a number"),
        (["20°C", "25°C"], "70°F", "to '°C'"),
        (DURATIONS, "90", "36:00:00"),
    ],
)
def test_a_cell_that_contradicts_training_is_refused(trained_on, tmp_path, training, cell, fix):
    model, filler = trained_on(training), [""] * 3
    with pytest.raises(ArenaError, match=fix) as refusal:
        arena.predict(model, write(tmp_path / "new.csv", n=range(4), x=[*filler, cell]))
    assert f"line 5 has {cell!r}" in str(refusal.value)
    with pytest.raises(ArenaError, match=f"row 3 has .*{fix}"):
        arena.predict(model, pd.DataFrame({"x": [*filler, cell]}))
    with pytest.raises(ValueError, match=fix):
        exported(model)({"x": cell})


def test_other_cells_settle_or_upset_a_doubtful_one(trained_on):
    def read(training, cells):
        return arena.predict(trained_on(training), pd.DataFrame({"x": cells}))["prediction"].tolist()

    assert read(POINTS, ["2,500", "0.5"]) == [2500, 0.5]
    assert read(POINTS, ["2,500", "0,5"]) == [2.5, 0.5]
    assert read(ISO, ["02/10/2024", "12/25/2024"]) == [day(2, 10), day(12, 25)]
    with pytest.raises(ArenaError, match="two ways"):
        read(POINTS, ["2.500", "0,5"])
    with pytest.raises(ArenaError, match="row 50 has '5000 g'"):
        read(KILOS, ["70 kg"] * 50 + ["5000 g"])


def test_true_numbers_have_no_marks_to_misread(trained_on, tmp_path):
    model, book = trained_on(POINT_THOUSANDS), openpyxl.Workbook()
    for row in (["n", "x"], [1, 1.234], [2, "2.500"]):
        book.active.append(row)
    book.save(tmp_path / "new.xlsx")
    for table in (tmp_path / "new.xlsx", pd.DataFrame({"x": [1.234, "2.500"]})):
        assert arena.predict(model, table)["prediction"].tolist() == [1.234, 2500]
    with pytest.raises(ArenaError, match="as in 50%"):
        arena.predict(trained_on(PERCENT), pd.DataFrame({"x": [0.5]}))


@pytest.mark.parametrize(
    ("training", "cell"), [(MONTH_FIRST, "02/10/2024"), (KILOS, "5 g"), (POINT_THOUSANDS, "2.500")]
)
def test_a_table_that_was_read_in_another_way_is_refused(trained_on, tmp_path, training, cell):
    frame = read_table(write(tmp_path / "new.csv", x=[cell], n=[1])).frame
    with pytest.raises(ArenaError, match="as_text=True"):
        arena.predict(trained_on(training), frame)


@pytest.mark.parametrize(
    ("doubtful", "clear", "value"), [("02/10/2024", "08/17/2024", day(2, 10)), ("2.500", "1,5", 2500)]
)
def test_a_doubtful_training_column_follows_the_others(tmp_path, doubtful, clear, value):
    columns = {"x": [doubtful] * 2, "other": [clear] * 2, "n": [1, 2]}
    for frame in (pd.DataFrame(columns), read_table(write(tmp_path / "train.csv", **columns)).frame):
        assert exported(echo(frame))({"x": doubtful}) == value


def test_a_row_of_units_must_agree(tmp_path):
    model = echo(read_table(write(tmp_path / "train.csv", x=["kg", 1, 2], n=["s", 1, 2])).frame)
    assert arena.predict(model, write(tmp_path / "same.csv", x=["kg", 5], n=["s", 1]))["prediction"].tolist() == [5]
    with pytest.raises(ArenaError, match="Convert the column to 'kg'"):
        arena.predict(model, write(tmp_path / "other.csv", x=["g", 5], n=["s", 1]))


@pytest.mark.parametrize("category", ["5 kg", "1,5", "01/02/2024", "10%"])
def test_a_category_that_looks_like_a_value_stays_one(tmp_path, category):
    frame = pd.DataFrame({"x": [category, "none", "other", "more"]})
    name = next(feature.name for feature in Columns.learn(frame)[0].features if feature.category == category)
    model = echo(frame, name)
    assert arena.predict(model, write(tmp_path / "new.csv", ";", x=[category], n=[1]))["prediction"].tolist() == [1]
    assert exported(model)({"x": category}) == 1


@pytest.mark.parametrize("labels", [("a", "a "), ("a ", "a"), (" a", "a ")])
def test_names_that_differ_only_in_spaces(tmp_path, labels):
    frame = pd.DataFrame([[1, 2], [3, 4]], columns=labels)
    model, row = echo(frame, "a_2"), dict(zip(labels, (5, 6)))
    for cells in (row, dict(reversed(row.items()))):
        assert exported(model)(cells) == arena.predict(model, pd.DataFrame([cells]))["prediction"].item() == 6
    path = write(tmp_path / "new.csv", **{label: [cell] for label, cell in row.items()})
    assert arena.predict(model, path)["prediction"].item() == 6


def test_a_test_table_and_its_target(tmp_path):
    days = range(1, 31)
    train = write(tmp_path / "train.csv", ";", x=[f"01/{n:02}/2024" for n in days], y=[f"{n}.000,0 €" for n in days])
    test = write(tmp_path / "test.csv", x=["02/01/2024", "02/10/2024"], y=["32.000 €", "41.000 €"])
    assert arena.fit(train, test=test, **QUICK).test.rmse == pytest.approx(0, abs=1e-3)
    with pytest.raises(ArenaError, match=r"test table: Column 'y': line 2 has '\$5'"):
        arena.fit(train, test=write(test, x=["02/01/2024"], y=["$5"]), **QUICK)


def test_rows_held_out_share_in_settling_the_notation():
    frame = pd.DataFrame({"x": [f"{n:02}/01/2024" for n in range(1, 13)] + ["12/25/2024"]})
    frame["y"] = pd.to_datetime(frame["x"], format="%m/%d/%Y").dt.day_of_year
    for seed in range(4):
        assert arena.fit(frame, holdout=0.5, **QUICK | {"seed": seed}).test.rmse == pytest.approx(0, abs=1e-3)


def test_a_model_without_notations_refuses_a_doubtful_date():
    columns = {"format": 1, "features": [{"name": "x", "column": "x", "kind": "date"}]}
    model = Model(format=1, target={"name": "y"}, columns=columns, terms=["x"], weights=[[1, 0]], fallback=[0])
    assert arena.predict(model, pd.DataFrame({"x": MONTH_FIRST}))["prediction"].tolist() == [day(8, 17), day(1, 2)]
    with pytest.raises(ArenaError, match="day or the month"):
        arena.predict(model, pd.DataFrame({"x": ["02/10/2024"]}))


@pytest.mark.parametrize(
    "form", ["%Y-%m-%dT%H:%M:%S.%f", "%Y/%m/%d", "%m/%d/%y %I:%M %p", "%m-%d-%Y %H:%M", "%d-%b-%y", "%B %d, %Y"]
)
def test_dates_agree_with_the_standard_library(form):
    rng, epoch = random.Random(0), datetime.datetime(1970, 1, 1)
    texts = [(epoch + datetime.timedelta(days=rng.uniform(0, 30_000))).strftime(form) for _ in range(100)]
    expected = [(datetime.datetime.strptime(text, form) - epoch) / datetime.timedelta(days=1) for text in texts]
    np.testing.assert_equal([read_cell(text, Notation("date", order="month")) for text in texts], expected)
