"""What a level asks: its brief or the latest hint, its goal, and its stars."""

from typing import NamedTuple

from pygame import FRect

from ...sim.challenge import Challenge
from ..toolkit import theme, widgets
from ..toolkit.actions import NoAction
from ..toolkit.pen import LINE_SPACING, Pen
from ..toolkit.widgets import Button

SIZE, INDENT, HEADING = 13, 50, 48


class Task(NamedTuple):
    text: str  # the brief, or a hint in its place
    is_hint: bool
    buttons: tuple[Button, ...]


def _rows(challenge: Challenge, task: Task) -> list[tuple[str, str, theme.Colour]]:
    goal = challenge.describe()
    mean = f", as the mean of {challenge.seeds} runs" if challenge.seeds > 1 and not challenge.walk else ""
    rows = [
        ("Hint" if task.is_hint else "", task.text, theme.LINE),
        ("Goal", f"{goal[0].upper()}{goal[1:]}{mean}.", theme.GOOD),
    ]
    if challenge.stars:
        first, second = (bound.describe() for bound in challenge.star_bounds)
        text = f"One for the goal, one for {first}, and one for {second}"
        is_partly_hidden = any(bound.is_hidden for bound in challenge.star_bounds)
        rows.append(("Stars", f"{text}. Win once to see the number." if is_partly_hidden else f"{text}.", theme.ACCENT))
    return rows


def task_height(pen: Pen, width: float, challenge: Challenge, task: Task) -> float:
    inside = width - 2 * widgets.PAD
    rows = _rows(challenge, task)
    lines = sum(len(pen.lines(text, inside - (INDENT if label else 0), SIZE)) for label, text, _ in rows)
    return HEADING + lines * SIZE * LINE_SPACING + 3 * len(rows)


def draw_task(pen: Pen, rect: FRect, challenge: Challenge, task: Task) -> None:
    inside = widgets.card(pen, rect, "Your task")
    widgets.buttons(pen, (inside.right, inside.y - 19), task.buttons, 24, 12.5, leftwards=True)
    rows, y = _rows(challenge, task), inside.y - 1
    for place, (label, text, colour) in enumerate(rows):
        x = inside.x + (INDENT if label else 0)
        later_rows = (len(rows) - 1 - place) * (SIZE * LINE_SPACING + 3)
        room = FRect(x, y, inside.right - x, inside.bottom + 4 - y - later_rows)
        pen.text(label, (inside.x, y + SIZE * LINE_SPACING / 2), SIZE, colour, face="bold")
        height = pen.paragraph(text, room, SIZE)
        if height < len(pen.lines(text, room.w, SIZE)) * SIZE * LINE_SPACING - 1:
            pen.hot(FRect(room.topleft, (room.w, height)), NoAction.TIP, text)
        y += height + 3
