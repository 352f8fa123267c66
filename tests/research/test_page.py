import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "research.md"


def test_the_examples_run():
    variables = {}
    for code in re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M):
        exec(code, variables)
    assert variables["played"].shares.shape == (2, 2)
    assert (variables["fitted"].generations, variables["optimizer"].generation) == (8, 5)
