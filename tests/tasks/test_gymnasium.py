"""Gymnasium's environments as tasks."""

import random
import sys

import gymnasium
import pytest
from gymnasium.wrappers import TransformReward

from game import InputError, grade, load, sweep


@pytest.mark.parametrize(
    ("name", "gamma", "best"),
    [("Taxi-v4", 0.99, 6.327464), ("CliffWalking-v1", 0.9, -7.458134), ("FrozenLake8x8-v1", 0.99, 0.414640)],
)
def test_known_answers(name, gamma, best):
    run = load(f"gym:{name}", discount_rate=gamma, learner="value_iteration")
    summary = run.advance(trials=1)
    assert (summary["best_value"], summary["greedy_value"]) == pytest.approx((best, best), abs=1e-6)


def test_a_learned_policy_earns_as_much_in_the_real_taxi():
    run, env, total = load("gym:Taxi-v4"), gymnasium.make("Taxi-v4"), 0
    summary, policy = run.advance(trials=20_000), run.policy()
    for start in env.unwrapped.initial_state_distrib.nonzero()[0]:
        env.reset()
        state, is_over = setattr(env.unwrapped, "s", start) or start, False
        while not is_over:
            state, reward, *ends, _ = env.step(policy[state])
            total, is_over = total + reward, any(ends)
    assert total / 300 == pytest.approx(summary["greedy_value"])
    assert summary["greedy_value"] > 7.8  # the optimum is 7.93


class Corridor(gymnasium.Env):
    """It has no P. Its spaces start at 5 and −1, and it truncates every trial after three steps."""

    observation_space, action_space = gymnasium.spaces.Discrete(4, start=5), gymnasium.spaces.Discrete(1, start=-1)

    def reset(self, seed=None, options=None):
        self.place = 5
        return self.place, {}

    def step(self, action):
        assert action == -1
        self.place += 1
        return self.place, 1.0, False, self.place == 8, {}


def test_truncation_is_not_termination():
    run = load(Corridor(), learning_rate=1, initial_value=10, epsilon=0)
    summary = run.advance(trials=4)
    assert (summary["steps"], summary["cut_trials"], summary["best_value"]) == (12, 4, None)
    assert run.q_values()[:, 0].tolist() == [13, 12, 11, 10]  # the last step still counts the value of where it led


@pytest.mark.parametrize(
    "make",
    [
        lambda: TransformReward(gymnasium.make("FrozenLake8x8-v1"), lambda reward: 10 * reward),
        lambda: TransformReward(gymnasium.make("Taxi-v4"), lambda reward: 21 if reward == 20 else reward),
        lambda: gymnasium.make("Taxi-v4", fickle_passenger=True),
    ],
)
def test_a_table_that_the_steps_do_not_follow_is_not_used(make):
    assert load(make()).advance(10)["best_value"] is None


def test_an_object_with_a_right_table_is_solved_and_keeps_its_time_limit():
    env = gymnasium.make("FrozenLake-v1", is_slippery=False, max_episode_steps=7)
    summary = load(TransformReward(env, float), discount_rate=0.5).advance(trials=50)
    assert summary["best_value"] == pytest.approx(0.5**5)
    assert summary["cut_trials"] > 0
    assert summary["steps"] <= 7 * 50


def test_blackjack_forks_exactly_but_is_neither_solved_nor_saved(cli, tmp_path):
    run = load("gym:Blackjack-v1", learner="q", learning_rate=0.01)
    run.advance(5001)
    twin, before = run.fork(), run.picture()
    assert twin.advance(9000)["digest"] == run.advance(9000)["digest"]
    assert (before != run.picture()).any()
    assert run.policy().reshape(32, 11, 2)[20, 1:, 0].tolist() == [0] * 10  # it sticks on 20
    with pytest.raises(InputError, match="inside the Gymnasium environment"):
        run.save(tmp_path / "a.critterlab")
    assert "cannot be solved exactly" in cli("solve", "gym:Blackjack-v1").err


def test_an_environment_that_cannot_be_copied_exactly_is_not_forked():
    run = load(TransformReward(gymnasium.make("FrozenLake-v1"), lambda reward: random.random()))
    with pytest.raises(InputError, match="takes different steps"):
        run.fork()


def test_a_save_of_taxi_needs_no_gymnasium(tmp_path, monkeypatch):
    run = load("gym:Taxi-v4")
    run.advance(777)
    run.save(tmp_path / "taxi.critterlab")
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    assert load(tmp_path / "taxi.critterlab").advance(5000)["digest"] == run.advance(5000)["digest"]
    with pytest.raises(InputError, match="this needs gymnasium"):
        load("gym:Taxi-v0")


@pytest.mark.parametrize(
    ("name", "message"), [("CartPole-v1", "a Box space"), ("Nothing-v1", "doesn't exist"), ("", "cannot make")]
)
def test_one_clear_sentence(cli, name, message):
    status, _, err = cli("run", f"gym:{name}")
    assert (status, err.count("\n")) == (2, 1)
    assert message in err


def test_a_bad_observation_is_an_error_and_not_a_crash():
    class Broken(Corridor):
        def step(self, action):
            return 99, 0.0, False, False, {}

    with pytest.raises(InputError, match="outside its space"):
        load(Broken()).advance(5)


@pytest.mark.slow
@pytest.mark.parametrize("level", ["gym:Taxi-v4", "gym:Blackjack-v1", "bandit", "random_walk"])
def test_sweeps_and_grades(level):
    result = sweep(level, {"learner": ["q", "examples/my_agent.py"]}, seeds=2, trials=20)
    assert [each["runs"] for each in result.means] == [2, 2]
    assert grade("examples/my_agent.py", level).agrees
