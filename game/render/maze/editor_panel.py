"""Draws the grid editor: its panel of tools, its cursor, and the dialog for a new maze."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect, Rect

from ...sim.maze.layout import Cell
from ..toolkit import notices, theme, widgets
from ..toolkit.actions import Action, Call
from ..toolkit.camera import View
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button, Slider
from .actors import highlight
from .cell_types import CELL_TYPES
from .marks import cell_rect, centre_of, dotted_arc


class Tool(NamedTuple):
    help: str
    icon: str
    colour: theme.Colour = theme.TEXT
    stops: Sequence[float] = ()  # of the slider for the amount that it paints
    amount: float = 0  # where that slider starts


WINDS = (-3, -2, -1, 1, 2, 3)
TOOLS = {
    "Walls": Tool("Click or drag along a line to build a wall, or along a wall to remove it.", "walls", theme.WALL),
    "Blocks": Tool("Click or drag to fill cells in, or over blocks to remove them.", "block", theme.MUTED),
    "Erase": Tool("Click or drag to make cells plain floor.", "change", theme.MUTED),
    "Start": Tool("Click to move the start.", "robot"),
    "Goal": Tool("Click to move the goal.", "flag"),
    "More goals": Tool("Click to add a goal, or to remove one.", "flag"),
    **{each.TOOL: Tool(each.HELP, each.ICON, each.ICON_COLOUR, each.REWARDS, each.REWARD) for each in CELL_TYPES},
    "Wind": Tool("Click or drag over columns to set their wind, or again to calm it.", "wind", theme.WIND, WINDS, 1),
}
ACROSS, ROW_HEIGHT = 3, 30
TOOLS_HEIGHT = ROW_HEIGHT * math.ceil(len(TOOLS) / ACROSS)
PANEL_HEIGHT = TOOLS_HEIGHT + 186


def draw_tools(pen: Pen, rect: FRect, chosen: str, choose: Callable[[str], object]) -> FRect:
    """Draw the editor's card with its tools, and return the room under them."""
    inside = widgets.card(pen, rect, "Edit the level")
    width = (inside.w + 6) / ACROSS
    for number, (name, tool) in enumerate(TOOLS.items()):
        row, column = divmod(number, ACROSS)
        box = FRect(inside.x + column * width, inside.y + row * ROW_HEIGHT, width - 6, ROW_HEIGHT - 4)
        is_hovered = pen.hot(box, Call(choose, name))
        pen.box(box, theme.CONTROL_LIT if is_hovered else theme.CONTROL if name == chosen else theme.WELL, 7)
        if name == chosen:
            pen.outline(box, theme.ACCENT, 7)
        pen.icon(tool.icon, (box.x + 18, box.centery), 21, tool.colour)
        pen.text(name, (box.x + 36, box.centery), 13, theme.ACCENT if name == chosen else theme.TEXT)
    return FRect(inside.x, inside.y + TOOLS_HEIGHT, inside.w, inside.h - TOOLS_HEIGHT)


def draw_rules(pen: Pen, room: FRect, sliders: list[Slider], note: str, buttons: list[Button]) -> None:
    """Draw the sliders. Under them go the note and buttons, or the meaning of a slider under the mouse."""
    foot = widgets.cut_bottom(room, 48)
    if hovered := widgets.sliders(pen, room, sliders):
        pen.paragraph(hovered.meaning, foot, 12.5, theme.MUTED)
    else:
        pen.text(note, (foot.x, foot.y + 8), 12.5, theme.MUTED, width=foot.w)
        widgets.buttons(pen, (foot.x, foot.bottom - 15), buttons, 26, 12.5)


def draw_new_maze(pen: Pen, sliders: Sequence[Slider], generate: Action) -> None:
    inside = notices.dialog_frame(pen, (480, 256), "A new maze")
    widgets.sliders(pen, inside, sliders, across=2)
    pen.text("With no loops, there is exactly one way through.", (inside.x, inside.y + 110), 13, theme.MUTED)
    widgets.buttons(pen, (inside.right, inside.bottom - 16), [Button("Generate", generate, True)], leftwards=True)


def draw_cursor(pen: Pen, view: View, tool: str, cell: Cell, side: int, rows: int, jump_from: Cell | None) -> None:
    """Mark the wall, column or cell that the tool would change, and the arc of a jump that is being placed."""
    if tool == "Walls":
        x, y, w, h = cell_rect(view, cell)
        wall, thickness = Rect(((x, y, 0, h), (x, y + h, w, 0), (x + w, y, 0, h), (x, y, w, 0))[side]), max(3, w // 10)
        pen.surface.fill(theme.ACCENT, wall.inflate(thickness, thickness).clip(view.port))
    elif tool == "Wind":
        column = view.area_of(slice(0, rows), slice(cell[1], cell[1] + 1)).clip(view.port)
        pen.outline(pen.units(tuple(column)), theme.ACCENT, 4, 2)
    else:
        highlight(pen, view, cell, theme.ACCENT)
    if jump_from:
        highlight(pen, view, jump_from, theme.ACCENT)
        ends = centre_of(view, jump_from), centre_of(view, cell)
        dotted_arc(pen.surface, *ends, round(5 * pen.scale), theme.ACCENT, clear=view.cell_width * 0.2)
