"""A run from someone else is only data, and a run keeps the rules that it was evolved under."""

import json
import py_compile
import shutil
import tempfile
from pathlib import Path

import pytest

import arena
from arena import ArenaError
from arena.game.loader import forget_games
from arena.matches.strategies.game_runs import GameRun
from arena.store.runs import Run

TINY = {"population": 4, "generations": 2, "episodes": 2, "opponents": 1, "seed": 1, "threads": 1}
GAME = """
from dataclasses import dataclass
from pathlib import Path

import arena
from prizes import PRIZE

Path("ran").touch()


@dataclass
class State:
    gain: float = 0.0


class Bids(arena.Game):
    compiled = False
    steps = 1
    bonus: int = 0
    floor: int = 0

    def roles(self):
        return [arena.Role("bidder", actions={"bid": float})]

    def start(self, random):
        return State()

    def sense(self, state, side, player):
        return {"prize": PRIZE}

    def step(self, state, actions, random):
        return State(PRIZE + self.bonus)

    def score(self, state):
        return state.gain, state.gain

    def draw(self, state):
        return [arena.Disc((0, 0), 0.5)]
"""
USES = {
    "resume": lambda **how: arena.resume("run", generations=3, threads=1, **how),
    "report": lambda **how: arena.report("run", samples=2, episodes=2, threads=1, **how),
    "watch": lambda **how: arena.watch("run", export="run.png", width=160, threads=1, **how),
}


@pytest.fixture
def own_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ARENA_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.syspath_prepend(tmp_path)  # as in a notebook
    Path("bids.py").write_text(GAME)
    Path("prizes.py").write_text("PRIZE = 1\n")
    arena.evolve("bids.py", options={"floor": 5}, out="run", **TINY)
    Path("ran").unlink()
    forget_games()


@pytest.fixture
def received(own_run, tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_DATA_DIR", str(tmp_path / "another user"))


def edit(file, old, new):
    assert old in Path(file).read_text()
    Path(file).write_text(Path(file).read_text().replace(old, new))


def prize(game):
    return arena.play(game, "random", "random", episodes=2, threads=1).scores[0]


@pytest.mark.parametrize("use", USES)
def test_a_stranger_s_code_runs_only_with_trust(received, use):
    with pytest.raises(ArenaError, match="--trust"):
        USES[use]()
    assert not Path("ran").exists()
    USES[use](trust=True)
    assert Path("ran").exists()
    with pytest.raises(ArenaError, match="--trust"):
        GameRun("run").load_game()


@pytest.mark.parametrize("command", [["resume"], ["watch", "--export", "run.png", "--width", 160]])
def test_the_commands_take_trust(received, cli, command):
    assert cli(*command, "run", "--threads", 1).code == 2
    assert cli(*command, "run", "--threads", 1, "--trust").code == 0
    assert cli("show", "run", "--trust").code == 0


def test_code_that_the_user_has_named_opens_wherever_it_was(received):
    Path("elsewhere").mkdir()
    shutil.move("prizes.py", "elsewhere")
    arena.load_game(shutil.move("bids.py", "elsewhere/other_name.py"))
    shutil.rmtree("elsewhere")
    assert prize(GameRun("run").load_game()) == 1


@pytest.mark.parametrize("file", ["bids.py", "prizes.py", "dataclasses.py", "prizes/__init__.py"])
def test_a_change_to_any_carried_module_ends_the_trust(own_run, file):
    Path("run/game/prizes").mkdir()
    with Path("run/game", file).open("a") as code:
        code.write("\nPRIZE = 2\n")
    with pytest.raises(ArenaError, match="--trust"):
        GameRun("run").load_game()
    assert not Path("ran").exists()


def test_compiled_files_beside_trusted_code_do_not_run(own_run):
    Path("bids.py").unlink()
    edit("run/game/prizes.py", "1", "7")
    py_compile.compile("run/game/prizes.py", invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    edit("run/game/prizes.py", "7", "1")
    assert prize(GameRun("run").load_game()) == 1


@pytest.mark.parametrize("source", ["bids.py", "game/bids.py", "{here}/bids.py", "../bids.py"])
@pytest.mark.parametrize("number", [1, 2])
def test_a_built_in_name_does_not_vouch_for_code(received, source, number):
    changes = {"format": number, "game": "pursuit", "source": source.format(here=Path.cwd())}
    Run("run").describe(Run("run").description | changes)
    with pytest.raises(ArenaError, match=r"--trust|missing|leads out"):
        GameRun("run").load_game()
    assert "bid = " in arena.show("run@1")
    assert not Path("ran").exists()


@pytest.mark.parametrize("strategy", ["run", "run@1", "run/champions/bidder.toml"])
def test_show_runs_no_code_and_shows_what_the_game_would(own_run, strategy):
    shown = {format: arena.show(strategy, format=format, raw=True) for format in ("text", "python", "dot")}
    assert not Path("ran").exists()
    assert shown == {format: arena.show(strategy, format=format, raw=True, game="bids.py") for format in shown}


def test_show_simplifies_a_run_without_its_game(own_run):
    edit("run/champions/bidder.toml", 'bid = "', 'bid = "prize + 2 * 3" # ')
    assert arena.show("run") == arena.show("run", game="bids.py") != arena.show("run", raw=True)


def test_a_program_with_vectors_and_a_game_s_own_functions_is_shown(tmp_path):
    lines = {"move": "unit(ball) / gap + 2 * (1, ball.x)", "kick": "cube(gap) if gap > 1 else length(move)"}
    strategy = arena.Strategy(game="mine", program=lines)
    exec(arena.show(strategy, format="python"), module := {})
    module["cube"] = lambda x: x**3
    actions = module["act"](ball=arena.Vec(3.0, 4.0), gap=2.0)
    assert (tuple(actions["move"]), actions["kick"]) == (pytest.approx((2.3, 6.4)), 8)
    assert 'label="cube"' in arena.show(strategy, format="dot")
    with pytest.raises(ArenaError, match="cannot name"):
        arena.show(arena.Strategy(game="mine", program={'a": print(), "b': "1"}), format="python")


def test_a_read_only_home_stops_nothing(own_run, tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_DATA_DIR", str(tmp_path / "bids.py" / "no folder can be here"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    arena.evolve("bids.py", out="second", **TINY)
    assert arena.resume("second", generations=3, threads=1).generations == 3


def test_a_run_holds_no_full_path(own_run, tmp_path):
    arena.evolve(tmp_path / "bids.py", start=[tmp_path / "run"], out=tmp_path / "second", **TINY)
    arena.report(tmp_path / "second", samples=2, episodes=2, threads=1)
    files = [path for path in Path("second").rglob("*") if path.is_file()]
    assert len(files) > 8 and [path for path in files if tmp_path.name.encode() in path.read_bytes()] == []


@pytest.mark.parametrize(
    "change",
    [("prizes.py", "1", "10"), ("bids.py", "(PRIZE +", "(10 +"), ("bids.py", "bonus: int = 0", "bonus: int = 9")],
)
def test_a_run_keeps_its_rules_until_it_is_given_new_ones(own_run, caplog, change):
    old = {file: Path(file).read_bytes() for file in ("bids.py", "prizes.py")}
    edit(*change)
    assert prize("bids.py") == 10
    arena.resume("run", generations=3, threads=1)
    assert prize(GameRun("run").load_game()) == 1
    assert "has changed since" in caplog.text and "--game" in caplog.text

    arena.resume("run", generations=4, threads=1, game="bids.py")
    caplog.clear()
    game = GameRun("run").load_game()
    assert (prize(game), game.floor, caplog.text) == (10, 5, "")
    assert {file: Path("run/game", file).read_bytes() for file in old} == old
    assert all(Path("run/game-2", file).read_bytes() == Path(file).read_bytes() for file in old)
    assert json.loads(Path("run/run.json").read_bytes())["earlier_rules"][0]["last_generation"] == 3


def test_a_report_under_new_rules_keeps_both_and_leaves_the_run_its_own(own_run):
    edit("bids.py", "(PRIZE +", "(123.25 +")
    USES["report"](game=shutil.copy("bids.py", "second_try.py"))
    assert "123.25" in Path("run/report/baselines.csv").read_text()
    assert Path("run/game-2/second_try.py").read_bytes() == Path("bids.py").read_bytes()
    assert prize(GameRun("run").load_game()) == 1


def test_kept_rules_still_find_the_user_s_data_files(own_run):
    Path("prize.txt").write_text("3")
    Path("prizes.py").write_text(
        "from pathlib import Path\nPRIZE = int(Path(__file__).with_name('prize.txt').read_text())"
    )
    arena.evolve("bids.py", out="run", overwrite=True, **TINY)
    edit("bids.py", "(PRIZE +", "(10 +")
    assert prize(GameRun("run").load_game()) == 3


def test_another_game_is_refused(own_run):
    with pytest.raises(ArenaError, match=r"a run of bids \(bidder\), not of pursuit"):
        USES["resume"](game="pursuit")
    assert Run("run").description["settings"]["generations"] == 2


def test_a_game_from_a_notebook_is_given_again(own_run):
    exec(GAME, cell := {"__name__": "__main__"})
    whole = arena.evolve(cell["Bids"](floor=2), **TINY | {"generations": 3})
    arena.evolve(cell["Bids"](floor=2), out="run", overwrite=True, **TINY)
    with pytest.raises(ArenaError, match="game=YourGame"):
        USES["report"]()
    assert USES["resume"](game=cell["Bids"]()).champions == whole.champions
    assert USES["report"](game=cell["Bids"]).page.is_file()
    assert "bid = " in arena.show("run")
