import pytest
from hands import write_hand, write_run

import arena
from arena.errors import ArenaError


def names(league):
    return {standing.name for standing in league.standings}


def test_bad_entries_among_thirty_are_listed_and_namesakes_told_apart(cli, game, tmp_path):
    folder = tmp_path / "class"
    for number in range(24):
        write_hand(folder / f"pupil{number}.toml", number / 30)
    write_hand(folder / "ann" / "mine.toml", "rock")
    write_hand(folder / "bob" / "mine.toml", "paper")
    write_hand(folder / "typo.toml", "nois")
    (folder / "broken.toml").write_text("format = [")
    (folder / "soccer.toml").write_text('format = 1\ngame = "soccer"\n[program]\nmove = "ball"\n')
    (folder / "essay.docx").write_bytes(b"PK\xff\xfe")
    (folder / ".DS_Store").write_bytes(b"\0")
    result = cli("league", game, "class", "missing.toml", "--json").json
    entered = {standing["name"] for standing in result["standings"]}
    assert len(entered) == 26
    assert {"ann/mine", "bob/mine"} < entered
    reasons = {entry["name"].replace("\\", "/"): entry["reason"] for entry in result["rejected"]}
    assert len(reasons) == 5
    assert "Did you mean 'noise'" in reasons["class/typo.toml"]
    assert "not valid TOML" in reasons["class/broken.toml"]
    assert "for soccer, not for hands" in reasons["class/soccer.toml"]
    assert "not a strategy file" in reasons["class/essay.docx"]
    assert "no file" in reasons["missing.toml"]


def test_a_file_named_like_a_built_in_and_nameless_strategies_are_told_apart(game, tmp_path):
    unnamed = [arena.Strategy(game="hands", program={"hand": hand}) for hand in "01"]
    league = arena.league(game, ["stone", write_hand(tmp_path / "own" / "stone.toml", "paper"), *unnamed])
    assert names(league) == {"stone", "own/stone", "strategy", "strategy (2)"}


def test_what_is_entered_twice_plays_once(game, tmp_path):
    file = write_hand(tmp_path / "a.toml", "paper")
    assert len(arena.league(game, [file, tmp_path, "random", "random"]).standings) == 2


@pytest.mark.parametrize(
    ("suffix", "generations"),
    [("@12", [12]), ("@10..20:5", [10, 15, 20]), ("@28..", [28, 29, 30]), ("@..:14", [1, 15, 29]), ("@..2", [1, 2])],
)
def test_generations_of_a_run(game, tmp_path, suffix, generations):
    run = write_run(tmp_path / "run", game, [n / 32 for n in range(1, 31)])
    league = arena.league(game, ["random", f"{run.folder}{suffix}"])
    hands = {s.name: strategy.program["hand"] for s, strategy in zip(league.standings, league.strategies)}
    assert hands == {"random": "noise"} | {f"run@{n}": str(n / 32) for n in generations}


@pytest.mark.parametrize("suffix", ["@0", "@4", "@0..2", "@3..2", "@1..4", "@1..3:0"])
def test_generations_that_a_run_lacks_are_rejected(game, tmp_path, suffix):
    run = write_run(tmp_path / "run", game, [0, 0, 0])
    (entry,) = arena.league(game, ["random", "stone", f"{run.folder}{suffix}"]).rejected
    assert "generation" in entry.reason


def test_runs_of_one_name_in_a_folder_enter_each_role(game, tmp_path):
    for owner in "ab":
        write_run(tmp_path / owner / "run", game, ["rock"], two_roles=True)
    league = arena.league(game, tmp_path, options={"two_roles": True})
    assert [(s.role, s.name) for s in league.standings] == [
        (role, f"{owner}/run@1") for role in ("left", "right") for owner in "ab"
    ]


def test_a_league_kept_among_its_entrants_is_not_entered_unless_named(game, tmp_path):
    for hand in ("rock", "paper"):
        write_hand(tmp_path / f"{hand}.toml", hand)
    for _ in range(2):
        league = arena.league(game, tmp_path, out=tmp_path / "results", overwrite=True)
        assert (names(league), league.rejected) == ({"rock", "paper"}, [])
    assert names(arena.league(game, [tmp_path / "results", "random"])) == {"rock", "paper", "random"}


def test_too_few_entrants_is_an_error_that_gives_the_reasons(cli, game, tmp_path):
    (tmp_path / "empty").mkdir()
    result = cli("league", game, "random", "stome", "empty")
    assert result.code == 2
    assert all(text in result.err for text in ("two entrants", "Did you mean 'stone'", "folder is empty"))
    assert not (tmp_path / "runs").exists()
    with pytest.raises(ArenaError, match="0 for right"):
        arena.league(game, write_hand(tmp_path / "a.toml", "rock", "left"), options={"two_roles": True})


def test_too_many_entrants_are_refused(game, tmp_path):
    run = write_run(tmp_path / "run", game, [0] * 2001)
    with pytest.raises(ArenaError, match="at most 2,000"):
        arena.league(game, f"{run.folder}@..")
