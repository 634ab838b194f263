import numpy as np
import pytest
from hypothesis import given, settings

from game.api import InputError, load
from game.sim.start import start
from tests import grid_oracles
from tests.helpers import grid_text, grids, read


@pytest.mark.parametrize(
    ("learner", "oracle", "own"),
    [
        ("q", grid_oracles.QLearner, {}),
        ("sarsa", grid_oracles.Sarsa, {}),
        ("sarsa", grid_oracles.Sarsa, {"trace_decay": 0.8}),
        ("expected_sarsa", grid_oracles.ExpectedSarsa, {}),
        ("double_q", grid_oracles.DoubleQ, {}),
        ("monte_carlo", grid_oracles.MonteCarlo, {}),
        ("dyna", grid_oracles.Dyna, {"planning_steps": 4}),
        ("dyna", grid_oracles.Dyna, {"planning_steps": 4, "bonus": 0.01}),
        ("actor_critic", grid_oracles.ActorCritic, {"actor_rate": 0.3}),
    ],
)
@settings(max_examples=15)
@given(grid=grids())
def test_a_learner_and_its_grid_equal_plain_python_step_for_step(learner, oracle, own, grid):
    rows, more = grid
    rates = {"learning_rate": 0.3, "epsilon": 0.2, "initial_value": 0.5, "step_limit": 25}
    run, world = (
        start(read(grid_text(rows, learner=learner, **rates, **own, **more)).level),
        grid_oracles.WordGrid(rows, **more),
    )
    plain = oracle(int(run.learner.rng[0]), 0.3, more["discount_rate"], 0.2, 0.5, **own)
    slips = grid_oracles.SplitMix(int(run.state.grid.rng[0]))
    run.advance(400)

    cell, length, returns = world.find("S"), 0, [0]
    for _ in range(run.steps):
        action = plain.choose(cell)
        roll = slips() if world.slip else 1
        there, reward, done = world.move(cell, (action + (roll < world.slip) * (1 if roll < world.slip / 2 else 3)) % 4)
        plain.learn(cell, action, reward, there, done)
        cell, length, returns[-1] = there, length + 1, returns[-1] + reward
        if done or length == 25:
            plain.begin_trial(None if done else cell)
            cell, length, returns = world.find("S"), 0, [*returns, 0]
    ours = run.chances() if learner == "actor_critic" else run.q_values()
    assert run.cell == cell
    assert run.state.scoreboard.latest_returns(400).tolist() == pytest.approx(returns[:-1])
    np.testing.assert_allclose(
        ours.reshape(-1, 4), [plain.values(cell) for cell in np.ndindex(ours.shape[:2])], atol=1e-9
    )


def test_monte_carlo_makes_room_for_a_long_trial():
    short, long = (load("jumps", learner="monte_carlo", step_limit=5000) for _ in range(2))
    for _ in range(50):
        short.advance(101)
    assert short.advance(0)["digest"] == long.advance(5050)["digest"]
    assert long._simulation.learner.room == 8192


def test_noise_has_the_spread_asked_for():
    run = load("cliff", reward_noise=2, step_limit=1, epsilon=0, learning_rate=0, **{"cells.C.reward": -1})
    run.advance(trials=20_000)
    assert (run.returns().mean(), run.returns().std()) == pytest.approx((-1, 2), abs=0.05)


def test_a_change_keeps_the_memory_and_frees_a_robot_that_it_walls_in():
    run = load("blocking")
    run.advance(999)
    before = run.q_values()
    assert run.advance(0)["shortest"] == 10
    assert run.advance(1)["shortest"] == 16
    assert (run.q_values() != 0).sum() >= (before != 0).sum() > 0

    text = grid_text([["S", ".", "G"], [".", ".", "."]], learner="td", step_reward=-1)
    trapped = start(read(text + "[[changes]]\nstep = 1\ngrid = '''\nS . G\n# . .\n'''").level)
    trapped.advance(1)
    assert trapped.cell == (0, 0)


def test_to_a_robot_that_counts_steps_a_cliff_is_a_wall():
    summary = load("cliff", learner="td").advance()
    assert (summary["proved"], summary["last_trial_steps"], summary["shortest"]) == (True, 13, 13)
    assert load("four_by_three", learner="td", slip=0).advance()["last_trial_steps"] == 5


@pytest.mark.parametrize(("level", "cause"), [("lake", "slip"), ("windy", "wind"), ("jumps", "jumps")])
@pytest.mark.parametrize("learner", ["td", "planner"])
def test_a_robot_that_counts_steps_refuses_chance_and_names_one_that_suits(level, cause, learner):
    with pytest.raises(InputError, match=f"level has {cause}.*use q"):
        load(level, learner=learner)


def test_the_arrays_of_the_api(tmp_path):
    run = load("cliff")
    summary = run.advance(trials=10_000)
    assert run.q_values().shape == (4, 12, 4)
    assert run.policy()[2:].tolist() == [[2] * 11 + [1], [3] + [-1] * 11]
    assert run.values()[3, 0] == pytest.approx(-13)
    assert (len(run.returns()), run.returns().mean()) == (10_000, pytest.approx(summary["mean_return"]))
    run.save(tmp_path / "cliff")
    np.testing.assert_array_equal(load(tmp_path / "cliff").returns()[-4096:], run.returns()[-4096:])


def changing(first, step, later, **more):
    text = grid_text([row.split() for row in first], **more)
    return start(read(text + f"[[changes]]\nstep = {step}\ngrid = '''\n" + "\n".join(later) + "\n'''").level)


def test_a_change_that_puts_a_goal_on_the_start_ends_the_run():
    run = changing(["S . G"], 1000, ["G . ."])
    run.advance(5000)
    assert (run.steps, run.has_nowhere_to_go) == (1000, True)


def test_no_proof_is_awaited_while_a_change_is_to_come():
    assert load("shortcut", learner="td", learning_rate=0.002).advance()["trials"] == 1000


def test_a_robot_can_bump_until_a_door_opens():
    run = changing(["S # G"], 10, ["S . G"], learner="q")
    run.advance(200)
    assert run.trials > 10


def test_a_broken_off_trial_and_a_solvers_sweeps_count_in_the_totals():
    run = load("blocking", seed=7, step_reward=-1, goal_reward=-1, planning_steps=50)
    assert run.advance(3000)["total_reward"] == -3000
    assert run._simulation.score.abandoned_return < 0
    run = load("cliff", learner="value_iteration")
    assert run.advance(trials=1)["steps"] == run.curve("trials")[0][1] > 13


def test_value_iteration_says_when_its_values_only_swing():
    run = start(read(grid_text([["S", "A", ".", "G"]], cells={"A": {"reward": 1}}, learner="value_iteration")).level)
    run.advance(1000)
    assert "never settle" in run.halt


def test_among_equal_actions_a_solver_aims_at_the_goal():
    assert load("wide", learner="value_iteration", discount_rate=0.5, slip=0.2).advance(trials=50)["cut_trials"] == 0


def test_a_live_setting_keeps_the_learner_and_frees_a_robot_on_an_exit():
    run = load("cs200")
    run.set(step_reward=-2)
    assert run.advance()["proved"]
    run = load("four_by_three", exits_pay="leaving")
    while run._simulation.cell != (1, 3):
        run.advance(1)
    run.set(exits_pay="entering")
    assert run._simulation.cell == (2, 0)


def test_being_sent_to_a_goal_is_no_way_there():
    assert start(read(grid_text([["S", "J", ".", "G"]], cells={"J": {"then": "G"}})).level).answers.shortest == 3


def test_a_cells_reward_can_be_swept_in_its_own_letter_case(cli):
    swept = cli("sweep", "cliff", "--vary", "cells.C.reward=-5,-100", "--trials", 20, "--json").out.splitlines()
    assert len({line.partition("mean")[2] for line in swept}) == 2
    for level, key in (("cliff", "cells.c.reward"), ("four_by_three", "goal_reward")):
        assert "no effect" in cli("sweep", level, "--vary", f"{key}=1,2").err
