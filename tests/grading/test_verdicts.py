"""No false pass or fail. GRADING_SEEDS=20 tries every submission with twenty seeds."""

import os
import zlib

import pytest

from game.lab.grading.grader import Assignment
from game.lab.own_code.learners import OwnLearner
from game.levels.loading import open_level
from game.levels.opened import Choices
from tests.grading.submissions import SUBMISSIONS

SEEDS = int(os.environ.get("GRADING_SEEDS", 1))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("turn", range(SEEDS))
@pytest.mark.parametrize("name", SUBMISSIONS)
def test_verdict(name, turn):
    source, level, graded_as, mistake = SUBMISSIONS[name]
    seed = (zlib.crc32(name.encode()) + turn) % 20
    assignment = Assignment(open_level(level, Choices({"seed": seed})).level, graded_as, steps=300)
    grade = assignment.grade(OwnLearner(f"{name}.py", source))
    assert grade.agrees == (mistake is None), grade.why
    assert (grade.score == 1) == grade.agrees
    assert (mistake or "agrees") in grade.why
