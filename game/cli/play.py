"""Watch reinforcement learning happen. F1 in the window lists the keys."""

import argparse
import gc
import math
import os
import re
import signal
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..lab.own_code.watchdog import stopping_loops
from ..levels.catalogue import read_chapter
from ..levels.formats.legend import UnknownSymbols
from ..levels.loading import bundled, find_level, open_level
from ..levels.opened import Opened, UnclearFile
from ..levels.remembered_legends import open_remembering
from ..levels.validation import with_settings
from ..pygame_check import require_pygame_ce
from . import INTERRUPTED, grade, options
from .progress import stop_signals

if TYPE_CHECKING:  # pygame is slow to import, and --help does not need it
    from pygame import Window

    from ..play.shell.app import App

FIRST_LEVEL = "cs200"
NOT_ABOUT_THE_RUN = ("size", "frames", "json")  # options that a first visit is still welcomed with


def _speed(text: str) -> float:
    return math.inf if text.lower() == "max" else options.whole(1)(text)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{3,4})[x×]([0-9]{3,4})", text.lower())
    if not match or not (320 <= int(match[1]) <= 7680 and 200 <= int(match[2]) <= 4320):
        raise argparse.ArgumentTypeError(f"{text!r} is not WIDTHxHEIGHT, from 320x200 to 7680x4320")
    return int(match[1]), int(match[2])


def add_view(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--speed", type=_speed, metavar="N|max", help="steps a second")
    add("--size", type=_size, metavar="WxH", help="in pixels")
    add("--overlays", type=lambda text: text.lower().split(","), metavar="A,B", help="show just these, or none")
    add("--critter", type=options.whole(0), metavar="N", help="open this critter's network")
    add("--zoom", type=options.whole(1, 10_000), default=1, metavar="N", help="magnify the level N times")
    options.add_choices(parser, brains=True)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("level", nargs="?", metavar="LEVEL", help=f"{options.LEVEL_HELP}; or a folder of levels")
    parser.add_argument("--frames", type=options.whole(1), metavar="N", help="quit after N frames")
    parser.add_argument(
        "--first-difference", type=options.whole(1), nargs="?", const=grade.STEPS, metavar="STEPS",
        help="grade --learner FILE.py, and open at the first step that differs",
    )  # fmt: skip
    grade.add_as(parser)
    add_view(parser)


def create_app(args: argparse.Namespace, opened: Opened, live: bool) -> "App":
    """Create the game as the options describe it. One that is not `live` is for a recording."""
    from ..play.common.session import LaunchOptions
    from ..play.shell.app import App
    from ..play.shell.recorder import compose

    choices, own_learner = options.choices_from(args), options.own_learner_from(args)
    if own_learner and not opened.saved_run:
        # The sliders go by the level's learner, so it must be the one whose defaults the user's own takes.
        opened = replace(opened, level=own_learner.fit(opened.level))
        choices = replace(choices, settings={**choices.settings, "learner": opened.level.settings.learner})
    is_composed = not live or bool(args.overlays) or args.critter is not None or args.zoom > 1
    app = App(opened, LaunchOptions(choices, own_learner, args.brains, is_scored=not is_composed), args.speed, live)
    if is_composed:
        compose(app, args.overlays, args.critter, args.zoom)
    return app


def _app_at_first_difference(args: argparse.Namespace, opened: Opened) -> "App":
    """Grade the learner, and open the window at its first wrong step. Both play the very same run."""
    from ..play.common.session import LaunchOptions
    from ..play.shell.app import App
    from ..render.toolkit.notices import Notice

    own_learner = options.own_learner_from(args)
    if not own_learner:
        raise InputError("--first-difference needs your own learner: add --learner FILE.py")
    found = grade.assignment_from(args, opened.level, args.first_difference).grade(own_learner)
    difference = found.difference
    if not (difference and difference.case and difference.step):
        raise InputError(f"there is no one step to show. {found!r}")
    level = with_settings(difference.case.level, {"challenge": None, "title": f"Step {difference.step:,} differs"})
    app = App(Opened(level), LaunchOptions(own_learner=replace(own_learner)), args.speed)
    scene = app.workspace.scene
    scene.session.timeline.advance(difference.step - 1)
    scene.board.warm_up()  # reads its values before the step, which the window shows beside those after it
    scene.session.step()
    app.popups.notice = Notice(level.settings.title, difference.describe())
    return app


def _asks_for_nothing(args: argparse.Namespace) -> bool:
    """Return whether the command line says nothing about what to play, or how to show it."""
    configure(parser := argparse.ArgumentParser())
    defaults = vars(parser.parse_args([]))
    return all(getattr(args, name) == value for name, value in defaults.items() if name not in NOT_ABOUT_THE_RUN)


def _chapter_named(name: str | None) -> Path | None:
    """Return the folder of levels with this name, if any. A bundled level beats a folder of the same name."""

    if name is None or name.lower() in bundled() or not os.path.isdir(name):
        return None
    return read_chapter(Path(name)).levels[0].parent


def _open_level(args: argparse.Namespace) -> Opened:
    """Open the level with its remembered legend. If it needs one, the window asks in front of the first level."""
    path = find_level(args.level)
    try:
        opened, choices = open_remembering(path, options.choices_from(args))
    except UnknownSymbols as question:
        options.remark(str(question))
        return replace(open_level(bundled()[FIRST_LEVEL]), stands_in_for=UnclearFile(path, question.reading))
    args.legend = [choices.legend]  # for when the file is read again
    return options.remark_on(args, opened)


def execute(args: argparse.Namespace) -> int:
    if args.graded_as and not args.first_difference:
        raise InputError("--as goes with --first-difference. To choose who plays, use --learner")
    require_pygame_ce()
    from ..play.shell.window import abandon, open_window, wait_for

    is_plain_start, chapter = _asks_for_nothing(args), _chapter_named(args.level)
    args.level = FIRST_LEVEL if args.level is None or chapter else args.level
    with stopping_loops() if args.learner else nullcontext(), ExitStack() as cleanup:
        try:
            opened = _open_level(args)
            window = open_window(args.size, may_be_unseen=args.frames is not None)
            # Otherwise, whichever thread drops the last reference destroys the window, and on Windows that hangs.
            cleanup.callback(window.destroy)
            create = _app_at_first_difference if args.first_difference else partial(create_app, live=True)
            app = wait_for(window, f"Getting {opened.title} ready", lambda: create(args, opened))
        except KeyboardInterrupt:
            abandon(INTERRUPTED)
        gc.freeze()  # the garbage collector would drop frames by going through all that start-up has made
        if is_plain_start:
            app.welcome_if_new()
        elif chapter:
            app.open(chapter)
        status = _play(args, window, app)
        return abandon(status) if app.worker.job else status


def _play(args: argparse.Namespace, window: "Window", app: "App") -> int:
    """Play until the player quits or a signal arrives, keep the player's work, and return the exit status."""
    from ..play.shell.window import play

    signals: list[int] = []

    def end_game(number: int, _frame: object) -> None:
        """End the game between two frames, when no run is in the middle of a step."""
        signals.append(number)
        was_over, app.is_over = app.is_over, True
        if app.scene.session.run.own_learner and not was_over:  # its frame may never end
            raise KeyboardInterrupt

    with stop_signals(end_game):
        try:
            report = play(window, app, args.frames)
        except KeyboardInterrupt:
            signals.append(signal.SIGINT)
        finally:
            app.is_over = True
            for remark in app.workspace.close():
                with suppress(OSError):  # the terminal may have gone
                    options.remark(remark)
    if args.json and not signals:
        options.print_json(report)
    return 128 + signals[0] if signals else 0
