"""A maze being played, and the edits to it."""

from dataclasses import replace

from ...sim.level import MazeLevel
from ...sim.maze.layout import Maze
from ...sim.maze.run import MazeRun
from ..common.session import Session


class MazeSession(Session[MazeRun]):
    design: MazeLevel

    def use_maze(self, maze: Maze) -> None:
        if maze != self.run.maze:
            self.run.change(replace(self.run.level, maze=maze))
            self.redesign(replace(self.design, maze=maze))

    def _restore_edits(self) -> None:
        run, maze = self.run, self.design.maze
        if run.maze is not maze and run.maze != maze:
            run.change(replace(run.level, maze=maze))
            self.note_change()
