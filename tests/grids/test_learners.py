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
    slips = grid_oracles.Dice(int(run.state.grid.rng[0]))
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
    with pytest.raises(InputError, match=f"cannot learn with {cause}.*use q"):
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
