"""Watching, forking and rewinding leave a user's learner as it was. The oracle is a run that nobody touched."""

import numpy as np
import pytest

from game.api import InputError, load
from game.lab.timeline import Timeline
from tests.helpers import ROOT
from tests.own_code.students import STUDENTS

AGENT = """
import functools, itertools, random
from collections import defaultdict
import numpy as np
{top}
class Agent:
    {in_class}
    def __init__(self, settings):
        self.settings = settings
        {setup}

    def q_values(self, state):
        return {row}

    def choose(self, state):
        {choosing}
        return random.randrange(4) if random.random() < 0.1 else int(np.argmax({chosen_row}))

    def learn(self, state, action, reward, next_state, done):
        {learning}
        row = self.q_values(state)
        row[action] += 0.5 * (reward + max(self.q_values(next_state)) - row[action])
"""
TABLE = "self.q = np.zeros((48, 4))"
HARD_TO_COPY = {
    "a lambda": {"setup": "self.q = defaultdict(lambda: settings.rng.random(4))"},
    "a lambda that holds self": {"setup": "self.q = defaultdict(lambda: [-len(self.q) / 9] * 4)"},
    "a view": {"setup": f"{TABLE}; self.grid = self.q.reshape(4, 12, 4)", "chosen_row": "self.grid[divmod(state, 12)]"},
    "views of rows": {"setup": f"{TABLE}; self.rows = list(self.q[::-1])", "chosen_row": "self.rows[47 - state]"},
    "a global table": {"top": "Q = defaultdict(lambda: np.random.rand(4))", "row": "Q[state]"},
    "a global counter": {
        "top": "t = 0\ndef tick():\n    global t\n    t += 1\n    return t",
        "learning": "reward -= tick() % 3",
    },
    "a class attribute": {"in_class": "q = defaultdict(lambda: np.random.rand(4))", "setup": "pass"},
    "a default argument": {
        "top": "def row(s, q={}):\n    return q.setdefault(s, np.random.rand(4))",
        "row": "row(state)",
    },
    "a table next door": {"top": "import tables", "row": "tables.Q[state]"},
    "a cached function": {"top": "@functools.cache\ndef row(s):\n    return np.zeros(4)", "row": "row(state)"},
    "a generator": {
        "setup": f"{TABLE}; self.n = (n % 3 for n in itertools.count())",
        "learning": "reward -= next(self.n)",
    },
    "an open file": {"setup": f"{TABLE}; self.log = open(__file__ + '.log', 'w')"},
    "a set": {
        "setup": f"{TABLE}; self.seen = set()",
        "learning": "self.seen.add((state, action)); self.q[random.choice(list(self.seen))] -= 1",
    },
}


def agent_source(**parts):
    usual = {"top": "", "in_class": "", "setup": TABLE, "row": "self.q[state]", "choosing": "", "learning": ""}
    return AGENT.format(**usual | {"chosen_row": "self.q_values(state)"} | parts)


CASES = {name: ("cliff", agent_source(**parts)) for name, parts in HARD_TO_COPY.items()} | STUDENTS
CASES["a brain that draws its weights late"] = (
    "safe",
    (ROOT / "examples/my_brain.py")
    .read_text()
    .replace("def q_values(self, x):", "def q_values(self, x):\n        self.settings.random.random()"),
)


def look_at(run):
    if hasattr(run, "maze"):
        return run.values(), run.policy(), run.learner.equations()
    return run.weights(0)


@pytest.mark.parametrize("name", CASES)
def test_watching_forking_and_rewinding_give_the_result_of_a_plain_run(tmp_path, name):
    level, source = CASES[name]
    (path := tmp_path / "mine.py").write_text(source)
    (tmp_path / "tables.py").write_text("import numpy as np\nQ = np.zeros((48, 4))")
    plain, watched = (load(level, learner=path) for _ in range(2))
    steps = 20 if hasattr(plain._simulation, "world") else 200
    for run in (plain, watched):
        run._simulation.advance(steps)
    timeline = Timeline(watched._simulation)
    timeline.advance(steps)
    look_at(timeline.run)
    for run in (plain._simulation, timeline.run):
        run.advance(2 * steps - run.steps)
    for run in (plain, watched):
        run.set(learning_rate=0.03)
    timeline.note_change()
    plain._simulation.advance(3 * steps)
    expected = plain._simulation.digest()

    for _ in range(3):
        look_at(timeline.run)
        timeline.checkpoint()
        fork = timeline.run.fork()
        fork.advance(5 * steps - fork.steps)
        assert fork.digest() == expected
        timeline.advance(steps)
    assert timeline.run.digest() == expected
    for step in (steps + 1, 3 * steps + 1):
        timeline.seek(step)
        assert timeline.run.steps == step
        timeline.seek(5 * steps)
        assert timeline.run.digest() == expected


def notebook_class(**parts):
    names = {"__name__": "__main__"}
    exec(agent_source(**parts), names)
    return names


def test_a_fork_leaves_a_notebooks_global_table_to_the_original():
    names = notebook_class(top="Q = np.zeros((48, 4))", row="Q[state]")
    run = load("cliff", learner=names["Agent"])
    run.advance(100)
    before, fork = names["Q"].copy(), run.fork()
    ahead = fork.advance(100)
    np.testing.assert_array_equal(names["Q"], before)
    assert run.advance(100)["digest"] == ahead["digest"]
    np.testing.assert_array_equal(names["Q"], fork.q_values().reshape(48, 4))


def test_a_fork_that_cannot_be_exact_is_refused_with_the_reason(tmp_path):
    names = notebook_class(top="Q = np.zeros((48, 4))", row="Q[state]", setup="self.seen = {1, 2}")
    with pytest.raises(InputError, match=r"holds a set.*global variables"):
        load("cliff", learner=names["Agent"]).fork()

    unseeded = agent_source(setup=f"{TABLE}; self.rng = random.SystemRandom()", choosing="return self.rng.randrange(4)")
    (path := tmp_path / "mine.py").write_text(unseeded)
    run = load("cliff", learner=path)
    run.advance(200)
    with pytest.raises(InputError, match="took other steps"):
        run.fork()
