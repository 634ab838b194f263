"""Opens the real window, and runs its loop of sixty frames a second."""

import os
import statistics
import sys
import zlib
from collections.abc import Callable
from time import perf_counter, sleep
from typing import Any, NoReturn

import pygame

from ...errors import InputError
from ...lab.own_code.inspector import throttle
from ...render.dialogs import draw_waiting
from ...render.toolkit import art
from ...render.toolkit.layout import DESIGN_SIZE, scale_for
from ...render.toolkit.pen import Pen
from ..common.worker import Worker
from .app import App
from .keyboard import waiting_events

FRAME_SECONDS = 1 / 61  # a little under, since a sleep may run long but never short
LEAST_BUDGET, UNSEEN_FRAME, LONGEST_FRAME = 0.003, 0.2, 0.25
RESTING_FRAME = 2 * FRAME_SECONDS  # between looks for input, which is all that a resting window costs
GOING_OUT_OF_SIGHT = pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN
COMING_INTO_SIGHT = pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED, pygame.WINDOWSHOWN, pygame.WINDOWFOCUSGAINED
SMALLEST_WINDOW = 800, 500
CHECK_SECONDS = 0.4  # between comparisons of the picture, to see whether the window may rest


def open_window(size: tuple[int, int] | None, may_be_unseen: bool) -> pygame.Window:
    """Open the window. Without a display that is an error, unless `may_be_unseen` and SDL_VIDEODRIVER is set."""
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    no_display = InputError("there is no display to open a window on. To learn without one: python main.py run LEVEL")
    try:
        pygame.display.init()  # not pygame.init(), which starts audio too
    except pygame.error:
        raise no_display from None
    is_unseen = pygame.display.get_driver() in ("offscreen", "dummy", "evdev")
    if is_unseen and not (may_be_unseen and os.environ.get("SDL_VIDEODRIVER")):
        raise no_display
    if pygame.display.get_driver() == "x11":
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")  # every pixel is drawn in memory anyway
    if size is None:
        width, height = pygame.display.get_desktop_sizes()[0]
        zoom = max(1, min(width / 1920, height / 1080))
        size = min(round(DESIGN_SIZE[0] * zoom), width), min(round(DESIGN_SIZE[1] * zoom), height - 80)
    window = pygame.Window("Critter Lab", size, resizable=True, allow_high_dpi=True)
    window.minimum_size = SMALLEST_WINDOW
    window.set_icon(art.sprite("robot", 64, angle=90))
    pygame.key.start_text_input()  # without it, a key press does not say what Shift or AltGr made of it
    return window


def wait_for(window: pygame.Window, label: str, work: Callable[[], App]) -> App:
    """Run `work` on another thread, and show `label` in the window until it has finished."""
    ready: list[App] = []
    worker = Worker(threaded=True)
    worker.do(label, work, ready.append)
    while worker.job:
        if pygame.event.peek(pygame.QUIT):
            abandon()
        surface = window.get_surface()
        draw_waiting(Pen(surface, scale_for(surface.get_size())), label, perf_counter() - worker.began)
        window.flip()
        worker.collect(wait=0.05)
    return ready[0]


def abandon(status: int = 0) -> NoReturn:
    """Exit at once. The compiler cannot be stopped, and would crash an interpreter that shut down under it."""
    sys.stdout.flush()
    os._exit(status)


class FrameLoop:
    """Plays an app in a window, a frame at a time.

    The window rests once its picture has stopped changing. The pixels themselves are compared, so an animation needs no
    code of its own to be played to its end.
    """

    def __init__(self, window: pygame.Window, app: App) -> None:
        self.window, self.app = window, app
        self.steps = 0  # that have been taken in its frames
        self._overhead = 0.008  # the seconds of a frame that do not go on simulating
        self._is_full_screen = self._had_dialog = self._is_minimised = False
        self._wake()
        self._look: object = None  # the app's, when it last had no work to do
        with throttle.frame():
            app.draw(window.get_surface())  # keys pressed while it was getting ready need a frame to act on
        self.due = perf_counter()  # the next frame
        self._last_began = self.due - FRAME_SECONDS

    def _wake(self) -> None:
        self._is_resting, self._checksum, self._unchecked_seconds = False, -1, 0.0

    def rest(self) -> None:
        sleep(max(0, self.due - perf_counter()))

    def play_one(self) -> None:
        """Handle events, then update and draw. A resting or minimised window is not drawn, and seldom updated."""
        began = perf_counter()
        self._handle_events()
        is_seen = not (self._is_minimised or self._is_resting)
        if is_seen or began - self._last_began >= UNSEEN_FRAME:
            # Dragging the window blocks the loop on Windows, so a long frame counts as a short one.
            seconds, self._last_began = min(began - self._last_began, LONGEST_FRAME), began
            budget = max(LEAST_BUDGET, FRAME_SECONDS - self._overhead) if is_seen else seconds
            simulating = self._update(seconds, budget)
            if is_seen:
                self._draw(seconds)
                self._overhead += (perf_counter() - began - simulating - self._overhead) / 8
        period = RESTING_FRAME if self._is_resting else FRAME_SECONDS
        if self._is_minimised:
            period = UNSEEN_FRAME / 2
        # A quick frame makes up for a slow one.
        self.due = max(self.due + period, perf_counter() - FRAME_SECONDS)

    def _update(self, seconds: float, budget: float) -> float:
        """Advance the game, and return how many seconds that took."""
        app, began = self.app, perf_counter()
        session = app.scene.session
        before = session.steps_taken
        app.update(seconds, budget)
        self.steps += session.steps_taken - before
        if app.is_working or app.look != self._look:
            self._look = None if app.is_working else app.look
            self._wake()
        return perf_counter() - began

    def _draw(self, seconds: float) -> None:
        surface = self.window.get_surface()
        self.app.pointer.pixels_per_point = surface.get_width() / self.window.size[0]
        with throttle.frame():
            self.app.draw(surface)
            if not self.app.worker.job and throttle.is_redraw_due():
                self.app.screen.forget()
        self.window.flip()
        if throttle.redraw_at:
            self._wake()
        self._unchecked_seconds += seconds
        if self._unchecked_seconds >= CHECK_SECONDS:
            checksum = zlib.crc32(surface.get_buffer().raw)
            self._is_resting, self._checksum, self._unchecked_seconds = checksum == self._checksum, checksum, 0.0

    def _handle_events(self) -> None:
        app = self.app
        for event in waiting_events():
            self._wake()
            is_ours = getattr(event, "window", self.window) is self.window
            if is_ours and event.type in GOING_OUT_OF_SIGHT + COMING_INTO_SIGHT:
                self._is_minimised = event.type in GOING_OUT_OF_SIGHT
            if event.type == pygame.TEXTEDITING and event.text.isalpha() and not app.popups.dialog:
                pygame.key.stop_text_input()  # an input method is swallowing the shortcuts
            app.handle(event)
        if app.popups.dialog and not self._had_dialog:
            pygame.key.start_text_input()
        self._had_dialog = app.popups.dialog is not None
        if app.wants_full_screen != self._is_full_screen:
            self._is_full_screen = app.wants_full_screen
            if self._is_full_screen:
                self.window.set_fullscreen(desktop=True)
            else:
                self.window.set_windowed()


def play(window: pygame.Window, app: App, frames: int | None) -> dict[str, Any]:
    """Play until the player quits, or for `frames` frames. Returns the fields of `--json`."""
    durations: list[float] = []
    loop = FrameLoop(window, app)
    while not app.is_over and len(durations) != frames:
        began = perf_counter()
        loop.play_one()
        loop.rest()
        if frames:
            durations.append(perf_counter() - began)
    durations = sorted(durations) or [0]
    return {
        "frames": len(durations),
        "steps": loop.steps,
        "seconds": round(sum(durations), 4),
        "frame_ms_median": round(1000 * statistics.median(durations), 2),
        "frame_ms_p99": round(1000 * durations[int(0.99 * (len(durations) - 1) + 0.5)], 2),
    }
