"""A crowd thinks on several threads. The oracle is the same run on one."""

import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba.extending import register_jitable

from game.levels.loading import open_level
from game.levels.opened import Choices
from game.sim.critters import crowds
from game.sim.engine import crew
from game.sim.engine.atomics import add
from game.sim.engine.state import Role, arrays_of
from game.sim.learners.linear import Linear
from game.sim.start import start
from tests.compiling import machine_code

CROWD = {"rows": 200, "columns": 200, "critters": 4100, "plants": 9000, "rocks": 500}
MIXED = {
    "critters": None,
    "groups": [
        {"learner": "deep", "critters": 1500, "replays": 2, "memory": 8},
        {"learner": "replay", "critters": 2500, "replays": 2, "memory": 8},
    ],
    "predators": {"count": 7},
}
BIRTHS = {"life.birth_energy": 75, "life.lifespan": 25, "life.max_critters": 6000}


def crowd(threads, **settings):
    run = start(open_level("safe", Choices(CROWD | settings)).level)
    run.threads = threads
    run.warm_up()
    return run


def after(steps, run):
    run.advance(steps)
    return run.digest()


@pytest.fixture
def crews(monkeypatch):
    """The size of each crew that is called together."""
    sizes = []
    monkeypatch.setattr(crowds, "work_together", lambda tasks: (sizes.append(len(tasks)), crew.work_together(tasks)))
    return sizes


@pytest.mark.parametrize(
    "settings",
    [{}, MIXED, {"learning_rate": 2}, BIRTHS, BIRTHS | {"learning_rate": 2, "life.lifespan": 500, "max_energy": 1e4}],
    ids=["linear", "teams with working space", "diverging", "births", "dying of divergence"],
)
def test_any_number_of_threads_gives_the_same_run(settings, crews):
    alone = crowd(1, **settings)
    alone.advance(40)
    assert not crews
    if "learning_rate" in settings:
        assert alone.halt or alone.world.chronicle.deaths[-1] > 1
    for threads in (2, 3):
        shared = crowd(threads, **settings)
        for steps in (1, 30, 9):
            shared.advance(steps)
        assert max(crews) == threads
        assert (shared.digest(), shared.halt) == (alone.digest(), alone.halt)
        ours, theirs = (arrays_of(run.state, [Role.NOTE]) for run in (shared, alone))
        assert all(np.array_equal(ours[name], theirs[name]) for name in theirs)


def test_runs_on_several_threads_can_each_have_helpers():
    with ThreadPoolExecutor(3) as pool:
        digests = set(pool.map(lambda threads: after(30, crowd(threads)), [2, 4, 2]))
    assert digests == {after(30, crowd(1))}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_goes_on_with_helpers_of_its_own():
    run = crowd(2)
    run.advance(10)
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(after(10, run)), daemon=True)
    child.start()
    assert ours.poll(60) and ours.recv() == after(10, run)
    child.join()


def test_a_learner_that_has_not_said_that_it_thinks_alone_gets_one_thread(crews):
    class Copycat(Linear):
        pass

    copycat = Copycat(**crowd(1).state.brains[0]._asdict())
    called_with = []
    crowds.take_ticks(lambda *arguments: called_with.append(arguments[-1]), crowd(1).world, (copycat,), 100, 4)
    assert (called_with, crews) == ([crew.ALONE], [])


@register_jitable
def count_preparation(visits, part, parts):
    visits[part, 1] += 1


@register_jitable
def count_visit(visits, part, parts):
    earlier_visits = add(visits[part], 1)
    return part if visits[part, 1] == earlier_visits + 1 else -1000


@machine_code
def visit_parts(visits, sums, place):
    for this_round in range(len(sums)):
        total = place.share(count_preparation, count_visit, visits, ())
        if place.is_helper:
            return
        sums[this_round] = total


def test_each_part_is_prepared_and_then_done_once_in_each_round_even_if_a_helper_never_comes():
    parts = 4 * crew.PARTS_EACH
    visits, sums = np.zeros((parts, 2), np.int64), np.zeros(3000, np.int64)
    crew.work_together([lambda place: visit_parts(visits, sums, place)] * 3 + [lambda place: None])
    assert set(visits.flat) == {3000} and set(sums) == {sum(range(parts))}


def test_a_helper_that_fails_in_the_middle_of_a_part_does_not_hang_the_leader():
    has_taken_a_part = threading.Event()

    def lead(place):
        has_taken_a_part.wait(60)
        visit_parts(np.zeros((2 * crew.PARTS_EACH, 2), np.int64), np.zeros(1, np.int64), place)

    def fail(place):
        place.counters[crew.TAKEN, 0] = 1
        has_taken_a_part.set()
        raise IndexError("out of bounds")

    with pytest.raises(IndexError, match="out of bounds"):
        crew.work_together([lead, fail])


def test_ctrl_c_sends_the_helpers_home():
    places = []

    def interrupted(place):
        places.append(place)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        crew.work_together([interrupted, lambda place: None])
    assert places[0].wait_for_more(0) == crew.OVER == places[0].counters[crew.READY, 0]
