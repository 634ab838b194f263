"""The maze's scene, without all that would need to run the user's loop backwards or twice."""

from time import perf_counter

import pygame
from pygame import FRect

from ...lab.own_code.loop_run import LoopRun
from ...levels.opened import Opened
from ...render.toolkit.actions import Action, Command, Commands, Overlay
from ...render.toolkit.layout import Panel
from ...render.toolkit.pen import Pen
from ..common.popups import Popups
from ..common.session import LaunchOptions
from ..common.worker import Worker
from ..maze.maze_board import MazeScene
from ..shell.app import App
from ..shell.screen import Footer
from ..shell.window import FrameLoop, open_window

_KEPT = (
    *(Command.PAUSE, Command.SLOWER, Command.FASTER, Command.ZOOM_IN, Command.ZOOM_OUT, Command.SHOW_ALL),
    *(Command.LEFT, Command.RIGHT, Command.UP, Command.DOWN),
)
LEFT_OUT = (Overlay.SETTINGS, Overlay.BRIEF, Overlay.TABLE, Overlay.STUDY)


class WatchingScene(MazeScene):
    def __init__(self, opened: Opened, popups: Popups, worker: Worker) -> None:
        super().__init__(opened, LaunchOptions(), None, popups, worker)
        self.hide(*LEFT_OUT)
        self.steps_allowed = 0  # that the loop may take before the next frame
        self._due = self._single_steps = self._steps_seen = 0

    def commands(self) -> Commands:
        commands = super().commands()
        return {command: commands[command] for command in _KEPT} | {Command.STEP: self.step}

    def step(self) -> None:
        self.session.clock.paused = True
        self._single_steps += 1

    def update(self, seconds: float, budget: float) -> None:
        super().update(0, budget)
        clock, taken = self.session.clock, self.run.steps - self._steps_seen
        last_due, self._due, self._steps_seen = self._due, clock.due(seconds), self.run.steps
        clock.count(0 if clock.paused else taken, last_due, seconds)
        if clock.paused and taken:
            clock.single_step()
        self.steps_allowed, self._single_steps = self._due + self._single_steps, 0

    @property
    def is_working(self) -> bool:
        return super().is_working or self.steps_allowed > 0

    def side_panels(self, pen: Pen, column: FRect) -> list[Panel]:
        return [panel for panel in super().side_panels(pen, column) if panel.name not in LEFT_OUT]

    def panels_below(self, room: FRect) -> list[Panel]:
        return []


LEAST_TURN = 0.008  # seconds that the loop has between two frames, however slow they are
_KEPT_BY_APP = (Command.CLOSE, Command.HELP, Command.SCREENSHOT, Command.TEXT_SIZE, Command.FULL_SCREEN)


class WatchingApp(App):
    def __init__(self, run: LoopRun) -> None:
        opened = Opened(run.level, saved_run=run)
        super().__init__(opened, LaunchOptions(), live=False)
        workspace = self.workspace
        self.watching = workspace.scenes[workspace.kind] = WatchingScene(opened, self.popups, self.worker)
        self.watching.session.clock.speed = workspace.kind.first_speed
        self.watching.warm_up()

    def _window_commands(self) -> Commands:
        commands = super()._window_commands()
        return {command: commands[command] for command in _KEPT_BY_APP}

    def commands(self) -> Commands:
        return self._window_commands() | self.scene.commands()

    def possible(self) -> set[Command | Overlay]:
        return super().possible() - set(LEFT_OUT)

    def perform(self, action: Action) -> None:
        if isinstance(action, Command | Overlay) and action not in self.possible():
            self.popups.say("Your own loop drives this run, so the window can only pause, step and pace it.")
        else:
            super().perform(action)

    def handle(self, event: pygame.Event) -> None:
        if event.type != pygame.DROPFILE:
            super().handle(event)

    def _footer(self) -> Footer:
        return Footer(self._hints())


class LoopWindow:
    """Once the player has closed it, the loop goes on unseen, so that its learning is not lost."""

    def __init__(self, run: LoopRun) -> None:
        self.app = WatchingApp(run)
        self._frames: FrameLoop | None = FrameLoop(open_window(None, may_be_unseen=True), self.app)
        self._turn_ends = 0.0

    @property
    def is_open(self) -> bool:
        return self._frames is not None

    def wait_for_turn(self) -> None:
        """Returns when the loop may take one step."""
        scene = self.app.watching
        while self._frames and (scene.steps_allowed < 1 or perf_counter() > self._turn_ends):
            self.draw()
        scene.steps_allowed -= 1

    def draw(self) -> None:
        if frames := self._frames:
            frames.rest()
            frames.play_one()
            self._turn_ends = max(frames.due, perf_counter() + LEAST_TURN)
            if self.app.is_over:
                self.close()

    def wait_until_closed(self) -> None:
        self.app.watching.session.clock.paused = True
        self.app.popups.say("Your loop has finished. Close the window to go on.")
        while self._frames:
            self.draw()

    def close(self) -> None:
        if self._frames:
            self._frames.window.destroy()
            self._frames = None
