"""The game as users run it: no bounds checks, a stack as small as Windows gives, and one long call."""

import os
import subprocess
import sys

import pytest

from game.levels.loading import bundled
from game.sim.registry import CRITTER_LEARNERS, MAZE_LEARNERS
from tests.helpers import EVERY_LEARNER, ROOT

AS_USERS = {key: value for key, value in os.environ.items() if key != "NUMBA_BOUNDSCHECK"}
LONG_RUNS = """
import sys, threading
from game.levels.loading import open_level
from game.levels.opened import Choices
from game.sim.start import start

def main():
    for name, settings in eval(sys.argv[1]):
        run = start(open_level(name, Choices(settings)).level)
        run.advance(100_000)
        print(run.steps == 100_000 or "diverged" in run.halt, run.is_consistent() or name == "blowup", flush=True)

threading.stack_size(2**20)
threading.Thread(target=main).start()
"""
DIGESTS = """
import sys
from game.api import load
for name, settings in eval(sys.argv[1]):
    print(load(name, **settings).advance(60 if name in ("safe", "rivals", "hunted") else 1200)["digest"])
"""


def output(script, cases, **env):
    command = [sys.executable, "-W", "error::RuntimeWarning", "-c", script, repr(cases)]
    done = subprocess.run(command, cwd=ROOT, env=AS_USERS | env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def mix(*learners):
    groups = [{"learner": name, "critters": 2} for name in learners]
    return "rivals", {"groups": groups, "predators": {"count": 2, "bite": -1}, "start_energy": 1e9, "max_energy": 1e9}


@pytest.mark.slow
@pytest.mark.parametrize(
    "cases",
    [
        [(name, {}) for name in bundled()],
        [("wide", {"learner": name}) for name in MAZE_LEARNERS],
        [mix(*[*CRITTER_LEARNERS, "linear", "replay"][:6]), mix(*["linear"] * 6), mix(*reversed(CRITTER_LEARNERS))],
    ],
    ids=["bundled levels", "maze learners", "mixes of critters"],
)
def test_a_hundred_thousand_steps_in_one_call_on_a_small_stack(cases):
    assert output(LONG_RUNS, cases) == ["True True"] * len(cases)


@pytest.mark.slow
def test_every_learner_gives_the_same_result_uncompiled():
    """The window switches from one to the other in mid-run."""
    cases = [*EVERY_LEARNER, ("safe", {"learner": "table"}), ("bandit", {}), ("gym:Taxi-v4", {})]
    compiled = output(DIGESTS, cases)
    assert output(DIGESTS, cases, NUMBA_DISABLE_JIT="1") == compiled
    assert len(set(compiled)) == len(cases)
