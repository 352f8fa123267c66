import numpy as np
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
