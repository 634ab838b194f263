"""On a large maze, a live window copies and asks a user's learner only now and then."""

import itertools

import numpy as np
import pytest

from game.api import load
from game.lab.own_code import inspector
from tests.helpers import ROOT

FIELD = ["S" + "F" * 149, *["F" * 150] * 148, "F" * 149 + "G"]
AGENT = (ROOT / "examples/my_agent.py").read_text()
LISTS = "[[settings.initial_value] * settings.actions for _ in range(settings.states)]"
SOURCES = {
    "lists": AGENT,
    "a defaultdict": "from collections import defaultdict\n" + AGENT.replace(LISTS, "defaultdict(lambda: [0.0] * 4)"),
    "a q_values that writes": AGENT.replace("return self.q[state]", "self.asked = state; return self.q[state]"),
}


@pytest.mark.parametrize("name", SOURCES)
def test_a_window_catches_up_with_a_paused_run_and_leaves_the_learner_as_it_was(tmp_path, monkeypatch, name):
    clock = itertools.count(step=0.01)  # every look is slow
    monkeypatch.setattr(inspector, "perf_counter", lambda: next(clock))
    (path := tmp_path / "mine.py").write_text(SOURCES[name])
    watched, unwatched = (load(FIELD, learner=path, slip=0.1, step_reward=-1)._simulation for _ in range(2))
    pictures = []
    for _ in range(3):
        watched.advance(3000)
        with inspector.throttle.frame():
            pictures.append(watched.q_values())
    np.testing.assert_array_equal(pictures[0], pictures[2])
    while not inspector.throttle.is_redraw_due():
        pass
    with inspector.throttle.frame():
        shown = watched.q_values()

    unwatched.advance(9000)
    mine, theirs = (run.learner.user.instances[0] for run in (watched, unwatched))
    assert (mine.q, vars(mine).keys()) == (theirs.q, vars(theirs).keys())
    np.testing.assert_array_equal(shown.reshape(-1, 4), [theirs.q[state] for state in range(150 * 150)])
