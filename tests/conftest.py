import json
import os
from dataclasses import dataclass

import pytest
from hypothesis import settings

from arena.cli import main

os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
settings.register_profile("arena", derandomize=True, deadline=None, database=None)
settings.load_profile("arena")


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
