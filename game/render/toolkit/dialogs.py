"""What the window shows before the game is ready, or while it is busy. It loads no compiler."""

import math

import pygame
from pygame import FRect

from . import notices, theme
from .pen import Pen

DESIGN_SIZE, LEAST_LAYOUT = (1440, 900), (960, 600)
COMPILING = "Each kind of learner and world is compiled for this computer the first time that it plays."


def scale_for(size: tuple[int, int], text_size: float = 1) -> float:
    """Pixels to a layout unit. Small windows get more than their share, to stay readable."""
    fitted = min(size[0] / DESIGN_SIZE[0], size[1] / DESIGN_SIZE[1])
    most = min(size[0] / LEAST_LAYOUT[0], size[1] / LEAST_LAYOUT[1])
    return max(0.2, min(max(fitted, 0.86) * text_size, most))


def draw_waiting(pen: Pen, label: str, seconds: float, behind: pygame.Surface | None = None) -> None:
    pen.surface.fill(theme.BACKGROUND)
    if behind:
        pen.surface.blit(behind, (0, 0))
    card = FRect(0, 0, 620, 190)
    card.center = pen.area.center
    notices.cover(pen, card)
    pen.icon(
        "robot",
        (card.centerx + 60 * math.sin(2 * seconds), card.y + 58),
        60,
        angle=0 if math.cos(2 * seconds) > 0 else 180,
    )
    pen.text(f"{label}…", (card.centerx, card.y + 116), 18, anchor="center", face="bold", width=card.w - 40)
    if seconds > 0.7:
        pen.text(COMPILING, (card.centerx, card.y + 150), 13, theme.MUTED, "center")
