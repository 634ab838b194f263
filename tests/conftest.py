import os

# Set before numba and pygame load. With bounds checks on, a bad index in compiled code fails a test.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"

import io
import json
import signal
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from game.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and the commands that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    """No test reads or writes the player's own progress."""
    monkeypatch.setenv("CRITTERLAB_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    def run(*words, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main([str(word) for word in words])
        return Outcome(status, *capsys.readouterr())

    return run
