import csv
import re

import numpy as np
import pytest
from hands import HANDS, write_game, write_run

import arena
from arena.coevolution.report.baselines import baseline_curve
from arena.coevolution.report.diagnosis import diagnose
from arena.coevolution.report.notices import notices_of
from arena.errors import ArenaError
from arena.matches.rules.engine import engine_of
from arena.pages.page import chart, legend, svg, write_csv


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def kinds(run):
    return {notice.kind for notice in notices_of(diagnose(run, None, None, 1, 1))}


@pytest.mark.parametrize("two_roles", [False, True])
def test_constructed_runs_get_their_notices(game, tmp_path, two_roles):
    ladder, rising = {"ladder": True, "luck": 1, "two_roles": two_roles}, np.linspace(-1, 1, 44).tolist()
    assert kinds(write_run(tmp_path / "healthy", game, rising, **ladder)) == set()
    falls = write_run(tmp_path / "falls", game, rising + [-1] * 20, **ladder)
    assert kinds(falls) == {"forgetting", "loses to a script"}
    assert kinds(write_run(tmp_path / "flat", game, [0] * 20, ties=1, **ladder)) == {"lost gradient"}
    # With 88 generations, 30 evenly spaced samples would all be rock.
    assert "cycling" in kinds(write_run(tmp_path / "cycles", game, ([*HANDS] * 30)[:88], two_roles=two_roles))


@pytest.mark.parametrize("two_roles", [False, True])
def test_a_point_of_a_curve_is_the_match_that_play_gives(game, tmp_path, two_roles):
    options = {"ladder": True, "luck": 2, "two_roles": two_roles}
    run = write_run(tmp_path / "run", game, [-0.5, 0, 0.5], **options)
    curves = baseline_curve(engine_of(game, options), run, [3, 1], 7)
    assert len(curves) == 2 * len(run.roles)
    for curve in curves:
        side = run.roles.index(curve.role)
        for generation, success, score in zip([3, 1], curve.success, curve.score):
            pair = [f"{run.folder}@{generation}", curve.baseline][:: 1 - 2 * side]
            played = arena.play(game, *pair, options=options, seed=7, episodes=64)
            assert (success, score) == ((played.wins[side] + played.draws / 2) / 64, played.scores[side])
    with pytest.raises(ArenaError, match="no generation 4"):
        baseline_curve(engine_of(game, options), run, [4], 7)


def test_a_report_is_self_contained_and_leaves_the_run_alone(cli, game, tmp_path):
    run = tmp_path / "R&D"
    arena.evolve(game, options={"two_roles": True, "motto": "<b>x"}, generations=3, population=8, seed=1, out=run)
    before = {path: path.read_bytes() for path in run.rglob("*") if path.is_file()}
    assert cli("report", run).code == 0
    del before[run / "run-files.txt"]  # it lists the report too
    assert all(path.read_bytes() == content for path, content in before.items())
    page = (run / "report.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("R&amp;D", "&lt;b&gt;x", "<arena-player", "<b>hand</b> = ", "answer"))
    assert not re.search(r'(src|href)="(?!data:|#)|url\((?!#)', page)
    assert len(rows(run / "report" / "generations.csv")) == 6
    assert len(rows(run / "report" / "ancestors.csv")) == 9
    assert {row["generation"] for row in rows(run / "report" / "baselines.csv")} == {"1", "2", "3", "champion"}
    assert {(row["measure"], row["value"]) for row in rows(run / "report" / "measures.csv")} == {("answer", "42.0")}


def test_one_generation_and_half_of_the_next_of_a_game_that_cannot_be_drawn(tmp_path):
    game = write_game(tmp_path)
    game.write_text(game.read_text().replace("def draw(", "def sketch("))
    run = write_run(tmp_path / "run", game, ["paper"])
    with (run.folder / "generations.jsonl").open("a") as log:
        log.write('{"generation": 2, "mat')
    with run.writing():
        page = arena.report(run.folder).page.read_text(encoding="utf-8")
    assert all(text in page for text in ("has not finished", "Too early", "There is no clip"))


@pytest.mark.parametrize(("compiled", "points", "episodes"), [(True, 60, 64), (False, 8, 8)])
def test_the_work_for_a_long_run_is_bounded(tmp_path, compiled, points, episodes):
    run = write_run(tmp_path / "run", write_game(tmp_path, compiled), ["paper"] * 5000)
    diagnosis = diagnose(run, None, None, 1, 1)
    assert {(len(curve.generations), curve.episodes) for curve in diagnosis.curves} == {(points, episodes)}
    assert len(diagnosis.ancestors.generations) == points // 2
    assert len(diagnosis.history["hand"]["diversity"]) == 5000


def test_what_cannot_be_reported_on_gets_a_message(cli, game, tmp_path):
    write_run(tmp_path / "$empty", game, [])
    write_run(tmp_path / "damaged", game, ["rock"]).append({"generation": 2})
    hint = "no generation yet. Wait for one, or run: arena resume '$empty'"
    for folder, message in [("$empty", hint), ("damaged", "is damaged"), (".", "not a run folder")]:
        result = cli("report", folder)
        assert result.code == 2
        assert message in result.err


def test_text_stays_text_in_charts_and_csv(tmp_path):
    figure, axes = chart("$\\oops$")
    axes.bar(["$1 to $2"], [1], label="<script>")
    legend(axes)
    assert all(text in svg(figure) for text in ("$\\oops$", "$1 to $2", "&lt;script&gt;"))
    path = write_csv(tmp_path / "a.csv", ["=a", "b", "c", "d"], [["\t@x", -1.5, "Zoë,\n-", None]])
    assert rows(path) == [{"'=a": "'\t@x", "b": "-1.5", "c": "Zoë,\n-", "d": ""}]


def test_draws_are_not_reported_as_wins_and_repeats_narrow_no_interval(game, tmp_path):
    run = write_run(tmp_path / "run", game, ["rock"])
    page = arena.report(run.folder, episodes=1000).page.read_text(encoding="utf-8")
    row = re.search(r"<td>stone</td>.*?</tr>", page, re.DOTALL)[0]
    assert re.sub(r"<.*?>", " ", row).split() == ["stone", "0", "1,000", "0", "50%", "9", "to", "91", "0"]
    assert "episodes won" not in page.lower()
    last = rows(run.folder / "report" / "baselines.csv")[-1]
    assert [last[name] for name in ("baseline", "wins", "draws", "losses")] == ["stone", "0", "1000", "0"]


def test_a_games_own_baseline_is_scripted_whatever_its_name(tmp_path):
    game = write_game(tmp_path)
    game.write_text(game.read_text().replace('"stone"', '"anti-champion"'))
    curves = baseline_curve(engine_of(game), write_run(tmp_path / "run", game, ["paper"]), [1], 1)
    assert [curve.baseline for curve in curves] == ["random", "anti-champion"]


def test_a_game_that_fails_to_draw_leaves_no_full_path_in_the_report(tmp_path, monkeypatch):
    game = write_game(tmp_path)
    game.write_text(game.read_text().replace("return [Disc(", "return [Disk("))
    options = {"motto": str(tmp_path / "motto.txt")}
    arena.evolve(game, options=options, generations=1, population=4, seed=1, out=tmp_path / "run")
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    page = arena.report(tmp_path / "run").page.read_text(encoding="utf-8")
    assert "Disk" in page
    assert tmp_path.name not in page
