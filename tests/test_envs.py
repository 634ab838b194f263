import warnings
from collections import Counter

import numpy as np
import pytest

gymnasium = pytest.importorskip("gymnasium")
pettingzoo_test = pytest.importorskip("pettingzoo.test")

from gymnasium.envs.toy_text.frozen_lake import generate_random_map  # noqa: E402
from gymnasium.utils.env_checker import check_env  # noqa: E402

from game.api import InputError, load  # noqa: E402
from game.envs import parallel_env  # noqa: E402


@pytest.mark.parametrize(
    ("name", "level"), [("Maze", "cs200"), ("Maze", "wide"), ("Maze", "lake"), ("Critter", "safe")]
)
def test_gymnasiums_own_checks(name, level):
    env = gymnasium.make(f"CritterLab/{name}-v0", level=level, render_mode="rgb_array")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)
    env.reset(seed=1)
    assert env.render().shape == (448, 512, 3)


def test_the_maze_keeps_the_games_rules():
    env = gymnasium.make("CritterLab/Maze-v0", step_limit=12)
    assert env.reset()[0] == 20
    steps = [env.step(action) for action in (2, 3, 3, 3, 2, 2, 2, 2, 3)]
    assert [step[0] for step in steps] == [20, 15, 10, 5, 6, 7, 8, 9, 4]
    assert [step[1:3] for step in steps] == [(-1, False)] * 8 + [(-1, True)]
    assert env.reset()[1]["action_mask"].tolist() == [0, 0, 0, 1]
    assert [env.step(0)[3] for _ in range(12)] == [False] * 11 + [True]


def test_an_agent_that_moves_onto_a_plant_it_feels_is_fed():
    env = gymnasium.make("CritterLab/Critter-v0", critters=1, plants=200)
    x, _ = env.reset(seed=3)
    meals = 0
    for step in range(100):
        has_plant_ahead = x[1] == 1
        x, reward, *_ = env.step(0 if has_plant_ahead else step % 2)
        assert (reward == pytest.approx(4.8)) == has_plant_ahead
        meals += has_plant_ahead
    assert meals > 10


def test_pettingzoos_own_checks():
    pettingzoo_test.parallel_api_test(parallel_env("safe"), num_cycles=700)
    pettingzoo_test.parallel_seed_test(parallel_env)


def test_agents_that_only_rest_starve_on_time():
    env = parallel_env("safe", start_energy=1.05, render_mode="rgb_array")
    env.reset(seed=0)
    assert np.ptp(env.render()) > 100
    ends = [all(env.step(dict.fromkeys(env.agents, 6))[2].values()) for _ in range(11)]
    assert (ends, env.agents) == ([False] * 10 + [True], [])


def merged(transitions):
    chances = Counter()
    for chance, state, reward, done in transitions:
        chances[int(state), float(reward), bool(done)] += chance
    return {outcome: round(chance, 12) for outcome, chance in chances.items()}


@pytest.mark.parametrize("seed", range(12))
def test_p_is_gymnasiums_for_a_random_lake(seed):
    desc = generate_random_map(3 + seed % 6, seed=seed)
    theirs = gymnasium.make("FrozenLake-v1", desc=desc).unwrapped
    ours = gymnasium.make("CritterLab/Maze-v0", desc=desc if seed % 2 else theirs.desc).unwrapped.P
    assert [[merged(ours[s][a]) for a in range(4)] for s in ours] == [
        [merged(theirs.P[s][a]) for a in range(4)] for s in theirs.P
    ]


def test_p_is_gymnasiums_for_the_cliff():
    name = next(name for name in gymnasium.registry if name.startswith("CliffWalking-"))
    ours, theirs = gymnasium.make("CritterLab/Maze-v0", level="cliff").unwrapped.P, gymnasium.make(name).unwrapped.P
    for state in range(37):  # theirs are numbered up, right, down, left
        assert [merged(ours[state][a]) for a in range(4)] == [merged(theirs[state][a]) for a in (3, 2, 1, 0)]


def test_sampled_steps_agree_with_p():
    env = gymnasium.make("CritterLab/Maze-v0", level="four_by_three", slip=0.3).unwrapped
    env.reset(seed=0)
    for start, state, action in (((1, 2), 6, 3), (2, 2, 2), ((2, 0), 8, 0)):
        seen = Counter()
        for _ in range(4000):
            assert env.reset(options={"start": start})[0] == state
            seen[env.step(action)[:3]] += 1 / 4000
        assert seen == pytest.approx(merged(env.P[state][action]), abs=0.025)


def test_the_maze_follows_the_levels_changes():
    env = gymnasium.make("CritterLab/Maze-v0", level="blocking").unwrapped
    env.reset(seed=0)
    assert env.P[36][3][0][1] == 36
    for _ in range(1000):
        env.step(1)
    assert env.P[36][3][0][1] == 27


@pytest.mark.parametrize(
    ("name", "options"), [("Maze", {"strat": 3}), ("Maze", {"start": (0, 4)}), ("Critter", {"textures": 5})]
)
def test_reset_refuses_options_that_it_cannot_follow(name, options):
    with pytest.raises(InputError):
        gymnasium.make(f"CritterLab/{name}-v0").reset(options=options)


@pytest.mark.slow
def test_a_critters_world_takes_its_seed_options_and_saved_weights(tmp_path):
    def first_sights(**settings):
        env = gymnasium.make("CritterLab/Critter-v0", **settings)
        return [env.reset()[0].tolist() for _ in range(8)]

    assert first_sights(seed=4) == first_sights(seed=4) != first_sights(seed=5)
    assert gymnasium.make("CritterLab/Critter-v0").reset(options={"start_energy": 12})[1] == {"energy": 12}

    trained = load("rivals")
    trained.advance(300)
    trained.save(tmp_path / "trained")
    env = gymnasium.make("CritterLab/Critter-v0", level=tmp_path / "trained")
    env.reset(seed=0)
    np.testing.assert_array_equal(env.unwrapped.run.weights(10), trained.weights(10))


def test_a_setting_that_an_environment_does_not_read_is_named():
    with pytest.warns(UserWarning, match="learning_rate has no effect"):
        gymnasium.make("CritterLab/Maze-v0", learning_rate=0.5)


def test_a_critters_observations_are_in_a_box():
    world, env = parallel_env("safe"), gymnasium.make("CritterLab/Critter-v0")
    box = gymnasium.spaces.Box(0, 1, (24,), np.int8)
    assert world.observation_space("critter_0") == env.observation_space == box
    assert world.reset(seed=0)[0]["critter_0"] in box


def test_the_older_pygame_is_named_wherever_a_picture_is_needed(monkeypatch):
    monkeypatch.delattr("pygame.IS_CE")
    human, pictured = (gymnasium.make("CritterLab/Maze-v0", render_mode=mode) for mode in ("human", "rgb_array"))
    pictured.reset()
    run = load("cs200")
    for needs_pygame in (human.reset, pictured.render, run.picture, run.animation, run._repr_png_):
        with pytest.raises(InputError, match="needs pygame-ce"):
            needs_pygame()
