"""Print the tables of docs/performance.md. Machines are noisy: compare figures from one run."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import beside_c, beside_python, growth, learning, life, waits, window
from benchmarks.bench import Bench, find_a_display, seconds

TIMINGS = {
    "waits": waits.waits,
    "window": window.frames,
    "c": beside_c.beside_c,
    "learners": beside_c.every_learner,
    "python": beside_python.beside_python,
    "environments": beside_python.environments,
    "memory": waits.memory,
    "growth": growth.growth,
}
# These count how well the learners do, for the other docs. They run only if they are named.
SECTIONS = TIMINGS | {"learning": learning.compare_learners, "life": life.evolution}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(TIMINGS), metavar="SECTION",
                        help=", ".join(SECTIONS))  # fmt: skip
    args = parser.parse_args()
    find_a_display()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        for name in args.only:
            print(f"\n## {name}\n", flush=True)
            print(f"\n({seconds(SECTIONS[name], bench):.0f} s)")


main()
