"""No false pass or fail. GRADING_SEEDS=20 tries every submission with twenty seeds."""

import os
import zlib

import pytest

from game.lab.grading.assignment import Assignment
from game.lab.own_code.learners import OwnLearner
from game.levels.loading import open_level
from game.levels.opened import Choices
from tests.grading.submissions import BRAIN, MONTE_CARLO, ROBOT, SUBMISSIONS, TEXTBOOK_Q, Q
from tests.helpers import ROOT

SEEDS = int(os.environ.get("GRADING_SEEDS", 1))
QUICK = {"robot", "robot_last_on_tie", "q_textbook", "sarsa_textbook", "q_never_up", "monte_carlo", "brain_gumbel"}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("turn", range(SEEDS))
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow) for name in SUBMISSIONS]
)
def test_verdict(name, turn):
    source, level, graded_as, mistake = SUBMISSIONS[name]
    seed = (zlib.crc32(name.encode()) + turn) % 20
    assignment = Assignment(open_level(level, Choices({"seed": seed})).level, graded_as, steps=300)
    grade = assignment.grade(OwnLearner(f"{name}.py", source))
    assert grade.agrees == (mistake is None), grade.why
    assert (grade.score == 1) == grade.agrees
    assert (mistake or "agrees") in grade.why


def graded(submission, level, steps=300):
    assignment = Assignment(open_level(level, Choices({"seed": 1})).level, submission.graded_as, steps)
    return assignment.grade(OwnLearner("mine.py", submission.source))


def test_monte_carlo_is_checked_on_a_level_where_its_trials_do_not_end():
    assert 0 < graded(MONTE_CARLO, "cliff").updates < 300
    undiscounted = MONTE_CARLO.but("self.settings.discount_rate * g", "g")  # which is right on the cliff alone
    assert graded(undiscounted, "cliff").faults.keys() == {"elsewhere"}
    halved = graded(MONTE_CARLO.but("(g - self", "(g / 2 - self"), "cliff")
    assert "on this level with epsilon 1" in halved.faults["update"]


@pytest.mark.parametrize(
    "blank",
    [
        Q.but("        ahead =", "        return\n        ahead ="),
        ROBOT.but("        alpha =", "        return\n        alpha ="),
        pytest.param(BRAIN.but("        target =", "        return\n        target ="), marks=pytest.mark.slow),
    ],
)
def test_a_learner_that_does_nothing_earns_only_its_start(blank):
    assert graded(blank, blank.level).points == {"start": 10, "update": 0, "choice": 0, "elsewhere": 0}


@pytest.mark.parametrize("learner", [Q, TEXTBOOK_Q], ids=["tests_done", "textbook"])
def test_done_may_be_tested_or_not_even_where_an_exit_pays_on_leaving(learner):
    level = open_level("four_by_three", Choices({"exits_pay": "leaving", "discount_rate": 0.9})).level
    assert Assignment(level, "q", 300).grade(OwnLearner("mine.py", learner.source)).score == 1


@pytest.mark.parametrize(("name", "level"), [("q", "cliff"), ("linear", "safe")])
def test_a_copy_of_a_built_in_learner_is_refused(name, level):
    grade = Assignment(open_level(level).level).grade(OwnLearner.read(ROOT / f"game/sim/learners/{name}.py"))
    assert grade.score == 0
    assert "needs a plain class" in grade.why


def test_a_verdict_claims_no_updates_that_were_not_made():
    assert "called for no update" in graded(MONTE_CARLO, "cliff", steps=1).why


def test_a_row_with_no_named_mistake_shows_both_numbers():
    grade = graded(Q.but("= reward + ", "= reward + 0.25 + "), "cliff")
    assert grade.difference.mistake is None
    assert grade.difference.got in grade.in_brief
    assert grade.difference.expected in grade.in_brief
