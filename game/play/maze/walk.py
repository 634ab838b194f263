"""The player walks the level under the robot's own rules. A plain maze is walked unseen, as the robot walks it."""

from collections.abc import Callable

import numpy as np
import pygame
from pygame import FRect

from ...render.maze import actors
from ...render.maze.board import draw_board
from ...render.maze.marks import cell_at, cell_rect
from ...render.maze.readings import Readings, Shading
from ...render.toolkit import bars, theme, widgets
from ...render.toolkit.actions import Action, Call, Command, Commands
from ...render.toolkit.camera import Camera, View
from ...render.toolkit.notices import Notice
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import Button, amount, reward_text
from ...sim.maze.layout import COLUMN_STEP, ROW_STEP
from ...sim.maze.run import MazeRun
from ..common.goal_card import onward_button
from ..common.layout import Panel
from ..common.popups import Popups
from ..common.scene import Scene
from ..common.session import Session
from .walker import Walker, first_trial

GLIDE_SECONDS, EVENT_SECONDS = 0.11, 0.45
LEAST_CELL_PIXELS = 30


class WalkScene(Scene[MazeRun]):
    def __init__(
        self, session: Session[MazeRun], popups: Popups, camera: Camera, best: float | None, leave: Callable[[], None]
    ) -> None:
        """`best` is the best return that can be expected, if that is known."""
        super().__init__(session, popups, camera)
        self.level, self.best, self.leave = session.run.now, best, leave
        self.attempt, self.phase = 1, 1.0
        self.has_fog = self.level.is_plain
        self.record, self.record_return = first_trial(self.level)
        self.walker = Walker(self.level, self.attempt)

    @property
    def is_working(self) -> bool:
        return False

    def commands(self) -> Commands:
        return super().commands() | {Command.RESET: self.reset, Command.WALK: self.leave}

    def is_on(self, action: Action) -> bool:
        return action is Command.WALK

    @property
    def moment(self) -> object:
        return self.attempt, self.walker.steps, self.has_fog

    @property
    def is_ahead(self) -> bool:
        """By return; and of two that earn the same, as when only the goal pays, the quicker."""
        walker = self.walker
        if walker.earned == self.record_return:
            return (self.level.is_plain or walker.earned > 0) and walker.steps < self.record
        return walker.earned > self.record_return

    @property
    def _is_challenge(self) -> bool:
        challenge = self.session.opened.level.settings.challenge
        return challenge is not None and challenge.walk and not self.session.why_goal_is_off

    @property
    def has_won(self) -> bool:
        return self._is_challenge and self.walker.has_ended and self.is_ahead

    def announce(self) -> None:
        walker = self.walker
        if not self.is_news("arrival", walker.is_over and self.attempt):
            return
        if self.level.is_plain:
            text = f"You took {walker.steps:,} steps, and the robot's first trial {self.record:,}. "
            text += f"The shortest path is {self.level.maze.shortest:,}. " if walker.has_ended else ""
        else:
            text = f"Your return is {amount(walker.earned)}, in {walker.steps:,} steps. "
            text += f"The robot's first trial earned {amount(self.record_return)}, in {self.record:,}. "
            text += "" if self.best is None else f"The best policy can expect {amount(self.best)}. "
        challenge = self.session.opened.level.settings.challenge
        if challenge and self.has_won:
            onward = onward_button(self.session)
            self.popups.notice = Notice("Goal reached", text + challenge.lesson, (onward,), theme.GOOD)
        else:
            title = "You beat the robot" if self.is_ahead else "The robot did no worse"
            self.popups.notice = Notice(title, text, (Button("Again", Command.RESET, True),))

    def reset(self) -> None:
        self.popups.close_notice()
        self.attempt, self.phase = self.attempt + 1, 1.0
        self.walker = Walker(self.level, self.attempt)

    def toggle_fog(self) -> None:
        self.has_fog = not self.has_fog

    def arrow(self, right: int, down: int) -> None:
        before = self.walker.steps
        self.walker.step(list(zip(COLUMN_STEP, ROW_STEP, strict=True)).index((right, down)))
        if self.walker.steps > before:
            self.phase = 0

    def click(self, view: View, point: Point, scale: float) -> None:
        """A click takes one step its way."""
        here = self.walker.path[-1]
        if (cell := cell_at(view, self.level.maze, point)) and cell != here:
            down, right = np.subtract(cell, here).tolist()
            if abs(right) >= abs(down):
                self.arrow(int(np.sign(right)), 0)
            else:
                self.arrow(0, int(np.sign(down)))

    def update(self, seconds: float, budget: float) -> None:
        move, (row, column) = self.walker.move, self.walker.path[-1]
        self.phase = min(1, self.phase + seconds / (EVENT_SECONDS if move and move.events() else GLIDE_SECONDS))
        if self.views and self.views[0].cell_width < LEAST_CELL_PIXELS:
            self.camera.zoom *= 1.2
        self.camera.centre = column + 0.5, row + 0.5

    def top_bar(self) -> bars.TopBar:
        task = "Find the flag" if self.level.is_plain else "Earn all that you can,"
        return bars.TopBar(self.session.opened.title, f"{task} with the arrow keys.")

    def side_panels(self, pen: Pen, column: FRect) -> list[Panel]:
        return [Panel("score", 200, 1, self._draw_score)]

    def wanted_panels(self) -> list[str]:
        return ["score"]

    def _draw_score(self, pen: Pen, rect: FRect) -> None:
        inside, walker = widgets.card(pen, rect, "You against the robot"), self.walker
        rows = (
            ("You", walker.steps, walker.earned, theme.ACCENT),
            ("The robot's first trial", self.record, self.record_return, theme.LINE),
        )
        for number, (name, steps, earned, colour) in enumerate(rows):
            y, score = inside.y + 20 + 62 * number, f"{steps:,} step{'' if steps == 1 else 's'}"
            score = score if self.level.is_plain else f"{reward_text(earned)} in {score}"
            pen.text(name, (inside.x, y), 14, theme.MUTED)
            pen.text(score, (inside.right, y), 18, colour, "midright", "bold")
            pen.box(FRect(inside.x, y + 17, inside.w, 8), theme.WELL, 4)
            pen.box(FRect(inside.x, y + 17, inside.w * steps / max(1, walker.steps, self.record), 8), colour, 4)
        height = pen.paragraph(self._story(), FRect(inside.x, inside.y + 140, inside.w, 140), 14, theme.MUTED)
        choices = [Button("Start again", Command.RESET), Button("Watch the robot", Command.WALK)]
        if not self._is_challenge:
            choices.append(Button("Fog", Call(self.toggle_fog), self.has_fog, "See only where you have been"))
        widgets.buttons(pen, (inside.x, inside.y + 174 + height), choices)

    def _story(self) -> str:
        story = "Your moves follow the same rules as the robot's, and each one's reward shows above you."
        if self.has_fog:
            story = "You see what the robot sees: each cell that you have stood in, and no flag until you are on it."
        return f"{story} Move with the arrow keys, or click the way you want to go."

    @property
    def _is_hidden(self) -> bool:
        return self.has_fog and not self.walker.is_over

    def draw_ground(self, pen: Pen, view: View, side: int, legend: FRect) -> None:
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

    def draw_actors(self, pen: Pen, view: View, side: int) -> None:
        path, move = self.walker.path, self.walker.move
        if not self._is_hidden:
            actors.draw_flags(pen.surface, view, self.level.maze, pen.scale)
        actors.draw_robot(pen.surface, view, path[-3:], move, self.phase, pen.scale)
        if move and not self.level.is_plain:
            actors.draw_caption(pen.surface, view, move, None, pen.scale)
