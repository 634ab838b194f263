"""Create the game from the command line's options, and play it in its window."""

import argparse
import gc
import os
import signal
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from pygame import Window

from ..errors import InputError
from ..lab.background_compiler import BackgroundCompiler
from ..lab.own_code.watchdog import stopping_loops
from ..levels.catalogue import campaign, read_chapter
from ..levels.formats.legend import UnknownSymbols
from ..levels.gym_tasks import is_gym_id
from ..levels.loading import bundled, find_level, open_level
from ..levels.opened import Opened, UnclearFile
from ..levels.remembered_legends import open_remembering
from ..levels.validation import with_settings
from ..play.common.session import LaunchOptions
from ..play.shell.app import App
from ..play.shell.recorder import compose
from ..play.shell.window import abandon, open_window, play, wait_for
from ..render.toolkit.notices import Notice
from . import INTERRUPTED, grade, options
from .progress import stop_signals

FIRST_LEVEL = "cs200"


def create_app(args: argparse.Namespace, opened: Opened, live: bool) -> App:
    """Create the game as the options describe it. One that is not `live` is for a recording."""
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


def _app_at_first_difference(args: argparse.Namespace, opened: Opened) -> App:
    """Grade the learner, and open the window at its first wrong step. Both play the very same run."""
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


def _chapter_named(name: str | None) -> Path | None:
    """Return the folder of levels with this name, if any. A bundled level beats a folder of the same name."""
    if name is None or name.lower() in bundled() or not os.path.isdir(name):
        return None
    return read_chapter(Path(name)).levels[0].parent


def _open_level(args: argparse.Namespace) -> Opened:
    """Open the level with its remembered legend. If it needs one, the window asks in front of the first level."""
    if is_gym_id(args.level):
        return options.open_from(args)
    path = find_level(args.level)
    try:
        opened, choices = open_remembering(path, options.choices_from(args))
    except UnknownSymbols as question:
        options.remark(str(question))
        return replace(open_level(bundled()[FIRST_LEVEL]), unclear_file=UnclearFile(path, question.reading))
    args.legend = [choices.legend]  # for when the file is read again
    return options.remark_on(args, opened)


def launch(args: argparse.Namespace, is_plain_start: bool) -> int:
    """Open the window, play, and return the exit status. A plain start welcomes a new player."""
    chapter = _chapter_named(args.level)
    args.level = FIRST_LEVEL if args.level is None or chapter else args.level
    with stopping_loops() if args.learner else nullcontext(), ExitStack() as cleanup:
        try:
            opened = _open_level(args)
            window = open_window(args.size, may_be_unseen=args.frames is not None)
            # Otherwise, whichever thread drops the last reference destroys the window, and on Windows that hangs.
            cleanup.callback(window.destroy)
            create = _app_at_first_difference if args.first_difference else partial(create_app, live=True)
            compiler = BackgroundCompiler()
            if not args.first_difference:  # grading takes too many steps for plain Python
                cleanup.enter_context(compiler)
            app = wait_for(window, f"Getting {opened.title} ready", lambda: create(args, opened))
        except KeyboardInterrupt:
            abandon(INTERRUPTED)
        levels = [level for each in campaign() for level in each.levels]
        compiler.prepare(sorted(levels, key=lambda level: app.progress.stars(level) > 0))  # those not yet won first
        gc.freeze()  # the garbage collector would drop frames by going through all that start-up has made
        if is_plain_start:
            app.welcome_if_new()
        elif chapter:
            app.open(chapter)
        status = _play(args, window, app)
        return abandon(status) if app.worker.job else status


def _play(args: argparse.Namespace, window: Window, app: App) -> int:
    """Play until the player quits or a signal arrives, keep the player's work, and return the exit status."""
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
