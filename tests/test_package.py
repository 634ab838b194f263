"""The package has two names, and a learner is one file in it."""

import ast
import os
import shutil
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from tests.helpers import GAME, ROOT

SOURCES = sorted((ROOT / "game").rglob("*.py"))
NEW_ROBOT = (ROOT / "docs/architecture.md").read_text(encoding="utf-8").split("```python\n")[1].split("```")[0]
NEW_CRITTER = """
from ..engine.kernels import kernel
from ..schema import setting
from .linear import Linear


class Curious(Linear):
    TITLE = "Curious"
    SUMMARY = "Pays itself while it is young."
    EQUATIONS = {"change = {η} × ({reward} + {wonder} + {max Q} − {old Q})": ""}

    curiosity: float = setting(2.0, "What a first step is worth.", 0, 100, live=True, slider=(0, 1, 2, 5))

    @kernel
    def learn(self, critter, last_x, last_u, reward, best_q):
        self.age[critter] += 1
        wonder, old_q = self.curiosity / self.age[critter], self.activate(critter, last_x)[last_u]
        self.update_weights(critter, last_x, last_u, self.learning_rate * (reward + wonder + 0.8 * best_q - old_q))
        self.note_numbers(critter, (self.learning_rate, reward, wonder, best_q, old_q))
"""
USING_IT = """
import json, sys
from game.api import load
from tests.window.conftest import *

def test_it(play, cli, tmp_path):
    level = LEVEL
    run = load(level, learner="curious")
    halfway = run.advance(150)["digest"]
    run.save(tmp_path / "save")
    assert load(tmp_path / "save").advance(150)["digest"] == run.advance(150)["digest"]

    player = play(level, learner="curious")
    player.advance(300)
    player.press(*KEYS)
    for tab in TABS:
        player.click_on(tab)
    assert player.run.digest() == run.advance(0)["digest"]
    assert SHOWN in player.screen
    assert "curiosity" in player.scene.settings.keys
    player.session.seek(150)
    player.frame()
    assert player.run.digest() == halfway

    options = "--learner", "curious", "--vary", "curiosity=0,50", "--steps", 3000, "--measure", MEASURE, "--json"
    swept = cli("sweep", level, *options)
    assert len({json.loads(line)["mean"] for line in swept.out.splitlines()}) == 2
    assert "2 for curious" in cli("settings").out
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "case"),
    [
        (NEW_ROBOT, {"LEVEL": "cliff", "KEYS": [], "TABS": [], "SHOWN": "bonus", "MEASURE": "total_reward"}),
        (
            NEW_CRITTER,
            {
                "LEVEL": "safe",
                "KEYS": ["n"],
                "TABS": ["Weights"],
                "SHOWN": "change = 0.05 × (",
                "MEASURE": "mean_reward",
            },
        ),
    ],
    ids=["robot", "critter"],
)
def test_a_new_learner_in_one_file_runs_draws_saves_rewinds_and_sweeps(tmp_path, source, case):
    for folder in ("game", "assets", "mazes", "worlds", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "test_*"))
    (tmp_path / "game/sim/learners/curious.py").write_text(source, encoding="utf-8")
    constants = "".join(f"{name} = {value!r}\n" for name, value in case.items())
    (tmp_path / "tests/test_it.py").write_text(constants + USING_IT, encoding="utf-8")
    env = os.environ | {"CRITTERLAB_CACHE": str(tmp_path / "cache")}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-n0"], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


def test_imports_are_relative_and_go_round_in_no_circle():
    modules, imports = set(map(module_name, SOURCES)), {}
    for path in SOURCES:
        imported = imports[module_name(path)] = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = resolve_name("." * node.level + (node.module or ""), module_name(path.with_name("__init__.py")))
                imported |= {f"{base}.{each.name}" if f"{base}.{each.name}" in modules else base for each in node.names}
            elif isinstance(node, ast.Import | ast.ImportFrom):
                assert ast.unparse(node).split()[1].split(".")[0] not in ("game", "critterlab"), path
    TopologicalSorter(imports).prepare()


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    packages = {module_name(path).replace("game", "critterlab", 1) for path in SOURCES if path.name == "__init__.py"}
    assert set(listed) == packages | {"critterlab.assets", "critterlab.mazes", "critterlab.worlds"}


def test_a_students_learner_can_import_their_own_game_py(tmp_path):
    (tmp_path / "game.py").write_text("STEP = 1\n")
    source = (ROOT / "examples/my_robot.py").read_text().replace("(1 + self", "(game.STEP + self")
    (tmp_path / "mine.py").write_text(source.replace("\nclass Robot", "import game\nclass Robot"))
    command = [*GAME, "grade", tmp_path / "mine.py", "cs200"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
