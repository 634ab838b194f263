import csv
import json
import time
from pathlib import Path

from tests.helpers import ROOT

# Of its eight runs, four fail (a world's rows must be even), two diverge and two end well.
MIXED = "sweep", "safe", "--vary", "learning_rate=0.05,1", "--vary", "rows=19..20", "--seeds", 2, "--steps", 300
GOOD = "sweep", "safe", "--vary", "learning_rate=0.010,1.2345e-5", "--seeds", 2, "--steps", 100
BRAIN = (ROOT / "examples/my_brain.py").read_text(encoding="utf-8")


def rows_of(path):
    with open(path, encoding="utf-8", newline="") as file:
        return [row | {"seconds": ""} for row in csv.DictReader(file)]


def lines_of(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def lock(locked, monkeypatch):
    """Make a file behave as it does on Windows while Excel has it open: it can be read, but not written."""
    real_open = Path.open

    def guarded_open(path, mode="r", *args, **kwargs):
        if path == locked and set(mode) & set("wa+"):
            raise PermissionError(13, "Permission denied")
        return real_open(path, mode, *args, **kwargs)

    monkeypatch.setattr(Path, "open", guarded_open)
