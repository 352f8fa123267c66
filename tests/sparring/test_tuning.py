import re
import tomllib
from pathlib import Path

import pytest
from hands import write_game
from pins.runs import GAME

import arena
from arena.coevolution.sparring.numbers import replaced, with_text, written_numbers
from arena.matches.rules.engine import engine_of
from arena.matches.strategies.finding import built_in_strategies
from arena.matches.strategies.strategy import Strategy

NUMBER = re.compile(r"-?[\d.]+")
WRITTEN = """\
format = 1   # version 1
game = "race"
about = "Zoë's 2nd try, 0.25 of the way"

[program]
pull2 = 0.05            # used twice
unused = "7 * points"
is_on = "1 if 3 > 2 else 0"
move = '''
    pull2 * flag + pull2*flag   # was 0.5
    + (-0.30 * rival if is_on > 0.5 else 4.0 * rival)'''
""".replace("\n", "\r\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_numbers_change_and_the_gain_is_real(cli, encoding):
    Path("mine.toml").write_bytes(WRITTEN.encode(encoding))
    result = cli("tune", GAME, "mine.toml", "--against", "direct", "--budget", 1500, "--seed", 1, "--json").json
    assert result["strategy"] == "mine-tuned.toml"
    assert result["matches"] <= 1500
    content = Path("mine-tuned.toml").read_bytes()
    text = content.decode(encoding)
    assert content == text.encode(encoding)
    assert NUMBER.sub("", text) == NUMBER.sub("", WRITTEN)
    changed = {old: new for old, new in zip(NUMBER.findall(WRITTEN), NUMBER.findall(text)) if old != new}
    assert changed.keys() == {"0.05", "-0.30"}
    assert all(len(new.lstrip("-0.").replace(".", "")) <= 3 for new in changed.values())
    before, after = (
        arena.play(GAME, name, "direct", episodes=2000, seed=9) for name in ("mine.toml", "mine-tuned.toml")
    )
    assert [before.scores[0], after.scores[0]] == pytest.approx([result["before"], result["after"]], abs=0.4)
    assert after.scores[0] > before.scores[0] + 2


@pytest.mark.parametrize("game", ["soccer", "connect-four", "predator-prey"])
def test_the_numbers_found_in_a_file_are_those_of_its_program(game):
    engine = engine_of(game)
    for strategy in built_in_strategies(engine, engine.roles[-1].name).values():
        text = strategy.to_toml()
        program, numbers = written_numbers(text, strategy, engine)
        assert program.key() == strategy.compile(engine).key()
        new = {(number.begin, number.end): str((-1) ** index * (index + 0.5)) for index, number in enumerate(numbers)}
        for number, value in zip(numbers, new.values()):
            program.constants[number.positions] = float(value)
        assert program.key() == with_text(strategy, replaced(text, new)).compile(engine).key()


def test_memory_and_the_programs_of_single_players_are_tuned(tmp_path):
    text = 'format = 2\ngame = "race"\n[options]\nmade = 2020-01-02\n[players.1.memory]\nseen = [0.5, 0]\n'
    (tmp_path / "mine.toml").write_text(text + '[players.1.program]\nseen = "flag"\nmove = "0.01 * seen"\n')
    tuned = arena.tune(GAME, tmp_path / "mine.toml", budget=600, seed=1)
    assert tuned.text.startswith(text)
    assert [old for old, _ in tuned.changes] == ["0.01"]
    assert tuned.strategy.players[1].program == tomllib.loads(tuned.text)["players"]["1"]["program"]
    assert tuned.after > tuned.before


def test_it_keeps_the_old_numbers_where_shaping_leads_astray(tmp_path):
    mine = Strategy(game="hands", program={"hand": "0.5"})
    tuned = arena.tune(write_game(tmp_path), mine, options={"ladder": True}, budget=500, seed=1)
    assert (tuned.text, tuned.changes, tuned.after) == (mine.to_toml(), [], tuned.before)
    assert tuned.opponents == ["stone", "strategy"]


@pytest.mark.parametrize("budget", [100, 101, 333, 3500])
def test_a_budget_holds_and_threads_change_nothing(budget):
    mine = Strategy(game="race", role="tortoise", program={"move": "0.1 * flag + 0.2 * rival"})
    against = ["direct", "random", lambda flag: {"move": flag}][: 3 if budget < 200 else 2]
    one, two = (
        arena.tune(GAME, mine, against=against, options={"uneven": True}, budget=budget, seed=1, threads=threads)
        for threads in (1, 2)
    )
    assert one == two
    assert 0.7 * budget < one.matches <= budget


def test_nothing_is_overwritten_unasked_and_bad_input_is_explained(cli):
    Path("mine.toml").write_text(WRITTEN, encoding="utf-8", newline="")
    Path("mine-tuned.toml").write_text("precious")
    Path("bot.py").write_text("def act(flag):\n    return {'move': 2 * flag}\n")
    for words, message in [
        (["mine.toml", "--out", "mine.toml"], "--overwrite"),
        (["mine.toml", "--budget", 5], "from 100"),
        (["mine.toml", "--against", "nobody"], "is no file"),
        (["direct"], "no numbers"),
        (["bot.py"], "is Python"),
    ]:
        refused = cli("tune", GAME, *words)
        assert (refused.code, message in refused.err) == (2, True), refused.err
    assert "mine-tuned-2.toml" in cli("tune", GAME, "mine.toml", "--budget", 200).out
    assert (Path("mine-tuned.toml").read_text(), Path("mine.toml").read_bytes()) == ("precious", WRITTEN.encode())
