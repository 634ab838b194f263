"""Failure does not pass for success."""

import numpy as np
import pytest

from game.api import InputError, load
from tests.helpers import CS200, ROOT


@pytest.mark.parametrize(
    "words",
    [
        ["--set", "eat_good=1000", "--set", "start_energy=150"],
        ["--seed", 7],
        ["--learner", "replay"],
        ["--set", "challenge.at_least.mean_reward=-1"],
        ["--brains", ROOT / "tests/fixtures/v1-hunted.critterlab"],
    ],
)
def test_a_goal_is_not_judged_under_settings_that_it_does_not_allow(cli, words):
    outcome = cli("run", "hunted" if "--brains" in words else "hasty", "--challenge", "--json", *words)
    assert (outcome.status, outcome.out) == (2, "")
    assert "cannot judge" in outcome.err


def test_a_goal_does_not_reward_dying(cli):
    lost = cli("run", "hasty", "--challenge", "--json", "--set", "exploitation_rate=0.002")
    assert (lost.status, lost.json["won"], lost.json["alive"]) == (1, False, 3)
    assert lost.json["mean_reward"] > 0.3 > lost.json["reward_per_starter"]
    assert cli("run", "hasty", "--challenge", "--set", "exploitation_rate=0.01").status == 0


def test_a_trial_that_is_cut_short_is_no_arrival(cli, tmp_path):
    run = load("wide", step_limit=20)
    summary = run.advance(trials=30)
    assert (summary["reached"], summary["cut_trials"], summary["mean_return"]) == (False, 30, -20)
    assert np.isnan(run.curve()[1]).all()
    assert "did not arrive" in cli("run", "wide", "--set", "step_limit=20").out

    goal = "[challenge]\ntrials = 200\nat_most = { last_trial_steps = 8 }\nallow = ['step_limit']"
    (path := tmp_path / "quick.toml").write_text(f"learning_rate = 1\nmaze = '''\n{CS200.decode()}'''\n{goal}")
    assert [cli("run", path, "--challenge", "--set", f"step_limit={limit}").status for limit in (7, 99)] == [1, 0]


def test_the_mean_return_counts_the_trials_that_were_cut_short(cli, tmp_path):
    run = load("cliff", step_limit=30)
    summary, returns = run.advance(trials=100), run.returns()
    assert 0 < summary["cut_trials"] < 100
    assert summary["mean_return"] == pytest.approx(returns.mean())
    assert run.curve("mean_return")[1].tolist() == returns.tolist()

    # Only a straight walk ends within this limit, and a goal must not see those trials alone.
    goal = "[challenge]\ntrials = 100\nat_least = { mean_return = -1 }"
    (path := tmp_path / "goal.toml").write_text(f"epsilon = 1\nstep_limit = 2\ngrid = 'S . +1'\n{goal}")
    verdict = cli("run", path, "--challenge", "--json").json
    assert 50 < verdict["cut_trials"] < 100 and not verdict["won"]
    assert verdict["mean_return"] == pytest.approx(-2 * verdict["cut_trials"] / 100)


def test_arriving_on_the_very_last_step_is_an_arrival():
    run = load("cs200")
    run.advance(trials=500)
    run.set(step_limit=8)
    assert run.advance(trials=500)["reached"]
    assert run.curve()[1][-1] == 8


@pytest.mark.parametrize("bite", [-30, None])
def test_the_reward_graph_adds_up_to_the_summary(bite):
    run = load("hunted", **{"predators.bite": bite})
    summary = run.advance(1000)
    assert run.curve("reward_per_starter")[1].mean() == pytest.approx(summary["reward_per_starter"])
    for _ in range(20):
        assert run.advance(1)["alive"] == run.curve()[1][-1]


@pytest.mark.parametrize(
    "words",
    [
        ["run", "rivals", "--learner", "deep", "--steps", 1],
        ["run", "safe", "--set", "predators.bite=-1", "--steps", 1],
        ["run", "rivals", "--set", "groups.2.learning_rate=0.1", "--steps", 1],
        ["check", "cs200", "--set", "epsilon=0.9"],
        ["solve", "cliff", "--set", "epsilon=0.9"],
        ["grade", ROOT / "examples/my_robot.py", "cs200", "--set", "k=3", "--steps", 5],
        ["cs200", "--frames", 1, "--set", "epsilon=0.9"],
    ],
)
def test_a_setting_that_does_nothing_is_named(cli, words):
    assert "has no effect" in cli(*words).err


def test_the_api_names_such_a_setting_too(recwarn):
    load("safe", learning_rate=0.1, predators={"count": 1}).set(discount_rate=0.5)
    assert not recwarn
    with pytest.warns(UserWarning, match="epsilon has no effect"):
        load("cs200", epsilon=0.5)


def test_an_empty_value_is_a_mistake(cli):
    assert "learning_rate must be a number" in cli("run", "cs200", "--set", "learning_rate=").err
    with pytest.raises(InputError, match="no curve"):
        load("safe").curve("steps")
