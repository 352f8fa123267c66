import copy
import pickle

import numpy as np
import pytest
from game_files import UNCOMPILED, added_rule, piles, sumo
from memory_games import Glimpse, PlainTurns, Turns, strategy

import arena
from arena.adapters.worlds import SteppedWorlds
from arena.game.loader import built_in_games

gymnasium = pytest.importorskip("gymnasium")
env_checker = pytest.importorskip("gymnasium.utils.env_checker")
wrappers = pytest.importorskip("gymnasium.wrappers.vector")

MODES = ["NextStep", "SameStep"]
SHORT = {"steps": 6}


def play(env, steps, seed=1):
    """All that an environment gives for some steps of seeded actions."""
    env.action_space.seed(seed)
    return [env.reset(seed=seed), *(env.step(env.action_space.sample()) for _ in range(steps))]


def first_episodes(env, choose, seed):
    """For each world's first episode: the sum of the first row's rewards, and whether that row won and lost."""
    seen, _ = env.reset(seed=seed)
    totals, won, lost = np.zeros(env.num_envs), np.zeros(env.num_envs, bool), np.zeros(env.num_envs, bool)
    playing = np.ones(env.num_envs, bool)
    while playing.any():
        seen, rewards, terminated, truncated, infos = env.step(choose(seen))
        totals += rewards * playing
        if (ended := playing & (terminated | truncated)).any():
            np.testing.assert_allclose(infos["score"][ended], totals[ended], atol=1e-9)
            won |= ended & (infos["winner"] == infos["side"])
            lost |= ended & (infos["winner"] == 1 - infos["side"])
        playing &= ~ended
    return totals[:: env.players], won[:: env.players], lost[:: env.players]


def copying(env, *senses):
    columns = [env.observation_names().index(f"{name}.{axis}") for name in senses for axis in "xy"]
    return lambda seen: seen[:, columns]


def best_of(env, sense, sign):
    columns = [index for index, name in enumerate(env.observation_names()) if name.startswith(f"{sense}[")]
    return lambda seen: np.where(seen["action_mask"], sign * seen["observation"][:, columns], -np.inf).argmax(axis=1)


def assert_plays_as(program, choose, env, game, opponent, role="", seat=0, options=None):
    name = arena.load_game(game).name
    lineup = [arena.Strategy(game=name, role=role, program=program), opponent]
    played = arena.play(game, *lineup[:: 1 - 2 * seat], episodes=env.worlds, seed=5, options=options, threads=1)
    totals, won, lost = first_episodes(env, choose, seed=5)
    assert totals.mean() == pytest.approx(played.scores[seat], abs=1e-9)
    assert (won.sum(), lost.sum()) == (played.wins[seat], played.wins[1 - seat])
    assert len(set(totals)) > 1


def test_soccer_is_the_match_that_play_gives():
    env = arena.vector_env("soccer", 21, opponent="random")
    assert_plays_as({"move": "ball", "kick": "goal"}, copying(env, "ball", "goal"), env, "soccer", "random")


@pytest.mark.parametrize(
    ("opponent", "role", "seat", "sense"), [("dodger", "predator", 0, "prey"), ("pack", "prey", 1, "obstacle")]
)
def test_either_role_gets_the_match_that_play_gives(opponent, role, seat, sense):
    env = arena.vector_env("predator-prey", 19, opponent=opponent)
    assert set(env.roles) == {role}
    assert_plays_as({"move": sense}, copying(env, sense), env, "predator-prey", opponent, role, seat)


def test_a_game_with_turns_is_the_match_that_play_gives():
    env = arena.vector_env("connect-four", 37, opponent="random")
    (action,) = arena.load_game("connect-four").roles()[0].actions
    assert_plays_as({action: "wins"}, best_of(env, "wins", 1), env, "connect-four", "random")


def test_an_uncompiled_game_is_the_match_that_play_gives(tmp_path):
    game = piles(tmp_path)
    env = arena.vector_env(game, 12, opponent="random")
    assert_plays_as({"take": "-left"}, best_of(env, "left", -1), env, game, "random")


def test_a_users_compiled_game_is_the_match_that_play_gives(tmp_path):
    game = sumo(tmp_path)
    env = arena.vector_env(game, 18, opponent="random")
    assert_plays_as({"push": "velocity"}, copying(env, "velocity"), env, game, "random")


@pytest.mark.parametrize("game", built_in_games())
def test_every_game_keeps_to_its_spaces(game):
    env = arena.vector_env(game, 3)
    assert isinstance(env, gymnasium.vector.VectorEnv)
    assert env.num_envs == 3 * len(arena.parallel_env(game).possible_agents)
    for seen, *arrays, infos in play(env, 5):
        assert seen in env.observation_space
        assert [array.dtype for array in arrays] in ([], [np.float64, bool, bool])
        assert {array.shape for array in [*arrays, *infos.values()]} == {(env.num_envs,)}


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("game", "opponent"), [("connect-four", "random"), ("connect-four", None), ("pursuit", "random")]
)
def test_the_compiled_loops_give_what_a_stepper_for_each_world_gives(game, opponent, mode, monkeypatch):
    fast = play(arena.vector_env(game, 18, opponent=opponent, autoreset_mode=mode), 30)
    monkeypatch.setattr("arena.adapters.learners.CompiledWorlds", SteppedWorlds)
    slow = play(arena.vector_env(game, 18, opponent=opponent, autoreset_mode=mode), 30)
    np.testing.assert_equal([step[0] for step in fast], [step[0] for step in slow])
    for (_, rewards, *ending, infos), (_, slow_rewards, *slow_ending, slow_infos) in zip(fast[1:], slow[1:]):
        np.testing.assert_allclose(rewards, slow_rewards, atol=1e-5)
        np.testing.assert_equal([ending, infos["to_move"]], [slow_ending, slow_infos["to_move"]])


@pytest.mark.parametrize("game", ["predator-prey", "connect-four"])
def test_a_world_plays_as_parallel_env_does_and_pads_the_narrower_role(game):
    pytest.importorskip("pettingzoo")
    single, env = arena.parallel_env(game), arena.vector_env(game, 1)
    single.reset(seed=3)
    env.reset(seed=int(np.random.default_rng(3).integers(2**63)))
    env.action_space.seed(1)
    while single.agents:
        actions = env.action_space.sample()
        seen, *expected, _ = single.step(dict(zip(single.agents, actions)))
        rows, *given, _ = env.step(actions)
        assert [list(each.values()) for each in expected] == [each.tolist() for each in given]
        for row, own in enumerate(seen.values()):
            if isinstance(own, dict):
                np.testing.assert_equal({key: values[row] for key, values in rows.items()}, own)
            else:
                assert rows[row].tolist() == [*own, *[0] * (rows.shape[1] - len(own))]
                assert env.observation_names(env.roles[row]) == single.observation_names(single.possible_agents[row])


class OneWorld(gymnasium.Env):
    """An ordinary environment, for Gymnasium's own checker and its own vectoriser."""

    def __init__(self):
        self.env = arena.vector_env("connect-four", 1, opponent="random", autoreset_mode="Disabled")
        self.observation_space, self.action_space = self.env.single_observation_space, self.env.single_action_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.only_row(*self.env.reset(seed=seed))

    def step(self, action):
        seen, reward, terminated, truncated, infos = self.env.step(np.array([action]))
        seen, infos = self.only_row(seen, infos)
        return seen, reward.item(), terminated.item(), truncated.item(), infos

    def only_row(self, seen, infos):
        return {k: v[0] for k, v in seen.items()}, {k: v.item() for k, v in infos.items() if not k.startswith("_")}


@pytest.mark.filterwarnings("ignore:.*infinity")
def test_gymnasiums_checker_accepts_a_world():
    env_checker.check_env(OneWorld(), skip_render_check=True)


@pytest.mark.parametrize("mode", MODES)
def test_autoreset_and_infos_are_those_of_gymnasiums_own_vector_env(mode):
    theirs = wrappers.DictInfoToList(gymnasium.vector.SyncVectorEnv([OneWorld] * 3, autoreset_mode=mode))
    ours = wrappers.DictInfoToList(arena.vector_env("connect-four", 3, opponent="random", autoreset_mode=mode))
    np.testing.assert_equal(ours.reset(seed=[4, 5, 6]), theirs.reset(seed=[4, 5, 6]))
    endings = 0
    for actions in np.random.default_rng(0).integers(7, size=(60, 3)):
        step = ours.step(actions)
        np.testing.assert_equal(step, theirs.step(actions))
        endings += step[2].sum()
    assert endings > 9


@pytest.mark.filterwarnings("error")
def test_gymnasiums_wrappers_work_and_count_whole_episodes():
    env = wrappers.RecordEpisodeStatistics(arena.vector_env("predator-prey", 4, opponent="random", options=SHORT))
    env = wrappers.ClipAction(wrappers.NormalizeReward(wrappers.NormalizeObservation(env)))
    *_, terminated, truncated, infos = play(env, 13)[-1]
    assert truncated.all() and not terminated.any()
    assert infos["episode"]["l"].tolist() == [6] * 12
    np.testing.assert_allclose(infos["episode"]["r"], infos["score"])


def test_a_world_depends_on_the_seed_and_on_no_other_world():
    def first_world(worlds, seed):
        env = arena.vector_env("connect-four", worlds, opponent="random")
        env.reset(seed=seed)
        return [env.step((np.arange(worlds) + step) % 7)[0]["observation"][0].tolist() for step in range(40)]

    assert first_world(1, seed=1) == first_world(20, seed=1) != first_world(20, seed=2)


def test_later_episodes_and_unseeded_environments_have_new_starts():
    env = arena.vector_env("predator-prey", 8, options=SHORT)
    starts = [env.reset(seed=1)[0], env.reset()[0], play(env, 14)[-1][0]]
    starts += [arena.vector_env("predator-prey", 8, options=SHORT).reset()[0] for _ in range(2)]
    assert len(np.unique(np.vstack(starts), axis=0)) == 5 * env.num_envs


def test_learners_change_ends_unless_a_side_is_named():
    env = arena.vector_env("connect-four", 4, opponent="random")
    assert [env.reset()[1]["side"].tolist() for _ in range(2)] == [[0, 1, 0, 1], [1, 0, 1, 0]]
    env = arena.vector_env("connect-four", 4, opponent="random", side=1)
    for _, infos in (env.reset(), env.reset()):
        assert (infos["side"].tolist(), infos["to_move"].tolist()) == ([1] * 4, [True] * 4)


def test_in_self_play_the_sides_take_turns():
    steps = play(arena.vector_env("connect-four", 1), 2)
    assert [step[-1]["to_move"].tolist() for step in steps] == [[True, False], [False, True], [True, False]]


@pytest.mark.parametrize("mode", MODES)
def test_an_episode_that_ends_before_the_learners_move_is_still_paid(mode, tmp_path):
    game = piles(tmp_path, ("5 + random.integer(8)", "1"), ("int(not", "-int(not"))
    steps = play(arena.vector_env(game, 1, opponent="random", side=1, autoreset_mode=mode), 4)[1:]
    assert [step[2].item() for step in steps] == ([True, False] * 2 if mode == "NextStep" else [True] * 4)
    assert steps[0][-1].get("final_info", steps[0][-1])["winner"].tolist() == [1]


def test_an_opponents_memory_starts_afresh_in_each_world_alone():
    class Brief(Glimpse):
        def over(self, state):
            return (state["goal"] > 0) & (state["clock"] > 2)

        def score(self, state):
            return [state["at"][1] * state["goal"], 0]

    keeper = strategy(arena.load_game(Brief), {"seen": 0}, seen="seen + goal", move="seen")
    steps = play(arena.vector_env(Brief, 20, opponent=keeper, side=0, autoreset_mode="SameStep"), 30)[1:]
    scores = [step[-1]["final_info"]["score"][step[2] | step[3]] for step in steps if "final_info" in step[-1]]
    assert set(np.concatenate(scores).round(4)) == {0.4, 1.0}  # it walked the right way at every step


@pytest.mark.parametrize("game", [Turns, PlainTurns])
def test_an_opponent_with_memory_plays_as_it_does_in_a_match(game):
    game = arena.load_game(game)
    counter = strategy(game, {"count": 1}, count="count + wind.x", take="count * worth", say="0.2 * count")
    env = arena.vector_env(game, 5, opponent=counter)
    act = {"choice": np.zeros(10, int), "numbers": np.zeros((10, 1))}
    played = arena.play(game, strategy(game, take="0", say="0"), counter, episodes=5, seed=5, threads=1)
    totals, won, lost = first_episodes(env, lambda _: act, seed=5)
    assert (totals.mean(), won.sum(), lost.sum()) == pytest.approx((played.scores[0], *played.wins))


def test_a_mask_resets_only_its_worlds():
    env = arena.vector_env("predator-prey", 2, options=SHORT, autoreset_mode="Disabled")
    last = play(env, 6)[-1][0]
    with pytest.raises(arena.ArenaError, match="reset_mask"):
        env.step(env.action_space.sample())
    seen, _ = env.reset(options={"reset_mask": np.arange(8) == 5})
    assert (seen == last).all(axis=1).tolist() == [True] * 4 + [False] * 4


def test_shaping_adds_the_games_bonus():
    plain, shaped = (play(arena.vector_env("predator-prey", 2, options=SHORT, shaping=s), 6) for s in (False, True))
    env = arena.vector_env("predator-prey", 2, options=SHORT)
    prey = env.observation_names("predator").index("prey.x")
    distances = sum(np.hypot(*step[0][:3, prey : prey + 2].T).sum() for step in plain[1:])
    bonuses = shaped[-1][-1]["score"] - plain[-1][-1]["score"]
    assert bonuses[:4].tolist() == pytest.approx([-10 * distances / 18] * 3 + [0], abs=1e-4)


def test_numbers_go_with_the_chosen_option(tmp_path):
    both = ('{"take": Choice(1, 2, 3)}', '{"wave": Vec, "take": Choice(1, 2, 3)}')
    note = (
        "        state.takers.append(side)",
        "        state.takers.append(side); state.wave = actions[side][0].wave",
    )
    score = ("return [int(not", "return [getattr(state, 'wave', Vec(0, 0)).y, len(state.stones)] or [int(not")
    env = arena.vector_env(piles(tmp_path, both, note, score, ("5 + random.integer(8)", "9")), 1)
    assert list(env.reset()[0]) == ["observation", "choice_mask"]
    assert env.step({"choice": np.array([2, 0]), "numbers": [[0, 0.5], [0, 1]]})[1].tolist() == [0.5, 6]


def test_an_uncompiled_game_plays_as_its_compiled_twin(tmp_path):
    (tmp_path / "plain").mkdir()
    games = sumo(tmp_path), sumo(tmp_path / "plain", UNCOMPILED)
    compiled, plain = (play(arena.vector_env(game, 2, opponent="random"), 8)[-1][0] for game in games)
    np.testing.assert_allclose(plain, compiled, atol=1e-4)


def test_an_overflow_in_the_rules_is_refused(tmp_path):
    field = ("    ring: Number", "    count: Number = 1\n    ring: Number")
    with pytest.raises(arena.GameError, match="outgrows 32 bits"):
        play(
            arena.vector_env(
                sumo(
                    tmp_path,
                    field,
                    added_rule("state.count = state.count * 100", "state.ring -= (state.count > 5) * 0.001"),
                ),
                2,
            ),
            8,
        )


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_plays_on_alike(duplicate):
    env = arena.vector_env("connect-four", 17, opponent="random")
    play(env, 3)
    twin = duplicate(env)
    for actions in np.random.default_rng(0).integers(7, size=(20, 17)):
        np.testing.assert_equal(twin.step(actions), env.step(actions))


def test_each_row_is_drawn_with_its_world():
    env = arena.vector_env("predator-prey", 2, opponent="random", render_mode="rgb_array")
    env.reset(seed=1)
    pictures = [picture.tobytes() for picture in env.render()]
    assert [pictures.index(picture) for picture in pictures] == [0, 0, 0, 3, 3, 3]


def test_misuse_is_explained():
    for worlds in (0, 2.5, 10**9, "many"):
        with pytest.raises(arena.ArenaError, match="worlds is a whole number"):
            arena.vector_env("connect-four", worlds)
    with pytest.raises(arena.ArenaError, match="'NextStep'"):
        arena.vector_env("connect-four", 1, autoreset_mode="never")
    env = arena.vector_env("connect-four", 1)
    with pytest.raises(arena.ArenaError, match="reset"):
        env.step([0, 0])
    for seed in (-1, 0.5, [1, 2], "1"):
        with pytest.raises(arena.ArenaError, match="A seed is"):
            env.reset(seed=seed)
    env.reset()
    for actions in (None, [0], [0, 7], [-1, 0], [0.5, 1], "up", {}):
        with pytest.raises(arena.ArenaError, match=r"needs an action in Discrete\(7\) for each of the 2 rows"):
            env.step(actions)
    env = arena.vector_env("predator-prey", 1)
    env.reset()
    with pytest.raises(arena.ArenaError, match=r"shape \(2, 4\)"):
        env.step(np.zeros((2, 4)))
    with pytest.raises(arena.ArenaError, match="predator, prey"):
        env.observation_names()
    assert np.isfinite(env.step([[np.nan, np.inf], [1e300, 0], [0, 0], [0, 0]])[0]).all()
