import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.sim.maze.answers import GridAnswers
from game.sim.start import start
from tests import oracles
from tests.grid_oracles import WordGrid
from tests.helpers import grid_text, grids, maze_run, mazes, read


def level_of(rows, **more):
    return read(grid_text(rows, **more)).level


@pytest.mark.slow
@settings(max_examples=250)
@given(grids())
def test_the_optimum_is_what_sweeps_settle_on_and_its_policy_earns_it(grid):
    rows, more = grid
    oracle, answers = WordGrid(rows, **more), GridAnswers(level_of(rows, **more))
    early, late = oracle.sweep(3000), oracle.sweep(6000)
    assert {tuple(cell) for cell in np.argwhere(~np.isnan(answers.values))} == late.keys()
    earned = oracle.sweep(6000, answers.policy.clip(0))
    # With no discount, sweeps can count a gain whose cost always lies just past their horizon.
    may_flatter = more["discount_rate"] == 1 and (more["step_reward"] == 0 or more["bump_reward"] == 0)
    for cell, value in late.items():
        if np.isinf(answers.values[cell]):
            assert np.sign(value - early[cell]) == np.sign(answers.values[cell])
        elif abs(value - early[cell]) < 1e-9:
            assert answers.values[cell] == pytest.approx(earned[cell], abs=1e-7)
            assert may_flatter or answers.values[cell] == pytest.approx(value, abs=1e-7)


@settings(max_examples=120)
@given(grids(), st.integers(0, 999))
def test_the_value_of_any_policy_and_that_none_beats_the_best(grid, seed):
    rows, more = grid
    oracle, answers = WordGrid(rows, **more), GridAnswers(level_of(rows, **more))
    policy = np.random.default_rng(seed).integers(4, size=answers.level.shape)
    early, late, later = (oracle.sweep(sweeps, policy)[oracle.find("S")] for sweeps in (3000, 6000, 6001))
    value = answers.value_of(policy)
    if value is None:
        assert max(abs(late - early), abs(later - late)) > 1e-6
    else:
        assert value <= answers.values[oracle.find("S")] + 1e-9
        assert abs(late - early) > 1e-9 or value == pytest.approx(late, abs=1e-7)


@given(grids(), st.integers(0, 12))
def test_value_iteration_and_solve_sweep_alike(grid, sweeps):
    rows, more = grid
    level = level_of(rows, **more | {"discount_rate": 0.9}, learner="value_iteration")
    run, (values, _) = start(level), GridAnswers(level).after_sweeps(sweeps)
    run.advance(sweeps)
    for cell, value in WordGrid(rows, **more | {"discount_rate": 0.9}).sweep(sweeps).items():
        assert values[cell] == pytest.approx(value)
        assert run.values()[cell] == pytest.approx(value)


@settings(max_examples=80)
@given(grids(), st.sampled_from(["value_iteration", "policy_iteration"]))
def test_dynamic_programming_ends_at_the_optimum_or_says_why_not(grid, learner):
    rows, more = grid
    run = start(level_of(rows, **more, learner=learner))
    while run.is_sweeping and not run.halt and run.steps < 100_000:
        run.advance(100)
    if run.halt:
        assert "unbounded" in run.halt or "walled in" in run.halt
    else:
        assert not run.is_sweeping
        assert run.summary()["greedy_value"] == pytest.approx(run.summary()["best_value"], abs=1e-5)


@given(mazes)
def test_a_plain_mazes_short_cut_agrees_with_the_general_way(maze):
    plain, general = maze_run(maze).answers, maze_run(maze, step_reward=-2).answers
    np.testing.assert_array_equal(2 * plain.values, general.values)
    assert plain.value_of(plain.policy) == plain.best_value == -oracles.shortest_path(maze)


@pytest.mark.parametrize(
    ("rows", "more", "words"),
    [
        ([["S", "#", "G"], [".", "#", "."]], {}, "no policy is sure to end"),
        ([["S", "G"]], {"bump_reward": 1}, "for ever"),
    ],
)
def test_unbounded_values_are_said_plainly(cli, tmp_path, rows, more, words):
    (path := tmp_path / "level.toml").write_text(grid_text(rows, **more))
    outcome = cli("solve", path, "--json")
    assert (outcome.status, outcome.json["unbounded"], outcome.json["values"][0][0]) == (1, True, None)
    assert words in outcome.err
    assert cli("run", path, "--learner", "q", "--steps", 10, "--json").json["best_value"] is None
    assert words in cli("run", path, "--learner", "value_iteration").err
    assert cli("solve", path, "--set", "discount_rate=0.9").status == 0


def test_a_policy_that_never_ends_has_no_value(cli):
    assert cli("run", "cliff", "--steps", 0, "--json").json["greedy_value"] is None
    assert "may never end a trial" in cli("run", "cliff", "--steps", 0).out


@pytest.mark.parametrize("pit", [(14, 0), (7, 14)])
def test_a_loop_that_pays_is_found_even_if_a_robot_might_slip_all_the_way_to_a_pit(pit):
    rows = [["."] * 15 for _ in range(15)]
    rows[0][0], rows[0][1], rows[1][0], rows[pit[0]][pit[1]] = "C", "C", "S", "-1"
    more = {"slip": 0.02, "step_reward": -0.04, "cells": {"C": {"reward": 0.5}}}
    oracle = WordGrid(rows, **more)
    assert oracle.sweep(100)[1, 0] - oracle.sweep(50)[1, 0] > 20
    assert GridAnswers(level_of(rows, **more)).values[1, 0] == np.inf


@pytest.mark.slow
def test_a_large_grid_is_swept_as_a_small_one_is():
    rows = np.random.default_rng(0).choice([".", "#", "+2"], (70, 70), p=[0.85, 0.1, 0.05]).tolist()
    rows[0][0] = "S"
    values, _ = GridAnswers(level_of(rows, slip=0.3)).after_sweeps(2)
    expected = WordGrid(rows, slip=0.3).sweep(2)
    assert [values[cell] for cell in expected] == pytest.approx(list(expected.values()))
