import ast
import keyword

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_wine

from arena.errors import ArenaError
from arena.tables.columns import MAX_CATEGORIES, Columns
from arena.tables.reading import read_table

pytestmark = pytest.mark.filterwarnings("error")


def encode(training, new=None):
    """Learn, save, load and apply."""
    columns, learnt = Columns.learn(pd.DataFrame(training))
    columns = Columns.model_validate_json(columns.model_dump_json())
    values, notes = columns.encode(pd.DataFrame(training if new is None else new))
    return columns, values, "\n".join(learnt + notes)


def test_numbers_pass_unchanged():
    data = load_wine().data
    columns, values, notes = encode(data)
    assert values.dtype == np.float64 and values.flags.c_contiguous
    np.testing.assert_array_equal(values, data.T)
    assert columns.names[:2] == ["x0", "x1"] and not notes


@pytest.mark.parametrize(("offset", "step"), [(1_700_000_000, 1), (0, 1e-9), (0, 1e300), (0, 1e-300)])
def test_the_size_of_values_does_not_matter(offset, step):
    filled = encode({"x": offset + step * np.arange(9)}, {"x": [np.nan]})[1]
    assert (filled.item() - offset) / step == pytest.approx(4)


def test_constant_empty_and_missing():
    columns, values, notes = encode({"same": [0.1] * 4, "empty": [None] * 4, "x": [1, np.nan, 3, np.inf]})
    assert values.tolist() == [[0.1] * 4, [1, 2, 3, 2]]
    assert columns.left_out == ["empty"]
    assert "training mean for 2 missing cells" in notes


def test_categories_new_and_missing():
    columns, values, notes = encode({"c": ["red", "blue", "red"]}, {"c": ["blue", " red", "green", None, "?"]})
    assert columns.names == ["c_blue", "c_red"]
    assert values.tolist() == [[1, 0, 0, 0, 0], [0, 1, 0, 0, 0]]
    assert "2 missing cells" in notes and "1 new or rare text ('green')" in notes


def test_categories_spelt_nearly_alike_are_pointed_out():
    columns, _, notes = encode({"c": ["red", "Red.", "blue"]})
    assert len(columns.features) == 3 and "kept 'Red.', 'red' apart" in notes


def test_categories_survive_being_read_as_another_type():
    training = {"doors": ["02", "4", "many", "more"], "ok": [True, False] * 2, "zone": pd.Categorical([1, 2, 1, 2])}
    _, values, _ = encode(training, {"doors": [2.0], "ok": ["TRUE"], "zone": [2]})
    assert values.ravel().tolist() == [1, 0, 0, 0, 0, 1, 0, 1]


def test_identifiers_are_left_out_and_categories_capped():
    rows = range(200)
    columns, _, notes = encode({"ID": rows, "name": [f"car {i} b{i}" for i in rows], "c": [f"k{i % 50}" for i in rows]})
    assert columns.left_out == ["ID", "name"] and len(columns.features) == MAX_CATEGORIES
    assert "200 different texts" in notes and "32 commonest of its 50" in notes


def test_other_types_of_column():
    frame = {
        "nullable": pd.array([1, None, 3], dtype="Int64"),
        "objects": pd.Series([1, None, "3"], dtype=object),
        "day": pd.to_datetime(["2024-01-01", None, "2024-01-03"], utc=True),
        "written": ["2024-01-01", "", "2024-01-03"],
        "wait": pd.to_timedelta([1, None, 3], unit="h"),
    }
    days, steps = [19723, 19724, 19725], np.arange(1, 4)
    np.testing.assert_allclose(encode(frame)[1], [steps, steps, days, days, steps / 24])


def test_awkward_headers_survive_fit_save_load_and_reordering(tmp_path):
    (tmp_path / "fit.csv").write_text("petal length,temp_%,min,class\n1,10,5,a\n3,30,7,b\n", "utf-8-sig")
    (tmp_path / "new.csv").write_text("class,extra,MIN,temp_%,Petal_Length\nb,0,5,20,4\n", "utf-8")
    columns, _ = Columns.learn(read_table(tmp_path / "fit.csv").frame, reserved={"min"})
    assert columns.names == ["petal_length", "temp_pct", "min_", "class_a", "class_b"]
    values, notes = Columns.model_validate_json(columns.model_dump_json()).encode(
        read_table(tmp_path / "new.csv").frame
    )
    assert values.ravel().tolist() == [4, 20, 5, 0, 1]
    assert notes == ["Ignored 1 column that the model does not use: 'extra'."]


@pytest.mark.parametrize(
    ("training", "new", "message"),
    [
        ({"width": [1, 2]}, {"widht": [1]}, "needs column 'width'.*'widht'"),
        ({"x": [1, 2], "X": [1, 2]}, {"x": [1]}, "needs column 'X'"),
        ({"x": [1, 2]}, {"x": ["tall"]}, "row 0 has 'tall'. It held numbers in training"),
        ({"x": ["2024-01-01", "2024-02-01"]}, {"x": [45000]}, "held dates in training"),
        ({"x": [1j, 2]}, None, "complex"),
        ({"x": []}, None, "No column is left"),
    ],
)
def test_refusals(training, new, message):
    with pytest.raises(ArenaError, match=message):
        encode(training, new)


def test_a_name_that_will_do_is_kept():
    assert encode({"a b": [1], "a_b": [1], "größe": [1]})[0].names == ["a_b_2", "a_b", "größe"]


@pytest.mark.parametrize("other", [{"name": "b"}, {"column": "b"}, {"name": "b", "kind": "text", "category": "x"}])
def test_stored_features_must_not_clash(other):
    feature = {"name": "a", "column": "a"}
    with pytest.raises(ValueError, match=r"same name or meaning|does not fit"):
        Columns(features=[feature, feature | other])


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.text(max_size=4) | st.sampled_from(["x", "x (2)", "x_2", "min", "min_", "if", "µ", "μ"]), min_size=1)
)
def test_any_headers_give_unique_identifiers(headers):
    frame = pd.DataFrame(np.eye(2, len(headers)), columns=headers)
    columns, _ = Columns.learn(frame, reserved={"min", "x"})
    assert len(set(columns.names) - {"min", "x", *keyword.kwlist}) == len(headers)
    assert [ast.parse(name, mode="eval").body.id for name in columns.names] == columns.names
    assert columns.encode(frame)[0].shape == (len(headers), 2)
