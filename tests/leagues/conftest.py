import pytest
from hands import write_game


@pytest.fixture(scope="session")
def game(tmp_path_factory):
    return write_game(tmp_path_factory.mktemp("game"))
