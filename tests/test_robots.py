import statistics
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.sim.engine.history import HIGH, LOW, History
from game.sim.maze.generate import generate
from game.sim.maze.hash_table import HashTable
from game.sim.maze.layout import DOWN, RIGHT, UP
from tests import oracles
from tests.helpers import CS200, maze_run, mazes

FOREVER = 10**12


@given(mazes, st.integers(1, 12), st.sampled_from([0.1, 0.37, 1]), st.sampled_from([None, 120, 121]))
def test_td_equals_a_dictionary_version_to_the_last_bit(maze, k, alpha, capacity):
    run = maze_run(maze, k=k, learning_rate=alpha, capacity=capacity, step_limit=60)
    run.advance(FOREVER, 25)
    pred, lengths = oracles.td(maze, k, alpha, 25, 60)
    held = np.flatnonzero(run.table.keys)
    assert dict(zip(run.table.keys[held].tolist(), run.table.values[held].tolist(), strict=True)) == pred
    assert run.state.scoreboard.history.series(0).tolist() == lengths
    assert run.visits().sum() == run.steps == sum(lengths)


def test_growth_and_collisions_change_no_step():
    maze = generate(30, 30, 1, 0.1)
    growing, roomy, crowded = (maze_run(maze, capacity=capacity, k=77) for capacity in (None, 5000, 907))
    for run in (growing, roomy, crowded):
        run.advance(30_000)
    assert growing.table.capacity > 300
    assert roomy.summary()["extra_probes"] == 0 < crowded.summary()["extra_probes"]
    np.testing.assert_array_equal(growing.values(), roomy.values())
    np.testing.assert_array_equal(crowded.values(), roomy.values())


def test_linear_probing():
    table = HashTable.empty(k=5, columns=5, capacity=7, grows=False)
    assert [table.claim(key) for key in (6, 13, 20, 6)] == [6, 0, 1, 6]
    assert table.counts.extra_probes == 1 + 2
    assert table.probe_path(20).tolist() == [6, 0, 1]
    assert table.probe_path(27).tolist() == [6, 0, 1, 2]
    assert (table.used, table.counts.extra_probes) == (3, 3), "looking inserts nothing, and is not counted"


@pytest.mark.parametrize("learner", ["td", "planner"])
def test_a_full_table_halts(learner):
    run = maze_run(generate(6, 6), capacity=7, learner=learner)
    run.advance(1000)
    assert "full" in run.halt
    assert run.table.used == 7


@given(mazes, st.sampled_from(["td", "planner"]), st.sampled_from([0.1, 1]))
def test_a_proof_is_of_the_true_shortest_path(maze, learner, alpha):
    run = maze_run(maze, learner=learner, learning_rate=alpha)
    run.advance(10**7, until_proved=True)
    assert run.proved
    assert run.score.last_length == maze.shortest == oracles.shortest_path(maze)
    assert not (run.values() > maze.distances + 1e-9).any()


@pytest.mark.parametrize("settings", [{"k": 4}, {"learning_rate": 0}, {"step_limit": 7}, {"learner": "q"}])
def test_no_proof_without_its_conditions(settings):
    run = maze_run(CS200, **settings)
    run.advance(200_000)
    assert not run.proved
    assert run.why_no_proof()


@given(mazes, st.sampled_from(["td", "planner"]), st.data())
def test_no_edit_leads_to_a_false_proof(maze, learner, data):
    run = maze_run(maze, learner=learner, learning_rate=1)
    cells = st.tuples(st.integers(0, maze.rows - 1), st.integers(0, maze.columns - 1))
    for _ in range(6):
        run.advance(data.draw(st.integers(0, 400)))
        cell, kind = data.draw(cells), data.draw(st.sampled_from(["wall", "wall", "start", "start", "gap", "goal"]))
        edited = {"start": run.maze.with_start(cell), "goal": run.maze.with_goals([cell])}.get(kind)
        run.change(
            replace(run.level, maze=edited or run.maze.with_wall(cell, data.draw(st.integers(0, 3)), kind == "wall"))
        )
        assert run.is_consistent()
        run.advance(data.draw(st.sampled_from([3, 5000])))
        if run.maze.shortest and run.maze.distances[run.cell] >= 0:
            trials = run.trials
            (later := run.fork()).advance(5000)
            assert later.trials > trials, "it finds its way again"
        assert not run.proved or run.proof.length == oracles.shortest_path(run.maze)


@pytest.mark.parametrize("learner", ["td", "planner"])
def test_which_edits_allow_a_new_proof(learner):
    def proves_after(edit):
        run = maze_run(CS200, learner=learner)
        run.advance(20_001)
        assert run.proved
        run.change(replace(run.level, maze=edit(run.maze)))
        assert not run.proved
        run.advance(100_000)
        return run

    assert proves_after(lambda maze: maze.with_wall((1, 1), RIGHT, True)).proof.length == 10
    assert proves_after(lambda maze: maze.with_start((4, 4))).proved
    assert not proves_after(lambda maze: maze.with_wall((2, 4), DOWN, False)).proved
    moved = proves_after(lambda maze: maze.with_goals([(1, 1)]))
    assert not moved.proved
    assert moved.value_at((1, 1)) == 0


def test_a_robot_walled_in_by_an_edit_goes_back_to_the_start():
    run = maze_run(CS200)
    run.advance(1)
    run.change(replace(run.level, maze=run.maze.with_wall((3, 0), UP, True).with_wall((3, 0), DOWN, True)))
    assert run.cell == (4, 0)
    assert "walled in" in run.halt


def test_walling_the_robot_in_at_any_step_leaves_a_sound_state():
    run = maze_run(CS200)
    for _ in range(150):
        run.advance(1)
        trapped, maze = run.fork(), run.maze
        for direction in range(4):
            maze = maze.with_wall(run.cell, direction, True)
        trapped.change(replace(run.level, maze=maze))
        assert trapped.is_consistent()


def test_q_learning_finds_the_true_values_and_walls_by_bumping():
    run = maze_run(CS200, learner="q", epsilon=0.6)
    run.advance(3_000_000)
    for row, column, direction in np.ndindex(5, 5, 4):
        down, right = np.multiply(oracles.MOVES[direction], run.maze.is_open((row, column), direction))
        expected = 0 if run.maze.goals[row, column] else -1 - run.maze.distances[row + down, column + right]
        assert run.q_values()[row, column, direction] == pytest.approx(expected)


def test_the_planner_needs_200_times_fewer_steps():
    def steps_to_proof(maze, learner):
        run = maze_run(maze, learner=learner)
        run.advance(FOREVER, until_proved=True)
        return run.steps

    some = [generate(side, side, seed, loops) for side in (16, 24) for loops in (0, 0.1) for seed in range(5)]
    assert statistics.median(steps_to_proof(maze, "td") / steps_to_proof(maze, "planner") for maze in some) >= 200


@given(st.integers(1, 5000), st.integers(0, 99))
def test_history_keeps_every_spike_and_total(count, seed):
    samples, history = np.random.default_rng(seed).integers(1000, size=count), History.empty(1)
    for sample in samples.tolist():
        history.record(0, sample)
        history.next_sample()
    parts = np.split(samples, history.edges()[1:-1])
    assert history.series(0, LOW).tolist() == [part.min() for part in parts]
    assert history.series(0, HIGH).tolist() == [part.max() for part in parts]
    assert history.series(0).tolist() == [part.sum() for part in parts]


def test_millions_of_trials_take_no_more_memory():
    run = maze_run(CS200)
    size = run.size()
    run.advance(FOREVER, 3_000_000)
    assert (run.size(), run.state.scoreboard.history.series(0, HIGH).max()) == (size, 52)


@given(mazes)
def test_a_maze_without_loops_is_a_tree(maze):
    tree = generate(maze.rows, maze.columns, 5)
    assert (tree.distances >= 0).all()
    assert tree.open_towards(RIGHT).sum() + tree.open_towards(DOWN).sum() == tree.exits.size - 1
