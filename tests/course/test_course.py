"""An untouched starter file earns little, and its answer earns full marks. test_docs.py runs the other commands."""

import re
import shutil

import pytest

from tests.course.answers import fill_in
from tests.helpers import ROOT

PAGE = (ROOT / "docs/course.md").read_text("utf-8")
GRADE_COMMANDS = re.findall(r"(?m)^python main.py ((?:grade|solutions) .*)", PAGE)
pytestmark = pytest.mark.slow


@pytest.fixture
def starters(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(ROOT / "examples/course", tmp_path / "examples/course")


@pytest.mark.parametrize("week", range(5))
def test_marks(cli, starters, week):
    def share_of_marks():
        found = cli(*GRADE_COMMANDS[week].split(), "--json").json
        return found["score"] if "score" in found else found["stars"] / 3

    assert GRADE_COMMANDS[week] in next(starters.glob(f"week{week + 1}.*")).read_text("utf-8")
    assert share_of_marks() <= 0.1
    fill_in(starters)
    assert share_of_marks() == 1


def test_the_tournament_tells_the_answer_from_the_starter(cli, starters):
    def score(name):
        assert cli("run", starters / "week6.toml", "--save-brain", name).status == 0
        return cli("arena", name, "--json").json["score"]

    untouched = score("starter.critter")
    fill_in(starters)
    assert score("answer.critter") > 3 * max(untouched, 0.1)
