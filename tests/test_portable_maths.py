"""The functions that give the same bits on every system. The oracle is the C library."""

import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from game.api import load
from game.sim.engine import portable


@given(st.floats(-690, 690))
def test_exp(x):
    assert portable.exp(x) == pytest.approx(math.exp(x), rel=2e-15, abs=0)


@given(st.floats(2**-53, 1))
@example(0.7071)
@example(0.70709)
def test_log(x):
    assert portable.log(x) == pytest.approx(math.log(x), rel=2e-15, abs=0)


@given(st.floats(0, 1))
@example(0.25)
@example(0.75)
def test_cos(turns):
    assert portable.cos_of_turns(turns) == pytest.approx(math.cos(2 * math.pi * turns), rel=0, abs=2e-15)


@pytest.mark.slow
def test_a_world_with_births_has_one_digest_on_every_system():
    """The oracle is the other systems: this digest came from both Linux and Windows."""
    assert load("instinct", seed=1).advance(3000)["digest"] == "d14b8875cb31362b"
