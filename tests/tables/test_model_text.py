import pytest

from arena.regression.model import Model


@pytest.mark.parametrize(("intercept", "formula"), [(0.5, "'yes'"), (0, "'no'")])
def test_two_classes_and_no_terms_give_the_plain_answer(intercept, formula):
    target, columns = {"name": "answer", "classes": ["no", "yes"]}, {"features": []}
    assert Model(target=target, columns=columns, terms=[], weights=[[intercept]], fallback=[0]).formula == formula
