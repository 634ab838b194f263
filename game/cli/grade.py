"""Give your learner and the built-in one the same experience, and report the first update that differs."""

import argparse

from . import FAILED, options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.py", help="your learner, like those in examples/")
    parser.add_argument("level", metavar="LEVEL", help="a maze for a Robot, or a world for a Brain")
    parser.add_argument("--steps", type=options.whole(1), default=2000, metavar="N", help="default: 2,000")
    options.add_choices(parser, learner=False)


def execute(args: argparse.Namespace) -> int:
    from ..lab.grading import grade
    from ..lab.own_code.learners import OwnLearner

    updates, difference = grade(OwnLearner.read(args.file), options.open_from(args, own_learner=True).level, args.steps)
    if args.json:
        options.print_json(
            {"agrees": not difference, "updates": updates, **(difference._asdict() if difference else {})}
        )
    elif difference is None:
        print(f"{args.file} agrees with the built-in learner on all {updates:,} updates.")
    else:
        print(f"{args.file} first differs after {updates:,} matching updates.")
        print(f"  built in: {difference.expected}\n  yours:    {difference.got}")
        if difference.mistake:
            print(f"That looks like {difference.mistake}.")
    return FAILED if difference else 0
