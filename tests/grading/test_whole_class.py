import csv
import json
import shlex
import subprocess

import pytest

from tests.grading.submissions import SUBMISSIONS, Q
from tests.helpers import GAME

LEARN = "        ahead = "
MISBEHAVING = {
    "asks": (Q.but(LEARN, f"        input('go on?')\n{LEARN}").source, "EOFError"),
    "exits": ("import sys\nsys.exit(0)\n", "line 2: SystemExit"),
    "crashes": ("import os\nos._exit(3)\n", "exit status 3"),
    "syntax": ("class Agent(:\n", "line 1: SyntaxError"),
    "empty": ("", "needs a class Agent"),
    "loops": (Q.but(LEARN, f"        while True: pass\n{LEARN}").source, "while True: pass"),
    "sleeps": ("import time\ntime.sleep(600)\n", "timed out"),
    "robot": (SUBMISSIONS["robot"].source, "q needs a class Agent"),
    "=1+1": ("raise ValueError('\\x1b[2J=cmd')", "ValueError"),
}


def grade(*words, cwd):
    return subprocess.run([*GAME, "grade", *map(str, words)], cwd=cwd, capture_output=True, text=True)


def test_every_file_gets_a_row_whatever_it_does(tmp_path):
    noisy = "import os\nprint('NOISE')\nos.write(2, b'NOISE')\nopen('litter', 'w')\nfrom helper import *\n"
    sources = {name: source for name, (source, _) in MISBEHAVING.items()}
    sources |= {"deep/right": noisy, "deep/helper": Q.source, "sarsa": SUBMISSIONS["sarsa"].source, "random": Q.source}
    (tmp_path / "deep").mkdir()
    for name, source in sources.items():
        (tmp_path / f"{name}.py").write_text(source)
    (tmp_path / "binary.py").write_bytes(bytes(range(256)))

    options = "--as q --steps 200 --timeout 5 --json --out grades.csv --gradescope results.json"
    done = grade(".", "missing.py", "cliff", *options.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    rows = {
        row["file"].replace("\\", "/").removesuffix(".py"): row for row in map(json.loads, done.stdout.splitlines())
    }
    assert rows.keys() == {*sources, "binary", "missing"}
    for name, (_, words) in MISBEHAVING.items():
        assert (rows[name]["agrees"], rows[name]["score"]) == (False, 0)
        assert words in rows[name]["why"]
    assert [rows[name]["score"] for name in ("deep/right", "random", "sarsa", "binary", "missing")] == [1, 1, 0.4, 0, 0]
    assert not list(tmp_path.rglob("litter"))

    with (tmp_path / "grades.csv").open(encoding="utf-8") as file:
        table = list(csv.DictReader(file))
    assert [float(row["score"]) for row in table] == [row["score"] for row in rows.values()]
    assert all(cell.isprintable() and cell[:1] not in tuple("=+-@") for row in table for cell in row.values())
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 340
    assert {(test["status"], test["score"] == test["max_score"]) for test in results["tests"]} == {
        ("passed", True),
        ("failed", False),
    }


def test_the_offered_command_opens_the_step_that_differs(tmp_path, monkeypatch):
    from game.cli import main
    from game.play.shell import window

    (tmp_path / "mine.py").write_text(SUBMISSIONS["q_fixed_alpha"].source)
    out = grade("mine.py", "cliff", "--seed", 4, cwd=tmp_path).stdout
    seen = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(window, "play", lambda _window, app, _frames: seen.append(app))
    assert main([*shlex.split(out.splitlines()[-1])[2:], "--frames", "1"]) == 0

    session = seen[0].scene.session
    assert session.clock.paused
    assert f"at step {session.run.steps} on a noisy grid" in out
    (equation,) = session.run.learner.equations()
    numbers = {term.text: term.value for term in equation.terms}
    yours = next(line for line in out.splitlines() if "yours:" in line)
    assert float(yours.split(" = ")[-1]) == pytest.approx(numbers["Q(s,a) is now"])
    assert "Q(s,a) was" in numbers


def test_set_learner_chooses_what_to_grade_against(cli, tmp_path):
    (path := tmp_path / "mine.py").write_text(Q.source)
    assert cli("grade", path, "cs200", "--set", "learner=q", "--json").json["agrees"]
    assert "this is Q-learning, not SARSA" in cli("grade", path, "cs200", "--set", "learner=sarsa").out
    assert "cannot compare with dyna" in cli("grade", path, "cs200", "--as", "dyna").err


def test_grades_do_not_replace_a_class_list(cli, tmp_path):
    (roster := tmp_path / "class.csv").write_text("name,email\n")
    assert cli("grade", tmp_path / "mine.py", "cliff", "--out", roster).status == 2
    assert roster.read_text() == "name,email\n"
