"""Time Critter Lab, each part beside its baseline. Machines are noisy: compare figures from one run."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import grading, growth, interfaces, learning, life, mazes, own_code, speed, window, worlds
from benchmarks.bench import Bench, seconds

SECTIONS = {
    "robot": mazes.robot,
    "agents": mazes.agents,
    "solvers": mazes.solvers,
    "critters": worlds.critters,
    "replays": worlds.replays,
    "births": worlds.births,
    "window": window.window,
    "sweep": speed.sweep,
    "interfaces": interfaces.ways_in,
    "start": speed.start,
    "memory": speed.memory,
    "growth": growth.everything_else,
    "own-code": own_code.own_code,
    "grading": grading.a_whole_class,
    "learning": learning.compare_learners,
    "life": life.evolution,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS), metavar="SECTION",
                        help=", ".join(SECTIONS))  # fmt: skip
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for name in args.only:
            print(f"\n## {name}\n", flush=True)
            print(f"\n({seconds(SECTIONS[name], bench):.0f} s)")


main()
