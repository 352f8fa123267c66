import re
from pathlib import Path

import pytest

PAGE = Path(__file__).parents[2] / "docs" / "training-nets.md"


def test_the_examples_run(tmp_path, monkeypatch):
    pytest.importorskip("gymnasium")
    monkeypatch.chdir(tmp_path)
    variables = {}
    for code in re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M):
        exec(code, variables)
    assert variables["seen"]["action_mask"].shape == (32, 7)
