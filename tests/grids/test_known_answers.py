"""The textbooks' tables and figures, from the bundled levels."""

import numpy as np
import pytest

from game.api import load

SEEDS = range(100, 160)


def printed(cli, digits, *words):
    values = cli("solve", *words, "--json").json["values"]
    return [" ".join("·" if value is None else f"{value:.{digits}f}" for value in row) for row in values]


def test_four_by_three(cli):
    expected = ["0.8516 0.9078 0.9578 ·", "0.8016 · 0.7003 ·", "0.7453 0.6953 0.6514 0.4279"]
    assert printed(cli, 4, "four_by_three") == expected
    assert cli("solve", "four_by_three", "--json").json["policy"] == [[2, 2, 2, None], [3, None, 3, None], [3, 0, 0, 0]]
    assert "0.7453  0.6953  0.6514  0.4279" in cli("solve", "four_by_three").out


def test_berkeleys_four_by_three(cli):
    level = "four_by_three", "--set=step_reward=0", "--set=discount_rate=0.9", "--set=exits_pay=leaving"
    assert printed(cli, 2, *level) == ["0.64 0.74 0.85 1.00", "0.57 · 0.57 -1.00", "0.49 0.43 0.48 0.28"]
    assert printed(cli, 2, *level, "--sweeps", 2)[0] == "0.00 0.00 0.72 1.00"


def test_jumps(cli):
    assert printed(cli, 1, "jumps")[0] == "22.0 24.4 22.0 19.4 17.5"
    assert "may never end" in cli("solve", "jumps").err


@pytest.mark.parametrize(
    ("level", "top_row"), [("jumps", [3.3, 8.8, 4.4, 5.3, 1.5]), ("corners", [np.nan, -14, -20, -22])]
)
def test_policy_iteration_begins_with_the_random_policys_values(level, top_row):
    run = load(level, learner="policy_iteration")
    while not run._simulation.learner.rounds.improvements:
        run.advance(1)
    np.testing.assert_array_equal(run._simulation.values()[0].round(1), top_row)


@pytest.mark.parametrize(
    ("level", "value"), [("windy", -15), ("cliff", -13), ("lake", 0.542026), ("big_lake", 0.41464)]
)
@pytest.mark.parametrize("learner", ["value_iteration", "policy_iteration"])
def test_the_value_of_the_start(level, value, learner):
    summary = load(level, learner=learner).advance(trials=1)
    assert round(summary["best_value"], 6) == round(summary["greedy_value"], 6) == value


def assert_within_spread(samples, mean, deviation):
    assert abs(np.mean(samples) - mean) < 0.6 * deviation + 0.5  # the published figures are rounded
    assert 0.5 * deviation < np.std(samples) < 2 * deviation


def test_sarsa_in_the_wind():
    assert_within_spread([load("windy", seed=seed).advance(trials=170)["steps"] for seed in SEEDS], 8250, 190)


@pytest.mark.parametrize(("learner", "mean", "spread"), [("q", -56, 3), ("sarsa", -37, 3), ("expected_sarsa", -28, 1)])
def test_the_cliff(learner, mean, spread):
    returns = [load("cliff", learner=learner, seed=seed).advance(trials=500)["mean_return"] for seed in SEEDS]
    assert_within_spread(returns, mean, spread)


@pytest.mark.parametrize(("planning_steps", "mean", "spread"), [(0, 4300, 1050), (5, 1040, 110), (50, 865, 85)])
def test_the_dyna_maze(planning_steps, mean, spread):
    runs = [load("dyna", planning_steps=planning_steps, seed=seed) for seed in SEEDS]
    assert_within_spread(
        [-run.advance(trials=1)["steps"] + run.advance(trials=49)["steps"] for run in runs], mean, spread
    )


def test_a_bonus_recovers_sooner_from_a_blocked_way():
    def arrivals_after_the_change(bonus):
        runs = [load("blocking", bonus=bonus, seed=seed) for seed in SEEDS]
        return np.mean([-run.advance(1000)["trials"] + run.advance(1000)["trials"] for run in runs])

    assert arrivals_after_the_change(0.001) > 1.5 * arrivals_after_the_change(0)


def test_only_a_bonus_finds_the_short_cut():
    def share_that_found_it(bonus):
        runs = [load("shortcut", bonus=bonus, seed=seed) for seed in SEEDS]
        for run in runs:
            run.advance(6000)
        return np.mean([run.curve()[1][-20:].min() < 16 for run in runs])

    assert share_that_found_it(0) < 0.2
    assert share_that_found_it(0.001) > 0.9


def test_double_q_overestimates_less():
    def overestimate(learner):
        noisy = {"reward_noise": 1, "learning_rate": 0.1, "epsilon": 0.5, "discount_rate": 0.9}
        runs = [load("four_by_three", learner=learner, seed=seed, **noisy) for seed in SEEDS]
        return np.mean([-run.advance(20_000)["best_value"] + run.values()[2, 0] for run in runs])

    assert overestimate("q") > 0.1 + max(0, overestimate("double_q"))
