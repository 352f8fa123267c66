"""Runs against given opponents, and what reads their folders."""

import shutil
from pathlib import Path

import pytest
from pins.runs import GAME

import arena
from arena.matches.strategies.game_runs import GameRun
from arena.viewer.browsing import RunShow

SMALL = {"population": 12, "episodes": 2, "max_nodes": 20, "elites": 2, "seed": 1, "threads": 1}
UNEVEN = {"uneven": True}
BOT = "from pace import PACE\nROLE = 'hare'\n\ndef act(flag):\n    return {'move': flag * PACE}\n"


def write_bot(folder):
    folder.mkdir(exist_ok=True)
    (folder / "pace.py").write_text("PACE = 0.1\n")
    (folder / "lazy.py").write_text(BOT)
    return folder / "lazy.py"


def lazy(flag):
    return {"move": flag * 0.1}


def programs(result):
    return {role: champion.program for role, champion in result.champions.items()}


@pytest.mark.parametrize(("method", "generations"), [("plain", 8), ("hybrid", 22)])
def test_a_run_against_a_bot_beats_it_and_resumes_from_its_own_copy(tmp_path, method, generations):
    bot = write_bot(tmp_path / "bots")
    settings = SMALL | {"method": method, "options": UNEVEN, "against": bot}
    whole = arena.evolve(GAME, generations=generations, **settings)
    assert list(whole.champions) == ["tortoise"]
    assert arena.play(GAME, bot, whole.champions["tortoise"], options=UNEVEN, episodes=64, seed=5).scores[1] > 0

    arena.evolve(GAME, generations=generations - 1, out=tmp_path / "run", **settings)
    (bot.parent / "pace.py").write_text("PACE = 9\n")
    resumed = arena.resume(tmp_path / "run", generations=generations, threads=1)
    assert (programs(resumed), resumed.all_matches) == (programs(whole), whole.all_matches)


@pytest.mark.parametrize("options", [{}, UNEVEN])
def test_plain_members_meet_each_opponent_once_and_keep_to_the_budget(options):
    result = arena.evolve(GAME, options=options, method="plain", against=["direct", "random"], budget=700, **SMALL)
    assert result.matches == result.generations * 12 * 2 * len(result.champions)
    assert result.matches < result.all_matches <= 700
    assert len(result.champions) == 1 + bool(options)


def test_defaults_shrink_against_a_bot_and_given_settings_stay():
    def settings(**given):
        return arena.evolve(GAME, callback=lambda _: True, **given).settings

    slow, own, usual = (
        settings(against=lazy),
        settings(against=lazy, episodes=8, budget=900),
        settings(against="direct"),
    )
    assert (slow.population, slow.episodes, slow.time) == (48, 2, 60)
    assert (own.population, own.episodes, own.time, own.budget) == (48, 8, None, 900)
    assert (usual.episodes, usual.time) == (16, None)


def test_plain_refuses_what_needs_peers():
    with pytest.raises(arena.ArenaError, match="Leave out --surrogate or --against"):
        arena.evolve(GAME, against="direct", surrogate=True, generations=1, **SMALL)


def test_a_function_is_given_again_to_resume(tmp_path):
    run, settings = tmp_path / "run", SMALL | {"method": "plain", "against": [lazy, "direct"]}
    arena.evolve(GAME, generations=2, out=run, **settings)
    with pytest.raises(arena.ArenaError, match=r"against=\.\.\."):
        arena.resume(run, generations=3)
    with pytest.raises(arena.ArenaError, match="was run against lazy, direct"):
        arena.resume(run, generations=3, against="random")
    resumed = arena.resume(run, generations=3, against=[lazy, "direct"])
    assert programs(resumed) == programs(arena.evolve(GAME, generations=3, **settings))
    assert "Evolved against lazy, direct" in arena.report(run).page.read_text(encoding="utf-8")


def test_the_bot_in_a_received_run_runs_only_on_trust(cli, tmp_path, monkeypatch):
    bot = write_bot(tmp_path / "bots")
    bot.write_text(f"open('ran', 'w').close()\n{BOT}")
    arena.evolve(GAME, options=UNEVEN, method="plain", against=bot, generations=2, out="run", **SMALL)
    shutil.rmtree(bot.parent)
    Path("ran").unlink()
    monkeypatch.setenv("ARENA_DATA_DIR", str(tmp_path / "another user"))
    arena.load_game(GAME)  # who knows the game, but not the bot
    for command in (["resume", "run", "--generations", 3], ["report", "run"], ["watch", "run", "--export", "a.png"]):
        refused = cli(*command)
        assert (refused.code, "--trust" in refused.err, "lazy.py" in refused.err) == (2, True, True)
    assert cli("show", "run").code == cli("play", GAME, "direct", "run", "--set", "uneven=true").code == 0
    assert not Path("ran").exists()
    assert cli("resume", "run", "--generations", 3, "--trust", "--json").json["generations"] == 3
    assert Path("ran").exists()


@pytest.mark.parametrize("is_bot", [False, True])
def test_a_lone_role_is_watched_reported_and_entered_with_its_opponent(cli, tmp_path, is_bot):
    opponent = write_bot(tmp_path)
    if not is_bot:  # it has the name of a script, and must not be taken for it
        opponent = arena.Strategy(game="race", role="hare", program={"move": "rival"}, name="direct")
    name = "lazy" if is_bot else "direct (2)"
    arena.evolve(GAME, options=UNEVEN, against=opponent, generations=3, out="run", **SMALL)
    assert [path.name for path in Path("run/champions").iterdir()] == ["tortoise.toml"]

    for view in ("stages", "duel", "latest"):
        show = RunShow(GameRun("run"), 1, 1, view)
        show.other_role()
        pairs = [entry.recording.names for entry in show.entries(show.opening())]
        assert all(first == name and second.startswith("generation") for first, second in pairs)
    with pytest.raises(arena.ArenaError, match="evolved no hare"):
        RunShow(GameRun("run"), 1, 1, role="hare")

    page = arena.report("run").page.read_text(encoding="utf-8")
    assert f"<td>{name}<small>given</small>" in page
    assert "their ancestors" not in page
    assert cli("play", GAME, "direct", "run@2", "--set", "uneven=true").code == 0
    assert 'role = "tortoise"' in cli("show", "run@2").out
    league = arena.league(GAME, ["run", "run@1..2", "direct"], options=UNEVEN, seed=1)
    assert not league.rejected
    assert {s.name for s in league.standings if s.role == "tortoise"} == {"run", "run@1", "run@2", "direct"}


def test_a_team_with_a_bot_in_it_is_kept_whole(tmp_path):
    (tmp_path / "still.py").write_text("def act(ball):\n    return {'move': 0 * ball, 'kick': ball}\n")
    settings = SMALL | {"method": "plain", "options": {"steps": 20}}
    settings["against"] = arena.Team("chaser", tmp_path / "still.py", "keeper")
    whole = arena.evolve("soccer", generations=3, **settings)
    arena.evolve("soccer", generations=2, out=tmp_path / "run", **settings)
    (tmp_path / "still.py").unlink()
    assert programs(arena.resume(tmp_path / "run", generations=3)) == programs(whole)
