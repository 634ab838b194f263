"""The board of a walk. A plain maze is walked unseen, as the robot walks it."""

from collections import deque

import numpy as np
import pygame

from ...lab.walker import Walker
from ...render.maze import actors
from ...render.maze.actors import Move
from ...render.maze.marks import cell_at, cell_rect
from ...render.maze.readings import Readings, Shading
from ...render.maze.terrain import draw_board
from ...render.toolkit import theme
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.pen import Pen, Point
from ...sim.maze.layout import COLUMN_STEP, ROW_STEP

GLIDE_SECONDS, EVENT_SECONDS, BETWEEN_TRIALS_SECONDS = 0.11, 0.45, 0.9
LEAST_CELL_PIXELS, MOVES_KEPT = 30, 30


class WalkBoard:
    def __init__(self, walker: Walker, has_fog: bool) -> None:
        self.walker, self.level, self.has_fog = walker, walker.level, has_fog
        self.move: Move | None = None  # the last
        self._seconds = 0.0  # since then
        self.latest_moves: deque[tuple[int, Move]] = deque(maxlen=MOVES_KEPT)  # each with its step

    @property
    def moment(self) -> object:
        return self.walker, self.walker.steps, len(self.walker.path), self.has_fog

    @property
    def is_between_trials(self) -> bool:
        return self.walker.is_between_trials and not self.walker.is_over

    def arrow(self, right: int, down: int) -> None:
        walker, here = self.walker, self.walker.path[-1]
        action = list(zip(COLUMN_STEP, ROW_STEP, strict=True)).index((right, down))
        if not walker.is_between_trials and walker.step(action):
            self.move = Move.of(self.level, walker.grid, here, action)._replace(reward=walker.last_reward)
            self._seconds = 0
            self.latest_moves.append((walker.steps, self.move))

    def click(self, view: View, point: Point) -> None:
        """A click takes one step its way."""
        here = self.walker.path[-1]
        if (cell := cell_at(view, self.level.maze, point)) and cell != here:
            down, right = np.subtract(cell, here).tolist()
            if abs(right) >= abs(down):
                self.arrow(int(np.sign(right)), 0)
            else:
                self.arrow(0, int(np.sign(down)))

    def update(self, seconds: float, camera: Camera, views: list[View]) -> None:
        self._seconds += seconds
        if self.is_between_trials and self._seconds > BETWEEN_TRIALS_SECONDS:
            self.walker.begin_next_trial()
            self.move = None
        if views and views[0].cell_width < LEAST_CELL_PIXELS:
            camera.zoom *= 1.2
        row, column = self.walker.path[-1]
        camera.centre = column + 0.5, row + 0.5

    @property
    def _is_hidden(self) -> bool:
        return self.has_fog and not self.walker.is_over

    def draw_ground(self, pen: Pen, view: View) -> None:
        window = view.visible(self.level.shape)
        visits = np.where(self.walker.visits[window] > 0, self.walker.visits[window], np.nan)
        shading = Shading(visits * np.nan, (visits - 1) / 6, theme.VISITS_RAMP)
        with pen.clipped(pen.units(view.port)):
            draw_board(pen.surface, view, self.level, Readings(shading), pen.scale)
            if not self._is_hidden:
                return
            fog, corner = pygame.Surface(view.port[2:], pygame.SRCALPHA), (-view.port[0], -view.port[1])
            fog.fill(theme.CARD)
            fog.fill(theme.BACKGROUND, view.area_of(*window).move(corner).clip(fog.get_rect()))
            margin = max(2, round(view.cell_width * 0.075)) + 1
            for row, column in (np.argwhere(visits > 0) * window[0].step + (window[0].start, window[1].start)).tolist():
                seen = cell_rect(view, (row, column)).inflate(margin, margin)
                fog.fill((0, 0, 0, 0), seen.move(corner).clip(fog.get_rect()))
            pen.surface.blit(fog, view.port)

    def draw_actors(self, pen: Pen, view: View) -> None:
        move = self.move
        if not self._is_hidden or self.walker.finished:
            actors.draw_flags(pen.surface, view, self.level.maze, pen.scale)
        phase = min(1, self._seconds / (EVENT_SECONDS if move and move.events() else GLIDE_SECONDS))
        actors.draw_robot(pen.surface, view, self.walker.path[-3:], move, phase, pen.scale)
        if move and not self.level.is_plain:
            actors.draw_caption(pen.surface, view, move, None, pen.scale)
