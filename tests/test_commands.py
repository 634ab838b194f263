import json
import os
import signal
import subprocess
import sys

import pygame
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
@pytest.mark.slow
def test_quick_commands_load_no_compiler_or_pygame(words):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", GAME[1], *words], capture_output=True, text=True, check=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "game.cli" in imported
    assert not imported & {"numba", "pygame"}


@pytest.mark.slow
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


@pytest.mark.slow
def test_an_unwritable_cache_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    blocked = os.environ | {"CRITTERLAB_CACHE": str(tmp_path / "file/cache")}
    done = subprocess.run([*GAME, "run", "cs200", "--json"], capture_output=True, env=blocked, check=True)
    assert json.loads(done.stdout)["proved"]


def test_episodes_is_another_name_for_trials(cli):
    assert cli("run", "cs200", "--episodes", 3, "--json").json["trials"] == 3


def test_wildcards_are_expanded_but_a_real_name_is_kept(cli, tmp_path):
    folder = tmp_path / "week [1]"
    folder.mkdir()
    for name in ("b.maze", "a.maze", "c.txt"):
        (folder / name).write_bytes(CS200)
    out = cli("check", folder / "*.maze", folder / "c.txt", "--json").out
    assert [json.loads(line)["file"] for line in out.splitlines()] == [
        str(folder / name) for name in ("a.maze", "b.maze", "c.txt")
    ]
    assert "*.none" in cli("check", folder / "*.none").err


@pytest.mark.slow
def test_piped_output_is_utf_8_whatever_the_systems_code_page():
    done = subprocess.run(
        [*GAME, "solve", "cliff"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert "→" in done.stdout.decode("utf-8")


@pytest.mark.parametrize("name", sorted({"SIGTERM", "SIGHUP", "SIGBREAK"} & set(dir(signal))))
def test_a_stop_signal_still_saves_the_run(cli, tmp_path, monkeypatch, name):
    monkeypatch.setattr("game.lab.runs.Pacer.spend", lambda *_: signal.raise_signal(getattr(signal, name)))
    assert cli("run", "cs200", "--save", tmp_path / "stopped").status == 130
    assert "saved at step 0" in cli("check", tmp_path / "stopped").out


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["run", "cs200", "--steps", 10**14, "--save"], "a.critterlab"),
        (["sweep", "cs200", "--steps", 10**12, "--out"], "a.csv"),
        (["sweep", "cs200", "--steps", 10**12, "--plot"], "a.png"),
        (["record", "cs200", "--steps", 10**14, "--out"], "a.png"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused_before_the_work(cli, tmp_path, words, name):
    (tmp_path / name).mkdir()
    status, _, err = cli(*words, tmp_path / name)
    assert status == 2
    assert "cannot write" in err


def test_the_main_thread_destroys_the_window_even_if_something_still_refers_to_it(cli, monkeypatch):
    """On Windows, the program hangs if the window is destroyed by the thread that watches a user's learner."""
    from game.cli import launch

    windows = []
    monkeypatch.setattr(launch, "_play", lambda args, window, app: windows.append(window) or 0)
    assert cli("cs200", "--frames", 1).status == 0
    with pytest.raises(pygame.error):
        windows[0].get_surface()
