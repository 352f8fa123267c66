from enum import Enum, StrEnum
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine, make_friedman1
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from arena import SymbolicClassifier, SymbolicRegressor

SMALL = {"population": 30, "generations": 3}


@parametrize_with_checks([SymbolicRegressor(**SMALL), SymbolicClassifier(**SMALL)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_grid_search_over_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), SymbolicRegressor(population=60, random_state=0))
    search = GridSearchCV(pipeline, {"symbolicregressor__generations": [1, 30]}, cv=2)
    search.fit(*make_friedman1(300, random_state=0))
    assert search.best_params_ == {"symbolicregressor__generations": 30} and search.best_score_ > 0.8


def test_the_export_reads_the_users_names():
    X, y = load_wine(return_X_y=True, as_frame=True)
    classifier = SymbolicClassifier(costs={(1, 2): 4}, random_state=0, **SMALL).fit(X, y)
    exec(classifier.to_python(), module := {})
    assert [module["predict"](row) for row in X.to_dict("records")] == classifier.predict(X).tolist()
    assert classifier.score(X, y) > 0.9


def test_global_random_state_is_left_alone():
    before = np.random.get_state()[1].copy(), np.random.get_state()[2]  # noqa: NPY002
    SymbolicRegressor(**SMALL).fit(*make_friedman1(30, random_state=0))
    assert np.random.get_state()[2] == before[1] and (np.random.get_state()[1] == before[0]).all()  # noqa: NPY002


def test_other_settings_are_checked():
    with pytest.raises(ValueError, match="Did you mean 'tolerance'"):
        SymbolicRegressor(settings={"tolerence": 1}).fit([[1], [2]], [1, 2])


@pytest.mark.parametrize("weights", [(3, 1), (0.75, 0.25), (3e9, 1e9), (3e-9, 1e-9)])
def test_weights_give_the_weighted_mean(weights):
    x = np.tile(np.arange(20.0), 2)
    y, heavy = 2 * x + np.repeat([0, 8], 20), np.repeat(weights, 20)
    regressor = SymbolicRegressor(random_state=0, functions="+ -", **SMALL).fit(x[:, None], y, sample_weight=heavy)
    assert regressor.predict([[10]]) == pytest.approx([22], abs=0.1)


def test_rows_of_no_weight_do_not_count():
    x = np.arange(40.0)[:, None]
    labels, weights = np.append(x > 20, x <= 20), np.repeat([0.3, 0], 40)
    classifier = SymbolicClassifier(random_state=0, **SMALL).fit(np.vstack([x, x]), labels, sample_weight=weights)
    assert classifier.predict([[2], [38]]).tolist() == [False, True]


@pytest.mark.parametrize("kind", [StrEnum, partial(Enum, type=str)])
def test_members_of_an_enumeration_name_columns(kind):
    width, height = kind("Column", {"WIDTH": "width", "HEIGHT": "height"})
    X = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (40, 2)), columns=pd.Index([width, height], dtype=object))
    regressor = SymbolicRegressor(random_state=0, **SMALL).fit(X, X[width] + 2 * X[height])
    assert regressor.feature_names_in_.tolist() == ["width", "height"] and "height" in regressor.formula_
    exec(regressor.to_python(), module := {})
    assert module["predict"]({width: 1, height: 2}) == pytest.approx(5)


def test_new_rows_are_read_as_the_training_rows_were():
    X = pd.DataFrame({"day": [f"01/{day:02}/2024" for day in range(1, 31)]})
    regressor = SymbolicRegressor(random_state=0, **SMALL).fit(X, np.arange(30.0))
    assert regressor.predict(pd.DataFrame({"day": ["02/10/2024"]})) == pytest.approx([40])
    with pytest.raises(ValueError, match="row 0 has '25/12/2024'"):
        regressor.predict(pd.DataFrame({"day": ["25/12/2024"]}))
