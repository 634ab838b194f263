"""On a large maze, the learner itself is asked where that is safe, and a live window asks a little at a time."""

import numpy as np
import pytest

from game.api import load
from game.lab.own_code import looking
from game.levels.formats.legend import Reading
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
    monkeypatch.setattr(looking, "SECONDS_A_FRAME", 1e-9)  # one batch of questions in each frame
    (path := tmp_path / "mine.py").write_text(SOURCES[name])
    watched, unwatched = (load(FIELD, learner=path, slip=0)._simulation for _ in range(2))
    hurry = looking.Hurry()
    for _ in range(3):
        watched.advance(3000)
        with hurry.frame():
            shown = watched.q_values()
    assert np.isnan(shown).any(), "there was no time to ask about every cell"
    while hurry.errands:
        with hurry.frame():
            shown = watched.q_values() if hurry.catch_up() else shown

    unwatched.advance(9000)
    mine, theirs = (run.learner.user.instance() for run in (watched, unwatched))
    assert (mine.q, vars(mine).keys()) == (theirs.q, vars(theirs).keys())
    np.testing.assert_array_equal(shown.reshape(-1, 4), [theirs.q[state] for state in range(150 * 150)])


@pytest.mark.parametrize(
    ("line", "is_harmless"),
    [
        ("return self.table.get(s, 0.0)", True),
        ("return [self.helper(s) for _ in range(4)]", True),
        ("return self.table.setdefault(s, 0.0)", False),
        ("row = self.rows[0]; row += [1]", False),
        ("return self.rows.pop()", False),
        ("return self.dice.random()", False),
        ("return self.writer(s)", False),
    ],
)
def test_only_a_method_that_surely_writes_nothing_is_harmless(line, is_harmless):
    names = {}
    exec(f"def ask(self, s): {line}\ndef helper(self, s): return s\ndef writer(self, s): self.table[s] = 1", names)
    learner = type("Mine", (), {name: names[name] for name in ("ask", "helper", "writer")})()
    learner.table, learner.rows, learner.dice = {}, [[0]], np.random.default_rng(0)
    assert Reading(learner, None, "ask").is_harmless is is_harmless
