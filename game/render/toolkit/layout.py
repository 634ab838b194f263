"""Decides where things go: the window's scale, the panels in a column, and the cards of a board."""

from collections.abc import Callable, Sequence
from typing import Concatenate, NamedTuple, ParamSpec

from pygame import FRect

from . import bars
from .pen import Pen
from .widgets import Button

P = ParamSpec("P")
Drawing = Callable[[Pen, FRect], object]
DESIGN_SIZE, LEAST_LAYOUT = (1440, 900), (960, 600)
GAP, TABS_HEIGHT = 12, 26


def scale_for(size: tuple[int, int], text_size: float = 1) -> float:
    """Return the pixels in one layout unit. A small window gets more than its share, to stay readable."""
    fitted = min(size[0] / DESIGN_SIZE[0], size[1] / DESIGN_SIZE[1])
    most = min(size[0] / LEAST_LAYOUT[0], size[1] / LEAST_LAYOUT[1])
    return max(0.2, min(max(fitted, 0.86) * text_size, most))


class Draw:
    """A drawing function with its data, still to be given a pen and a place. Equal data make equal `Draw`s."""

    def __init__(self, function: Callable[Concatenate[Pen, FRect, P], object], *args: P.args, **kwargs: P.kwargs):
        self.function: Callable[..., object] = function
        self.args, self.kwargs = args, kwargs

    def __call__(self, pen: Pen, rect: FRect) -> object:
        return self.function(pen, rect, *self.args, **self.kwargs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Draw) and vars(self) == vars(other)


class Panel(NamedTuple):
    """A card on the screen. Its picture is kept until its `draw` changes, or its `look` if it has one."""

    name: str  # its overlay, if it has one
    least: float  # height
    grow: float  # its share of any height left over
    draw: Drawing
    look: object = None  # the state that `draw` reads for itself
    follows_run: bool = False  # it is also redrawn as the run goes on
    tab: Button | None = None  # shown in its place when there is no room for it
    is_pinned: bool = False  # it gives way only to the two most wanted panels


Placed = list[tuple[Panel, FRect]]


def main_and_column(body: FRect) -> tuple[FRect, FRect]:
    """Divide the window's body into the board's area and the side column."""
    width = min(580, max(430, body.w * 0.385))
    return FRect(body.topleft, (body.w - width - GAP, body.h)), FRect(body.right - width, body.y, width, body.h)


def stack(column: FRect, panels: list[Panel], wanted: Sequence[str]) -> Placed:
    """Fill a column with the wanted panels, from top to bottom. If not all fit, the last in `wanted` win."""
    by_priority = [panel for name in reversed(wanted) for panel in panels if panel.name == name]
    by_priority[2:] = sorted(by_priority[2:], key=lambda panel: not panel.is_pinned)
    room, chosen = column.h + GAP, set[str]()
    for panel in by_priority:
        if panel.least + GAP <= room or not chosen:
            room -= panel.least + GAP
            chosen.add(panel.name)
    shown = [panel for panel in panels if panel.name in chosen]
    growth, top, placed = sum(panel.grow for panel in shown), column.y, []
    for panel in shown:
        height = panel.least + (room * panel.grow / growth if growth else 0)
        placed.append((panel, FRect(column.x, top, column.w, column.bottom - top if panel is shown[-1] else height)))
        top += height + GAP
    return placed


def stack_with_tabs(column: FRect, panels: list[Panel], wanted: Sequence[str]) -> Placed:
    """Stack the panels, and add a row of tabs for the wanted ones that find no room."""

    def tabs_for(placed: Placed) -> list[Button]:
        missing = set(wanted) - {panel.name for panel, _ in placed}
        return [panel.tab for panel in panels if panel.tab and panel.name in missing]

    if not tabs_for(placed := stack(column, panels, wanted)):
        return placed
    strip = cut(column, TABS_HEIGHT)
    placed = stack(column, panels, wanted)
    return [*placed, (Panel("tabs", TABS_HEIGHT, 0, Draw(bars.draw_tabs, tabs_for(placed))), strip)]


def cut(rect: FRect, height: float) -> FRect:
    """Take a strip off the bottom of `rect`, and return the strip."""
    rect.h -= height + GAP
    return FRect(rect.x, rect.bottom + GAP, rect.w, height)


def split(rect: FRect, count: int, is_stacked: bool) -> list[FRect]:
    """Divide `rect` into equal parts, side by side or one above the other."""
    if is_stacked:
        pitch = (rect.h + GAP) / count
        return [FRect(rect.x, rect.y + part * pitch, rect.w, pitch - GAP) for part in range(count)]
    pitch = (rect.w + GAP) / count
    return [FRect(rect.x + part * pitch, rect.y, pitch - GAP, rect.h) for part in range(count)]
