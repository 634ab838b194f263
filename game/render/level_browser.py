"""Draws the screen of levels: its top bar, and a card with a small picture for each level."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import pygame
from pygame import FRect

from ..sim.challenge import Challenge
from ..sim.critters.new_world import create_world
from ..sim.critters.teams import teams_of
from ..sim.level import Level, MazeLevel
from .campaign.scores import draw_stars
from .critters import hex_board as world_board
from .maze import actors
from .maze.terrain import draw_board, draw_coming_change
from .toolkit import art, bars, theme, widgets
from .toolkit.actions import Action, Command
from .toolkit.camera import Camera
from .toolkit.pen import Pen
from .toolkit.widgets import Button

T = TypeVar("T")
CARD_HEIGHT, LEAST_CARD_WIDTH, GAP = 140, 430, 10
PICTURE_SIZE = CARD_HEIGHT - 20
BAR_BUTTONS = (
    Button("New maze…", Command.NEW_MAZE, tip="M"),
    Button("Open…", Command.OPEN_FILE, tip="A file, or a folder of levels as a chapter: O"),
    Button("×", Command.CLOSE, tip="Esc"),
)


class Preview(NamedTuple):
    """A preview is what a list shows of one level or save."""

    title: str
    brief: str
    challenge: Challenge | None = None
    picture: pygame.Surface | None = None


Card = tuple[Preview, Action, int]  # the last is the stars won


def draw_browser_frame(pen: Pen, tabs: Sequence[Button], stars: str) -> FRect:
    """Clear the window and draw the top bar. Returns the room under it."""
    bar, y = FRect(0, 0, pen.area.w, bars.TOP_BAR), bars.TOP_BAR / 2
    pen.fill(pen.area, theme.BACKGROUND)
    pen.fill(bar, theme.CARD)
    right = widgets.buttons(pen, (bar.right - 16, y), BAR_BUTTONS, leftwards=True)
    if stars:
        pen.icon("star", (pen.text(stars, (right - 20, y), 15, anchor="midright").x - 15, y), 21, theme.ACCENT)
    pen.icon("critter", (32, y), 32, theme.TEAMS["coral"])
    left = pen.text("Critter Lab", (58, y), 19, face="bold").right + 28 if bar.w > 1050 else 62
    widgets.buttons(pen, (left, y), tabs)
    return FRect(14, bar.bottom + 12, bar.w - 28, pen.area.h - bar.bottom - 26)


def draw_cards(
    pen: Pen, room: FRect, items: Sequence[T], card_of: Callable[[T], Card], pager: widgets.Pager, notes: Sequence[str]
) -> None:
    """Draw one page of cards. `notes` are a line of advice, and what to say if there are no items."""
    across, y = max(1, int((room.w + GAP) // (LEAST_CARD_WIDTH + GAP))), room.bottom - 14
    width, per_page = (room.w + GAP) / across, across * int((room.h - 30) // (CARD_HEIGHT + GAP))
    for place, item in enumerate(pager.draw(pen, (room.right, y), items, per_page)):
        row, column = divmod(place, across)
        rect = FRect(room.x + column * width, room.y + row * (CARD_HEIGHT + GAP), width - GAP, CARD_HEIGHT)
        _draw_card(pen, rect, *card_of(item))
    pen.text(notes[0], (room.x + 4, y), 13, theme.MUTED, width=room.w - 200)
    if not items:
        pen.text(notes[1], room.center, 15, theme.MUTED, "center")


def _draw_card(pen: Pen, rect: FRect, preview: Preview, action: Action, stars: int) -> None:
    pen.box(rect, theme.WELL if pen.hot(rect, action) else theme.CARD, 10)
    picture = FRect(rect.x + 10, rect.y + 10, PICTURE_SIZE, PICTURE_SIZE)
    pen.stamp(preview.picture or art.sprite("flag", round(56 * pen.scale)), picture.center)
    words = FRect(picture.right + 14, rect.y + 36, rect.right - picture.right - 26, rect.h - 42)
    pen.text(preview.title, (words.x, rect.y + 22), 15, face="bold", width=words.w - (58 if preview.challenge else 0))
    pen.paragraph(preview.brief, words, 12.5, theme.MUTED)
    if preview.challenge:
        draw_stars(pen, (rect.right - 36, rect.y + 22), stars, 15)


def thumbnail(level: Level, size: int) -> pygame.Surface:
    """Draw a square picture of a level: all of a grid, or the part of a world around one animal."""
    surface = pygame.Surface((size, size), 0, 32)
    surface.fill(theme.CARD)
    if isinstance(level, MazeLevel):
        view = Camera(level.maze.columns, level.maze.rows).view(surface.get_rect().inflate(-6, -6))
        draw_board(surface, view, level.stages[0], scale=size / 130)
        if level.later_mazes:
            draw_coming_change(surface, view, level.maze, level.later_mazes[0])
        actors.draw_flags(surface, view, level.maze, size / 130)
        actors.draw_robot(surface, view, [level.maze.start], None, 1, size / 130)
        return surface
    settings, teams = level.settings, teams_of(level.settings)
    world = create_world(settings, teams, np.random.default_rng(settings.seed))
    camera = world_board.world_camera(settings.rows, settings.columns)
    camera.zoom = max(camera.width, camera.height * camera.aspect) * max(16, size / 6) / size
    if len(living := world.bodies[world.bodies["alive"]]):
        camera.centre = world_board.grid_point(int(living[-1].row), int(living[-1].column))
    view = camera.view(surface.get_rect())
    world_board.draw_ground(surface, view, world, teams)
    world_board.draw_life(surface, view, world, teams, 1, 1)
    return surface
