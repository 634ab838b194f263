"""The oracle for compiled code is Python, running the same file."""

import random
import signal
import textwrap
import threading

import numpy as np
import pytest

from game.api import InputError, load
from game.lab.grading.spying import users_objects
from game.lab.own_code.watchdog import stopping_loops
from tests.helpers import ROOT
from tests.own_code.students import STUDENTS

AGENT = """
import copy, heapq, math, random
from collections import defaultdict, deque
import numpy as np
{top}
class Agent:
    def __init__(self, settings):
        self.settings, self.rng, self.out = settings, settings.rng, []
        self.q = np.zeros((settings.states, 4))
        {init}
    def q_values(self, s): return self.q[s]
    def choose(self, s): return self.rng.integers(4)
    def learn(self, s, a, r, s2, done):
{body}
"""


@pytest.fixture
def saved(tmp_path):
    def save(source):
        (path := tmp_path / "student.py").write_text(source)
        return path

    return save


def agent(body, init="", top=""):
    return AGENT.format(top=top, init=init, body=textwrap.indent(textwrap.dedent(body).strip(), " " * 8))


def contents(thing):
    """Every number that it holds, its dice's included."""
    if isinstance(thing, dict):
        return [(contents(key), contents(value)) for key, value in thing.items()]
    if isinstance(thing, list | tuple | np.ndarray):
        return [contents(each) for each in thing]
    if isinstance(thing, random.Random | np.random.Generator):
        return thing.getstate() if isinstance(thing, random.Random) else thing.bit_generator.state
    return {key: contents(value) for key, value in vars(thing).items()} if hasattr(thing, "__dict__") else thing


def outcome(run, steps):
    digest, user = run.advance(steps)["digest"], users_objects(run._simulation)
    return digest, [contents(user.instance(number)) for number in range(len(user.instances))]


def assert_same(level, learner, steps, **settings):
    plain, compiled = (load(level, learner=learner, compile=compile, **settings) for compile in (False, True))
    assert outcome(compiled, steps) == outcome(plain, steps)
    assert users_objects(compiled._simulation)._program.addresses, "it did run as machine code"
    return plain, compiled


@pytest.mark.parametrize("name", STUDENTS)
def test_a_students_file_compiles_as_it_is_to_the_same_numbers(saved, name):
    level, source = STUDENTS[name]
    assert_same(level, saved(source), 25 if level == "safe" else 1500)


@pytest.mark.parametrize(
    ("name", "level"), [("robot", "wide"), ("agent", "lake"), ("numpy_agent", "cliff"), ("brain", "safe")]
)
def test_an_example_compiles_and_can_be_looked_at_forked_and_tuned(name, level):
    plain, compiled = assert_same(level, ROOT / f"examples/my_{name}.py", 20 if level == "safe" else 800)
    compiled.picture()
    twin = compiled.fork()
    for run in (plain, compiled, twin):
        run.set(learning_rate=0.125)
    assert outcome(compiled, 20) == outcome(plain, 20) == outcome(twin, 20)


def test_children_inherit_from_compiled_brains():
    life = {"birth_energy": 51, "inherit": "learning", "max_critters": 40}
    _, compiled = assert_same("safe", ROOT / "examples/my_numpy_brain.py", 40, life=life, start_energy=50, plants=150)
    assert compiled.advance(0)["born"] > 3


def test_numpys_and_pythons_numbers_agree_to_the_last_bit(saved):
    body = """
        n = self.rng.integers(1, 200)
        v, m, w = self.rng.normal(size=n), self.rng.normal(size=(7, n)), self.rng.random(7)
        x, y = float(v[0]), abs(float(v[0]))
        self.out.extend([v.sum(), v.mean(), m[:, 0].sum(), np.cumsum(v)[-1], sum(v), sum(v.tolist())])
        self.out.extend([m[[6, a, 2]].sum(axis=0)[0], m.sum(axis=1)[2], v[np.arange(n)][-1]])
        self.out.extend([v @ v, np.dot(v, v), (m @ v)[3], m.dot(v)[2], (w @ m)[0], (m.T @ w)[0], np.dot(m.T, w)[0]])
        self.out.extend([np.exp(v)[-1], np.exp(x), np.log(y), np.tanh(v)[0], math.exp(x), math.log(y), math.tanh(x)])
        self.out.extend([x**2, y**1.3, x % 0.3, x // 0.3, round(9 * x), round(x, 2), -s // 5, -s % 7, 2**a, 10**-2])
    """
    assert_same("cliff", saved(agent(body)), 300)


def test_every_kind_of_dice_rolls_as_it_does_in_python(saved):
    body = """
        n, items, p = 1 + 97 * s * s * s * a, [5, 6, 7], [0.2, 0.3, 0.5]
        self.out.extend([random.randrange(n), random.randint(-3, n), random.choice(items), random.uniform(a, 9)])
        self.out.extend([random.choices(items, weights=p)[0], random.sample(items, 2)[1], random.gauss(0, 1)])
        self.out.extend([np.random.randint(n), np.random.rand(), np.random.choice(items, p=p), np.random.choice(n)])
        self.out.extend([self.rng.integers(n), self.rng.integers(2**40), self.rng.choice(3, p=p)])
        self.out.append(self.rng.uniform(a, 9))
        random.shuffle(items)
        self.rng.shuffle(items)
        np.random.shuffle(items)
        self.out.extend(items)
    """
    assert_same("cliff", saved(agent(body)), 500)


def test_kinds_that_change_long_after_the_start_lose_nothing(saved):
    body = """
        self.n += 1
        if self.n == 900:
            self.rate, self.row[1], self.goal, self.late = 0.5, 0.25, s, [1]
            self.seen.append((s, r))
        if self.goal is not None:
            self.q[self.goal, 0] += self.rate + self.row[1]
    """
    init = "self.n, self.rate, self.row, self.seen, self.goal = 0, 1, [0, 0], [], None"
    assert_same("cliff", saved(agent(body, init)), 1000)


def test_two_names_for_one_list_stay_so_through_a_fork_and_items_can_be_taken_out(saved):
    body = """
        self.table[s][a] += r
        self.last[0] += 1
        self.last = self.rows[s2 % 3]
        self.log.append([r])
        self.paths.update({s2 + 100: [a]})
        self.paths.setdefault(s, []).append(a)
        if len(self.log) > 5:
            self.log.pop(0)
            self.log[1:3] = [[2.0]]
            del self.log[::4]
        if len(self.paths[s]) > 3:
            del self.paths[s]
    """
    init = "self.table, self.rows = [[0] * 4] * 48, [[0], [0], [0]]; self.last, self.log, self.paths = [0], [], {}"
    plain, compiled = assert_same("cliff", saved(agent(body, init)), 500)
    assert outcome(compiled.fork(), 500) == outcome(plain, 500)


def failure(saved, source, **settings):
    """The line that is blamed, and the message."""
    with pytest.raises(InputError) as caught:
        load("cliff", learner=saved(source), **settings).advance(500)
    place, _, message = str(caught.value).partition(": ")
    return source.split("\n")[int(place.rpartition("line ")[2]) - 1].strip(), message


@pytest.mark.parametrize(
    ("line", "init"),
    [
        ("self.q[s + 20, a] = 1", ""),
        ("self.q[np.array([s, s + 30])] = 1", ""),
        ("self.out.append(self.q[[0, s + 30]][0, 0])", ""),
        ("self.row[s] = 1", "self.row = [0] * 30"),
        ("self.table[s] += 1", "self.table = {0: 1}"),
        ("self.q[s] += np.ones(3)", ""),
        ("self.out.append(1 / (s - 24))", ""),
        ("self.out.append(math.exp(30 * s))", ""),
        ("self.out.append(self.last + 1); self.last = s", "self.last = None"),
        ("assert s != 24, f'at {s}'", ""),
    ],
)
def test_an_error_is_the_one_that_python_raises_at_the_same_line(saved, line, init):
    source = agent(line, init)
    (place, message), (expected_place, expected) = failure(saved, source, compile=True), failure(saved, source)
    assert (place, message.partition(":")[0]) == (expected_place, expected.partition(":")[0])


@pytest.mark.parametrize(
    ("body", "init", "top", "advice"),
    [
        ("try: pass\nexcept KeyError: pass", "", "", "if key in table"),
        ("global N\nN += 1", "", "N = 0", "keep it on self"),
        ("Q[s] = r", "", "Q = {}", "keep it on self"),
        ("self.row[0] += 1", "self.row = ROW", "ROW = [0]", "make it in __init__"),
        ("self.memory.append(s)", "self.memory = deque(maxlen=5)", "", "use a list"),
        ("self.w[a] += 0.1", "self.w = np.zeros(4, np.float32)", "", "use dtype=float"),
        ("if r < 0: self.learn(s, a, 0.0, s2, True)", "", "", "use a loop"),
        ("self.n = 3 * self.n + 1", "self.n = 1", "", "64 bits"),
        ("self.out.append(2 ** -a)", "", "", "2.0 ** n"),
        ("self.out.append(len(tuple(self.q[s])))", "", "", "(x[0], x[1])"),
        ("self.out.append(y)\ny = 1", "", "", "y is used before it is set"),
    ],
)
def test_what_cannot_be_done_exactly_is_refused_with_its_line_and_a_way_round(saved, body, init, top, advice):
    place, message = failure(saved, agent(body, init, top), compile=True)
    assert place == body.split("\n")[0]
    assert advice in message.split("\n")[0]


def test_a_bad_answer_is_reported_as_it_is_without_compiling(saved):
    path = saved(agent("pass").replace("self.rng.integers(4)", "4 + s"))
    with pytest.raises(InputError, match=r"choose\(\) must return an action from 0 to 3, not 40"):
        load("cliff", learner=path, compile=True).advance(1)


def test_an_endless_loop_hears_the_watchdog_and_ctrl_c(saved):
    path = saved(agent("while r == -100:\n    self.q[s, a] += 1"))
    with stopping_loops(0.3), pytest.raises(InputError, match="line 14: this seems to loop for ever"):
        load("cliff", learner=path, compile=True).advance(500)
    run = load("cliff", learner=path, compile=True)
    run.advance(0)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        run.advance(500)


RATE = 0.5


class FromANotebook:
    def __init__(self, settings):
        self.q = np.zeros((settings.states, 4))

    def q_values(self, state):
        return self.q[state]

    def choose(self, state):
        return self.q[state].argmax()

    def learn(self, state, action, reward, next_state, done):
        self.q[state, action] += RATE * reward


def test_a_class_is_compiled_again_when_a_constant_has_changed(monkeypatch):
    assert_same("cliff", FromANotebook, 50)
    monkeypatch.setitem(globals(), "RATE", 0.25)
    assert_same("cliff", FromANotebook, 50)


def test_the_flag_needs_a_file(cli):
    status, _, err = cli("run", "cliff", "--compile")
    assert (status, "--learner FILE.py" in err) == (2, True)
