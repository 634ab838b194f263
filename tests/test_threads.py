"""A crowd thinks on several threads. The oracle is the same run on one."""

import multiprocessing
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from game.levels.loading import open_level
from game.levels.opened import Choices
from game.sim.critters import threads
from game.sim.engine.state import Role, arrays_of
from game.sim.learners.linear import Linear
from game.sim.start import start

CROWD = {"rows": 200, "columns": 200, "critters": 4600, "plants": 9000, "rocks": 500}
MIXED = {
    "critters": None,
    "groups": [
        {"learner": "deep", "critters": 1500, "replays": 2, "memory": 8},
        {"learner": "replay", "critters": 3100, "replays": 2, "memory": 8},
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
def pool_sizes(monkeypatch):
    """The size of each thread pool that a world makes."""
    sizes = []
    monkeypatch.setattr(threads, "ThreadPoolExecutor", lambda size: sizes.append(size) or ThreadPoolExecutor(size))
    return sizes


@pytest.mark.parametrize(
    "settings",
    [
        {},
        pytest.param(MIXED, marks=pytest.mark.slow),
        {"learning_rate": 2},
        BIRTHS,
        BIRTHS | {"learning_rate": 2, "life.lifespan": 500, "max_energy": 1e4},
    ],
    ids=["linear", "teams with working space", "diverging", "births", "dying of divergence"],
)
def test_any_number_of_threads_gives_the_same_run(settings, pool_sizes):
    alone = crowd(1, **settings)
    alone.advance(40)
    assert not pool_sizes
    if "learning_rate" in settings:
        assert alone.halt or alone.world.log.deaths[-1] > 1
    for count in (2, 3):
        shared = crowd(count, **settings)
        for steps in (1, 30, 9):
            shared.advance(steps)
        assert max(pool_sizes) == count - 1
        assert (shared.digest(), shared.halt) == (alone.digest(), alone.halt)
        ours, theirs = (arrays_of(run.state, [Role.NOTE]) for run in (shared, alone))
        assert all(np.array_equal(ours[name], theirs[name]) for name in theirs)


def test_runs_on_several_threads_can_each_have_a_pool():
    with ThreadPoolExecutor(3) as pool:
        digests = set(pool.map(lambda threads: after(30, crowd(threads)), [2, 4, 2]))
    assert digests == {after(30, crowd(1))}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_goes_on_with_threads_of_its_own():
    run = crowd(2)
    run.advance(10)
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(after(10, run)), daemon=True)
    child.start()
    assert ours.poll(60) and ours.recv() == after(10, run)
    child.join()


def test_a_learner_that_has_not_said_that_it_is_thread_safe_gets_one_thread(pool_sizes, monkeypatch):
    class Copycat(Linear):
        pass

    run, called = crowd(4), []
    monkeypatch.setattr(threads, "run_ticks", lambda *arguments: called.append(arguments[-1]))
    threads.take_ticks(run.world, None, ((Copycat(**run.state.brains[0]._asdict()), None),), 100, 4)
    assert (called, pool_sizes) == ([100], [])
