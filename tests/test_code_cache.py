import json
import os
import subprocess
import sys

import pytest

from game.sim.engine.code_cache import VERSIONS_KEPT
from tests.helpers import GAME, ROOT

OUTSIDE = """
from game.sim.engine.kernels import compiled
from helper import answer

@compiled
def ask():
    return answer()

print(ask())
"""


def run(cache, *command, **env):
    env = os.environ | {"CRITTERLAB_CACHE": str(cache), "PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"} | env
    return subprocess.run(command, capture_output=True, text=True, env=env, check=True).stdout


def test_damaged_code_is_compiled_again(tmp_path):
    def digest():
        return json.loads(run(tmp_path, *GAME, "run", "cs200", "--json"))["digest"]

    first, files = digest(), list(tmp_path.glob("*/*.code"))
    stamps = [file.stat().st_mtime_ns for file in files]
    assert (digest(), [file.stat().st_mtime_ns for file in files]) == (first, stamps), "whole files are used"
    assert len(files) >= 2
    for number, file in enumerate(files):
        whole = file.read_bytes()
        file.write_bytes(whole[:100] if number else whole[:2000] + bytes(500) + whole[2500:])
    assert digest() == first


@pytest.mark.slow
def test_a_kernel_outside_the_rules_and_another_processor_each_compile_afresh(tmp_path):
    (tmp_path / "ask.py").write_text(OUTSIDE)
    for number in (1, 2):
        kernel = f"from game.sim.engine.kernels import kernel\n@kernel\ndef answer():\n    return {number}\n"
        (tmp_path / "helper.py").write_text(kernel)
        assert run(tmp_path / "cache", sys.executable, tmp_path / "ask.py") == f"{number}\n"
    run(tmp_path / "cache", sys.executable, tmp_path / "ask.py", NUMBA_CPU_NAME="generic")
    assert len(list(tmp_path.glob("cache/*/*.code"))) == 3


@pytest.mark.slow
def test_old_versions_are_removed_and_nothing_else(tmp_path):
    for age in range(10):
        (folder := tmp_path / f"{age:016x}").mkdir()
        (folder / "writable").touch()
        os.utime(folder / "writable", (0, 1e9 - age))
    (tmp_path / "holiday").mkdir()
    run(tmp_path, *GAME, "run", "cs200", "--steps", "1")
    left = {path.name for path in tmp_path.iterdir()}
    assert len(left) == VERSIONS_KEPT + 1
    assert {"holiday", f"{0:016x}"} <= left
