"""The window for a user's own training loop.

The loop owns the thread, so the window is drawn inside `env.step`, which waits until the step is due.
"""

import os
from time import perf_counter

import pygame
from pygame import FRect

from ..lab.own_code.loop_run import LoopRun
from ..levels.opened import Opened
from ..render.maze.overlays import STUDY, TABLE
from ..render.toolkit.actions import BRIEF, SETTINGS, Action, Command, Commands, KeyAction, Overlay
from ..render.toolkit.bars import TopBar
from ..render.toolkit.layout import Placed
from ..render.toolkit.pen import Pen
from .common.board import AnyRunBoard
from .common.scene import Playback, Scene
from .common.session import LaunchOptions
from .shell.app import App
from .shell.window import FrameLoop, open_window

LEAST_TURN = 0.008  # seconds that the loop has between two frames, however slow they are
WINDOW_COMMANDS = (Command.CLOSE, Command.HELP, Command.SCREENSHOT, Command.TEXT_SIZE, Command.FULL_SCREEN)


class WatchingScene(Scene[AnyRunBoard]):
    """A maze's board and panels, without the features that would need to rewind or copy the user's loop."""

    def __init__(self, board: AnyRunBoard) -> None:
        super().__init__(board.session, board)
        board.overlays.declared = [each for each in board.OVERLAYS if each not in (SETTINGS, BRIEF, TABLE, STUDY)]
        self.playback, self.session.clock.paused = Playback(self.session, board.popups), False
        self.steps_allowed = 0  # that the loop may take before the next frame
        self._due = self._single_steps = self._steps_seen = 0

    def commands(self) -> Commands:
        commands = self.board.commands() | self.playback.commands() | {Command.STEP: self.step}
        del commands[Command.BACK], commands[Command.JUMP]
        return commands

    def step(self) -> None:
        self.session.clock.paused = True
        self._single_steps += 1

    def update(self, seconds: float, budget: float) -> None:
        self.board.update(0, budget)
        clock, taken = self.session.clock, self.run.steps - self._steps_seen
        last_due, self._due, self._steps_seen = self._due, clock.due(seconds), self.run.steps
        clock.count(0 if clock.paused else taken, last_due, seconds)
        if clock.paused and taken:
            clock.single_step()
        self.steps_allowed, self._single_steps = self._due + self._single_steps, 0

    @property
    def is_working(self) -> bool:
        return self.board.is_working or self.steps_allowed > 0

    @property
    def lit_keys(self) -> list[KeyAction]:
        return [*filter(self.board.overlays.shows, self.board.overlays.on)]

    def top_bar(self) -> TopBar:
        return self.playback.top_bar(self.board.status(0))

    def lay_out(self, pen: Pen, body: FRect) -> tuple[Placed, FRect]:
        return self.board.place_panels(body, self.board.panels([""], lambda key, value: None))


class WatchingApp(App):
    """The game with one scene, which cannot open, edit or save anything."""

    def __init__(self, run: LoopRun) -> None:
        super().__init__(Opened(run.level, saved_run=run), LaunchOptions(), live=False)
        self.watching = self.workspace.scene.in_front = WatchingScene(self.workspace.scene.board)

    def _window_commands(self) -> Commands:
        commands = super()._window_commands()
        return {command: commands[command] for command in WINDOW_COMMANDS}

    def commands(self) -> Commands:
        return self._window_commands() | self.scene.commands()

    def perform(self, action: Action) -> None:
        if isinstance(action, Command | Overlay) and action not in self.commands():
            self.popups.say("Your own loop drives this run, so the window can only pause, step and pace it.")
        else:
            super().perform(action)

    def handle(self, event: pygame.Event) -> None:
        """Give an event to the window that it belongs to, since all the windows share one queue."""
        target = getattr(event, "window", None)
        owner = next((each.app for each in _open if each.frames and each.frames.window is target), self)
        if owner is not self:
            owner.handle(event)
        elif event.type == pygame.WINDOWCLOSE:  # SDL sends QUIT only for the last window
            self.is_over |= target is not None
        elif event.type != pygame.DROPFILE:
            super().handle(event)


class LoopWindow:
    """Paces the user's loop. Once the player closes the window, the loop goes on unseen, so no learning is lost."""

    def __init__(self, run: LoopRun) -> None:
        os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")  # SDL would swallow SIGTERM, even after close()
        self.app = WatchingApp(run)
        self.frames: FrameLoop | None = None
        self._turn_ends = 0.0
        self.draw()

    def wait_for_turn(self) -> bool:
        """Draw frames until the loop may take one step. Return whether the window is still open."""
        scene = self.app.watching
        while not self.app.is_over and (scene.steps_allowed < 1 or perf_counter() > self._turn_ends):
            self.draw()
        scene.steps_allowed -= 1
        return not self.app.is_over

    def draw(self) -> None:
        if not self.frames:
            self.frames = FrameLoop(open_window(None, may_be_unseen=True), self.app)
            _open.append(self)
            # Closing one of Gymnasium's own environments quits pygame. The next frame then opens a new window.
            pygame.register_quit(self._destroy)
        self.frames.rest()
        self.frames.play_one()
        self._turn_ends = max(self.frames.due, perf_counter() + LEAST_TURN)
        for window in [each for each in _open if each.app.is_over]:
            window.close()

    def wait_until_closed(self) -> None:
        self.app.watching.session.clock.paused = True
        self.app.popups.say("Your loop has finished. Close the window to go on.")
        while not self.app.is_over:
            self.draw()

    def close(self) -> None:
        self.app.is_over = True
        self._destroy()

    def _destroy(self) -> None:
        if self.frames:
            self.frames.window.destroy()
            self.frames = None
            _open.remove(self)


_open: list[LoopWindow] = []
