import html
import re
import tomllib

import pytest
from hands import write_game, write_run
from pins.runs import GAME

import arena
from arena.coevolution.influence import sense_shares
from arena.matches.rules.engine import engine_of
from arena.matches.strategies.game_runs import GameRun
from arena.matches.strategies.readable import main_senses, with_main_senses
from arena.matches.strategies.strategy import Strategy
from arena.viewer.inspector import Inspector
from arena.viewer.playback import Timeline
from arena.viewer.shows import MatchShow


@pytest.fixture(scope="module")
def tuned_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hybrid") / "run"
    arena.evolve(GAME, generations=24, population=48, episodes=4, seed=1, threads=1, out=folder)
    return folder, arena.report(folder, samples=6).page.read_text(encoding="utf-8")


def test_the_file_show_and_the_report_have_one_text(tuned_run):
    folder, page = tuned_run
    file = GameRun(folder).champion_file("runner")
    saved = Strategy.read(file)
    assert arena.show(folder) == arena.show(file, game=GAME) == file.read_text(encoding="utf-8")
    assert not re.search(r"part\d|\+ -|\b1 \*", saved.text().replace(".1 *", ""))
    printed = re.search(r'<pre class="program">(.*?)</pre>', page, re.DOTALL)[1]
    assert html.unescape(re.sub("</?b>", "", printed)).strip() == saved.text()
    assert main_senses(saved)[0].startswith("flag")
    assert ", ".join(main_senses(saved)) in page


def test_a_generation_is_shown_readably_and_plays_the_same(tuned_run):
    name = f"{tuned_run[0]}@24"
    shown = Strategy(game="race", program=tomllib.loads(arena.show(name))["program"])
    assert shown.program != GameRun(tuned_run[0]).champion("runner", 24).program
    first, second = (arena.play(GAME, player, "direct", episodes=64, seed=1).scores for player in (name, shown))
    assert first == second


def test_the_report_of_a_hybrid_run_has_its_counter_and_no_talk_of_archives(tuned_run):
    folder, page = tuned_run
    assert all(text in page for text in ("A counter takes", "20 shaded generations", "first populations"))
    assert "larger archive" not in page
    share = float((folder / "report" / "counters.csv").read_text(encoding="utf-8").splitlines()[1].split(",")[1])
    played = arena.play(GAME, folder / "report" / "counter.toml", folder, episodes=2000, seed=3)
    assert (played.wins[0] + played.draws / 2) / 2000 == pytest.approx(share, abs=0.05)


def test_a_sense_matters_by_its_effect_and_not_by_its_weight():
    engine = engine_of(GAME)
    move = "0.5 * flag + 0.1 * rival + (9 * noise_vector if points > 99 else vec(0, 0))"
    program = Strategy(game="race", program={"move": move}).compile(engine)
    shares = sense_shares(engine, 0, program, [program])
    assert shares.keys() == {"flag", "rival"}
    assert shares["flag"] > 0.8
    assert sum(shares.values()) == pytest.approx(1)


@pytest.mark.parametrize("two_roles", [False, True])
def test_a_champion_that_loses_to_a_script_gets_a_notice(game, tmp_path, two_roles):
    def texts(hand):
        run = write_run(tmp_path / str(hand), game, [hand], ladder=True, luck=0.1, two_roles=two_roles)
        return [notice.text for notice in arena.report(run.folder).notices if notice.kind == "loses to a script"]

    assert ["random" in text and "stone" not in text for text in texts(-0.9)] == [True] * (1 + two_roles)
    assert not texts(1)


def test_a_slow_game_is_not_attacked(tmp_path):
    game = write_game(tmp_path, compiled=False)
    game.write_text(game.read_text().replace("steps = 1", "steps = 100"))
    page = arena.report(write_run(tmp_path / "run", game, ["rock"]).folder, episodes=2).page
    assert "too slow for a search" in page.read_text(encoding="utf-8")


def test_the_inspector_shows_the_same_lines_and_senses():
    lines = {"part1": "gap if last > 0 else ball", "move": "ball + -2 * goal + 0.5 * mate + -0.25 * cover + part1"}
    evolved = Strategy(game="soccer", senses=["ball"], program=lines | {"kick": "goal"})
    evolved = with_main_senses(evolved, {"ball": 0.3, "goal": 0.69, "gap": 0.01})
    entry = MatchShow(engine_of("soccer"), [evolved, "random"], 1, None).entries(1)[0]
    sections = {section.title: section.rows for section in Inspector(0, 0, 0).sections(Timeline(entry), 0)}
    assert [row.text for row in sections["Senses that matter most"]] == ["goal 69%", "ball 30%"]
    names = {row.text.split(" = ")[0] for row in sections["Program"] if not row.depth}
    assert names == tomllib.loads(arena.show(evolved))["program"].keys() == {"move", "kick", "move_by_last"}
    total, *terms = sections["Program"][:6]
    assert [row.text for row in terms] == ["-2 * goal", "ball", "0.5 * mate", "-0.25 * cover", "move_by_last"]
    assert sum(row.value.x for row in terms) == pytest.approx(total.value.x, abs=1e-5)
