"""Evolution, and what is said of it, in games that are judged by score."""

import numpy as np
import pytest
from dilemmas import DILEMMA, SIGNAL, write

import arena
from arena.coevolution.fitness import MatchResults, fitness_from
from arena.coevolution.playoff import Plan, play_off
from arena.coevolution.referee import Referee
from arena.coevolution.report.notices import collapse
from arena.gp.programs import Programs
from arena.matches.rules.engine import engine_of
from arena.tournament.topologies import Topology


@pytest.fixture(scope="module")
def dilemma(tmp_path_factory):
    return write(tmp_path_factory.mktemp("game"), "dilemma", DILEMMA)


@pytest.fixture(scope="module")
def signal(tmp_path_factory):
    return write(tmp_path_factory.mktemp("game"), "signalling", SIGNAL)


def programs(engine, role, *formulas):
    action = next(iter(engine.roles[engine.side_of(role)].actions))
    strategies = (arena.Strategy(game=engine.game.name, role=role, program={action: text}) for text in formulas)
    return Programs.of(strategy.compile(engine) for strategy in strategies)


@pytest.mark.parametrize("size", [3, 7, 16])
def test_a_knock_out_goes_to_the_best_earner_and_not_to_the_most_spiteful(size):
    def play(pairs):  # a higher index earns more, and gives its opponent more still
        return pairs + 10.0 * pairs[:, ::-1]

    topology = Topology("single-elimination", [size], by_score=True)
    outcome = topology.run(play, np.random.default_rng(size))
    assert outcome.fitness[0].argmax() == size - 1
    assert len(outcome.pairs) == topology.matches and (outcome.pairs[:, 0] != outcome.pairs[:, 1]).all()


def test_sharing_counts_earnings_and_not_wins():
    pairs, results = np.array([[0, 2], [1, 2]]), np.array([[3.0, 3.5], [1.0, 0.5]])
    matches = MatchResults(pairs, results, results, np.array([[0.0, 1.0], [1.0, 0.0]]))
    assert fitness_from(matches, [2], True, None)[0].argmax() == 1
    assert fitness_from(matches.by_score(1), [2], True, None)[0].argmax() == 0


def test_the_play_off_does_not_prefer_the_safety_of_defection(dilemma):
    engine = engine_of(dilemma, {"mistakes": 0})
    champions = programs(engine, "player", "-1", "other", "other", "other", "-1", "other")
    assert play_off(Referee(engine, 1, 2), Plan(1, 6, 1), [champions])[0] not in (0, 4)


def test_the_champions_of_two_roles_share_a_convention(signal):
    engine = engine_of(signal)
    senders = programs(engine, "sender", "secret", "-secret", "-secret", "0")
    receivers = programs(engine, "receiver", "heard", "-heard", "0.5 * heard", "0")
    sender, receiver = play_off(Referee(engine, 1, 16), Plan(2, 4, 1), [senders, receivers])
    assert (sender, receiver) in [(0, 0), (1, 1), (2, 1)]


@pytest.mark.parametrize("settings", [{"topology": "single-elimination"}, {"sharing": True}, {"surrogate": True}])
def test_every_part_of_the_plain_method_raises_a_common_score(tmp_path, settings):
    """Giving earns 1, and the other side 2. So whoever gives less is ahead."""
    more = 'def score(self, s): return [s["moves"][side] + 2 * s["moves"][1 - side] for side in (0, 1)]'
    game = write(tmp_path, "gifts", DILEMMA, more)
    run = arena.evolve(game, method="plain", population=32, budget=1500, options={"mistakes": 0}, seed=1, **settings)
    assert run.all_matches <= 1500
    assert arena.play(game, *[run.champions["player"]] * 2, options={"mistakes": 0}, seed=2).scores == (3, 3)


def test_a_cooperative_game_is_sound_unless_its_score_never_moves(signal, tmp_path):
    checked = arena.check(signal, seed=1)
    assert not checked.problems and any("judged by score" in note for note in checked.notes)
    flat = write(tmp_path, "flat", SIGNAL, 'judged_by = "score"\n    def score(self, state): return 1, 1')
    assert "had the same score" in arena.check(flat, seed=1).problems[0]


def test_a_report_speaks_of_scores(signal, tmp_path):
    arena.evolve(signal, method="plain", population=32, generations=12, seed=1, out=tmp_path / "run")
    report = arena.report(tmp_path / "run", samples=12, episodes=8)
    page = report.page.read_text(encoding="utf-8")
    assert not {"forgetting", "cycling"} & {notice.kind for notice in report.notices}
    assert "self-play" in page and "A win is one point" not in page and "share of points" not in page


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ([[1] * 6 + [3] * 6], 0),
        ([[3] * 6 + [1] * 6], 1),
        ([[3] * 6 + [1] * 6, [1] * 6 + [3] * 6], 0),
        ([[1, 3] * 6], 0),
    ],
)
def test_a_collapse_is_a_lasting_fall_for_every_role(own, expected):
    scores = np.array(own, float)[:, :, None].repeat(12, axis=2)
    assert len(list(collapse(np.arange(1, 13), scores))) == expected


def test_a_sweep_prefers_those_who_earn_more(dilemma, tmp_path):
    head = f'game = "{dilemma.as_posix()}"\nmethod = "plain"\nseeds = 2\npopulation = 4\ngenerations = 1\n'
    (tmp_path / "study.toml").write_text(head + "[treatments.a]\n[treatments.b]\nopponents = 3\n")
    swept = arena.sweep(tmp_path / "study.toml", out=tmp_path / "out", workers=1)
    assert swept.verdict.quality == "Mean score in cross-play"
    for trial in swept.runs:
        champion = trial.result.champions["player"]
        own = arena.play(dilemma, champion, champion, episodes=256, seed=1).scores[0]
        assert trial.figures["self_play"] == pytest.approx(own, abs=0.15)
        assert trial.figures["v kind"] > 2.5 > 1.5 > trial.figures["v mean"]
        assert "beats_all_baselines" not in trial.figures
    assert (
        len(swept.verdict.cross_play) == 4
        and swept.verdict.cross_play["a", "b"] + swept.verdict.cross_play["b", "a"] > 2
    )


def test_tune_and_exploit_seek_the_highest_score(dilemma):
    reply = arena.exploit(dilemma, "echo", options={"mistakes": 0}, budget=300, seed=1)
    assert (reply.judged_by, reply.score) == ("score", pytest.approx(3, abs=0.06))
    wary = arena.Strategy(game="dilemma", program={"give": "0.3 * noise - 0.1"})
    tuned = arena.tune(dilemma, wary, against="echo", budget=600, seed=1)
    assert tuned.after > tuned.before + 0.3
