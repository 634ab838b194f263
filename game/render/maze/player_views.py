"""What the player sees when pointing at a maze or walking it: marked cells, the fog, and the race with the robot."""

import numpy as np
import pygame
from pygame import FRect

from ...lab.walker import Walker
from ..toolkit import theme, widgets
from ..toolkit.bars import SIDE_COLOURS
from ..toolkit.camera import View
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button, counted, reward_text
from . import actors
from .actors import Move
from .marks import cell_rect
from .readings import Readings, Shading
from .terrain import draw_board

GLIDE_SECONDS, EVENT_SECONDS = 0.11, 0.45  # that a walker's move is shown for


def mark_side(pen: Pen, view: View, side: int) -> None:
    """Draw a line down the edge of the card whose run the panels describe, in a race."""
    port = pen.units(view.port)
    pen.fill(FRect(port.x - 10, port.y - 36, 3, port.h + 60), SIDE_COLOURS[side])


def draw_walked_maze(pen: Pen, view: View, walker: Walker, has_fog: bool) -> None:
    """Draw the maze, shaded by the walker's visits. Fog hides the cells that have had none."""
    window = view.visible(walker.level.shape)
    visits = np.where(walker.visits[window] > 0, walker.visits[window], np.nan)
    shading = Shading("", (1, 7), theme.VISITS_RAMP, visits * np.nan, (visits - 1) / 6)
    with pen.clipped(pen.units(view.port)):
        draw_board(pen.surface, view, walker.level, Readings(shading), pen.scale)
        if not has_fog:
            return
        fog, corner = pygame.Surface(view.port[2:], pygame.SRCALPHA), (-view.port[0], -view.port[1])
        fog.fill(theme.CARD)
        fog.fill(theme.BACKGROUND, view.area_of(*window).move(corner).clip(fog.get_rect()))
        margin = max(2, round(view.cell_width * 0.075)) + 1
        for row, column in (np.argwhere(visits > 0) * window[0].step + (window[0].start, window[1].start)).tolist():
            seen = cell_rect(view, (row, column)).inflate(margin, margin)
            fog.fill((0, 0, 0, 0), seen.move(corner).clip(fog.get_rect()))
        pen.surface.blit(fog, view.port)


def draw_walker(pen: Pen, view: View, walker: Walker, has_fog: bool, move: Move | None, seconds: float) -> None:
    """Draw the flags and the player's robot, `seconds` after it made `move`."""
    if not has_fog or walker.finished:
        actors.draw_flags(pen.surface, view, walker.level.maze, pen.scale)
    phase = min(1, seconds / (EVENT_SECONDS if move and move.events else GLIDE_SECONDS))
    actors.draw_robot(pen.surface, view, walker.path[-3:], move, phase, pen.scale)
    if move and not walker.level.is_plain:
        actors.draw_caption(pen, view, move, None)


def draw_walk_score(pen: Pen, card: FRect, walker: Walker, text: str, choices: list[Button]) -> None:
    """Compare the player's steps with the robot's, above some text. With no buttons, the card is more compact."""
    rect = widgets.card(pen, card, "You against the robot")
    robot = "The robot's first trial" if walker.trials == 1 else f"The robot's first {walker.trials} trials"
    rows = ("You", walker.steps, walker.earned), (robot, walker.robots_steps, walker.robots_reward)
    for number, ((name, steps, earned), colour) in enumerate(zip(rows, (theme.ACCENT, theme.LINE), strict=True)):
        y, score = rect.y + 20 + 62 * number, counted(steps, "step")
        score = score if walker.level.is_plain else f"{reward_text(earned)} in {score}"
        pen.text(name, (rect.x, y), 14, theme.MUTED)
        pen.text(score, (rect.right, y), 18, colour, "midright", "bold")
        pen.box(FRect(rect.x, y + 17, rect.w, 8), theme.WELL, 4)
        pen.box(FRect(rect.x, y + 17, rect.w * steps / max(1, walker.steps, walker.robots_steps), 8), colour, 4)
    top, size = (140, 14) if choices else (128, 13.5)
    height = pen.paragraph(text, FRect(rect.x, rect.y + top, rect.w, rect.h - top), size, theme.MUTED)
    widgets.buttons(pen, (rect.x, rect.y + 174 + height), choices)
