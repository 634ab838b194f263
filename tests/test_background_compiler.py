"""The window plays a level as plain Python while another process compiles it."""

import json
import os
import subprocess
import sys
import time

import pytest

from game.api import load
from game.lab.runs import MOST_UNCOMPILED_STEPS, Pacer
from game.sim.engine import background
from tests.helpers import GAME, ROOT

START = """
import json, multiprocessing, sys, time
from numba.core import event
from game.lab import background_compiler
from game.levels.loading import bundled, open_level
from game.levels.opened import Choices
from game.sim.engine.background import is_compiling
from game.sim.engine.code_cache import cache_folder
from game.sim.start import start

def ready(name, **settings):
    run = start(open_level(name, Choices(settings)).level)
    run.warm_up()
    return run

with background_compiler.BackgroundCompiler() as compiler, event.install_recorder("numba:run_pass") as passes:
"""
SWITCH = """
    run = ready(sys.argv[1])
    while is_compiling():
        run.advance(1)
        time.sleep(0.01)
    plain_steps = run.steps
    run.advance(2000)
    print(json.dumps([plain_steps, run.digest(), bool(passes.buffer)]))
"""
PREPARE = """
    background_compiler.QUIET_SECONDS = 0.01
    compiler.prepare([bundled()["cs200"]])
    time.sleep(0.7)
    while not (cache_folder() / "prepared").exists():
        time.sleep(0.05)
    ready("cs200")
    print(json.dumps([len(multiprocessing.active_children()), is_compiling(), bool(passes.buffer)]))
"""
BUSY = """
    run = ready(sys.argv[1])
    while not multiprocessing.active_children():
        time.sleep(0.01)
    (process,) = multiprocessing.active_children()
"""


def begin(cache, body, *arguments):
    command, env = [sys.executable, "-c", START + body, *arguments], os.environ | {"CRITTERLAB_CACHE": str(cache)}
    return subprocess.Popen(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def result(game):
    out, err = game.communicate(timeout=200)
    assert (game.returncode, err) == (0, "")
    return json.loads(out)


@pytest.mark.slow
@pytest.mark.parametrize(("level", "games"), [("lake", 2), ("safe", 1)])
def test_the_switch_changes_no_result_even_with_two_games_open(tmp_path, level, games):
    results = [result(game) for game in [begin(tmp_path, SWITCH, level) for _ in range(games)]]
    assert any(plain_steps for plain_steps, _, _ in results)
    for plain_steps, digest, has_compiled in results:
        assert (digest, has_compiled) == (load(level).advance(plain_steps + 2000)["digest"], False)


@pytest.mark.slow
def test_levels_are_prepared_ahead_and_only_once(tmp_path):
    assert result(begin(tmp_path, PREPARE)) == [1, False, False]
    assert result(begin(tmp_path, PREPARE)) == [0, False, False]


@pytest.mark.slow
def test_a_cache_that_cannot_be_written_makes_the_game_compile_for_itself(tmp_path):
    (tmp_path / "file").touch()
    assert result(begin(tmp_path / "file/cache", SWITCH, "cliff")) == [0, load("cliff").advance(2000)["digest"], True]


@pytest.mark.slow
def test_the_game_goes_on_if_the_process_dies(tmp_path):
    plain_steps, digest, has_compiled = result(begin(tmp_path, BUSY + "    process.kill()" + SWITCH, "cliff"))
    assert (digest, has_compiled) == (load("cliff").advance(plain_steps + 2000)["digest"], True)


@pytest.mark.slow
def test_the_process_ends_when_the_game_is_killed(tmp_path):
    game = begin(tmp_path, BUSY + "    print(flush=True); time.sleep(200)", "food_chain")
    game.stdout.readline()
    time.sleep(1)
    game.kill()
    assert game.communicate(timeout=200) == ("", "")  # the process holds these pipes open for as long as it lives
    assert len(list(tmp_path.glob("*/*.code"))) < 3


@pytest.mark.slow
def test_the_window_plays_a_world_and_quits_before_it_is_compiled(tmp_path):
    env = os.environ | {"CRITTERLAB_CACHE": str(tmp_path / "cache")}
    done = subprocess.run([*GAME, "safe", "--frames", "10", "--json"], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["steps"] > 0
    assert len(list(tmp_path.glob("cache/*/*.code"))) < 3


def test_a_pacer_that_is_used_to_machine_code_takes_small_batches_of_plain_python(monkeypatch):
    pacer, batches = Pacer(), []

    def advance(steps):
        batches.append(steps)
        return len(batches) % 10

    pacer.spend(1000, advance)
    monkeypatch.setattr(background, "is_on", True)
    monkeypatch.setattr(background.requests, "unfinished_tasks", 1)
    pacer.spend(1000, advance)
    assert max(batches[10:]) == MOST_UNCOMPILED_STEPS < batches[9]
