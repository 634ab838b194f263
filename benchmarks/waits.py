"""Whole commands: how long they take, and how much memory."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.bench import GAME, ROOT, Bench, game, head, output_of, ready_run, row, seconds
from game.levels.critter_file import best_critter, write_critter

STUDENTS = 120
# One student in three makes one of these mistakes.
MISTAKES = (
    ("self.settings.learning_rate", "0.5"),
    ("self.settings.discount_rate", "0.9"),
    ("max(self.q[next_state])", "sum(self.q[next_state]) / 4"),
    ("random() <", "random() >"),
    ("def learn", "def learn learn"),
)


def _grade_a_class(folder: Path) -> None:
    source = (ROOT / "examples/my_agent.py").read_text(encoding="utf-8")
    folder.mkdir()
    for number in range(STUDENTS):
        mistaken = source.replace(*MISTAKES[number % len(MISTAKES)])
        (folder / f"student_{number:03}.py").write_text(source if number % 3 else mistaken, encoding="utf-8")
    done = subprocess.run([*GAME, "grade", folder, "cliff", "--as", "q", "--json"], capture_output=True, text=True)
    verdicts = [json.loads(line)["agrees"] for line in done.stdout.splitlines()]
    if verdicts != [number % 3 != 0 for number in range(STUDENTS)]:
        raise SystemExit(f"the verdicts are wrong:\n{done.stdout}{done.stderr}")


def brains(bench: Bench, count: int) -> Path:
    (folder := bench.folder / f"brains-{count}").mkdir(exist_ok=True)
    for seed in range(count):
        run = ready_run(bench.world(16), seed=seed)
        run.advance(2000)
        write_critter(best_critter(run), folder / f"{seed}.critter")
    return folder


def waits(bench: Bench) -> None:
    head("Whole command, in seconds", "Usually", "The first time")
    commands = [f"{level} --frames 30" for level in ("cs200", "lake", "safe", "food_chain", "gym:Taxi-v4")]
    for number, command in enumerate([*commands, "run cs200", "run safe"]):
        game(*command.split())
        if "--frames" in command:  # the window has quit before its rules were compiled
            game("run", command.split()[0], "--steps", 1)
        usual, empty_cache = seconds(game, *command.split(), tries=2), str(bench.folder / f"cache-{number}")
        first = seconds(lambda: output_of(*GAME, *command.split(), CRITTERLAB_CACHE=empty_cache))  # noqa: B023
        row(f"`{command}`", f"{usual:.1f}", f"{first:.1f}")

    print()
    head("Whole command", "Seconds")
    sweep = "sweep", "cliff", "--vary", "learner=q,sarsa", "--trials", 500, "--seeds", 50, "--curves", "--plot"
    took = seconds(game, *sweep, bench.folder / "cliff.png", tries=2)
    row("`sweep` and plot the cliff figure: 2 learners, 50 seeds, 500 trials", f"{took:.1f}")
    row(f"`grade` {STUDENTS} tabular agents", f"{seconds(_grade_a_class, bench.folder / 'class'):.1f}")
    game("arena", brains(bench, 1))
    row(f"`arena` with {STUDENTS} brains", f"{seconds(game, 'arena', brains(bench, STUDENTS)):.1f}")


def _peak_megabytes(*arguments: object) -> float:
    """Measure it from a small parent, since a child's peak starts at its parent's size."""
    probe = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return int(output_of(sys.executable, "-c", probe, *GAME, *arguments)) / unit


def memory(bench: Bench) -> None:
    if sys.platform == "win32":
        print("Not measured on Windows.")
        return
    head("Peak memory", "MB")
    ready_run(bench.cliff(4, 12, 0.2)), ready_run("safe")  # so that nothing below has to compile them
    for name, *command in (
        ("`run`, 16 critters", "run", bench.world(16), "--steps", 20),
        ("`run`, 100,000 critters", "run", bench.world(100_000), "--steps", 20),
        ("`run`, a slippery 1,200 × 1,200 cliff", "run", bench.cliff(1200, 1200, 0.2), "--steps", 10),
        ("The window, `safe` at top speed for 5 s", "safe", "--speed", "max", "--frames", 300),
    ):
        row(name, f"{_peak_megabytes(*command):.0f}")
