"""A user's own Gymnasium loop: FrozenLake's habits, and the window."""

import pickle
import signal
import subprocess
import sys
from collections import Counter, defaultdict

import numpy as np
import pygame
import pytest

from game.errors import InputError
from tests.helpers import ROOT

gymnasium = pytest.importorskip("gymnasium")

LAKE, MAZE = "game.envs:CritterLab/FrozenLake-v0", "game.envs:CritterLab/Maze-v0"


@pytest.mark.parametrize("name", [LAKE, MAZE])
@pytest.mark.parametrize(
    "options", [{}, {"map_name": "8x8"}, {"desc": ["SFH", "FFG"]}, {"reward_schedule": (9, -2, -1)}]
)
def test_it_behaves_as_frozen_lake_does(name, options):
    envs = [gymnasium.make(each, is_slippery=False, render_mode="ansi", **options) for each in (name, "FrozenLake-v1")]
    np.testing.assert_array_equal(*(env.unwrapped.desc for env in envs))
    np.testing.assert_array_equal(*(env.unwrapped.initial_state_distrib for env in envs))
    for actions in ([0] * 100, *np.random.default_rng(0).integers(4, size=(20, 100))):
        assert len({(env.reset()[0], env.render()) for env in envs}) == 1
        for action in actions:
            ours, theirs = ((*env.step(action)[:4], env.render()) for env in envs)
            assert ours == theirs
            if ours[2] or ours[3]:
                break
        assert ours[2] or ours[3]


@pytest.mark.parametrize(
    ("name", "options", "length"),
    [
        (LAKE, {}, 150),
        (MAZE, {"map_name": "4x4"}, 150),
        (MAZE, {"level": "lake"}, 150),
        (MAZE, {"map_name": "4x4", "step_limit": 120}, 120),
    ],
)
def test_max_episode_steps_replaces_a_default_limit(name, options, length):
    env = gymnasium.make(name, is_slippery=False, max_episode_steps=150, **options)
    envs = gymnasium.make_vec(name, 1, is_slippery=False, max_episode_steps=150, **options)
    env.reset()
    envs.reset()
    expected = [False] * (length - 1) + [True]
    assert [env.step(0)[3] for _ in range(length)] == [envs.step([0])[3][0] for _ in range(length)] == expected
    remade = gymnasium.make(env.spec)
    remade.reset()
    assert [remade.step(0)[3] for _ in range(length)] == expected


@pytest.mark.parametrize("name", [LAKE, MAZE])
def test_a_lake_with_several_starts_picks_one_as_frozen_lake_does(name):
    ours, theirs = (gymnasium.make(each, desc=["FSF", "SHS", "FFG"]).unwrapped for each in (name, "FrozenLake-v1"))
    np.testing.assert_array_equal(ours.desc, theirs.desc)
    np.testing.assert_array_equal(ours.initial_state_distrib, theirs.initial_state_distrib)
    assert [ours.reset(seed=seed)[0] for seed in range(30)] == [theirs.reset(seed=seed)[0] for seed in range(30)]
    assert Counter(ours.reset()[0] for _ in range(3000)) == pytest.approx({1: 1000, 3: 1000, 5: 1000}, rel=0.1)


def test_an_unpickled_environment_steps_and_draws_as_the_original_does():
    env, q = gymnasium.make(LAKE, render_mode="rgb_array"), np.zeros((16, 4))
    env.unwrapped.show(q)
    env.reset(seed=0)
    twin, twins_q = pickle.loads(pickle.dumps((env, q)))
    q[1, 2] = twins_q[1, 2] = 0.5
    assert [twin.step(3)[:4] for _ in range(5)] == [env.step(3)[:4] for _ in range(5)]
    np.testing.assert_array_equal(twin.render(), env.render())


@pytest.mark.parametrize("new_table", [lambda: np.zeros((16, 4)), lambda: defaultdict(lambda: [0] * 4)])
def test_a_picture_follows_the_table(new_table):
    env, q = gymnasium.make(LAKE, render_mode="rgb_array"), new_table()
    env.unwrapped.show(q)
    env.reset(seed=0)
    before, size = env.render(), len(q)
    assert len(q) == size
    q[10][1] = 0.7
    rows, columns = np.nonzero((env.render() != before).any(axis=-1))
    assert (np.median(rows) * 4 // 448, np.median(columns) * 4 // 512) == (2, 2)


def test_a_dict_by_action_gives_the_picture_that_an_array_does():
    array, pictures = np.zeros((16, 4)), []
    array[10, 1] = 0.7
    for table in (array, {10: {1: 0.7}}, {(10, 1): 0.7}, {}):
        env = gymnasium.make(LAKE, render_mode="rgb_array")
        env.unwrapped.show(table)
        env.reset(seed=0)
        pictures.append(env.render().tobytes())
    assert pictures[0] == pictures[1] == pictures[2] != pictures[3]
    for table in ({(1, 2): [0] * 4}, {10: {"left": 1}}, {(16, 0): 1}):
        with pytest.raises(InputError, match="16 states"):
            env.unwrapped.show(table)


def test_a_table_of_the_wrong_shape_is_refused():
    with pytest.raises(InputError, match=r"16 states.*\(4, 16\)"):
        gymnasium.make(LAKE, render_mode="rgb_array").unwrapped.show(np.zeros((4, 16)))


def test_a_map_can_be_given_inline():
    env = gymnasium.make(MAZE, level=["SX.", "..G"], legend={"X": "wall"})
    env.reset()
    assert [env.step(action)[:3:2] for action in (2, 1, 2, 2)] == [(0, False), (3, False), (4, False), (5, True)]


def test_the_window_pauses_steps_and_lets_go_of_the_loop(monkeypatch):
    env = gymnasium.make(LAKE, is_slippery=False, render_mode="human", max_episode_steps=5)
    env.unwrapped.show(np.arange(64.0).reshape(16, 4))
    env.reset()
    window = env.unwrapped._window
    app, run, frames = window.app, window.app.scene.run, []
    app.scene.session.clock.speed = 1000
    for action in (2, 1, None, 0, 0, 0, 0, 0, None):  # into a hole, and then out of time
        env.reset() if action is None else env.step(action)
    assert (run.trials, run.steps, int(run.score.cut_trials)) == (2, 7, 1)
    assert run.q_values()[1, 2].tolist() == [24, 25, 26, 27]

    def press(key, text):
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, unicode=text, mod=0, scancode=0))
        pygame.event.post(pygame.Event(pygame.KEYUP, key=key, unicode=text, mod=0, scancode=0))

    def draw_and_act(draw=window.draw):
        frames.append(run.steps)
        if len(frames) == 10:
            press(pygame.K_PERIOD, ".")
        if len(frames) == 20:
            pygame.event.post(pygame.Event(pygame.QUIT))
        draw()

    press(pygame.K_SPACE, " ")
    window.draw()
    monkeypatch.setattr(window, "draw", draw_and_act)
    assert [env.step(action)[0] for action in (2, 2, 2)] == [1, 2, 3]
    assert frames == [7] * 10 + [8] * 10
    assert not window.frames
    env.close()


def watched_lake():
    env = gymnasium.make(LAKE, is_slippery=False, render_mode="human")
    env.reset()
    window = env.unwrapped._window
    window.app.scene.session.clock.speed = 1000
    return env, window


def test_each_of_two_windows_gets_its_own_keys_and_closes_alone():
    (env, first), (_, second) = watched_lake(), watched_lake()
    space = {"key": pygame.K_SPACE, "unicode": " ", "mod": 0, "scancode": 0}
    pygame.event.post(pygame.Event(pygame.KEYDOWN, space, window=second.frames.window))
    first.draw()
    assert [each.app.scene.session.clock.paused for each in (first, second)] == [False, True]
    pygame.event.post(pygame.Event(pygame.WINDOWCLOSE, window=second.frames.window))
    first.draw()
    assert first.frames and not second.frames
    env.close()


def test_the_window_outlives_one_of_gymnasiums_own():
    (env, window), theirs = watched_lake(), gymnasium.make("FrozenLake-v1", render_mode="rgb_array")
    theirs.reset()
    theirs.render()
    theirs.close()
    window.draw()
    assert [env.step(2)[0] for _ in range(3)] == [1, 2, 3]
    assert window.app.scene.run.steps == 3
    assert np.ptp(pygame.surfarray.array3d(window.frames.window.get_surface())) > 100
    env.close()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="SDL handles no signals there")
def test_sigterm_ends_a_program_that_has_had_a_window(monkeypatch):
    monkeypatch.delenv("SDL_NO_SIGNAL_HANDLERS", raising=False)
    program = f"""import gymnasium, signal
env = gymnasium.make({LAKE!r}, render_mode="human")
env.reset()
env.close()
signal.raise_signal(signal.SIGTERM)"""
    assert subprocess.run([sys.executable, "-c", program], cwd=ROOT, timeout=120).returncode == -signal.SIGTERM


@pytest.mark.parametrize(("level", "step_limit", "steps"), [("lake", 100, 700), ("wide", 5000, 600), ("cliff", 30, 90)])
def test_a_picture_is_the_same_however_seldom_the_environment_is_rendered(level, step_limit, steps):
    pictures = []
    for is_caught_up in (False, True):
        env = gymnasium.make(
            "CritterLab/Maze-v0", level=level, render_mode="rgb_array", step_limit=step_limit
        ).unwrapped
        env.show(np.zeros((env.observation_space.n, 4)))
        env.reset(seed=1)
        for action in np.random.default_rng(2).integers(4, size=steps):
            if any(env.step(action)[2:4]):
                env.reset()
            if is_caught_up:
                env._record.catch_up()
        pictures.append(env.render())
    assert np.array_equal(*pictures)
