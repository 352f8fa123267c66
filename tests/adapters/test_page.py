import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "training-nets.md"


def test_the_examples_run_and_the_net_learns(tmp_path, monkeypatch):
    pytest.importorskip("gymnasium")
    monkeypatch.chdir(tmp_path)
    variables = {}
    for code in re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M):
        if code.startswith("# hunter.py"):
            Path("hunter.py").write_text(code, encoding="utf-8")
        else:
            exec(code, variables)
    league = variables["league"]
    predators = [standing.name for standing in league.standings if standing.role == "predator"]
    assert league.rejected == []
    assert predators.index("hunter") < predators.index("random")
    assert set(variables["next_env"].roles) == {"prey"}
