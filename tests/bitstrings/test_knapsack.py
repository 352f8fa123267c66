import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena.bitstrings.knapsack import MAX_FILE_BYTES, parse_knapsack
from arena.errors import ArenaError

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
items = st.lists(st.tuples(st.integers(0, 10**9), st.integers(0, 10**9)), min_size=1, max_size=20)


@seeded
@given(items, st.integers(0, 10**9), st.booleans(), st.randoms(use_true_random=False))
def test_any_line_breaks_are_read_and_the_optimum_is_ignored(items, capacity, with_optimum, random):
    numbers = [len(items), capacity, *itertools.chain(*items), *(random.randint(0, 1) for _ in items if with_optimum)]
    text = "".join(f"{number}{random.choice([' ', chr(9), chr(10), chr(13), chr(13) + chr(10)])}" for number in numbers)
    knapsack = parse_knapsack(text, "file")
    assert (knapsack.capacity, list(zip(knapsack.values, knapsack.weights))) == (capacity, items)


@seeded
@given(st.lists(st.sampled_from(["0", "1", "2", "7.5", "-1", "nan", "1e999", "9" * 400, "x", "٣"]), max_size=9))
def test_any_words_give_a_sound_knapsack_or_a_refusal(words):
    try:
        knapsack = parse_knapsack(" ".join(words), "file")
    except ArenaError as error:
        assert str(error).startswith("file") and "item count" in str(error) and len(str(error)) < 300
    else:
        assert len(knapsack.values) == len(knapsack.weights) == int(words[0])
        assert 0 <= knapsack.density <= 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "count of items"),
        (b"3 10 1 2 3 4", "announces 3 items and holds 2"),
        (b"1 10 1 2 3 4", "goes on after"),
        (b"1 10 1 -2", "entry 4"),
        (b"1.5 10 1 2", "count of items"),
        (b"\xff\xfe1", "UTF-8"),
        pytest.param(b" " * (MAX_FILE_BYTES + 1), "limit", id="huge"),
    ],
)
def test_bad_files_are_refused_before_anything_is_written(tmp_path, content, message):
    (tmp_path / "items").write_bytes(content)
    with pytest.raises(ArenaError, match=message):
        arena.solve("knapsack", instance=tmp_path / "items", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_an_overweight_knapsack_scores_capacity_minus_weight():
    knapsack = parse_knapsack("3 10  5 4  6 6  9 3", "file")
    assert knapsack(np.array([[0, 0, 0], [1, 1, 0], [1, 1, 1]], bool)).tolist() == [0, 11, -3]
    assert knapsack.density == 10 / 13


def test_a_small_instance_is_solved_as_by_brute_force(tmp_path):
    items = np.random.default_rng(0).integers(1, 50, (10, 2))
    (tmp_path / "items").write_text(f"10 100 {' '.join(map(str, items.ravel()))}")
    totals = np.array(list(itertools.product([0, 1], repeat=10))) @ items
    solved = arena.solve("knapsack", instance=tmp_path / "items", budget=900, seed=1)
    value, weight = np.array(list(solved.solution), int) @ items
    assert solved.best == value == totals[totals[:, 1] <= 100, 0].max() and weight <= 100
