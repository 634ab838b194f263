"""Draws the screen of levels: its top bar, the cards with a picture of each level, and the campaign's map."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import pygame
from pygame import FRect, Vector2

from ..levels.catalogue import Chapter
from ..sim.challenge import Challenge
from ..sim.critters.new_world import create_world
from ..sim.critters.teams import teams_of
from ..sim.level import Level, MazeLevel, TaskLevel
from .campaign.scores import draw_stars
from .critters import hex_board as world_board
from .maze import actors
from .maze.terrain import draw_board, draw_coming_change
from .task.diagram import arrows_of, draw_diagram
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


class Card(NamedTuple):
    preview: Preview
    action: Action
    stars: int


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
    if isinstance(level, TaskLevel):
        if arrows_of(level.task):
            draw_diagram(Pen(surface), FRect(surface.get_rect()), level.task, int(level.start_chances.argmax()))
        return surface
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


LEAST_ROW_PITCH, MOST_ROW_HEIGHT, LEAST_PITCH = 124, 170, 78
ICON_COLOURS = {"critter": theme.TEAMS["coral"], "predator": theme.TEAMS["predator"], "star": theme.ACCENT}
BELOW_HEXAGON = 58  # for a title of two lines, and the stars
WON = (48, 82, 76)


def _heading_width(width: float) -> float:
    return min(290, max(176, width * 0.19))


def map_capacity(room: FRect) -> tuple[int, int]:
    """Return how many rows of the map fit in `room`, and how many levels fit in a row."""
    return max(1, int((room.h + 12) // LEAST_ROW_PITCH)), int((room.w - _heading_width(room.w) - 24) // LEAST_PITCH)


def draw_chapter(
    pen: Pen, rect: FRect, chapter: Chapter, cards: dict[Path, Card], chosen: Path, across: int
) -> Path | None:
    """Draw a row with room for `across` levels. Return the level that is under the mouse."""
    inside, side = widgets.card(pen, rect), _heading_width(rect.w)
    summary = pen.lines(chapter.summary, side - 16, 12.5)
    top = inside.centery - (70 + 18 * len(summary)) / 2
    pen.icon(chapter.icon, (inside.x + 26, top + 22), 46, ICON_COLOURS.get(chapter.icon, theme.TEXT))
    title = f"{chapter.number}  {chapter.title}" if chapter.number else chapter.title
    pen.text(title, (inside.x, top + 58), 16, face="bold", width=side - 8)
    pen.paragraph(chapter.summary, FRect(inside.x, top + 71, side - 16, 38), 12.5, theme.MUTED)

    pitch, hovered = (inside.w - side + 8) / across, None
    radius = min(42, (rect.h - 12 - BELOW_HEXAGON) / 2, pitch * 0.48)
    first = Vector2(inside.x + side + pitch / 2, rect.centery - BELOW_HEXAGON / 2)
    pen.fill(FRect(first.x, first.y - 1.5, pitch * (len(cards) - 1), 3), theme.CONTROL)
    for place, (path, card) in enumerate(cards.items()):
        x = first.x + place * pitch
        if pen.hot(FRect(x - pitch / 2, inside.y, pitch, inside.h), card.action):
            hovered = path
        box = FRect(x - pitch / 2, first.y - radius, pitch, 2 * radius + BELOW_HEXAGON)
        _draw_level(pen, box, chapter.number_of(path), card, path == chosen, path == hovered)
    return hovered


def _draw_level(pen: Pen, rect: FRect, number: str, card: Card, is_chosen: bool, is_hovered: bool) -> None:
    radius, challenge = (rect.h - BELOW_HEXAGON) / 2, card.preview.challenge
    x, y, is_won = rect.centerx, rect.y + radius, challenge and card.stars
    fill = theme.mix(WON if is_won else theme.WELL, theme.TEXT, 0.14 if is_hovered else 0)
    pen.stamp(_hexagon(round(radius * pen.scale), fill, is_chosen), (x, y))
    colour, size = theme.TEXT if is_won or is_chosen or is_hovered else theme.MUTED, 18 if radius > 32 else 14
    pen.text(number, (x, y - size * 0.45), size, colour, "center", "bold")
    tag = challenge.tag if challenge else "watch"
    pen.text(tag, (x, y + size * 0.6), 12 if radius > 32 else 10.5, theme.MUTED, "center")
    lines = pen.lines(card.preview.title, rect.w - 6, 13)
    shown = [lines[0], " ".join(lines[1:])] if len(lines) > 1 else lines
    middle = (y + radius + rect.bottom - 18) / 2
    for row, line in enumerate(shown):
        at = x, middle + 16 * (row - (len(shown) - 1) / 2)
        pen.text(line, at, 13, colour, "center", width=rect.w - 4)
    if challenge:
        draw_stars(pen, (x, rect.bottom - 11), card.stars, 16)


def _hexagon(radius: int, fill: theme.Colour, is_chosen: bool) -> pygame.Surface:
    stroke = radius / 14
    corners = [Vector2(radius) + Vector2(0, radius - stroke).rotate(60 * corner) for corner in range(6)]
    points = " ".join(f"{corner.x},{corner.y}" for corner in corners)
    rim = f'stroke="{art.css(theme.ACCENT if is_chosen else fill)}" stroke-width="{stroke}" stroke-linejoin="round"'
    return art.vector(f'<polygon points="{points}" fill="{art.css(fill)}" {rim}/>', 2 * radius, 2 * radius)


def draw_details(pen: Pen, rect: FRect, heading: str, record: str, brief: str, row: Sequence[widgets.Button]) -> None:
    inside = widgets.card(pen, rect)
    inside.w = widgets.buttons(pen, inside.midright, row, 40, 15, leftwards=True) - inside.x - 16
    title = pen.text(heading, (inside.x, inside.y + 13), 18, face="bold", width=inside.w)
    pen.text(record, (title.right + 16, inside.y + 14), 13, theme.MUTED, width=inside.right - title.right - 16)
    pen.paragraph(brief, FRect(inside.x, inside.y + 31, inside.w, inside.h - 30), 13.5, theme.MUTED)
