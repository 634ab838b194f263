"""A class's own settings, grading a solver, goals on the greedy route, and showing a table of V."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from game import InputError, grade, load, sweep
from game.envs.maze import MazeEnv
from game.lab.campaign.referee import judge
from game.lab.campaign.solution import Solution
from game.levels.loading import open_level
from game.levels.opened import Choices

ECHO = """
class Agent:
    SETTINGS = {"n_step": 3, "epsilon": 0.25, "Eager": False}

    def __init__(self, settings):
        self.row = [settings.n_step, settings.epsilon, settings.Eager, settings.rows * 100 + settings.columns]

    def choose(self, state):
        return 2 * (self.row[0] > 3)

    def learn(self, state, action, reward, next_state, done):
        pass

    def q_values(self, state):
        return self.row
"""


@pytest.fixture
def echo(tmp_path):
    (tmp_path / "echo.py").write_text(ECHO)
    return tmp_path / "echo.py"


def test_a_class_gets_its_own_settings(echo):
    assert load("cliff", learner=echo).q_values()[0, 0].tolist() == [3, 0.25, 0, 412]
    assert load("cliff", learner=echo, n_step=8, epsilon=1, eager="true").q_values()[0, 0].tolist() == [8, 1, 1, 412]
    with pytest.raises(InputError, match="n_step must be a whole number"):
        load("cliff", learner=echo, n_step=2.5)
    with pytest.raises(InputError, match="unknown setting"):
        load("cliff", n_step=2)


def test_a_declared_default_gives_way_to_the_rates_of_each_graded_case(tmp_path):
    source = Path("examples/my_agent.py").read_text("utf-8")
    declared = source.replace("class Agent:", 'class Agent:\n    SETTINGS = {"learning_rate": 0.3}')
    (tmp_path / "mine.py").write_text(declared, "utf-8")
    assert grade(tmp_path / "mine.py", "cliff", "q", steps=200).agrees


def test_own_settings_can_be_varied_and_leave_other_learners_alone(echo, cli):
    result = sweep("cliff", {"n_step": [3, 4]}, learner=echo, steps=10, measure="total_reward")
    assert [each["mean"] for each in result.means] == [-10, -1000]
    beside = sweep("cliff", {"learner": ["q", echo]}, steps=500)
    assert beside.rows[0]["digest"] == load("cliff").advance(500)["digest"]
    outcome = cli("run", "cliff", "--learner", echo, "--set", "n_step=4", "--steps", 10, "--json")
    assert (outcome.json["total_reward"], outcome.err) == (-1000, "")


@pytest.mark.parametrize("declared", ['{"slip": 1}', '{"rng": 1}', '{"n": [1]}', '{"a b": 1}', "[1]"])
def test_bad_settings_are_refused(echo, declared):
    echo.write_text(ECHO.replace('{"n_step": 3, "epsilon": 0.25, "Eager": False}', declared))
    with pytest.raises(InputError, match="SETTINGS"):
        load("cliff", learner=echo)


VALUE_ITERATION = """
def value_iteration(P, gamma):
    V = [0.0] * len(P)
    def q(s, a):
        return sum(p * (r + gamma * V[t]) for p, t, r, done in P[s][a])
    for sweep in range(100000):
        change = 0
        for s in P:
            old, V[s] = V[s], max(q(s, a) for a in P[s])
            change = max(change, abs(old - V[s]))
        if change < 1e-4:
            break
    return V, [max(P[s], key=lambda a: q(s, a)) for s in P]
"""


@pytest.mark.parametrize(
    ("old", "new", "score", "why"),
    [
        ("", "", 1, "optimal values"),
        ("gamma * V[t]", "gamma * V[t] * (not done)", 1, "optimal values"),
        ("return V, [", "return dict(enumerate(V))  # [", 1, "optimal values"),
        ("gamma * V[t]", "V[t]", 0.15, "no discount"),
        ("p * (r", "1 / len(P[s][a]) * (r", 0.55, "no probabilities"),
        ("p * (r", "(r", 0.15, "no probabilities"),
        ("p * (r + gamma * V[t])", "p * r + gamma * V[t]", 0.15, "missing brackets"),
        ("range(100000)", "range(1)", 0, "after one sweep"),
        ("range(100000)", "range(100)", 0.45, "stopping too early"),
        ("range(100000)", "range(300)", 0.85, "stopping too early"),
        ("max(P[s], key", "min(P[s], key", 0.15, "not greedy"),
        ("max(q(s, a) for a in P[s])", "max(0, *(q(s, a) for a in P[s]))", 0.85, "may be negative"),
        ("return V, [", "return [0] * len(P)  # [", 0, "first differs"),
        ("return V, [", "return None  # [", 0, "must return the values"),
        ("def value_iteration", "def solve", 0, "needs a function"),
    ],
)
def test_a_solver_gets_partial_credit_and_its_mistake_by_name(tmp_path, old, new, score, why):
    (tmp_path / "mine.py").write_text(VALUE_ITERATION.replace(old, new) if old else VALUE_ITERATION)
    found = grade(tmp_path / "mine.py", "lake", "value_iteration")
    assert (found.score, why in found.why) == (score, True), found


def policy_iteration(P, gamma):
    states, policy = range(len(P)), np.zeros(len(P), int)
    while True:
        moves, rewards = np.zeros((len(P), len(P))), np.zeros(len(P))
        for s in states:
            for p, t, r, done in P[s][policy[s]]:
                moves[s, t] += p * (not done)
                rewards[s] += p * r
        values = np.linalg.solve(np.eye(len(P)) - gamma * moves, rewards)
        q = np.array([[sum(p * (r + gamma * values[t]) for p, t, r, _ in P[s][a]) for a in P[s]] for s in states])
        if (q.max(axis=1) <= values + 1e-9).all():
            return values, np.eye(q.shape[1])[policy]
        policy = q.argmax(axis=1)


@pytest.mark.parametrize("level", ["cliff", "four_by_three", "cs200", "bandit", "gym:Taxi-v4"])
def test_policy_iteration_gets_full_marks(level):
    assert grade(policy_iteration, level, "policy_iteration").agrees


@pytest.mark.slow
def test_a_solver_that_never_ends_keeps_the_points_that_it_had_earned(cli, tmp_path):
    (tmp_path / "mine.py").write_text(VALUE_ITERATION.replace("    V = [", "    while len(P) > 10: pass\n    V = ["))
    words = "lake", "--as", "value_iteration", "--timeout", 1, "--out", tmp_path / "marks.csv", "--json"
    assert cli("grade", tmp_path / "mine.py", *words).json["score"] == 0.3
    assert "student,file,agrees,score,discount,probabilities,level" in (tmp_path / "marks.csv").read_text("utf-8")


ROUTES = {("+1", False): (0.2, 0), ("+1", True): (0.3, 0.05), ("+10", False): (0.9, 0), ("2,6", True): (0.9, 0.2)}


@pytest.mark.parametrize(("exit_", "is_safe"), ROUTES)
def test_only_the_right_discount_and_slip_give_each_route(exit_, is_safe):
    goal = {"challenge.route_ends_at": exit_, "challenge.route_avoids": ["r"] if is_safe else ["0,0"]}
    level = open_level("two_exits", Choices(goal)).level
    verdicts = [judge(level, Solution(settings={"discount_rate": g, "slip": slip})) for g, slip in ROUTES.values()]
    assert [verdict.won for verdict in verdicts] == [route == (exit_, is_safe) for route in ROUTES]


def test_a_route_must_name_something_in_the_grid():
    with pytest.raises(InputError, match="no such word or cell"):
        load(Path("mazes/two_exits.toml").read_text().replace('"+10"', '"+11"'))


@pytest.mark.parametrize("table", [np.zeros(48), np.zeros((4, 12)), [0] * 48, defaultdict(float), {}])
def test_show_follows_a_table_of_v(table):
    env = MazeEnv("cliff", render_mode="rgb_array")
    env.reset()
    env.show(table)
    before = env.render()
    table[(1, 2) if np.ndim(table) == 2 else 14] = -7.0
    assert (env.render() != before).any()
    assert env._record.values()[1, 2] == -7
