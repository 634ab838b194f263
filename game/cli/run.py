"""Learn without a window. By default a maze runs until its shortest path is proved, and a world 10,000 steps."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from . import FAILED, INTERRUPTED, options
from .progress import compiling, progress_bar
from .signals import noting_stops

if TYPE_CHECKING:
    from ..levels.opened import Opened
    from ..sim.challenge import Challenge
    from ..sim.simulation import Simulation


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("level", metavar="LEVEL", help=options.LEVEL_HELP)
    length = options.add_length(parser)
    length.add_argument("--challenge", action="store_true", help="run to the level's deadline, and judge its goal")
    parser.add_argument("--save", type=Path, metavar="FILE", help="save the run at its end, or when it is stopped")
    parser.add_argument("--overwrite", action="store_true", help="replace the save of another level")
    options.add_brains(parser)
    options.add_choices(parser)


def execute(args: argparse.Namespace) -> int:
    opened = options.open_from(args)
    with compiling():
        from ..lab.referee import deadline, judge
        from ..lab.runs import Finish, play_out
        from ..levels.saves import save_run

        run = options.start_from(args, opened)
        challenge = _challenge(args, opened, run) if args.challenge else None
        finish = deadline(challenge) if challenge else Finish.after(run, args.trials, args.steps)
        may_overwrite = bool(args.save) and _check_save(args, opened, run)
        run.warm_up()
    _remark_on_proof(run, is_default_length=args.trials is None and args.steps is None and not challenge)

    # A user's own learner may be in an endless loop, and has no save to wait for.
    with noting_stops(at_once=bool(run.own_learner)) as stopped, progress_bar() as show:

        def keep_going() -> bool:
            if not stopped.is_set():
                show(finish.share_done(run), f"step {run.steps:,}")
            return not stopped.is_set()

        summary = play_out(run, finish, keep_going)
        if args.save and not run.halt:  # before any printing, since the terminal may have gone
            save_run(run, args.save, may_overwrite)
    if run.halt and not summary.get("diverged"):
        raise InputError(f"{args.level}: {run.halt}")

    verdict = judge(challenge, run) if challenge else None
    if args.json:
        options.print_json(summary | _ends(run) | ({"won": verdict.won} if verdict else {}))
    else:
        print(options.printable(f"{opened.title}: {_describe(run, summary)}"))
        if verdict:
            print("The goal is reached." if verdict.won else f"The goal is missed. {verdict.reason}")
        print(f"Took {summary['seconds']:.3g} s. Digest {summary['digest']}.")
    if run.halt:
        options.remark(f"{run.halt} The run was not saved." if args.save else run.halt)
        return FAILED
    if args.save:
        options.remark(f"Saved to {args.save}.")
    if stopped.is_set():
        options.remark("Stopped before its end.")
        return INTERRUPTED
    return FAILED if verdict and not verdict.won else 0


def _ends(run: "Simulation[Any]") -> dict[str, Any]:
    from ..levels.opened import ends_as_json
    from ..sim.maze.run import MazeRun

    return ends_as_json(run.now) if isinstance(run, MazeRun) else {}


def _describe(run: "Simulation[Any]", summary: dict[str, Any]) -> str:
    from ..sim.critters.run import WorldRun
    from ..sim.maze.run import MazeRun
    from .maze_summary import describe_maze
    from .world_summary import describe_world

    if isinstance(run, WorldRun):
        return "\n".join(describe_world(run, summary))
    assert isinstance(run, MazeRun)
    return "\n".join(describe_maze(run, summary))


def _challenge(args: argparse.Namespace, opened: "Opened", run: "Simulation[Any]") -> "Challenge":
    from ..lab.referee import why_goal_is_off

    if reason := why_goal_is_off(opened, options.choices_from(args), run.own_learner, args.brains):
        raise InputError(f"--challenge cannot judge this run of {args.level}: {reason}")
    challenge = opened.level.settings.challenge
    if challenge is None or challenge.walk:
        raise InputError(f"--challenge needs a goal with a deadline, and {args.level} is walked by hand, in the window")
    return challenge


def _check_save(args: argparse.Namespace, opened: "Opened", run: "Simulation[Any]") -> bool:
    """Fail before the work, not after it. Returns whether the file may be replaced whatever level it holds."""
    from ..levels.saves import OtherSave, check_can_save

    resumed_from = opened.path.resolve() if opened.path and opened.saved_run else None
    may_overwrite = args.overwrite or resumed_from == args.save.resolve()
    try:
        check_can_save(run, args.save, may_overwrite)
    except OtherSave as error:
        raise InputError(f"{error}: choose another --save, or add --overwrite") from None
    return may_overwrite


def _remark_on_proof(run: "Simulation[Any]", is_default_length: bool) -> None:
    from ..sim.maze.run import MazeRun

    if not isinstance(run, MazeRun) or run.halt:
        return
    if run.now.is_plain and run.answers.shortest is None:
        options.remark("No goal can be reached from the start: open a wall, or move the start or the goal.")
    elif is_default_length and run.learner.COUNTS_STEPS and (reason := run.why_no_proof()):
        options.remark(f"{reason} With no proof to wait for, it runs 1,000 trials.")
