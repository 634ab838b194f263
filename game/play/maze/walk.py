"""The player walks the maze unseen, knowing no more than the robot does."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pygame
from pygame import FRect

from game.play.common.layout import Panel
from game.play.common.scene import Scene
from game.play.maze.scene import MazeScene
from game.play.shell.shortcuts import WALK
from game.render.maze import actors
from game.render.maze.board import Shading, cell_at, draw_board
from game.render.toolkit import bars, theme, widgets
from game.render.toolkit.camera import View
from game.render.toolkit.pen import Pen, Point
from game.sim.level import MazeLevel
from game.sim.maze.layout import COLUMN_STEP, ROW_STEP, neighbour
from game.sim.maze.run import MazeRun
from game.sim.settings import MazeSettings

GLIDE_SECONDS = 0.11
LEAST_CELL_PIXELS = 30


class WalkScene(Scene):
    KIND = WALK
    OVERLAYS = ("score",)
    SLIDERS = ()

    def __init__(self, behind: MazeScene) -> None:
        super().__init__(behind.session, behind.stage, behind.camera, behind.editor)
        self.behind, self.maze = behind, behind.run.maze
        self.editor.is_open = False
        robot = MazeRun(MazeLevel(MazeSettings(), self.maze))
        robot.advance(robot.level.step_limit, last_trial=1)
        self.record = int(robot.score.last_length)  # the classic robot's first trial
        self.on_reset()

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @property
    def has_arrived(self) -> bool:
        return bool(self.maze.goals[self.path[-1]])

    @property
    def moment(self) -> object:
        return self.steps

    @property
    def patience(self) -> float:
        return 0

    def on_reset(self) -> None:
        self.path, self.phase, self.stage.notice = [self.maze.start], 1.0, None
        self.visits = np.zeros(self.maze.exits.shape)
        self.visits[self.maze.start] = 1

    def arrow(self, right: int, down: int) -> None:
        direction = list(zip(COLUMN_STEP, ROW_STEP, strict=True)).index((right, down))
        if self.maze.is_open(self.path[-1], direction) and not self.has_arrived:
            self.path.append(neighbour(self.path[-1], direction))
            self.visits[self.path[-1]] += 1
            self.phase = 0

    def click(self, view: View, point: Point, scale: float) -> None:
        """A click takes one step its way."""
        if (cell := cell_at(view, self.maze, point)) and cell != self.path[-1]:
            down, right = np.subtract(cell, self.path[-1]).tolist()
            self.arrow(*((int(np.sign(right)), 0) if abs(right) >= abs(down) else (0, int(np.sign(down)))))

    def update(self, seconds: float, budget: float) -> None:
        self.phase = min(1, self.phase + seconds / GLIDE_SECONDS)
        if self.views and self.views[0].cell_width < LEAST_CELL_PIXELS:
            self.camera.zoom *= 1.2
        self.camera.centre = self.path[-1][1] + 0.5, self.path[-1][0] + 0.5

    def top_bar(self) -> bars.TopBar:
        return bars.TopBar(self.session.opened.title, "Find the flag with the arrow keys.", None, 0, ("", ""))

    def status(self, run: Any) -> str:
        return ""

    def panels(self) -> list[Panel]:
        return [Panel("score", 200, 1, self._draw_score)]

    def graph_below(self, room: float) -> tuple[float, Callable[[Pen, FRect], object]] | None:
        return None

    def _draw_score(self, pen: Pen, rect: FRect) -> None:
        inside = widgets.card(pen, rect, "You against the robot")
        rows = ("You", self.steps, theme.ACCENT), ("The robot's first trial", self.record, theme.LINE)
        for number, (name, steps, colour) in enumerate(rows):
            y = inside.y + 20 + 62 * number
            pen.text(name, (inside.x, y), 14, theme.MUTED)
            pen.text(f"{steps:,} step{'s' * (steps != 1)}", (inside.right, y), 18, colour, "midright", "bold")
            pen.box(FRect(inside.x, y + 17, inside.w, 8), theme.WELL, 4)
            pen.box(FRect(inside.x, y + 17, inside.w * steps / max(1, self.steps, self.record), 8), colour, 4)
        story = (
            "You see what the robot sees: the walls of each cell that you have stood in, and no flag until you "
            "are on it. Move with the arrow keys, or click the way you want to go."
        )
        height = pen.paragraph(story, FRect(inside.x, inside.y + 140, inside.w, 140), 14, theme.MUTED)
        choices = [
            widgets.Button("Start again", ("command", "reset")),
            widgets.Button("Watch the robot", ("command", "walk")),
        ]
        widgets.buttons(pen, (inside.x, inside.y + 174 + height), choices)

    def draw_ground(self, pen: Pen, view: View, run: Any, legend: FRect) -> None:
        window = view.visible(self.maze.exits.shape)
        visits = np.where(self.visits[window] > 0, self.visits[window], np.nan)
        area = view.area_of(*window)
        with pen.clipped(pen.units(view.port)):
            draw_board(pen.surface, view, self.maze, Shading(visits * np.nan, (visits - 1) / 6, theme.VISITS_RAMP))
            if self.has_arrived:
                return
            fog = pygame.Surface(view.port[2:], pygame.SRCALPHA)
            fog.fill(theme.CARD)
            fog.fill(theme.BACKGROUND, area.move(-view.port[0], -view.port[1]).clip(fog.get_rect()))
            margin = max(2, round(view.cell_width * 0.075)) + 1
            for row, column in (np.argwhere(visits > 0) * window[0].step + (window[0].start, window[1].start)).tolist():
                seen = view.area_of(slice(row, row + 1), slice(column, column + 1)).inflate(margin, margin)
                fog.fill((0, 0, 0, 0), seen.move(-view.port[0], -view.port[1]).clip(fog.get_rect()))
            pen.surface.blit(fog, view.port)

    def draw_actors(self, pen: Pen, view: View, run: Any) -> None:
        if self.has_arrived:
            actors.draw_flags(pen.surface, view, self.maze, pen.scale)
        actors.draw_robot(pen.surface, view, self.path[-3:], self.phase, False, pen.scale)
