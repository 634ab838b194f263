"""On a large maze, a live window asks a user's learner about a few cells at a time."""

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
    monkeypatch.setattr(inspector, "SECONDS_A_FRAME", 1e-9)  # one batch of questions in each frame
    (path := tmp_path / "mine.py").write_text(SOURCES[name])
    watched, unwatched = (load(FIELD, learner=path, slip=0)._simulation for _ in range(2))
    budget = inspector.FrameBudget()
    for _ in range(3):
        watched.advance(3000)
        with budget.frame():
            shown = watched.q_values()
    assert np.isnan(shown).any(), "there was no time to ask about every cell"
    while budget.jobs:
        with budget.frame():
            shown = watched.q_values() if budget.catch_up() else shown

    unwatched.advance(9000)
    mine, theirs = (run.learner.user.instances[0] for run in (watched, unwatched))
    assert (mine.q, vars(mine).keys()) == (theirs.q, vars(theirs).keys())
    np.testing.assert_array_equal(shown.reshape(-1, 4), [theirs.q[state] for state in range(150 * 150)])
