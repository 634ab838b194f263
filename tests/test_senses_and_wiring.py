import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.errors import InputError
from game.levels.loading import open_level
from game.levels.opened import Choices
from game.levels.saves import load_run, save_run
from game.sim.start import start

SEEKER = {"1": {"plant": [9, 0, 0, 0, 0, 0, 0]}, "6": {"rock": [0, 0, 0, 0, 0, -2, 0]}}


def run_of(name="safe", **settings):
    return start(open_level(name, Choices(settings)).level)


@given(st.sets(st.integers(1, 18), min_size=1), st.integers(0, 99))
def test_chosen_cells_feel_as_they_do_among_all_eighteen(cells, seed):
    chosen, whole = run_of(felt_cells=list(cells), seed=seed), run_of(touch_cells=18, seed=seed)
    assert np.array_equal(chosen.sense(), whole.sense()[:, [cell - 1 for cell in sorted(cells)]])


@pytest.mark.parametrize("learner", ["linear", "replay"])
def test_the_first_six_cells_are_the_classic_ones(learner):
    named, counted = run_of(felt_cells="6,5,4,3,2,1", learner=learner), run_of(learner=learner)
    named.advance(200)
    counted.advance(200)
    assert named.digest() == counted.digest()


def test_six_cells_that_are_no_ring_are_not_replayed_turned():
    run = run_of(felt_cells=[1, 2, 6, 7, 8, 18], learner="replay", critters=1)
    run.advance(50)
    brains = run.state.brains[0]
    remembered = {state.tobytes() for state in brains.states[0, :50]}
    replayed = {state.tobytes() for state in brains.batch_states[: brains.replays]}
    assert len(replayed) > 5
    assert replayed <= remembered


def test_wiring_reaches_only_the_first_group_and_survives_a_save(tmp_path):
    run = run_of("rivals", wiring=SEEKER, felt_cells=[1, 6], **{"groups.0.learning_rate": 0})
    expected = np.zeros((8, 7))
    expected[1, 0], expected[6, 5] = 9, -2
    assert not run.weights(int(run.world.teams[1]))[0][:8].any()
    run.advance(100)
    save_run(run, tmp_path / "wired.critterlab")
    loaded = load_run(tmp_path / "wired.critterlab")
    assert np.array_equal(loaded.weights(0)[0], expected)
    run.advance(100)
    loaded.advance(100)
    assert loaded.digest() == run.digest()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"felt_cells": []}, "from 1 to 18 cells"),
        ({"felt_cells": [2, 2]}, "cell 2 twice"),
        ({"felt_cells": [0]}, "greater than or equal to 1"),
        ({"wiring": {"1": {"plant": [1, 2]}}}, "at least 7"),
        ({"wiring": {"1": {"cake": [0] * 7}}}, "'plant'"),
    ],
)
def test_bad_senses_and_wiring_are_explained(settings, cause):
    with pytest.raises(InputError, match=cause):
        run_of(**settings)
