"""A league's page: what is recorded for it, and how it works in a real browser."""

import base64
import csv
import re
import threading
import zlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from browsers import DESKTOP, PHONE
from hands import write_game, write_hand, write_run

import arena
from arena.leagues import recording
from arena.matches.rules.engine import engine_of
from arena.matches.stepping.episode import Episode


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return write_game(tmp_path_factory.mktemp("game"))


def ladder(game, folder, count, **settings):
    """The higher number wins, so n00 is last."""
    entrants = [arena.Strategy(game="hands", name=f"n{n:02}", program={"hand": str(n / count)}) for n in range(count)]
    options = {"ladder": True} | settings.pop("options", {})
    return arena.league(game, entrants, options=options, seed=1, out=folder, **settings)


def recordings(league):
    """By pair of places: the episode's number, and its content."""
    page = (league.folder / "report.html").read_text(encoding="utf-8")
    found = re.findall(r'id="recording-(\d+)-(\d+)" data-episode="(\d+)">(.*?)<', page)
    return {(int(a), int(b)): (int(number), zlib.decompress(base64.b64decode(text))) for a, b, number, text in found}


def test_each_match_shows_an_episode_that_ended_as_it_did(game, tmp_path):
    league = ladder(game, tmp_path, 6, options={"luck": 2})
    engine, recorded = engine_of(game, league.options), recordings(league)
    assert len(recorded) == 15 and any(number > 1 for number, _ in recorded.values())
    for match in (match for match in league.matches if match.wins_a != match.wins_b):
        number, content = recorded[match.a, match.b]
        lineup = [league.strategies[place].compile(engine) for place in (match.a, match.b)]
        episode = Episode(engine, lineup, league.seed, number - 1)
        episode.advance()
        assert episode.by_side([match.wins_a, match.wins_b])[episode.winner] == max(match.wins_a, match.wins_b)
        assert b'"winner":%d' % episode.winner in content


def test_a_large_league_records_its_top_matches(game, tmp_path):
    assert {tuple(sorted(pair)) for pair in recordings(ladder(game, tmp_path, 33))} == {
        (a, b) for b in range(16) for a in range(b)
    }


@pytest.mark.parametrize("limit", ["MAX_SHAPES", "MAX_BYTES"])
def test_past_a_limit_the_final_is_what_is_kept(game, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(recording, limit, 1)
    league = ladder(game, tmp_path, 8, topology="single-elimination")
    assert [set(pair) for pair in recordings(league)] == [set(league.bracket[-1].rivals)]


def test_a_fault_in_drawing_loses_no_results(tmp_path, caplog):
    game = write_game(tmp_path)
    game.write_text(game.read_text().replace("Disc((0, 0), 0.5, 0)", "Disc((0, 0), 0.5, 'mauve')"))
    league = ladder(game, tmp_path / "out", 3)
    assert (len(league.matches), recordings(league)) == (3, {})
    assert "cannot show 3 of the matches" in caplog.text and "mauve" in caplog.text


def test_the_page_holds_no_source(game, tmp_path):
    write_hand(tmp_path / "class" / "good.toml", "0 * 7654321")
    write_hand(tmp_path / "class" / "unknown.toml", "0.7654321 + typo")
    write_hand(tmp_path / "class" / "unquoted.toml", '0.7654321"')
    league = arena.league(game, [tmp_path / "class", "stone"], out=tmp_path / "out")
    assert len(league.rejected) == 2 and all("7654321" in entry.reason for entry in league.rejected)
    ((_, content),) = recordings(league).values()
    page = (league.folder / "report.html").read_bytes()
    assert b"unquoted.toml" in page and b"7654321" not in page + content


@pytest.mark.parametrize("count", [4, 33])
def test_a_cell_plays_its_match_and_gives_the_command_in_the_csv(visit, game, tmp_path, count):
    league = ladder(game, tmp_path, count)
    page = visit(tmp_path / "report.html")

    def choose(row, column):
        if count == 4:
            page.locator(f'td[data-pair="{row},{column}"]').click()
        else:
            cell = {side: size / count for side, size in page.locator("#map").bounding_box().items()}
            page.locator("#map").click(
                position={"x": (column + 0.5) * cell["width"], "y": (row + 0.5) * cell["height"]}
            )

    choose(2, 1)
    page.get_by_text(f"Winner: {league.standings[1].name}").wait_for()
    assert set(page.locator(".name").all_text_contents()) == {league.standings[place].name for place in (1, 2)}
    page.keyboard.press("Escape")
    page.wait_for_function("!location.hash")

    choose(count - 1, count - 2)
    page.get_by_text("n00 against n01: won 0, drew 0, lost 16").wait_for()
    assert page.locator("canvas").is_visible() == (count == 4)
    with (tmp_path / "matches.csv").open(newline="") as file:
        (match,) = (row for row in csv.DictReader(file) if (row["a"], row["b"]) == ("n00", "n01"))
    assert page.locator("#command").text_content() == match["watch"]
    page.go_back()
    page.locator("dialog").wait_for(state="hidden")


def test_a_link_leads_to_a_match_of_the_page_alone_on_a_static_host(visit, game, tmp_path):
    ladder(game, tmp_path / "out", 3)
    (tmp_path / "site").mkdir()
    (tmp_path / "out" / "report.html").rename(tmp_path / "site" / "index.html")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        page = visit(f"http://127.0.0.1:{server.server_port}/#match-2-1")
    page.get_by_text("Winner: n01").wait_for()
    assert page.locator("#result").text_content().startswith("n00 against n01")


@pytest.mark.parametrize("size", [PHONE, (800, 900), DESKTOP])
def test_the_final_and_the_results_are_on_screen(visit, game, tmp_path, size):
    league = ladder(game, tmp_path, 20, topology="single-elimination")
    page = visit(tmp_path / "report.html", size)
    final = page.locator('.duel [data-pair="{},{}"]:visible'.format(*league.bracket[-1].rivals))
    for part in (final, page.get_by_role("columnheader", name="Lost")):
        box = part.bounding_box()
        assert 0 < box["x"] < box["x"] + box["width"] < size[0]
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]
    final.click()
    page.get_by_text("Winner: n19").wait_for()


def test_a_name_in_the_standings_lists_its_matches_as_text(visit, game, tmp_path):
    name = "<img src=x>"
    entrants = [arena.Strategy(game="hands", name=name, role="right", program={"hand": "0"}), "stone"]
    arena.league(game, entrants, options={"two_roles": True}, out=tmp_path)
    page = visit(tmp_path / "report.html", PHONE)
    page.locator(".standings").get_by_text(name).tap()
    assert page.locator("#opponents a").all_text_contents() == ["stonewon 16, drew 0, lost 0"]
    page.locator("#opponents a").tap()
    page.get_by_text(f"Winner: {name}").wait_for()
    assert page.locator("img").count() == 0


def test_a_run_report_plays_its_champion_on_a_phone(visit, game, tmp_path):
    run = write_run(tmp_path / "run", game, ["rock", "paper"])
    page = visit(arena.report(run.folder).page, PHONE)
    page.locator("canvas").scroll_into_view_if_needed()
    page.get_by_label("Play again").wait_for()
    assert "champion" in page.locator(".name").all_text_contents()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]


def test_bots_are_watchable_and_a_forfeit_is_explained_without_source(visit, game, tmp_path):
    (tmp_path / "paper.py").write_text("def act():\n    return {'hand': 0 * 7654321}\n")
    (tmp_path / "faulty.py").write_text("def act():\n    return {'hand': 7654321 / 0}\n")
    league = arena.league(game, [tmp_path / "paper.py", tmp_path / "faulty.py", "stone"], out=tmp_path / "out")
    assert [standing.name for standing in league.standings] == ["paper", "stone", "faulty"]
    assert list(recordings(league)) == [(0, 1)]
    page = visit(league.folder / "report.html")
    assert "7654321" not in page.content()
    assert re.match("faulty: 2 matches Against .* ZeroDivisionError", page.locator(".notice").text_content())
    assert page.locator("#opponents small").last.text_content().endswith("by forfeit")
    page.get_by_text("Watch the top match").click()
    page.get_by_text("Winner: paper").wait_for()


def test_record_sets_the_number_of_matches(game, tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "MAX_SHAPES", 1)
    assert [len(recordings(ladder(game, tmp_path / str(n), 4, record=n))) for n in (0, 3, 99)] == [0, 3, 6]
