"""A user's own Gymnasium loop: FrozenLake's habits, and the window."""

from collections import defaultdict

import numpy as np
import pygame
import pytest

from game.errors import InputError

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


def test_the_lakes_time_limit_can_be_raised():
    env = gymnasium.make(LAKE, is_slippery=False, max_episode_steps=150)
    env.reset()
    assert [env.step(0)[3] for _ in range(150)] == [False] * 149 + [True]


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
