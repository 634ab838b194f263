import re
import shlex

import pytest

from game.folders import WORLDS
from game.levels.loading import open_level

from ..helpers import ROOT


def test_the_tournament_raises_a_critter_just_as_raise_one_does():
    first, second = (open_level(name).level.settings for name in ("raise_one", "tournament"))
    texts = {"title", "brief", "challenge"}
    assert first.model_dump(exclude=texts) == second.model_dump(exclude=texts)
    for key in ("steps", "allow", "choices", "seeds"):
        assert getattr(first.challenge, key) == getattr(second.challenge, key)


@pytest.mark.slow
def test_the_documented_commands_train_the_bundled_rivals(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    section = (ROOT / "docs/arena.md").read_text(encoding="utf-8").partition("## The rivals")[2]
    for command in re.findall("python main.py (.*)", section):
        assert cli(*shlex.split(command)).status == 0
    rivals = list((WORLDS / "arena").iterdir())
    assert len(rivals) == 3 and all((tmp_path / rival.name).read_text() == rival.read_text() for rival in rivals)
