import copy
import json
import pickle

import pytest

from game.api import load
from game.lab.runs import Finish, play_out

RUNS = [
    ("cs200", {}),
    ("wide", {"learner": "planner"}),
    ("lake", {}),
    ("cliff", {"learner": "monte_carlo"}),
    ("four_by_three", {"learner": "policy_iteration"}),
    ("blocking", {}),
    ("safe", {"start_energy": 3}),
    ("safe", {"life": {"birth_energy": 12, "lifespan": 40}, "start_energy": 10, "plants": 200}),
]


def at_once(run, steps):
    """What the `run` command would report."""
    return play_out(run._simulation, Finish.after(run._simulation, steps=steps)) | {"seconds": 0}


@pytest.mark.parametrize(("level", "settings"), RUNS)
def test_a_summary_is_of_its_own_step_whenever_it_is_read(level, settings):
    run, twin = load(level, **settings), load(level, **settings)
    kept, expected = [], []
    for turn, steps in enumerate([1, 1, 7, 0, 1, 100, 1, 880, *[1] * 12, 40, 1]):
        kept.append(run.advance(steps))
        expected.append(at_once(twin, steps))
        if turn % 3 == 0:
            name = list(expected[-1])[3]
            assert kept[-1][name] == expected[-1][name]
        if turn % 5 == 1:
            assert kept[-2]["digest"] == expected[-2]["digest"]
        if turn == 10:
            for each in (run, twin):
                each.set(**{"eat_good": 7} if level == "safe" else {"step_limit": 9})
    assert [list((each | {"seconds": 0}).items()) for each in kept] == [list(each.items()) for each in expected]


@pytest.mark.parametrize(
    "read",
    [
        dict,
        copy.copy,
        copy.deepcopy,
        lambda summary: pickle.loads(pickle.dumps(summary)),
        lambda summary: json.loads(json.dumps(summary)),
        lambda summary: json.loads(json.dumps(summary, indent=1, sort_keys=True)),
        lambda summary: {**summary},
        lambda summary: {} | summary,
        lambda summary: (lambda **fields: fields)(**summary),
        lambda summary: {name: summary.get(name) for name in reversed(summary)},
    ],
)
def test_a_late_summary_reads_like_any_dict(read):
    run = load("cs200")
    summary = run.advance(1)
    run.advance(50)
    fields = read(summary)
    assert type(fields) is dict
    assert fields | {"seconds": 0} == at_once(load("cs200"), 1)


def test_a_late_summary_knows_what_it_lacks():
    assert "digest" in load("cs200").advance(1)
    with pytest.raises(KeyError):
        load("cs200").advance(1)["alive"]


def test_a_copy_of_a_run_steps_on_by_itself():
    run = load("cs200")
    held = [run.advance(1), run.advance(1)]
    twin = copy.deepcopy(run)
    assert (twin.advance(5)["steps"], held[1]["digest"]) == (7, at_once(load("cs200"), 2)["digest"])


def test_trials_one_at_a_time_are_those_of_one_call():
    run, whole = load("cliff"), load("cliff")
    summaries = [run.advance(trials=1) for _ in range(20)]
    assert summaries[-1]["digest"] == whole.advance(trials=20)["digest"]
    assert [each["last_trial_steps"] for each in summaries] == whole.curve()[1].tolist()
