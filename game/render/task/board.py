"""Draws a task's board: a picture of its state, beside or above the learner's table."""

import numpy as np
import pygame
from pygame import FRect

from ...sim.engine.state import Array
from ...sim.tasks.run import TaskRun
from ..toolkit import theme
from ..toolkit.pen import Pen
from ..toolkit.widgets import cut_bottom, cut_top, precise
from .diagram import arrows_of, draw_diagram

ROW, LEAST_ROWS, COLUMN, LEAST_NUMBERED, LIGHT = 26, 5, 64, 40, 130


def draw_task(pen: Pen, room: FRect, run: TaskRun, scrolled: int = 0) -> dict[int, FRect]:
    """Draw the board, with the table `scrolled` rows from the present state. Return each row's place."""
    task, room = run.level.task, room.copy()
    picture, table = run.picture(), room
    if picture is not None or arrows_of(task):
        width, rows = 90 + COLUMN * len(task.actions), int(run.level.can_stand.sum())
        if rows > 2 * LEAST_ROWS and width < room.w * 0.5:
            room.w -= width + 12
            table = FRect(room.right + 12, room.y, width, room.h)
        else:
            table = cut_bottom(room, min(room.h * 0.48, ROW * (rows + 1) + 2))
            room.h -= 8
    if picture is not None:
        _draw_picture(pen, room, picture)
    elif arrows_of(task):
        last = run.last_step
        step = (int(last.state), int(last.next_state)) if run.steps and not run.is_sweeping else None
        draw_diagram(pen, room, task, step[1] if step else int(run.score.state), step)
    return _draw_table(pen, table, run, scrolled)


def _draw_picture(pen: Pen, room: FRect, picture: Array) -> None:
    height, width = picture.shape[:2]
    place = pygame.Rect(0, 0, width, height).fit(pen.pixels(room))
    image = pygame.image.frombytes(picture.tobytes(), (width, height), "RGB")
    pen.surface.blit(pygame.transform.smoothscale(image, place.size), place)


def _draw_table(pen: Pen, room: FRect, run: TaskRun, scrolled: int) -> dict[int, FRect]:
    """Draw the rows around the present state, which is marked, as is the value that was last updated."""
    task, state, listed = run.level.task, int(run.score.state), np.flatnonzero(run.level.can_stand)
    count = max(1, int(room.h // ROW) - 1)
    # It turns a page at a time, so that the rows stay still while the state is among them.
    first = int(np.searchsorted(listed, state)) // count * count + scrolled
    states = listed[max(0, min(first, len(listed) - count)) :][:count]
    q, symbol = run.q_values(states), "Q"
    if q is None:
        q, symbol = run.chances(states), "π"
    if q is None:
        return {}
    label_width = min(
        room.w / 3, 18 + max(pen.measure(name, 13) for name in (*(task.states[s] for s in states), "Q of s"))
    )
    width = min(2 * COLUMN, (room.w - label_width) / len(task.actions))
    left = room.centerx - (width * len(task.actions) - label_width) / 2
    y = cut_top(room, ROW).centery
    pen.text(f"{symbol} in s", (left - 10, y), 13, theme.MUTED, "midright", "bold")
    for action, name in enumerate(task.actions if width >= LEAST_NUMBERED else ()):
        pen.text(name, (left + (action + 0.5) * width, y), 12.5, theme.MUTED, "center", width=width - 2)
    # Colours compare the actions of one state: the best is the lightest.
    spread = np.ptp(q, axis=1, keepdims=True)
    shades = theme.shades(
        (q - q.min(axis=1, keepdims=True)) / np.where(spread, 1.5 * spread, np.inf), theme.VISITS_RAMP
    )
    has_learned, last, lines = run.has_learned(states), run.last_step, {}
    for row, each in enumerate(states.tolist()):
        line = lines[each] = FRect(left - label_width, room.y + row * ROW, label_width + width * len(task.actions), ROW)
        if each == state:
            pen.box(FRect(line.x, line.y + 1, label_width - 3, ROW - 2), theme.ACCENT, 5)
        ink = theme.INK if each == state else theme.TEXT if has_learned[row] else theme.FAINT
        pen.text(task.states[each], (left - 10, line.centery), 13, ink, "midright", width=label_width - 12)
        for action, value in enumerate(q[row].tolist()):
            cell = FRect(left + action * width + 1, line.y + 1, width - 2, ROW - 2)
            red, green, blue = shades[row, action].tolist() if has_learned[row] else theme.WELL
            pen.fill(cell, (red, green, blue))
            if run.steps and (each, action) == (last.state, last.action) and not run.is_sweeping:
                pen.outline(cell, theme.ACCENT, 3, 2)
            if width >= LEAST_NUMBERED:
                ink = theme.INK if green > LIGHT else theme.TEXT if has_learned[row] else theme.FAINT
                text = precise(value, 2 if abs(value) < 100 else 0)
                pen.text(text, cell.center, min(13, (width - 4) / (len(text) * 0.6)), ink, "center")
    return lines
