"""Draws a small task as circles and arrows. An arrow joins two states if some action can lead from one to the other."""

from collections import defaultdict

import numpy as np
import pygame
from pygame import FRect, Vector2

from ...sim.tasks.task import Task
from ..toolkit import theme
from ..toolkit.actions import NoAction
from ..toolkit.pen import Pen
from ..toolkit.widgets import amount, reward_text

MOST_STATES, MOST_ARROWS, MOST_LABELS, MOST_TIP_LINES = 12, 40, 2, 12
Arrows = dict[tuple[int, int], list[tuple[int, float, float, float]]]  # each outcome's action, chance, reward, noise


def arrows_of(task: Task) -> Arrows:
    """Group the outcomes by the two states that they join. There are none if the task is too large to draw."""
    arrows: Arrows = defaultdict(list)
    if task.outcomes is not None and len(task.states) <= MOST_STATES:
        fields = ["state", "next_state", "action", "chance", "reward", "noise"]
        for state, next_state, action, chance, reward, noise in task.outcomes[fields].tolist():
            arrows[state, next_state] += [(action, chance, reward, noise)] * (chance > 0)
    arrows = {pair: outcomes for pair, outcomes in arrows.items() if outcomes}
    return arrows if len(arrows) <= MOST_ARROWS else {}


def _places(count: int, arrows: Arrows, room: FRect) -> list[Vector2]:
    """Place the states in a row if they form a chain, and otherwise round an ellipse."""
    beside = [{b for pair in arrows if state in pair for b in pair} - {state} for state in range(count)]
    row = [state for state in range(count) if len(beside[state]) <= 1][-1:]
    while row and len(following := beside[row[-1]] - set(row)) == 1:
        row.append(following.pop())
    if len(row) == count:
        row = row if row[0] < row[-1] else row[::-1]
        return [Vector2(room.x + room.w * (row.index(state) + 0.5) / count, room.centery) for state in range(count)]
    turns = [Vector2(-1, 0).rotate(360 * state / count) for state in range(count)]
    return [room.center + turn.elementwise() * Vector2(room.size) * 0.34 for turn in turns]


def draw_diagram(
    pen: Pen, room: FRect, task: Task, state: int | None = None, step: tuple[int, int] | None = None
) -> None:
    """Draw the task, with a `state` and the arrow of a `step` marked."""
    arrows, count = arrows_of(task), len(task.states)
    places, has_text = _places(count, arrows, room), room.w > 200
    radius = min(34, room.h / 7, room.w / count / 3.6)
    for pair, outcomes in arrows.items():
        start, end, colour = places[pair[0]], places[pair[1]], theme.ACCENT if pair == step else theme.FAINT
        if pair[0] == pair[1]:
            is_in_a_row = abs(start.y - room.centery) < 1 or start.y < room.centery
            side = Vector2(0, -1 if is_in_a_row else 1)
            points = [
                start + side * radius * 1.35 + side.rotate(angle) * radius * 0.7 for angle in range(-130, 131, 13)
            ]
        else:
            side = (end - start).normalize().rotate(-90)
            bend = radius * 3 * (pair[::-1] in arrows)
            points = [
                start.lerp(end, share) + side * bend * share * (1 - share) for share in np.linspace(0, 1, 61).tolist()
            ]
            points = [point for point in points if min(point.distance_to(start), point.distance_to(end)) > radius + 2]
        if len(points) > 2:
            _draw_arrow(pen, points, colour, radius / 3.2)
        if has_text and points:
            _draw_label(pen, points[len(points) // 2], side, task, outcomes, pair == step)
    for number, place in enumerate(places):
        fill, ink = (theme.ACCENT, theme.INK) if number == state else (theme.CONTROL, theme.TEXT)
        if task.is_not_terminal[number]:
            pen.dot(place, radius, fill)
        else:  # the textbook draws a terminal state as a square
            pen.box(FRect(place - Vector2(radius * 0.85), Vector2(radius * 1.7)), fill, 4)
        if has_text:
            size = min(15, 15 * 1.6 * radius / pen.measure(task.states[number], 15, "bold"))
            pen.text(task.states[number], (place.x, place.y), max(10, size), ink, "center", "bold", 2.4 * radius)


def _draw_arrow(pen: Pen, points: list[Vector2], colour: theme.Colour, head: float) -> None:
    pen.curve([tuple(point) for point in points], colour, 2)
    back = (points[-3] - points[-1]).normalize() * head
    corners = points[-1], points[-1] + back.rotate(24), points[-1] + back.rotate(-24)
    pygame.draw.polygon(pen.surface, colour, [corner * pen.scale for corner in corners])


def _draw_label(
    pen: Pen, middle: Vector2, side: Vector2, task: Task, outcomes: list[tuple[int, float, float, float]], is_lit: bool
) -> None:
    """Label an arrow with its actions, probabilities and rewards. A long list goes in a tooltip."""
    lines = []
    for action, chance, reward, noise in outcomes:
        parts = [task.actions[action]] * (len(task.actions) > 1) + [f"p {amount(chance)}"] * (chance < 1)
        parts += [reward_text(reward) + (f" ± {amount(noise)}" if noise else "")] * bool(reward or noise)
        lines.append(", ".join(parts))
    shown = lines if len(lines) <= MOST_LABELS else [f"{len({each[0] for each in outcomes})} actions"]
    size = Vector2(max(pen.measure(line, 12.5) for line in shown), 16 * len(shown))
    box = FRect((0, 0), size).move_to(center=middle + side.elementwise() * (size / 2 + Vector2(5)))
    for row, line in enumerate(shown):
        pen.text(line, (box.centerx, box.y + 16 * row + 8), 12.5, theme.ACCENT if is_lit else theme.MUTED, "center")
    pen.hot(box.inflate(16, 16), NoAction.TIP, "\n".join(lines[:MOST_TIP_LINES]) if shown != lines else "")
