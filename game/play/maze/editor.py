"""Draw walls, and move the start and the goals."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from pygame import Rect

from ...render.maze.actors import highlight
from ...render.maze.board import cell_at, cell_rect
from ...render.toolkit import theme
from ...render.toolkit.camera import View
from ...render.toolkit.pen import Pen, Point
from ...sim.maze.layout import Cell, Maze
from ..common.editor import Editor, Undo
from .session import MazeSession


class MazeEditor(Editor):
    TOOLS: ClassVar[dict[str, str]] = {
        "Walls": "Click or drag along a line to build a wall, or along a wall to remove it",
        "Start": "Move the start",
        "Goal": "Move the goal",
        "More goals": "Add a goal, or remove one",
    }
    session: MazeSession
    _before: Maze
    _builds = True

    @property
    def maze(self) -> Maze:
        return self.session.run.maze

    def _edge(self, view: View, point: Point, reach: float = 0.5) -> tuple[Cell, int] | None:
        """The nearest side of the cell at `point`, if it is within reach and the point is clear of corners."""
        if (cell := cell_at(view, self.maze, point)) is None:
            return None
        x, y = (place % 1 for place in view.to_grid(point))
        (nearest, direction), (second, _), *_ = sorted(zip((x, 1 - y, 1 - x, y), range(4), strict=True))
        return (cell, direction) if reach == 0.5 or nearest < reach < second else None

    def begin(self, view: View, point: Point) -> None:
        maze = self._before = self.maze
        if self.tool == "Walls" and (edge := self._edge(view, point)):
            self._builds = maze.is_open(*edge)
            self.session.use_maze(maze.with_wall(*edge, self._builds))
        elif self.tool == "More goals" and (cell := cell_at(view, maze, point)):
            goals = maze.goals.copy()
            goals[cell] ^= True
            self.session.use_maze(replace(maze, goals=goals) if goals.any() else maze)

    def apply(self, view: View, points: list[Point]) -> None:
        maze, cell = self.maze, cell_at(view, self.maze, points[-1])
        if self.tool == "Walls":
            for edge in {self._edge(view, point, 0.3) for point in points}:
                maze = maze.with_wall(*edge, self._builds) if edge else maze
        elif cell and self.tool != "More goals":
            maze = maze.with_start(cell) if self.tool == "Start" else maze.with_goals([cell])
        self.session.use_maze(maze)

    def finish(self) -> Undo | None:
        return None if self.maze == self._before else partial(self.session.use_maze, self._before)

    def mark(self, pen: Pen, view: View, point: Point) -> None:
        if not (edge := self._edge(view, point)):
            return
        if self.tool != "Walls":
            highlight(pen.surface, view, edge[0], theme.GOOD, pen.scale)
            return
        box = cell_rect(view, edge[0])
        sides = (
            (box.x, box.y, 0, box.h),
            (*box.bottomleft, box.w, 0),
            (*box.topright, 0, box.h),
            (box.x, box.y, box.w, 0),
        )
        thickness = max(3, box.w // 10)
        pen.surface.fill(theme.ACCENT, Rect(sides[edge[1]]).inflate(thickness, thickness).clip(view.port))
