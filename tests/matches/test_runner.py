import numpy as np
import pytest

import arena
from arena.gp.growing import random_programs
from arena.gp.parsing import parse
from arena.gp.programs import Programs
from arena.matches.rules.engine import engine_of
from arena.matches.rules.starts import episode_starts
from arena.matches.runner import Runner
from arena.matches.stepping.episode import Episode
from arena.matches.stepping.steppers import CompiledStepper, NumpyStepper


@pytest.fixture(params=["predator-prey", "soccer"])
def engine(request):
    return engine_of(request.param, {"steps": 40})


def populations(engine, count=12):
    rng = np.random.default_rng(0)
    return [random_programs(engine.language(role.name), count, (1, 5), 80, rng) for role in engine.roles]


def test_compiled_and_numpy_agree_bit_for_bit_at_every_step(engine):
    programs = populations(engine)
    pair = [programs[0][1], programs[-1][2]]
    steppers = NumpyStepper(engine, pair), CompiledStepper(engine, pair)
    for stepper in steppers:
        stepper.begin(episode_starts(5, 16, rotations=engine.rotations))
    for _ in range(40):
        for stepper in steppers:
            stepper.think()
            stepper.advance()
        np.testing.assert_array_equal(*(stepper.memories[0].rows for stepper in steppers))


@pytest.mark.parametrize("episodes", [1, 5, 37])
def test_the_match_loop_adds_up_what_numpy_plays_at_any_width(engine, episodes):
    programs = populations(engine)
    results = Runner(engine, programs).play([(0, 1), (3, 4)], 9, episodes)
    slow = NumpyStepper(engine, [programs[0][3], programs[-1][4]], episodes)
    totals = slow.play(episode_starts(9, episodes, rotations=engine.rotations)).sum(axis=1, dtype=float)
    np.testing.assert_allclose(results.scores[1] * episodes, totals[engine.result_rows.scores], rtol=1e-12)
    np.testing.assert_allclose(results.fitness[1] * episodes, totals[engine.result_rows.fitness], rtol=1e-12)
    assert results.wins[1].tolist() == totals[engine.result_rows.wins].tolist()
    assert results.steps[1] == totals[engine.result_rows.steps] == 40 * episodes


def test_noise_is_fresh_for_just_those_that_read_it():
    engine = engine_of("predator-prey", {"steps": 10})
    lines = ["noise * velocity + position", "noise_vector", "position", "noise * noise_vector"]
    programs = [Programs.of(parse(seat.language, {"move": line}) for line in lines) for seat in engine.seats]
    pairs = [(0, 1), (2, 3), (1, 2), (3, 0)]
    for (a, b), fitness in zip(pairs, Runner(engine, programs).play(pairs, 4, 1).fitness):
        slow = NumpyStepper(engine, [programs[0][a], programs[1][b]], 1).play(episode_starts(4, 1))
        assert fitness.tolist() == slow[engine.result_rows.fitness, 0].tolist()


def test_threads_and_order_change_nothing(engine):
    programs, pairs = populations(engine), np.random.default_rng(0).integers(12, size=(200, 2))
    one = Runner(engine, programs, 1).play(pairs, 2, 16)
    np.testing.assert_array_equal(one.fitness, Runner(engine, programs, 2).play(pairs[::-1], 2, 16).fitness[::-1])


def test_a_one_role_game_is_fair_to_both_seats():
    engine = engine_of("soccer")
    runner, members = Runner(engine, populations(engine)), np.arange(12)
    against_itself = runner.play(np.stack([members, members], axis=1), 1, 16)
    np.testing.assert_array_equal(*against_itself.fitness.T)
    np.testing.assert_array_equal(*against_itself.wins.T)
    there, back = runner.play([(2, 7), (7, 2)], 1, 16).fitness
    assert there.tolist() == back[::-1].tolist()


def test_an_episode_is_the_one_that_was_scored(engine):
    programs, scores = populations(engine), []
    for index in range(4):
        episode = Episode(engine, [programs[0][5], programs[-1][6]], 3, index)
        while not episode.over:
            episode.advance()
        scores.append(episode.scores[:: -1 if episode.rotation else 1])
    np.testing.assert_allclose(np.mean(scores, axis=0), Runner(engine, programs).play([(5, 6)], 3, 4).scores[0], 1e-6)


def test_play_reports_a_match(cli):
    result = cli("play", "soccer", "tactician", "random", "--episodes", 21, "--seed", 1, "--json").json
    assert (result["episodes"], result["wins"], result["draws"]) == (21, [21, 0], 0)
    assert result["scores"] == list(arena.play("soccer", "tactician", "random", episodes=21, seed=1).scores)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["socer", "random", "random"], "Did you mean 'soccer'"),
        (["soccer", "chasr", "random"], "Did you mean 'chaser'"),
        (["predator-prey", "dodger", "pack"], "plays prey, not predator"),
        (["soccer", "random", "random", "--set", "players=12"], "less than or equal to 11"),
        (["soccer", "random", "random", "--set", "player=2"], "Did you mean 'players'"),
        (["soccer", "random", "random", "--episodes", "0"], "1 to 1,000,000 episodes"),
        (["soccer", "random", "random", "--seed", "-1"], "seed"),
    ],
)
def test_bad_input_exits_2_with_the_cause(cli, arguments, message):
    result = cli("play", *arguments)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
