"""A class that does not fit is told what is expected."""

import pytest

from tests.helpers import ROOT

AGENT = (ROOT / "examples/my_agent.py").read_text()
USUAL = "state, action, reward, next_state, done"
SARSA = "state, action, reward, next_state, next_action, done"


def with_learn(parameters):
    return AGENT + f"\n    def learn(self, {parameters}):\n        pass\n"


@pytest.fixture
def run(cli, tmp_path):
    def run_source(source):
        (path := tmp_path / "mine.py").write_text(source)
        return cli("run", "cliff", "--learner", path, "--steps", 5)

    return run_source


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("state, action, reward, done, next_state", USUAL),
        ("s, a, s_, r, terminal", USUAL),
        ("obs, action, reward, terminated, next_obs", USUAL),
        ("state, action, reward, next_state", USUAL),
        ("state, action, reward, next_state, next_action", SARSA),
        ("s, a, r, s2, a2", SARSA),
        ("state, action, reward, next_state, done, next_action", SARSA),
        ("s, a, r, s_prime, done, a_prime=None", SARSA),
    ],
)
def test_parameters_in_another_order_are_refused(run, parameters, expected):
    status, _, err = run(with_learn(parameters))
    assert (status, f"learn(self, {expected})" in err) == (2, True)


@pytest.mark.parametrize(
    "parameters",
    [
        "s, a, r, s2, done",
        "s0, a0, r, s1, over",
        "last_state, last_action, reward, state, is_done",
        "state1, action1, reward, state2, action2, done",
        "here, move, pay, there, end, verbose=False",
        "*transition",
    ],
)
def test_other_names_in_the_right_order_are_accepted(run, parameters):
    assert run(with_learn(parameters)).status == 0


def test_the_expected_class_is_printed_with_the_nearest_methods(run):
    source = (
        AGENT.replace("class Agent", "class Mine")
        .replace("def choose", "def get_action")
        .replace("def learn", "def update")
    )
    status, _, err = run(source)
    assert status == 2
    assert f"def learn(self, {USUAL}): ..." in err
    assert "lacks choose(). The nearest that it has: get_action()" in err
    assert "lacks learn(). The nearest that it has: update()" in err
    assert "lacks q_values" not in err


def test_a_constructor_with_other_parameters_is_named(run):
    assert "__init__(self, settings)" in run(AGENT.replace("(self, settings)", "(self, alpha, gamma)")).err


def test_a_program_that_fails_to_load_also_gets_the_expected_class(run):
    err = run("import course_helpers\n\ndef train():\n    pass\n").err
    assert "line 1: ModuleNotFoundError" in err and "class Agent:" in err


def test_a_gymnasium_script_is_recognised_before_it_runs(run, tmp_path):
    err = run(f"import gymnasium as gym\nopen({str(tmp_path / 'ran')!r}, 'w')\nenv = gym.make('Taxi-v4')\n").err
    assert "Gymnasium script" in err and "docs/gymnasium.md" in err
    assert not (tmp_path / "ran").exists()
