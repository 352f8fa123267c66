import pytest
from guesses import guess

ROLES = {"one role": ["player"], "two roles": ["first", "second"]}


@pytest.fixture(scope="session", params=ROLES.values(), ids=ROLES)
def game(request, tmp_path_factory):
    return guess(tmp_path_factory.mktemp("game"), roles=request.param)
