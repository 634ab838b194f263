"""The player walks the maze unseen, knowing no more than the robot does."""

from collections.abc import Callable

import numpy as np
import pygame
from pygame import FRect

from ...render.maze import actors
from ...render.maze.board import Shading, cell_at, draw_board
from ...render.toolkit import bars, theme, widgets
from ...render.toolkit.actions import Action, Command, Commands
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.notices import Notice
from ...render.toolkit.pen import Pen, Point
from ...sim.level import MazeLevel
from ...sim.maze.layout import COLUMN_STEP, ROW_STEP, neighbour
from ...sim.maze.run import MazeRun
from ...sim.settings import MazeSettings
from ..common.goal_card import onward_button
from ..common.layout import Panel
from ..common.popups import Popups
from ..common.scene import Scene
from ..common.session import Session

GLIDE_SECONDS = 0.11
LEAST_CELL_PIXELS = 30


class WalkScene(Scene[MazeRun]):
    def __init__(self, session: Session[MazeRun], popups: Popups, camera: Camera, leave: Callable[[], None]) -> None:
        super().__init__(session, popups, camera)
        self.maze, self.leave = session.run.now.safe_maze, leave
        self.attempt = 1
        robot = MazeRun(MazeLevel(MazeSettings(), self.maze))
        robot.advance(robot.level.step_limit, last_trial=1)
        self.record = int(robot.score.last_length)  # the classic robot's first trial
        self._to_start()

    def commands(self) -> Commands:
        return super().commands() | {Command.RESET: self.reset, Command.WALK: self.leave}

    def is_on(self, action: Action) -> bool:
        return action is Command.WALK

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @property
    def has_arrived(self) -> bool:
        return bool(self.maze.goals[self.path[-1]])

    @property
    def moment(self) -> object:
        return self.attempt, self.steps

    @property
    def has_won(self) -> bool:
        challenge = self.session.opened.level.settings.challenge
        counts = challenge is not None and challenge.walk and not self.session.why_goal_is_off
        return counts and self.has_arrived and self.steps < self.record

    def announce(self) -> None:
        if not self.is_news("arrival", self.has_arrived):
            return
        text = f"You took {self.steps:,} steps, and the robot's first trial {self.record:,}. "
        text += f"The shortest path is {self.maze.shortest:,}. "
        challenge = self.session.opened.level.settings.challenge
        if challenge and self.has_won:
            onward = onward_button(self.session)
            self.popups.notice = Notice("Goal reached", text + challenge.lesson, (onward,), theme.GOOD)
        else:
            title = "You beat the robot" if self.steps < self.record else "The robot was no slower"
            self.popups.notice = Notice(title, text, (widgets.Button("Again", Command.RESET, True),))

    def reset(self) -> None:
        self.popups.close_notice()
        self.attempt += 1
        self._to_start()

    def _to_start(self) -> None:
        self.path, self.phase = [self.maze.start], 1.0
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
            if abs(right) >= abs(down):
                self.arrow(int(np.sign(right)), 0)
            else:
                self.arrow(0, int(np.sign(down)))

    def update(self, seconds: float, budget: float) -> None:
        self.phase = min(1, self.phase + seconds / GLIDE_SECONDS)
        if self.views and self.views[0].cell_width < LEAST_CELL_PIXELS:
            self.camera.zoom *= 1.2
        self.camera.centre = self.path[-1][1] + 0.5, self.path[-1][0] + 0.5

    def top_bar(self) -> bars.TopBar:
        return bars.TopBar(self.session.opened.title, "Find the flag with the arrow keys.")

    def side_panels(self, pen: Pen, column: FRect) -> list[Panel]:
        return [Panel("score", 200, 1, self._draw_score)]

    def wanted_panels(self) -> list[str]:
        return ["score"]

    def _draw_score(self, pen: Pen, rect: FRect) -> None:
        inside = widgets.card(pen, rect, "You against the robot")
        rows = ("You", self.steps, theme.ACCENT), ("The robot's first trial", self.record, theme.LINE)
        for number, (name, steps, colour) in enumerate(rows):
            y = inside.y + 20 + 62 * number
            pen.text(name, (inside.x, y), 14, theme.MUTED)
            pen.text(f"{steps:,} step{'' if steps == 1 else 's'}", (inside.right, y), 18, colour, "midright", "bold")
            pen.box(FRect(inside.x, y + 17, inside.w, 8), theme.WELL, 4)
            pen.box(FRect(inside.x, y + 17, inside.w * steps / max(1, self.steps, self.record), 8), colour, 4)
        story = (
            "You see what the robot sees: the walls of each cell that you have stood in, and no flag until you "
            "are on it. Move with the arrow keys, or click the way you want to go."
        )
        height = pen.paragraph(story, FRect(inside.x, inside.y + 140, inside.w, 140), 14, theme.MUTED)
        choices = [
            widgets.Button("Start again", Command.RESET),
            widgets.Button("Watch the robot", Command.WALK),
        ]
        widgets.buttons(pen, (inside.x, inside.y + 174 + height), choices)

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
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

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        if self.has_arrived:
            actors.draw_flags(pen.surface, view, self.maze, pen.scale)
        actors.draw_robot(pen.surface, view, self.path[-3:], self.phase, False, pen.scale)
