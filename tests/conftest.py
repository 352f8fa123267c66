import json
import os
from dataclasses import dataclass

import pytest
from hypothesis import settings

from arena.cli import main

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
settings.register_profile("arena", derandomize=True, deadline=None, database=None)
settings.load_profile("arena")


@pytest.fixture(scope="session", autouse=True)
def data_folder(tmp_path_factory):
    """The games that tests name are not remembered as the real user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARENA_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `arena ARGUMENTS` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as exit_:
            main([str(argument) for argument in arguments])
        return Finished(exit_.value.code, *capsys.readouterr())

    return run
