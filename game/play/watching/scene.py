"""The maze's scene, without all that would need to run the user's loop backwards or twice."""

from pygame import FRect

from ...levels.opened import Opened
from ...render.toolkit.actions import Command, Commands, Overlay
from ...render.toolkit.pen import Pen
from ..common.layout import Panel
from ..common.popups import Popups
from ..common.session import LaunchOptions
from ..common.worker import Worker
from ..maze.scene import MazeScene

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
