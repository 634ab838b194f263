"""Share a column among panels."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pygame import FRect

from .pen import Pen

GAP = 12


class Panel(NamedTuple):
    name: str  # the overlay that shows it
    least: float  # height
    grow: float  # its share of any height left over
    draw: Callable[[Pen, FRect], object]
    look: object = None  # all that it shows besides the run: it is drawn again when this changes
    follows_run: bool = True
    title: str = ""  # for a tab in its stead, when there is no room for it
    is_pinned: bool = False  # it gives way only to the most wanted


def column_width(body: FRect) -> float:
    return min(580, max(430, body.w * 0.385))


def stack(column: FRect, panels: list[Panel], wanted: Sequence[str]) -> list[tuple[Panel, FRect]]:
    """The wanted panels, top to bottom, filling the column. Where not all fit, the last in `wanted` win."""
    by_wish = [panel for name in reversed(wanted) for panel in panels if panel.name == name]
    by_wish[1:] = sorted(by_wish[1:], key=lambda panel: not panel.is_pinned)
    room, chosen = column.h + GAP, set[str]()
    for panel in by_wish:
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


def cut(rect: FRect, height: float) -> FRect:
    """Take a strip off the bottom of `rect`."""
    rect.h -= height + GAP
    return FRect(rect.x, rect.bottom + GAP, rect.w, height)


def split(rect: FRect, count: int, is_stacked: bool) -> list[FRect]:
    """Equal parts, side by side or one above the other."""
    if is_stacked:
        pitch = (rect.h + GAP) / count
        return [FRect(rect.x, rect.y + part * pitch, rect.w, pitch - GAP) for part in range(count)]
    pitch = (rect.w + GAP) / count
    return [FRect(rect.x + part * pitch, rect.y, pitch - GAP, rect.h) for part in range(count)]
