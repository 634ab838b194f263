"""Tasks that a level file defines, checked against plain Python and the textbook's figures."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game import InputError, load, sweep
from game.sim.settings.task import TASK_LEARNERS

CAR = """
cool  slow  cool    1    1
cool  fast  cool    0.5  2
cool  fast  warm    0.5  2
warm  slow  cool    0.5  1
warm  slow  warm    0.5  1
warm  fast  broken  1    -10
"""


def level(lines, top="discount_rate = 0.9"):
    return f"{top}\ntransitions = '''{lines}'''\n"


@st.composite
def mdps(draw):
    """Return {state: {action: [(chance, next state, reward)]}}. The state `end` is terminal."""
    states, actions = ["s0", "s1", "s2"][: draw(st.integers(1, 3))], draw(st.sampled_from(["ab", "a"]))
    outcome = st.tuples(st.integers(1, 4), st.sampled_from([*states, "end"]), st.integers(-5, 5))
    weighted = {s: {a: draw(st.lists(outcome, min_size=1, max_size=3)) for a in actions} for s in states}
    return {
        s: {a: [(w / sum(each[0] for each in found), to, r) for w, to, r in found] for a, found in row.items()}
        for s, row in weighted.items()
    }


def lines_of(mdp):
    return "".join(f"{s} {a} {to} {p!r} {r}\n" for s in mdp for a in mdp[s] for p, to, r in mdp[s][a])


def value_of(mdp, policy, gamma):
    values = dict.fromkeys([*mdp, "end"], 0.0)
    for _ in range(300):
        values |= {s: sum(p * (r + gamma * values[to]) for p, to, r in mdp[s][policy[s]]) for s in mdp}
    return values


@given(mdps())
def test_the_optimum_is_the_best_of_every_policy(mdp):
    policies = [dict(zip(mdp, chosen, strict=True)) for chosen in itertools.product(mdp["s0"], repeat=len(mdp))]
    best = {s: max(value_of(mdp, policy, 0.9)[s] for policy in policies) for s in mdp}
    run = load(level(lines_of(mdp)))
    summary, task = run.advance(30), run._simulation.level.task

    assert summary["best_value"] == pytest.approx(best["s0"], abs=1e-6)
    greedy = {s: task.actions[a] for s, a in zip(task.states, run.policy(), strict=True)}
    assert summary["greedy_value"] == pytest.approx(value_of(mdp, greedy, 0.9)["s0"], abs=1e-6)
    errors = [row.max() - best[s] for s, row in zip(task.states, run.q_values(), strict=True) if s in mdp]
    assert summary["value_error"] == pytest.approx(np.sqrt(np.mean(np.square(errors))), abs=1e-6)


def test_solve_names_the_states_and_actions(cli, tmp_path):
    (tmp_path / "car.toml").write_text(level(CAR))
    answer = cli("solve", tmp_path / "car.toml", "--json").json
    assert (answer["states"], answer["actions"]) == (["cool", "warm", "broken"], ["slow", "fast"])
    assert (answer["values"], answer["policy"]) == (pytest.approx([15.5, 14.5, 0]), [1, 0, None])


class Watcher:
    seen = []

    def __init__(self, settings):
        self.settings, Watcher.seen = settings, []

    def choose(self, state):
        return self.settings.random.randrange(self.settings.actions)

    def learn(self, state, action, reward, next_state, done):
        Watcher.seen.append((state, action, reward, next_state, done))

    def q_values(self, state):
        assert self.settings.rows is self.settings.columns is None
        return [0.0] * self.settings.actions


def test_steps_follow_the_table():
    lines = "s a s 0.2 1\ns a t 0.8 2\ns b end 1 5 2\nt a s 1 0\nt b s 1 0\n"
    load(level(lines), learner=Watcher).advance(20_000)
    counts = Counter(step[2:] for step in Watcher.seen if step[:2] == (0, 0))
    assert counts.keys() == {(1, 0, False), (2, 1, False)}
    assert counts[1, 0, False] / counts.total() == pytest.approx(0.2, abs=0.02)
    noisy = [reward for *_, reward, _, done in Watcher.seen if done]
    assert (np.mean(noisy), np.std(noisy)) == pytest.approx((5, 2), abs=0.1)


@pytest.mark.parametrize(
    "learner", [name if name == "q" else pytest.param(name, marks=pytest.mark.slow) for name in TASK_LEARNERS]
)
def test_every_learner_finds_the_best_policy_and_resumes_exactly(learner, tmp_path):
    rate = {} if "iteration" in learner else {"learning_rate": 0.02}
    run = load(level(CAR), learner=learner, step_limit=50, **rate)
    run.advance(100)
    run.save(tmp_path / "car.critterlab")
    summaries = [each.advance(100_000) for each in (run.fork(), load(tmp_path / "car.critterlab"), run)]
    assert len({summary["digest"] for summary in summaries}) == 1
    assert run.policy()[1] == 0
    if learner not in ("dyna", "monte_carlo"):  # these two follow their latest samples
        assert summaries[0]["greedy_value"] >= 10


@pytest.mark.parametrize(
    "lines",
    [
        CAR.replace("\n", "\r\n"),
        CAR.replace("0.5", "1/2").replace("-", "−"),
        "\nState  Action  Next state  Probability  Reward\n\n# a note" + CAR.replace("-10", "-10  # ouch"),
        "\n".join(",".join(line.split()) for line in CAR.split("\n")),
        "\n".join("; ".join(line.replace(".", ",").split()) for line in CAR.split("\n")),
        "\n".join("\t".join(line.replace(".", ",").split()) for line in CAR.split("\n")),
    ],
)
def test_a_table_as_people_type_it(lines):
    assert load(level(lines))._simulation.level == load(level(CAR))._simulation.level


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (level(CAR.replace("warm  fast  broken  1    -10", "")), "'warm' has no line for the action 'fast'"),
        (level(CAR.replace("cool    0.5  1", "cool    0.4  1")), "state 'warm'.* add up to 0.9,"),
        (level(CAR.replace("fast  warm", "fast  Warm")), "differ only in letter case"),
        (level(CAR.replace("-10", "lots")), "line 8: the reward must be a number"),
        (level(CAR.replace("-10", "nan")), "line 8: the reward must be a number"),
        (level(CAR.replace("-10", "")), "line 8: it has 4 items"),
        (level(CAR, 'start = "broken"'), "is terminal"),
        (level(CAR, 'start = "hot"'), "no such state"),
        (level(CAR, 'learner = "td"'), "no learner 'td'"),
        (level(CAR, "slip = 0.1"), "a maze's setting"),
        (level("\n"), "is empty"),
        (level("".join(f"s a{n} t 1 0\n" for n in range(101))), "at most"),
    ],
)
def test_a_bad_table_names_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_the_curve_of_value_error_is_the_error_at_each_trial():
    run, other = load("random_walk"), load("random_walk")
    run.advance(trials=20)
    expected = [other.advance(trials=min(trial, 1))["value_error"] for trial in range(21)]
    assert [curve.tolist() for curve in run.curve("value_error")] == [list(range(21)), expected]
    assert expected[0] == pytest.approx(np.sqrt(np.mean((np.arange(1, 6) / 6 - 0.5) ** 2)))
    run.set(learning_rate=0.5)
    run.advance(trials=5)
    with pytest.raises(InputError, match="no change in mid-run"):
        run.curve("value_error")


def means(*args, **named):
    return [each["mean"] for each in sweep(*args, **named).means]


@pytest.mark.slow
def test_figure_2_2_some_exploring_beats_none():
    greedy, slow, quick = means("bandit", {"epsilon": [0, 0.01, 0.1]}, seeds=300, trials=1000)
    assert greedy < slow < quick < 1.6


@pytest.mark.slow
def test_example_6_2_td_beats_monte_carlo():
    named = {"seeds": 30, "trials": 100, "measure": "value_error"}
    td = means("random_walk", {"learning_rate": [0.05, 0.1, 0.15]}, **named)
    monte_carlo = means("random_walk", {"learning_rate": [0.01, 0.02, 0.03, 0.04]}, learner="monte_carlo", **named)
    assert td == sorted(td)
    assert td[0] < 0.045 < min(monte_carlo)


@pytest.mark.slow
def test_figure_6_5_double_q_is_not_fooled():
    def share_going_left(learner):
        runs = [load("maximisation_bias", learner=learner, seed=seed) for seed in range(150)]
        lengths = [(run.advance(trials=300), run.curve("last_trial_steps")[1])[1] for run in runs]
        return (np.mean(lengths, axis=0) - 1).reshape(-1, 20).mean(axis=1)

    q, double_q = share_going_left("q"), share_going_left("double_q")
    assert q.max() > 0.85 > 0.6 > double_q.max()
    assert q[-1] > 0.09 > double_q[-1] > 0.04
