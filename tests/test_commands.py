import json
import os
import subprocess
import sys

import pytest

from tests.helpers import CS200, GAME


def test_run_a_maze(cli):
    found = cli("run", "cs200", "--json").json
    expected = {"rows": 5, "columns": 5, "shortest": 8, "last_trial_steps": 8, "proved": True, "table_used": 24}
    assert expected.items() <= found.items()
    assert {"trials", "steps", "digest", "seconds"} <= found.keys()
    assert cli("run", "cs200", "--trials", 3, "--json").json["steps"] == 50 + 8 + 10
    assert cli("run", "cs200", "--set", "k=4", "--json").json["trials"] == 1000
    assert "proved the shortest path" in cli("run", "cs200").out


def test_run_a_world_and_resume_it(cli, tmp_path):
    first = cli("run", "safe", "--steps", 100, "--set", "textures=5", "--save", tmp_path / "s", "--json").json
    assert (first["critter_steps"], first["started"], first["alive"], first["inputs"]) == (1600, 16, 16, 30)
    unbroken = cli("run", "safe", "--steps", 10_100, "--set", "textures=5", "--json").json
    assert cli("run", tmp_path / "s", "--json").json["digest"] == unbroken["digest"]


@pytest.mark.parametrize(
    ("content", "words", "status", "message"),
    [
        ("+-+-+-+\n|*  |G|\n+-+-+-+", [], 0, "No goal can be reached"),
        ("+-+-+-+\n|*|  G|\n+-+-+-+", [], 2, "walled in"),
        (CS200.decode(), ["--set", "capacity=10"], 2, "table is full"),
        (CS200.decode(), ["--set", "learnig_rate=1"], 2, "did you mean 'learning_rate'"),
        (CS200.decode(), ["--save", "no/such/folder/x"], 2, "folder is missing"),
        (CS200.decode(), ["--set", "epsilon=1"], 0, "epsilon has no effect"),
        ("seed = 1", ["--trials", "3"], 2, "no trials"),
        ("learning_rate = 1", [], 1, "diverged"),
    ],
)
def test_run_explains_trouble(cli, tmp_path, content, words, status, message):
    (tmp_path / "level").write_text(content)
    outcome = cli("run", tmp_path / "level", *words)
    assert outcome.status == status
    assert message in outcome.err


@pytest.mark.parametrize(
    ("content", "words", "expected"),
    [
        ("0 0 1 1 1 1", [], {"shortest": 0, "proved": True, "steps": 0}),
        ("0 0 1 1 1 1", ["--steps", 5], {"steps": 0}),
        ("0 0 1 1 1 1", ["--steps", 5, "--learner", "q"], {"steps": 0}),
        ("0 0 1 1 1 1", ["--trials", 5], {"trials": 5}),
        ("critters = 0", [], {"steps": 10_000, "alive": 0, "mean_reward": None}),
        ("plants = 0", [], {"steps": 10_000, "alive": 0}),
        ("plants = 440", ["--steps", 500], {"steps": 500, "alive": 16}),
    ],
)
def test_run_at_the_edges(cli, tmp_path, content, words, expected):
    (tmp_path / "level").write_text(content)
    assert expected.items() <= cli("run", tmp_path / "level", *words, "--json").json.items()


def test_check_goes_on_past_a_bad_file(cli):
    status, out, _ = cli("check", "cs200", "safes", "safe", "--json")
    good, bad, world = map(json.loads, out.splitlines())
    assert status == 2
    assert good == {"file": "cs200", "rows": 5, "columns": 5, "shortest": 8, "start": [4, 0], "goals": [[0, 4]]}
    assert "did you mean 'safe'" in bad["error"]
    assert world == {"file": "safe", "rows": 20, "columns": 24}


def test_a_title_cannot_send_codes_to_the_terminal(cli):
    assert "\\x1b[2J[bold]" in cli("run", "cs200", "--set", "title=\x1b[2J[bold]").out


def test_generate_is_seeded(cli):
    first, again, other = (cli("generate", "--rows", 4, "--columns", 6, "--seed", seed).out for seed in (1, 1, 2))
    assert first == again != other
    assert [len(line) for line in first.splitlines()] == [13] * 9


@pytest.mark.parametrize("words", [["--help"], ["run", "--help"], ["check", "cs200", "safe"]])
def test_quick_commands_load_no_compiler_or_pygame(words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", GAME[1], *words], capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "game.cli" in imported
    assert not imported & {"numba", "pygame"}


def test_the_game_without_a_display_points_to_run():
    bare = {key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY")}
    done = subprocess.run(GAME, capture_output=True, text=True, env=bare, timeout=120)
    assert (done.returncode, done.stdout) == (2, "")
    assert "main.py run" in done.stderr


def test_the_older_pygame_is_named_as_the_trouble(cli, monkeypatch):
    monkeypatch.delattr("pygame.IS_CE")
    status, _, err = cli("cs200", "--frames", 1)
    assert status == 2
    assert "needs pygame-ce" in err


def test_an_unwritable_cache_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    blocked = os.environ | {"CRITTERLAB_CACHE": str(tmp_path / "file/cache")}
    done = subprocess.run([*GAME, "run", "cs200", "--json"], capture_output=True, env=blocked, check=True)
    assert json.loads(done.stdout)["proved"]
