"""Draws a maze environment: as pictures, or in the game's window."""

from typing import TYPE_CHECKING, Any

from ..lab.own_code.loop_run import LoopRun
from ..levels.validation import with_settings
from ..sim.level import MazeLevel
from ..sim.maze.grid import Outcome
from .common import picture

if TYPE_CHECKING:
    from ..play.watching.loop_window import LoopWindow


def _for_watching(level: MazeLevel) -> MazeLevel:
    """A level's goal and story are about the game's own learners."""
    brief = "Your own loop drives this run. Space pauses it, and + speeds it up."
    return with_settings(level, {"challenge": None, "brief": brief})


class Viewer:
    def __init__(self, level: MazeLevel, has_window: bool) -> None:
        self.run, self._has_window = LoopRun(_for_watching(level)), has_window
        self._window: LoopWindow | None = None

    @property
    def window(self) -> "LoopWindow":
        """It opens when it is first needed."""
        if self._window is None:
            from ..play.watching.loop_window import LoopWindow

            self._window = LoopWindow(self.run)
        return self._window

    def use_level(self, level: MazeLevel) -> None:
        self.run.change(_for_watching(level))

    def reset(self, state: int) -> None:
        self.run.record_reset(state)
        if self._has_window and self._window is None:
            self.window.draw()

    def step(self, state: int, action: int, outcome: Outcome) -> None:
        if self._has_window:
            if not self.window.is_open:
                return
            self.window.wait_for_turn()
        self.run.record_step(state, action, outcome)

    def picture(self) -> Any:
        return picture(self.run, () if self.run.loop.table is None else ("values", "arrows", "trail"))

    def close(self) -> None:
        if self._window:
            self._window.close()
        self._window = None
