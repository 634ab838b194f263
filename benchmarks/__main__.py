"""Time Critter Lab, beside plain C if you have it. Machines are noisy: compare figures from one run."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import grading, growth, interfaces, learning, life, speed, window
from benchmarks.bench import Bench

SECTIONS = {
    "robot": speed.robot,
    "profile": speed.robot_profile,
    "critters": speed.critters,
    "window": window.window,
    "sweep": speed.sweep,
    "interfaces": interfaces.ways_in,
    "start": speed.start,
    "memory": speed.memory,
    "growth": growth.everything_else,
    "grading": grading.a_whole_class,
    "learning": learning.compare_learners,
    "life": life.evolution,
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("yardsticks", nargs="?", type=Path, help="a folder with maze_td.c and critters_q.c")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS), metavar="SECTION",
                        help=", ".join(SECTIONS))  # fmt: skip
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.yardsticks)
        for name in args.only:
            print(f"\n## {name}\n", flush=True)
            SECTIONS[name](bench)


main()
