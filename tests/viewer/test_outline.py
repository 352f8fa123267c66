import pytest

from arena import Vec
from arena.gp.evaluate import evaluate
from arena.gp.parsing import parse
from arena.lanes.value import Value
from arena.matches.rules.engine import engine_of
from arena.viewer.outline import Outline


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ({"move": "vec(noise, 0)  # note\n + vec(1, 0)"}, 1.25),
        ({"move": "# a first line\nvec(noise,  # across\n 0)\n* 4  # a last one"}, 1),
        ({"far": "noise # it's (\n + 2", "move": "vec(far, 0) if far > 2 # so\n else vec(0, 0)"}, 2.25),
        ({"noise": "noise * 2", "move": "vec(1, 0) if noise > 0.4 else vec(2, 0)"}, 1),
        ({"noise": "3 if noise < 1 else 4", "move": "vec(noise, 0)"}, 3),
        ({"move": f"vec(1, 0) if {' and '.join(['noise'] * 1500)} else vec(2, 0)"}, 1),
    ],
    ids=["comment", "comments", "named", "shadowed", "shadowing", "long"],
)
def test_the_outline_and_the_program_read_a_line_alike(lines, expected):
    language, lines = engine_of("soccer").language("team"), lines | {"kick": "vec(0, 0)"}
    assert evaluate(language, parse(language, lines), {"noise": Value.of(0.25)})["move"].x.data == expected
    rows = Outline(language, lines).rows({"noise": 0.25})
    assert rows[0].text.startswith("move =") and rows[0].value == Vec(expected, 0)
    assert all(row.value for row in rows if row.text.startswith("if "))
