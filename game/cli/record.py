"""Write the game's own picture to a PNG, a GIF or an MP4, without a display."""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError, require_pygame_ce
from ..lab.runs import Finish
from . import options, play
from .progress import compiling, progress_bar, stop_signals


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("level", metavar="LEVEL", help=options.LEVEL_HELP)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.png|.gif|.mp4")
    options.add_length(parser, "first learn for")
    parser.add_argument(
        "--seconds", type=options.whole(1, 600), default=6, metavar="N", help="a film's length (default: 6)"
    )
    play.add_view(parser)


def execute(args: argparse.Namespace) -> int:
    opened = options.open_from(args)
    if args.speed == math.inf:
        raise InputError("a recording keeps the film's time, so --speed needs a number")
    require_pygame_ce()
    with compiling():
        from ..play.shell import recorder
        from ..render.toolkit.layout import DESIGN_SIZE
        from .launch import create_app

        recorder.check_can_record(args.out)
        app = create_app(args, opened, live=False)
    session, per_second = app.scene.session, recorder.FRAMES_PER_SECOND[args.out.suffix.lower()]
    size = args.size or DESIGN_SIZE
    count = 1 if per_second == 1 else args.seconds * per_second
    with stop_signals(), progress_bar() as show:
        # A still with no length given shows what `run` would have learned; a film shows the learning.
        if args.trials is not None or args.steps is not None or (count == 1 and not opened.saved_run):
            finish = session.jumping_to = Finish.after(session.run, args.trials, args.steps)
            while session.jumping_to:
                app.scene.update(0, 0.002)
                show(finish.share_done(session.run), "learning")
            session.clock.phase = 1

        def pictures() -> Iterator[Any]:
            for number, picture in enumerate(recorder.frames(app, size, count, 1 / per_second)):
                show(number / count, f"frame {number:,} of {count:,}")
                yield picture

        recorder.write(args.out, size, pictures())
    if session.halt:
        options.remark(session.halt)
    if args.json:
        options.print_json({"file": str(args.out), "frames": count, "steps": session.run.steps})
    else:
        options.remark(f"Wrote {args.out}.")
    return 0
