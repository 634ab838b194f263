"""What a class must be able to read at 1280 × 720, with the largest text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.render.maze.overlays import value_range
from game.render.maze.terrain import _label
from game.sim.goal_measures import measure


@pytest.fixture
def projector(play):
    player = play("cliff", size=(1280, 720))
    player.app.profile.text_size = 2
    player.advance(40)
    return player


def test_the_equation_and_the_graph_show_together(projector):
    projector.press("g")
    assert {"This step", "Return of each trial"} <= set(projector.texts)


def test_the_colour_scale_is_fixed_by_the_exact_values(projector):
    scales = {(projector.advance(500), value_range(projector.run))[1] for _ in range(4)}
    assert scales == {(-15, 0)}  # the furthest cell is 14 steps from the goal


@given(st.floats(0.1, 9000), st.sampled_from([-1, 1]), st.integers(0, 2), st.integers(3, 6))
def test_a_number_in_a_cell_is_never_rounded_into_a_false_one(size, sign, decimals, room):
    label, _ = _label(sign * size, decimals, room, 14)
    assert float(label.replace("−", "-")) == pytest.approx(sign * size, rel=0.0501)


def test_one_of_a_measure_reads_well():
    assert measure("mean_return").counting(1) == "1 as the average return"
    assert measure("pieces").counting(1) == "1 piece placed"


def test_solve_draws_no_arrow_on_an_exit_that_pays_on_leaving(cli):
    rows = cli("solve", "four_by_three", "--set", "exits_pay=leaving").out.splitlines()
    assert [row.split()[-1] for row in rows[-3:]] == ["·", "·", "←"]
