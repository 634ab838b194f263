"""Editing a level while it runs: tools, strokes and undo."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from pygame import FRect, Vector2

from ...errors import InputError
from ...render.toolkit.actions import Call, Command
from ...render.toolkit.camera import View
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import Button, buttons
from .session import AnySession

MOST_UNDOS = 100
Undo = Callable[[], None]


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
        """What undoes the stroke; None if it changed nothing."""

    @abstractmethod
    def mark(self, pen: Pen, view: View, point: Point) -> None:
        """Show what a click at `point` would change."""

    @property
    def is_drawing(self) -> bool:
        return self._last is not None

    def stroke(self, view: View, point: Point) -> None:
        """The mouse skips, so the way from its last place is filled in."""
        if self._last is None:
            self.session.prepare_change()
            self.begin(view, point)
        last, self._last = Vector2(self._last or point), point
        count = min(2000, int(last.distance_to(point) / view.cell_width * 4) + 1)
        try:
            self.apply(view, [(x, y) for x, y in (last.lerp(point, (n + 1) / count) for n in range(count))])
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

    def draw_tools(self, pen: Pen, strip: FRect) -> None:
        others = [
            Button("Undo", Command.UNDO, tip="Ctrl+Z"),
            Button("Save level", Command.SAVE, self.session.has_unsaved_edits, "Ctrl+S"),
            Button("Done", Command.EDIT, tip="E"),
        ]
        right = buttons(pen, strip.midright, others, 26, 12.5, leftwards=True) - 10
        self.draw_choices(pen, FRect(strip.topleft, (right - strip.x, strip.h)))

    def draw_choices(self, pen: Pen, strip: FRect) -> None:
        tools = [Button(name, Call(self.choose_tool, name), name == self.tool, tip) for name, tip in self.TOOLS.items()]
        buttons(pen, strip.midleft, tools, 26, 12.5)

    def draw_cursor(self, pen: Pen, view: View) -> None:
        if pen.mouse:
            self.mark(pen, view, (pen.mouse[0] * pen.scale, pen.mouse[1] * pen.scale))
