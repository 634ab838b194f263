"""Editing a level while it runs: tools, strokes and undo."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar, Protocol

from pygame import FRect, Vector2

from ...errors import InputError
from ...render.toolkit.actions import Call
from ...render.toolkit.bars import draw_editor_buttons
from ...render.toolkit.camera import View
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import Button, buttons
from .session import AnySession

MOST_UNDOS = 100
Undo = Callable[[], None]


class Tool(Protocol):
    """What a drag over the board paints with."""

    def stroke(self, view: View, point: Point) -> None:
        """Paint up to the point that the drag has reached."""


def points_between(view: View, start: Point, end: Point, per_cell: int) -> list[Point]:
    """Fill in the way between two places of the mouse, which skips when it moves fast."""
    count = min(2000, int(Vector2(start).distance_to(end) / view.cell_width * per_cell) + 1)
    return [(x, y) for x, y in (Vector2(start).lerp(end, (step + 1) / count) for step in range(count))]


class Editor(ABC):
    TOOLS: ClassVar[dict[str, str]]  # name: what it does

    def __init__(self, session: AnySession) -> None:
        self.session, self.is_open, self.tool = session, False, next(iter(self.TOOLS))
        self.undos: list[Undo] = []
        self._last: Point | None = None

    @abstractmethod
    def begin(self, view: View, point: Point) -> None: ...

    @abstractmethod
    def apply(self, view: View, points: list[Point]) -> None: ...

    @abstractmethod
    def finish(self) -> Undo | None:
        """End the stroke, and return the function that undoes it, or None if it changed nothing."""

    @abstractmethod
    def mark(self, pen: Pen, view: View, point: Point) -> None:
        """Show what a click at `point` would change."""

    @property
    def is_drawing(self) -> bool:
        return self._last is not None

    def stroke(self, view: View, point: Point) -> None:
        if self._last is None:
            self.session.prepare_change()
            self.begin(view, point)
        last, self._last = self._last or point, point
        try:
            self.apply(view, points_between(view, last, point, 4))
        except InputError:
            self.end_stroke()  # the mouse may have been let go already
            raise

    def end_stroke(self) -> None:
        if self.is_drawing:
            self._last = None
            self.keep_undo(self.finish())

    def keep_undo(self, undo: Undo | None) -> None:
        if undo is not None:
            self.undos = [*self.undos[1 - MOST_UNDOS :], undo]

    def toggle(self) -> None:
        self.is_open = not self.is_open

    def choose_tool(self, tool: str) -> None:
        self.tool = tool

    def undo(self) -> None:
        self.end_stroke()
        if self.undos and not self.session.rival:
            self.session.prepare_change()
            undo = self.undos.pop()
            undo()

    def draw(self, pen: Pen, strip: FRect, view: View) -> None:
        """Draw the tools in a strip above the board, and the cursor on it."""
        self.draw_choices(pen, draw_editor_buttons(pen, strip, self.session.has_unsaved_edits))
        if pen.mouse:
            with pen.clipped(pen.units(view.port)):
                self.mark(pen, view, (pen.mouse[0] * pen.scale, pen.mouse[1] * pen.scale))

    def draw_choices(self, pen: Pen, strip: FRect) -> None:
        tools = [Button(name, Call(self.choose_tool, name), name == self.tool, tip) for name, tip in self.TOOLS.items()]
        buttons(pen, strip.midleft, tools, 26, 12.5)
