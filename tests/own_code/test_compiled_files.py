"""An edited copy of a built-in learner's file. The oracle for an unedited copy is the original."""

import json
import pickle
import subprocess

import pytest

from game.api import InputError, load, sweep
from game.sim.registry import CRITTER_LEARNERS, MAZE_LEARNERS
from tests.helpers import GAME, ROOT

UCB = ROOT / "examples/ucb.py"
CHOOSING = "return epsilon_greedy(self.q[state], self.epsilon, self.rng)"
READING = "old_q = self.q[state, action]"
slow = pytest.mark.slow


def copy_of(tmp_path, name, old="", new=""):
    source = (ROOT / f"game/sim/learners/{name}.py").read_text(encoding="utf-8")
    assert old in source
    (path := tmp_path / f"my_{name}.py").write_text(source.replace(old, new), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name == "q" else slow) for name in MAZE_LEARNERS | CRITTER_LEARNERS]
)
def test_an_unedited_copy_gives_the_results_of_the_original(tmp_path, name):
    level = "safe" if name in CRITTER_LEARNERS else "wide" if MAZE_LEARNERS[name].COUNTS_STEPS else "lake"
    ours, theirs = (load(level, learner=each).advance(700) | {"seconds": 0} for each in (name, copy_of(tmp_path, name)))
    assert theirs == ours


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (CHOOSING, "return self.q", "choose() must always return one int"),
        *(
            pytest.param(*case, marks=slow)
            for case in [
                (CHOOSING, "return 4", "must return an action: at least 0"),
                (CHOOSING, "return highest(self.q[state])", "must always return one int, not float64"),
                (CHOOSING, "return [a for a in range(4)][0] + len([1.0] * state)", "cannot make a new array"),
                (CHOOSING, "return (self.q[state] == highest(self.q[state])).argmax()", "cannot make a new array"),
                (CHOOSING, "return int(self.q[state][:2][3])", "IndexError"),
                (CHOOSING, "return epsilon_greedy(self.q[state], self.rng)", "epsilon_greedy cannot be used with"),
                (CHOOSING, "while self.q[state, 0] == 0: pass\n        return 0", "loop for ever"),
                (READING, "old_q = self.q[state + 1000, action]", "IndexError"),
                (READING, "old_q = self.table[state, action]", "table is not a field"),
                (READING, "old_q = self.q[state, acton]", "acton is not defined"),
                (READING, "old_q = self.q[state, reward]", "cannot be used for indexing"),
                (READING, "old_q = self.epsilon = 0.5", "cannot assign to self.epsilon"),
                (READING, "old_q = = 1", "SyntaxError"),
                (
                    "    @kernel\n    def choose(self, state: int) -> int:",
                    "    def choose(self, state):",
                    "write @kernel",
                ),
                ("def choose(self, state: int) -> int:", "def choose(self, state, more):", "called with 2 arguments"),
            ]
        ),
    ],
)
def test_a_mistake_gets_its_file_its_line_and_a_short_reason(cli, tmp_path, old, new, message):
    path = copy_of(tmp_path, "q", old, new)
    line = 1 + path.read_text(encoding="utf-8").partition(new)[0].count("\n")
    status, _, err = cli("run", "cliff", "--learner", path, "--steps", 1000)
    assert (status, len(err) < 400 + len(str(path))) == (2, True), err
    assert f"{path}, line {line}: " in err and message in err, err


@slow
def test_bounds_are_checked_by_default(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")
    for name, level, old, new in (
        ("q", "cliff", CHOOSING, "return int(self.q[state][:2][3])"),
        ("linear", "safe", "self.weights[critter, cell, x[cell]])", "self.weights[critter, cell, x[cell], :3])"),
    ):
        command = [*GAME, "run", level, "--steps", "5", "--learner", copy_of(tmp_path, name, old, new)]
        done = subprocess.run(command, capture_output=True, text=True)
        assert (done.returncode, "IndexError" in done.stderr) == (2, True), done.stderr


@slow
def test_a_copy_of_td_that_predicts_too_much_proves_nothing(tmp_path):
    summary = load("cs200", learner=copy_of(tmp_path, "td", "alpha * (1 + pred", "alpha * (3 + pred")).advance()
    assert summary["reached"] and not summary["proved"]


@slow
def test_a_copy_plays_the_first_group_and_in_a_world_with_births(tmp_path):
    path, groups = copy_of(tmp_path, "linear"), [{"learner": "random", "critters": 4}, {"critters": 4}]
    teams = load("safe", learner=path, critters=None, groups=groups).advance(5)["teams"]
    assert [team["name"] for team in teams] == ["my_linear.py", "linear"]
    assert load("generations", learner=path).advance(300)["digest"] == load("generations").advance(300)["digest"]


def test_a_file_that_does_not_fit_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot play in a world"):
        load("safe", learner=UCB)
    with pytest.raises(InputError, match=r"declare it like this:\n    optimism: float = setting"):
        load("cliff", learner=copy_of(tmp_path, "q", "    RANK = 3", "    optimism: float = 1"))
    with pytest.raises(InputError, match="tries must be both declared"):
        load("cliff", learner=copy_of(tmp_path, "q", "    RANK = 3", "    tries: object"))


@slow
def test_ucb_tries_each_action_of_a_state_before_it_repeats_one():
    run = load("cliff", learner=UCB, confidence=0.5)
    run.advance(300)
    tries = run._simulation.learner.tries
    assert tries.sum() == 300 and ((tries.max(axis=1) <= 1) | (tries.min(axis=1) >= 1)).all()
    assert run.advance(trials=500)["greedy_value"] == -13
    assert pickle.loads(pickle.dumps(run._simulation.level)).settings.confidence == 0.5


@slow
def test_its_own_setting_can_be_swept_beside_a_built_in_learner(cli):
    expected = [load("cliff", learner=UCB, confidence=c).advance(trials=20)["mean_return"] for c in (0, 50)]
    expected += [load("cliff").advance(trials=20)["mean_return"]] * 2
    out = cli("sweep", "cliff", "--vary", f"learner={UCB},q", "--vary", "confidence=0,50", "--trials", 20, "--json").out
    assert [json.loads(line)["mean"] for line in out.splitlines()] == pytest.approx(expected)
    result = sweep("cliff", {"confidence": [0, 50]}, learner=UCB, trials=20)
    assert [row["mean_return"] for row in result.rows] == pytest.approx(expected[:2])
