import contextlib
import itertools
import json
import random
import runpy
import shutil
import time
from collections import defaultdict

import numpy as np
import pytest

from game.api import InputError, load
from game.lab.own_code.watchdog import stopping_loops
from tests.helpers import CS200, ROOT

ROBOT, BRAIN = ROOT / "examples/my_robot.py", ROOT / "examples/my_brain.py"
AGENT = ROOT / "examples/my_agent.py"
LEVELS = {ROBOT: "cs200", BRAIN: "safe"}


def mutated(tmp_path, example, old, new):
    source = example.read_text()
    assert old in source
    (path := tmp_path / "student.py").write_text(source.replace(old, new))
    return path


@pytest.mark.parametrize(
    ("example", "old", "new", "message"),
    [
        (ROBOT, "alpha = self.settings.learning_rate", "alpha = 1 / 0", "line 27: ZeroDivisionError"),
        (ROBOT, "best = cell", "best = = cell", "line 22: SyntaxError"),
        (ROBOT, "return best", "return 3", "choose() must return one of"),
        (ROBOT, "def learn", "def study", "Your class lacks learn()"),
        (BRAIN, "return self.settings.random.choices(range(len(q)), odds)[0]", "return 7", "an action from 0 to 6"),
        (BRAIN, "in self.weights]", "in self.weights[1:]]", "7 finite numbers"),
    ],
)
def test_a_failure_points_at_the_students_own_code(cli, tmp_path, example, old, new, message):
    status, _, err = cli("run", LEVELS[example], "--learner", mutated(tmp_path, example, old, new))
    assert status == 2
    assert message in err


def test_the_example_robot_learns_what_td_does():
    mine, built_in = load("wide", learner=ROBOT), load("wide")
    assert mine.advance(trials=20)["steps"] == built_in.advance(trials=20)["steps"]
    np.testing.assert_array_equal(mine.values(), built_in.values())


def test_the_example_brain_learns_to_eat_beside_built_in_predators():
    run = load("safe", learner=BRAIN, critters=3, start_energy=200, plants=150, predators={"count": 1, "bite": -1})
    assert run.advance(700)["mean_reward"] > 0
    assert run.weights(0)[0][1, 0] > 1, "a plant in front makes moving worth while"


def agent_class(**methods):
    """The example agent, with some methods replaced."""
    return type("Mine", (runpy.run_path(str(AGENT))["Agent"],), methods)


def test_the_example_agent_takes_qs_defaults_and_finds_the_best_path():
    seen = []
    run = load("cs200", learner=agent_class(begin_trial=lambda self: seen.append(self.settings)))
    assert run.advance(trials=200)["greedy_value"] == -8
    assert (len(seen), seen[0].learning_rate, seen[0].epsilon, seen[0].states) == (201, 0.5, 0.1, 25)


def test_a_next_action_is_chosen_before_the_update_and_then_taken():
    told = []
    load(
        "cliff", learner=agent_class(learn=lambda self, s, a, r, s2, a2, done: told.append((s, a, r, s2, a2, done)))
    ).advance(300)
    assert all(one[3:5] == other[:2] for one, other in itertools.pairwise(told) if not one[5])
    assert {tuple(map(type, each)) for each in told} == {(int, int, float, int, int, bool)}


class Touchy:
    """Everything that it is asked changes it, and it rolls every kind of dice."""

    def __init__(self, settings):
        self.q = defaultdict(lambda: [random.random(), np.random.rand(), settings.random.random(), 0.0])
        self.settings, self.asked = settings, 0

    def q_values(self, state):
        self.asked += 1
        return self.q[state]

    def choose(self, state):
        return (random.randrange(4) + np.random.randint(4) + self.settings.rng.integers(4) + self.asked) % 4

    def learn(self, state, action, reward, next_state, done):
        self.q[state][action] += reward + len(self.q)


def test_looking_forking_and_other_dice_do_not_change_a_run():
    plain, watched = (load("cliff", learner=Touchy, seed=5, step_limit=30) for _ in range(2))
    plain.advance(600)
    for _ in range(6):
        watched.advance(100)
        watched.picture()
        watched.fork().advance(7)
        random.seed()
        np.random.rand()
    np.testing.assert_array_equal(watched.returns(), plain.returns())
    other = load("cliff", learner=Touchy, seed=6, step_limit=30)
    other.advance(600)
    assert other.returns().tolist() != plain.returns().tolist()


def test_a_run_leaves_the_programs_own_dice_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    load("cliff", learner=Touchy).advance(50)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_a_run_does_not_ask_for_values_on_every_step():
    asked = []
    load("cliff", learner=agent_class(q_values=lambda self, state: asked.append(state) or [0] * 4)).advance(5000)
    assert len(asked) <= 48


def test_unvisited_cells_and_arrows_are_what_the_code_says(tmp_path):
    path = mutated(tmp_path, ROBOT, "get(cell, 0.0)", "get(cell, 2.0)")
    path.write_text(path.read_text().replace("return best", "return neighbours[-1]"))
    run = load(["SFF", "FFF", "FFG"], learner=path, slip=0)
    assert (run.values() == 2).all()
    assert run.policy().tolist() == [[2, 2, 1], [3, 3, 3], [3, 3, -1]]


def test_a_failure_in_an_overlay_is_raised_with_its_line():
    with pytest.raises(InputError, match=r"(?s)line \d+: KeyError.*\{\}\[state\]"):
        load("cliff", learner=agent_class(q_values=lambda self, state: {}[state])).q_values()


def test_a_right_robot_proves_when_td_does_and_wins_a_goal(cli):
    mine, built_in = load("wide", learner=ROBOT).advance(), load("wide").advance()
    assert (mine["proved"], mine["steps"]) == (True, built_in["steps"])
    goal = "ripples", "--challenge", "--json", "--set", "step_limit=1000"
    assert cli("run", *goal, "--learner", ROBOT).json["won"] is cli("run", *goal).json["won"] is True


@pytest.mark.parametrize(
    ("old", "new"), [("get(cell, 0.0)", "get(cell, 500.0)"), ("(1 + self", "(3 + self"), ("(1 + self", "(0.5 + self")]
)
def test_a_robot_that_breaks_the_bound_proves_nothing_and_its_run_ends(tmp_path, old, new):
    summary = load("cs200", learner=mutated(tmp_path, ROBOT, old, new), step_limit=30).advance()
    assert (summary["proved"], summary["trials"]) == (False, 1000)


def test_only_a_watched_call_is_stopped_and_only_a_long_one():
    def spin(self, state):
        while True:
            with contextlib.suppress(Exception):
                state += 1

    with stopping_loops(0.3):
        with pytest.raises(InputError, match=r"line \d+: this seems to loop for ever"):
            load("cliff", learner=agent_class(choose=spin)).advance(1)
        assert load("cliff", learner=agent_class(choose=lambda self, state: time.sleep(0.01) or 0)).advance(60)["steps"]


def test_a_sweep_sets_a_file_beside_the_built_in_learners(cli, tmp_path):
    shutil.copy(AGENT, mine := tmp_path / "mine.py")
    words = "sweep", "cs200", "--vary", f"learner={mine},q", "--trials", 80, "--set", "epsilon=0", "--json"
    rows = map(json.loads, cli(*words, "--out", tmp_path / "out.csv").out.splitlines())
    assert [(row["learner"], row["mean"]) for row in rows] == [(str(mine), 8), ("q", 8)]
    mine.write_text("oops")
    assert json.loads(cli(*words, "--out", tmp_path / "out.csv").out.splitlines()[0])["failed"] == 1


def test_classic_prints_a_robots_table(cli):
    mine, built_in = (
        cli("classic", *words, stdin=CS200).out.splitlines() for words in (["--learner", ROBOT], ["--k", 5])
    )
    assert mine == ["steps last trial = 8", *built_in[1:]]


def test_a_copy_shares_nothing_with_the_learner_not_even_a_bound_method():
    def start(self, settings):
        self.settings, self.q = settings, [[0.0] * 4 for _ in range(settings.states)]
        self.roll, self.pick, self.maths = settings.random.random, settings.rng.integers, np
        self.toss = random.choice

    mine = agent_class(
        __init__=start, choose=lambda self, state: (int(4 * self.roll()) + self.pick(4) + self.toss([0, 1])) % 4
    )
    run = load("cliff", learner=mine)
    twin = run.fork()
    run.advance(200)
    assert not twin.q_values().any()
    twin.advance(200)
    np.testing.assert_array_equal(twin.q_values(), run.q_values())
