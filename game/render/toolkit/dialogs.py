"""The dialogs for help, for choosing a learner and for starting a race, and the card shown while the game is busy."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame
from pygame import FRect

from . import notices, theme, widgets
from .actions import SECTIONS, Action, Call, KeyAction, NoAction
from .pen import LINE_SPACING, Pen

COMPILING = "Each kind of learner and world is compiled for this computer the first time that it plays."
HELP_TEXT = (
    "The robot keeps numbers for each cell, its guess at the steps or the rewards to come, and corrects them as it "
    "goes. Each critter has a small neural network that turns what it feels into a value for each action. "
    "Hover over anything to read it. Drag to pan, and click a line below to do it."
)
RACE_TEXT = "The run forks here, with the same state and random numbers. What should the copy do differently?"
DIALOG_WIDTH, ROW_HEIGHT, TITLE_WIDTH = 1000, 44, 148
SLIDERS_ACROSS, SLIDER_ROWS = 5, 2


def draw_waiting(pen: Pen, label: str, seconds: float, behind: pygame.Surface | None = None) -> None:
    pen.surface.fill(theme.BACKGROUND)
    if behind:
        pen.surface.blit(behind, (0, 0))
    card = FRect(0, 0, 620, 190)
    card.center = pen.area.center
    notices.cover(pen, card)
    heading = 0 if math.cos(2 * seconds) > 0 else 180
    pen.icon("robot", (card.centerx + 60 * math.sin(2 * seconds), card.y + 58), 60, angle=heading)
    pen.text(f"{label}…", (card.centerx, card.y + 116), 18, anchor="center", face="bold", width=card.w - 40)
    if seconds > 0.7:
        pen.text(COMPILING, (card.centerx, card.y + 150), 13, theme.MUTED, "center")


def draw_help(pen: Pen, actions: Sequence[KeyAction], choose: Callable[[KeyAction], object]) -> None:
    """Draw a column of keys for each section. A click on a line chooses its action."""
    inside = notices.dialog_frame(pen, (1120, 566), "Critter Lab")
    top = inside.y + pen.paragraph(HELP_TEXT, FRect(inside.topleft, (inside.w, 64)), 14, theme.MUTED) + 22
    columns = {title: [each for each in actions if each.shortcut.section == title] for title in SECTIONS}
    caps, needs = {}, {}
    for title in filter(columns.get, SECTIONS):
        caps[title] = max(widgets.cap_width(pen, each.shortcut.cap) for each in columns[title])
        needs[title] = caps[title] + max(pen.measure(each.shortcut.help, 13) for each in columns[title]) + 14
    x = inside.x
    for title, need in needs.items():
        width = inside.w * need / sum(needs.values())
        column = FRect(x, top, width, 0)
        pen.text(title, column.topleft, 14, theme.ACCENT, face="bold")
        for row, action in enumerate(columns[title], 1):
            y, shortcut, room = column.y + row * 30, action.shortcut, column.w - caps[title] - 14
            hovered = pen.hot(FRect(column.x, y - 14, column.w - 8, 28), Call(choose, action))
            widgets.key_cap(pen, (column.x, y), shortcut.cap, hovered=hovered)
            size = 13 if pen.measure(shortcut.help, 13) <= room else 11
            height = len(pen.lines(shortcut.help, room, size)) * size * LINE_SPACING
            place = FRect(column.x + caps[title] + 8, y - height / 2, room, height)
            pen.paragraph(shortcut.help, place, size, theme.ACCENT if hovered else theme.TEXT)
        x += width


class LearnerChoice(NamedTuple):
    title: str
    summary: str
    refusal: str  # why it cannot play the level, if it cannot
    action: Action


def draw_learner_dialog(pen: Pen, choices: Sequence[LearnerChoice], chosen: str) -> None:
    height = math.ceil(len(choices) / 2) * ROW_HEIGHT + 112
    inside = notices.dialog_frame(pen, (DIALOG_WIDTH, height), "Choose a learner")
    _draw_learners(pen, FRect(inside.topleft, (inside.w, inside.h - 32)), choices, chosen)
    note = "The run starts again with it. To compare two learners, race them with X."
    pen.text(note, (inside.x, inside.bottom - 10), 13, theme.MUTED, width=inside.w)


def draw_race_dialog(
    pen: Pen,
    choices: Sequence[LearnerChoice],
    chosen: str,
    sliders: Sequence[widgets.Slider],
    start: Action,
    problem: str,
) -> None:
    sliders_height = 48 * max(SLIDER_ROWS, math.ceil(len(sliders) / SLIDERS_ACROSS))
    height = 176 + sliders_height + math.ceil(len(choices) / 2) * ROW_HEIGHT
    inside = notices.dialog_frame(pen, (DIALOG_WIDTH, height), "Race")
    pen.text(RACE_TEXT, (inside.x, inside.y + 8), 14, theme.MUTED, width=inside.w)
    rails = FRect(inside.x, inside.bottom - 54 - sliders_height, inside.w, sliders_height)
    _draw_learners(pen, FRect(inside.x, inside.y + 30, inside.w, rails.y - inside.y - 42), choices, chosen)
    hovered = widgets.sliders(pen, rails, sliders, SLIDERS_ACROSS)
    go = widgets.Button("Start the race", start, True)
    right = widgets.buttons(pen, (inside.right, inside.bottom - 16), [go], leftwards=True)
    note = hovered.meaning if hovered else "A copy with a different kind of memory starts with it empty."
    place = FRect(inside.x, inside.bottom - 36, right - inside.x - 16, 40)
    pen.paragraph(problem or note, place, 13, theme.BAD if problem else theme.MUTED)


def _draw_learners(pen: Pen, rect: FRect, choices: Sequence[LearnerChoice], chosen: str) -> None:
    """Draw the learners in two columns, and mark the one whose title is `chosen`."""
    rows, width = math.ceil(len(choices) / 2), (rect.w - 8) / 2
    for number, (title, summary, refusal, action) in enumerate(choices):
        (column, row), pitch = divmod(number, rows), rect.h / rows
        box = FRect(rect.x + column * (width + 8), rect.y + row * pitch, width, pitch - 4)
        if refusal:
            pen.hot(box, NoAction.TIP, f"{summary}\n{refusal}.")
            pen.outline(box, theme.WELL, 8, 1)
        else:
            pen.box(box, theme.CONTROL if pen.hot(box, action) or title == chosen else theme.WELL)
        if title == chosen:
            pen.outline(box, theme.ACCENT, 8)
        colour = theme.FAINT if refusal else theme.ACCENT if title == chosen else theme.TEXT
        pen.text(title, (box.x + 10, box.centery), 13, colour, face="bold", width=TITLE_WIDTH - 12)
        line, room = refusal.partition(":")[0] + "." if refusal else summary, box.w - TITLE_WIDTH - 8
        height = min(2, len(pen.lines(line, room, 12))) * 12 * LINE_SPACING
        place = FRect(box.x + TITLE_WIDTH, box.centery - height / 2, room, height)
        pen.paragraph(line, place, 12, theme.FAINT if refusal else theme.MUTED)
