import csv
import json
import os
import runpy
import shlex
import signal
import subprocess
import sys
import time

import pytest

from game.errors import InputError
from game.lab.grading.batch import usable_cores
from game.lab.grading.gradebook import files_in
from tests.grading.submissions import SUBMISSIONS, Q
from tests.helpers import GAME, ROOT

LEARN = "        ahead = "
MISBEHAVING = {
    "asks": (Q.but(LEARN, f"        input('go on?')\n{LEARN}").source, "EOFError"),
    "exits": ("import sys\nsys.exit(0)\n", "line 2: SystemExit"),
    "crashes": ("import os\nos._exit(3)\n", "exit status 3"),
    "syntax": ("class Agent(:\n", "line 1: SyntaxError"),
    "empty": ("", "class Agent:"),
    "loops": (Q.but(LEARN, f"        while True: pass\n{LEARN}").source, "while True: pass"),
    "sleeps": ("import time\ntime.sleep(600)\n", "timed out"),
    "naps": ("import time\nwhile True: time.sleep(0.5)\n", "timed out"),
    "holds_the_gil": ("import itertools\nsum(itertools.count())\n", "timed out"),
    "robot": (SUBMISSIONS["robot"].source, "q needs a class Agent"),
    "=1+1": ("raise ValueError('\\x1b[2J=cmd')", "ValueError"),
}


def grade(*words, cwd):
    return subprocess.run([*GAME, "grade", *map(str, words)], cwd=cwd, capture_output=True, text=True)


@pytest.mark.slow
def test_every_file_gets_a_row_whatever_it_does(tmp_path):
    noisy = "import os\nprint('NOISE ε →')\nos.write(2, b'NOISE')\nopen('litter', 'w')\n"
    noisy += "import helper\nclass Agent(helper.Agent): pass\n"
    sources = {name: source for name, (source, _) in MISBEHAVING.items()}
    sources |= {"deep/right": noisy, "deep/helper": Q.source, "sarsa": SUBMISSIONS["sarsa"].source, "random": Q.source}
    (tmp_path / "deep").mkdir()
    for name, source in sources.items():
        (tmp_path / f"{name}.py").write_text(source, encoding="utf-8")
    (tmp_path / "binary.py").write_bytes(bytes(range(256)))

    options = "--as q --steps 200 --timeout 4 --jobs 4 --json --out grades.csv --gradescope results.json"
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

    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as file:
        table = list(csv.DictReader(file))
    assert [(row["student"].lstrip("'"), float(row["score"])) for row in table] == list(
        {row["student"]: row["score"] for row in rows.values()}.items()
    )
    assert all(cell.isprintable() and cell[:1] not in tuple("=+-@") for row in table for cell in row.values())
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 340
    assert {(test["status"], test["score"] == test["max_score"]) for test in results["tests"]} == {
        ("passed", True),
        ("failed", False),
    }


@pytest.mark.slow
def test_the_offered_command_opens_the_step_that_differs(tmp_path, monkeypatch):
    from game.cli import launch, main

    (tmp_path / "mine.py").write_text(SUBMISSIONS["q_fixed_alpha"].source)
    out = grade("mine.py", "cliff", "--seed", 4, cwd=tmp_path).stdout
    seen = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launch, "play", lambda _window, app, _frames: seen.append(app))
    assert main([*shlex.split(out.splitlines()[-1])[2:], "--frames", "1"]) == 0

    session = seen[0].scene.session
    assert session.clock.paused
    assert f"at step {session.run.steps} on a noisy grid" in out
    (equation,) = session.run.learner.equations()
    numbers = {term.text: term.value for term in equation.terms}
    yours = next(line for line in out.splitlines() if "yours:" in line)
    assert float(yours.split(" = ")[-1]) == pytest.approx(numbers["Q(s,a) is now"])
    assert "Q(s,a) was" in numbers


@pytest.mark.slow
def test_set_learner_chooses_what_to_grade_against(cli, tmp_path):
    (path := tmp_path / "mine.py").write_text(Q.source)
    assert cli("grade", path, "cs200", "--set", "learner=q", "--json").json["agrees"]
    assert "this is Q-learning, not SARSA" in cli("grade", path, "cs200", "--set", "learner=sarsa").out
    assert "cannot compare with dyna" in cli("grade", path, "cs200", "--as", "dyna").err


def test_grades_do_not_replace_a_class_list(cli, tmp_path):
    (roster := tmp_path / "class.csv").write_text("name,email\n")
    assert cli("grade", tmp_path / "mine.py", "cliff", "--out", roster).status == 2
    assert roster.read_text() == "name,email\n"


def hand_in(folder, files):
    """A name that ends with a slash is an empty folder."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (folder / name).mkdir()
        else:
            (folder / name).write_text(text, encoding="utf-8")


WRONG = SUBMISSIONS["q_fixed_alpha"].source
CLASS = {
    "Zoë/agent.py": "import maths\n" + Q.source,
    "Zoë/maths.py": "ONE = 1",
    "Zoë/train.py": "import agent",
    "Zoë/old/agent.py": WRONG,
    "ben/agent.py": WRONG,
    "ben/agent (1).py": WRONG,
    "ben/utils.py": "class Plot: pass",
    "cy/": "",
    "di/report.pdf": "",
    "eve.py": "import gymnasium",
    "utils.py": "def plot(): pass",
    "__MACOSX/ben/._agent.py": "",
}


@pytest.mark.parametrize(
    ("files", "named", "expected"),
    [
        (CLASS, [".", "ben"], ["Zoë", "Zoë", "ben", "cy", "di", "eve"]),
        (["al.py", "al (1).py", "al - Copy.py", "bo.py"], ["."], ["al", "bo"]),
        ({"agent.py": Q.source, "agent (1).py": WRONG}, ["."], ["agent", "agent (1)"]),
        (["al/agent.py", "bo/agent.py", "cy/"], ["al", "bo", "cy"], ["al", "bo", "cy"]),
        (["al/agent.py", "bo/agent.py"], ["al/agent.py", "bo/agent.py"], ["al", "bo"]),
        (["al.py", "bo.py"], ["al.py", "al.py", "gone.py"], ["al", "gone"]),
        ({"utils.py": "class Agent(:"}, ["utils.py"], ["utils"]),
    ],
)
def test_each_file_goes_to_its_student(tmp_path, files, named, expected):
    hand_in(tmp_path, files if isinstance(files, dict) else dict.fromkeys(files, Q.source))
    assert sorted(each.student for each in files_in([tmp_path / name for name in named])) == expected


def test_two_folders_with_one_name_are_not_one_student(tmp_path):
    hand_in(tmp_path, {"al/src/agent.py": Q.source, "bo/src/agent.py": WRONG})
    assert len({each.student for each in files_in([tmp_path / "al", tmp_path / "bo"])}) == 2


@pytest.mark.parametrize("files", [{"al/": ""}, {"utils.py": "", "helpers.py": ""}])
def test_a_folder_with_nothing_to_grade_is_refused(tmp_path, files):
    hand_in(tmp_path, files)
    with pytest.raises(InputError, match=r"no \.py file|all helpers"):
        files_in([tmp_path])


@pytest.mark.slow
def test_the_csv_has_each_student_once_and_opens_in_excel(cli, tmp_path):
    hand_in(tmp_path / "class", CLASS | {"eve.py": ""})
    (out := tmp_path / "marks.csv").write_text("file,agrees,score,start,update,choice,elsewhere,as,why\n")
    outcome = cli("grade", tmp_path / "class", "cliff", "--steps", 100, "--out", out)
    assert "1 of 5 students agree" in outcome.out
    assert out.read_bytes().startswith(b"\xef\xbb\xbfstudent,")
    rows = {row["student"]: row for row in csv.DictReader(out.read_text("utf-8-sig").splitlines())}
    scores = {name: float(row["score"]) for name, row in rows.items()}
    assert scores == {
        "Zoë": 1,
        "ben": 0.8,
        "cy": 0,
        "di": 0,
        "eve": 0,
    }
    assert " × " in rows["ben"]["why"]
    assert rows["cy"]["why"] == "No learner was handed in."
    assert cli("grade", tmp_path / "class/eve.py", "cliff", "--out", out).status == 1


@pytest.mark.parametrize("option", ["--out", "--gradescope"])
def test_an_output_file_is_checked_before_any_grading(cli, tmp_path, option):
    outcome = cli("grade", ROOT / "examples/my_agent.py", "cliff", option, tmp_path / "missing/grades")
    assert (outcome.status, outcome.out) == (2, "")
    assert "cannot write" in outcome.err


@pytest.mark.slow
def test_the_message_for_a_file_that_does_not_load_is_reported_whole(cli, tmp_path):
    (path := tmp_path / "mine.py").write_text("class Learner:\n    def update(self, s, a, r, s2): pass\n")
    message = cli("run", "cliff", "--learner", path).err.removeprefix("critterlab: ").strip()
    assert "q_values" in message
    assert message in cli("grade", path, "cliff", "--gradescope", results := tmp_path / "results.json").out
    assert json.loads(results.read_text())["tests"][0]["output"].strip() == message


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot suspend a process with a signal")
def test_time_in_which_a_file_is_kept_off_the_processor_is_not_charged(tmp_path):
    """The learner's process is suspended for nine tenths of the time, as on a machine with ten times too much work."""
    source = f"import os, time\nopen({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))\n"
    source += "if not hasattr(os, 'is_done'):\n    os.is_done = time.process_time() + 0.8\n"
    source += "while time.process_time() < os.is_done: pass\n"
    (tmp_path / "mine.py").write_text(source + Q.source)
    command = [*GAME, "grade", tmp_path / "mine.py", "cliff", "--steps", "50", "--timeout", "5"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as grading:
        while not ((tmp_path / "pid").exists() and (pid := (tmp_path / "pid").read_text())):
            assert grading.poll() is None
            time.sleep(0.01)
        for _ in range(7):
            os.kill(int(pid), signal.SIGSTOP)
            time.sleep(0.9)
            os.kill(int(pid), signal.SIGCONT)
            time.sleep(0.1)
        assert "scores 100%" in grading.communicate()[0]


def test_a_containers_quota_limits_the_jobs(tmp_path):
    unlimited = usable_cores(tmp_path / "missing")
    assert 1 <= unlimited <= os.cpu_count()
    for text, cores in (("50000 100000\n", 1), ("max 100000\n", unlimited), ("900000000 100000\n", unlimited)):
        (tmp_path / "cpu.max").write_text(text)
        assert usable_cores(tmp_path / "cpu.max") == cores


def test_an_old_python_is_named_in_one_line(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 10, 12))
    monkeypatch.setattr(sys, "version", "3.10.12 (main)")
    with pytest.raises(SystemExit, match=r"^Critter Lab needs Python 3\.11 or later, but this is Python 3\.10\.12\.$"):
        runpy.run_path(str(ROOT / "main.py"), run_name="__main__")
