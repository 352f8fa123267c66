"""Errors say what to write, and a check finds them all."""

import pytest

from arena.errors import ArenaError
from arena.matches.rules.engine import engine_of
from arena.matches.strategies.feedback import Proofreader
from arena.matches.strategies.finding import built_in_strategies
from arena.matches.strategies.strategy import Strategy

HEAD = 'format = 1\ngame = "soccer"\n[program]\n'


@pytest.fixture(scope="module")
def reader():
    return Proofreader(engine_of("soccer", None))


@pytest.fixture
def feedback(reader, tmp_path):
    def of(text):
        (path := tmp_path / "mine.toml").write_text(text, encoding="utf-8")
        return reader.of_file(path)

    return of


@pytest.mark.parametrize(
    ("wrong", "fix", "right"),
    [
        ("move = unit(ball)", 'move = "unit(ball)"', 'move = "unit(ball)"'),
        ('move = "unit(ball)', "A quote is missing", 'move = "unit(ball)"'),
        ('move = unit(ball)"', "A quote is missing", 'move = "unit(ball)"'),
        ("move = 'unit(ball)", "A quote is missing", 'move = "unit(ball)"'),
        ("move = “unit(ball)”", "LEFT DOUBLE QUOTATION MARK", 'move = "unit(ball)"'),
        ('move: "ball"', "not a colon", 'move = "ball"'),
        ('move = "ball * math.sqrt(2)"', "Write sqrt(...)", 'move = "ball * sqrt(2)"'),
        ('move = "ball * np.linalg.norm(ball)"', "length(v)", 'move = "ball * length(ball)"'),
        ('move = "ball * ball.x ** 2"', "x * x", 'move = "ball * ball.x * ball.x"'),
        ('move = "ball * pow(2, 3)"', "exp(y * log(x))", 'move = "ball * exp(3 * log(2))"'),
        ('move = "rotate(ball, pi)"', "pi = 3.14159", 'pi = 3.14159\nmove = "rotate(ball, pi)"'),
        ('move = "rotate(ball, math.pi)"', "3.14159", 'move = "rotate(ball, 3.14159)"'),
        ('move = "ball.unit()"', "Write unit(...)", 'move = "unit(ball)"'),
        ('move = "vec(ball[0], 0)"', "v.x", 'move = "vec(ball.x, 0)"'),
        ('move = "[1, 0]"', "vec(x, y)", 'move = "vec(1, 0)"'),
        ('move = "2ball"', "2 * x", 'move = "2 * ball"'),
        ('move = "ball if last > 0 && nearest > 0 else goal"', "'and'", 'move = "ball"'),
        ('move = "ball if nearest = 1 else goal"', "==", 'move = "ball if nearest == 1 else goal"'),
        ('move = "ball if nearest > 0"', "needs an 'else'", 'move = "ball if nearest > 0 else goal"'),
        ('move = """\nif nearest > 0:\n  ball\nelse:\n  goal\n"""', "a if test else b", 'move = "ball"'),
        ('if nearest > 0:\n  move = "ball"\nelse:\n  move = "goal"', "a if test else b", 'move = "ball"'),
        ('import math\nmove = "ball"', "needs no import", 'move = "ball"'),
        ('move = "ball"\nmove = "goal"', "name of its own", 'move = "goal"'),
        ('move = "aim"\naim = "ball"', "Move the line for 'aim' above", 'aim = "ball"\nmove = "aim"'),
    ],
)
def test_a_mistake_gets_one_error_whose_fix_works(feedback, reader, tmp_path, wrong, fix, right):
    (problem,) = feedback(f'{HEAD}{wrong}\nkick = "goal"\n').problems
    assert fix in problem
    with pytest.raises(ArenaError) as in_play:
        Strategy.read(tmp_path / "mine.toml").compile(reader.engine)
    assert fix in str(in_play.value)
    assert feedback(f'{HEAD}{right}\nkick = "goal"\n').problems == []


def test_every_error_is_found_and_none_is_an_echo_of_another(feedback):
    text = (
        'gaem = "soccer"\n[program]\nfar = math.sqrt(ball.x ** 2 + pi)\nif far > 1:\n  aim = "ball"\n'
        'move = "far * aim + guard\nguard = "own_gaol"\n'
    )
    fixes = ["at each end", "`if` blocks", "quote is missing", "'game'?", "format = 1", "no line for 'kick'"]
    fixes += ["sqrt(...)", "no **", "3.14159", "Move the line for 'guard'", "'own_goal'?"]
    problems = feedback(text).problems
    assert len(problems) == len(fixes)
    assert all(fix in problem for fix, problem in zip(fixes, problems))


def test_a_missing_heading_and_each_players_errors(feedback):
    assert "[program]" in feedback('format = 1\ngame = "soccer"\nmove = "ball"\nkick = "goal"').problems[0]
    text = f'{HEAD}move = "bal"\nkick = "goal"\n[players.2.program]\nmove = "ball"\nkick = "gaol"'
    assert [problem.partition(":")[0] for problem in feedback(text).problems] == [
        "For player 2",
        "For the other players",
    ]


@pytest.mark.parametrize(
    ("test", "always"),
    [
        ("nearest", "true"),
        ("not nearest", "true"),
        ("mine", "true"),
        ("nearest == 0", "false"),
        ("nearest == False", "false"),
        ("last and ball.x > 0", "true"),
        ("nearest > 0", None),
        ("nearest == 1", None),
        ("nearest + last", None),
        ("ball.x", None),
    ],
)
def test_a_test_that_cannot_change(feedback, test, always):
    problems = feedback(f'{HEAD}mine = "nearest"\nmove = "ball if {test} else goal"\nkick = "goal"').problems
    assert [f"always {always}" in problem and "> 0`" in problem for problem in problems] == [True] * bool(always)


def test_an_inequality_that_cannot_change_is_only_a_note(feedback):
    found = feedback(f'{HEAD}move = "ball if nearest > 1 else goal"\nkick = "goal"')
    assert not found.problems
    assert "always false" in found.notes[0]


def test_built_in_strategies_are_sound(reader):
    for strategy in built_in_strategies(reader.engine, "team").values():
        assert reader.of_strategy(strategy).problems == []


@pytest.mark.parametrize(
    "body",
    ["x y\n" * 5000, f'move = "{"+".join(["z"] * 900)}"', f'move = "{"-" * 400}ball"', 'move = """ball', "[[", "a = '"],
    ids=range(6),
)
def test_a_hopeless_file_gets_a_bounded_list(feedback, body):
    assert 1 <= len(feedback(HEAD + body).problems) <= 50
