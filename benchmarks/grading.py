"""Grade a whole class."""

import json
import os
import subprocess
from time import perf_counter

from benchmarks.bench import GAME, ROOT, Bench, head, row

STUDENTS = 120
# One student in three makes one of these mistakes.
MISTAKES = (
    ("self.settings.learning_rate", "0.5"),
    ("0.0 if done else ", ""),
    ("max(self.q[next_state])", "sum(self.q[next_state]) / 4"),
    ("random() <", "random() >"),
    ("def learn", "def learn learn"),
)


def a_whole_class(bench: Bench) -> None:
    source, folder = (ROOT / "examples/my_agent.py").read_text(encoding="utf-8"), bench.folder / "class"
    folder.mkdir()
    for number in range(STUDENTS):
        mistaken = source.replace(*MISTAKES[number % len(MISTAKES)])
        (folder / f"student_{number:03}.py").write_text(source if number % 3 else mistaken, encoding="utf-8")
    began = perf_counter()
    done = subprocess.run([*GAME, "grade", folder, "cliff", "--as", "q", "--json"], capture_output=True, text=True)
    seconds = perf_counter() - began
    verdicts = [json.loads(line)["agrees"] for line in done.stdout.splitlines()]
    if verdicts != [number % 3 != 0 for number in range(STUDENTS)]:
        raise SystemExit(f"the verdicts are wrong:\n{done.stdout}{done.stderr}")
    head("Work", "Cores", "Seconds")
    row(f"`grade` on {STUDENTS} tabular agents, the whole command", os.cpu_count(), f"{seconds:.1f}")
