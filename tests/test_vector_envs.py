import copy
import pickle

import numpy as np
import pytest

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import data_equivalence  # noqa: E402
from gymnasium.vector import AutoresetMode, SyncVectorEnv  # noqa: E402
from gymnasium.wrappers.vector import RecordEpisodeStatistics  # noqa: E402

import game.envs  # noqa: E402
from game.api import InputError  # noqa: E402

ENVS = 5
BREEDING = {"life": {"birth_energy": 12, "lifespan": 40}, "start_energy": 10, "plants": 200}
LEVELS = [
    ("Maze", {"level": "cs200", "step_limit": 60}, 300),
    ("Maze", {"level": "cliff", "slip": 0.3, "reward_noise": 2, "max_episode_steps": 70}, 600),
    ("Maze", {"level": "windy", "slip": 1, "step_limit": 40}, 300),
    ("Maze", {"level": "jumps", "reward_noise": 1, "step_limit": 30}, 100),
    ("Maze", {"level": "blocking", "step_limit": 90}, 1100),
    ("Maze", {"level": ["S.G"], "goal": (0, 0)}, 10),
    ("FrozenLake", {"max_episode_steps": 8}, 600),
    ("FrozenLake", {"desc": ["SFS", "FHF", "SFG"], "reward_noise": 1}, 600),
    ("Maze", {"map_name": "8x8", "slip": 0, "max_episode_steps": 102}, 300),
    ("Critter", {"start_energy": 8, "max_steps": 35}, 100),
    ("Critter", {"learning_rate": 2, "max_episode_steps": 90}, 100),
    pytest.param("Critter", BREEDING, 100, marks=pytest.mark.slow),
]


def pair(name, mode=AutoresetMode.NEXT_STEP, **options):
    name = f"CritterLab/{name}-v0"
    ours = gymnasium.make_vec(name, ENVS, autoreset_mode=mode, **options)
    assert not isinstance(ours, SyncVectorEnv)
    return ours, gymnasium.make_vec(name, ENVS, "sync", {"autoreset_mode": mode}, **options)


def assert_same(ours, theirs):
    assert data_equivalence(ours, theirs, exact=True), (ours, theirs)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("name", "options", "steps"), LEVELS)
def test_a_vector_does_what_single_environments_do(name, options, steps, mode):
    ours, theirs = pair(name, mode, **options)
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert_same(ours.reset(seed=7), theirs.reset(seed=7))
    ours.action_space.seed(1)
    ends = 0
    for step in range(steps):
        actions = ours.action_space.sample()
        outcome = ours.step(actions)
        assert_same(outcome, theirs.step(actions))
        ended = outcome[2] | outcome[3]
        ends += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            assert_same(*(each.reset(options={"reset_mask": ended.copy()}) for each in (ours, theirs)))
        if step == steps // 20:  # some go on with their generators, and one gets a new seed
            seeds, mask = [None, 3, None, None, None], np.arange(ENVS) < 3
            assert_same(*(each.reset(seed=seeds, options={"reset_mask": mask}) for each in (ours, theirs)))
    assert ends >= ENVS


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [("Maze", "ansi", {"start": (1, 1)}), ("Maze", "rgb_array", {"start": 7}), ("Critter", "rgb_array", {"plants": 9})],
)
def test_options_and_pictures_are_those_of_single_environments(name, mode, options):
    ours, theirs = pair(name, render_mode=mode)
    assert_same(ours.reset(seed=0, options=options), theirs.reset(seed=0, options=options))
    assert_same(ours.render(), theirs.render())


@pytest.mark.parametrize("name", ["FrozenLake", "Critter"])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_has_the_same_future_and_leaves_the_original_alone(name, clone):
    name = f"CritterLab/{name}-v0"
    for env, action in ((gymnasium.make(name), 0), (gymnasium.make_vec(name, 2), [0, 1])):
        env.reset(seed=0)
        env.step(action)
        twin = clone(env)
        assert_same([twin.step(action) for _ in range(30)], [env.step(action) for _ in range(30)])


def test_gymnasiums_wrappers_count_its_episodes():
    envs = RecordEpisodeStatistics(gymnasium.make_vec("CritterLab/Maze-v0", 2, level=["S..G"]))
    envs.reset(seed=0)
    for _ in range(8):
        envs.step(np.array([2, 0]))
    assert (list(envs.return_queue), list(envs.length_queue)) == ([-3, -3], [3, 3])


@pytest.mark.parametrize("name", ["Maze", "Critter"])
def test_bad_calls_are_refused_before_compiled_code_sees_them(name):
    envs = gymnasium.make_vec(f"CritterLab/{name}-v0", 2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 0])
    envs.reset(seed=0)
    for actions in ([0], [[0, 1]], [0, 7], [-1, 0], 1):
        with pytest.raises(ValueError, match="action"):
            envs.step(actions)
    for wrong in ({"seed": [1]}, {"seed": -1}, {"options": {"reset_mask": [1, 0]}}, {"options": {"learner": "random"}}):
        with pytest.raises(InputError):
            envs.reset(**wrong)
    with pytest.raises(InputError, match="num_envs"):
        gymnasium.make_vec(f"CritterLab/{name}-v0", 0)


@pytest.mark.parametrize("settings", [{}, pytest.param(BREEDING, marks=pytest.mark.slow)])
def test_a_controlled_step_is_the_games_own_tick(settings):
    env, rng = game.envs.parallel_env("safe", **settings), np.random.default_rng(0)
    env.reset(seed=0)
    twin = env.run.fork()
    for _ in range(30):
        slots, actions = list(env._slots.values()), rng.choice([0, 0, 0, 1, 6], len(env.agents))
        twin.state.brains[0].actions[:] = env._worlds.controls.actions[0]
        twin.state.brains[0].actions[slots] = actions
        twin.advance(1)
        observations, rewards, *_ = env.step(dict(zip(env.agents, actions, strict=True)))
        felt = twin.sense()[slots]
        np.testing.assert_array_equal(list(observations.values())[: len(slots)], np.eye(4)[felt].reshape(len(felt), -1))
        assert list(rewards.values())[: len(slots)] == twin.world.bodies["reward"][slots].tolist()
    assert env.run.digest() == twin.digest()
