"""Run every combination of settings and seeds. Run it again to continue where it stopped."""

import argparse
from contextlib import suppress
from pathlib import Path

from . import options
from .progress import starting_up


def _range(text: str) -> tuple[float, float]:
    with suppress(ValueError):
        low, high = map(float, text.split(","))
        if -1e300 < low < high < 1e300:
            return low, high
    raise argparse.ArgumentTypeError(f"{text!r} is not LOW,HIGH, such as 0,50")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", help="a maze file, a world file, or a bundled level such as cs200 or safe")
    add("--vary", action="append", default=[], metavar="KEY=A,B,C|A..B", help="a setting's values; repeatable")
    add("--seeds", type=options.whole(1), default=1, metavar="N", help="runs of each, from --seed up (default: 1)")
    add("--out", type=Path, metavar="FILE.csv", help="write a row for each run")
    add("--overwrite", action="store_true", help="replace another experiment's CSV or plot")
    add("--no-run", action="store_true", help="only summarise the rows that are already in --out")
    options.add_length(parser)
    add(
        "--measure",
        metavar="FIELD",
        help="the column to average (default: alive, steps, last_trial_steps or mean_return)",
    )
    add("--plot", type=Path, metavar="FILE", help="plot the outcomes to a .png, .svg or .pdf")
    add("--curves", action="store_true", help="record learning curves, and plot those")
    add("--range", type=_range, metavar="LOW,HIGH", help="the values that the plot shows, such as --range=-100,0")
    add("--jobs", type=options.whole(1, 1024), metavar="N", help="runs at a time (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    options.add_choices(parser)


def execute(args: argparse.Namespace) -> int:
    with starting_up():
        from .sweep_runner import prepare, run_and_report  # slow to import, and --help does not need it

        prepared = prepare(args)
    return run_and_report(args, *prepared)
