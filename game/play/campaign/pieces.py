"""Placing a level's pieces on its board."""

from pygame import FRect, Vector2

from ...errors import InputError
from ...lab.campaign.solution import places_for
from ...render.campaign.piece_tray import HEIGHT, Tray, draw_tray, mark_cell, pointed_cell
from ...render.toolkit import theme
from ...render.toolkit.camera import View
from ...render.toolkit.layout import Panel
from ...render.toolkit.pen import Pen, Point
from ...render.toolkit.widgets import counted
from ...sim.maze.layout import Cell
from ..common.popups import Popups
from .draft import Draft

SAMPLES_A_CELL = 2  # along a drag, since the mouse skips


class Pieces:
    def __init__(self, draft: Draft, popups: Popups) -> None:
        self.draft, self.popups, self.level = draft, popups, draft.level
        self.in_hand = next(iter(draft.challenge.pieces), "")
        self._places = {word: places_for(draft.level, word) for word in draft.challenge.pieces}
        self._last: Vector2 | None = None  # where the drag has got to
        self._adds = True  # or else the drag takes pieces away

    @property
    def placed(self) -> dict[Cell, str]:
        return {(row, column): word for row, column, word in self.draft.solution.pieces}

    def panel(self) -> Panel | None:
        if not self.draft.challenge.pieces:
            return None
        return Panel("pieces", HEIGHT, 0, self._draw_tray, (self.draft.solution, self.in_hand), follows_run=False)

    def _draw_tray(self, pen: Pen, rect: FRect) -> None:
        draw_tray(pen, rect, Tray(self.level, self.in_hand, len(self.placed), self.take), self.draft.reset_buttons())

    def take(self, word: str) -> None:
        self.in_hand = word

    def stroke(self, view: View, point: Point) -> None:
        """One that begins on a piece like the one in hand takes pieces away."""
        if self._last is None:
            first = pointed_cell(view, self.level, point)
            self._adds = first is None or self.placed.get(first) != self.in_hand
        last, self._last = self._last or Vector2(point), Vector2(point)
        count = int(last.distance_to(point) / view.cell_width * SAMPLES_A_CELL) + 1
        on_the_way = (last.lerp(point, (step + 1) / count) for step in range(count))
        cells = dict.fromkeys(pointed_cell(view, self.level, (at.x, at.y)) for at in on_the_way)
        self._place([cell for cell in cells if cell])

    def _place(self, cells: list[Cell]) -> None:
        placed, most = self.placed, self.draft.challenge.most_pieces
        for cell in cells:
            if not self._adds:
                placed.pop(cell, None)
            elif len(placed) == most and cell not in placed:
                self.popups.say(f"This level allows {counted(most, 'piece')} at most. Click one to lift it.")
            elif self._places[self.in_hand][cell]:
                placed[cell] = self.in_hand
        pieces = tuple(sorted((row, column, word) for (row, column), word in placed.items()))
        try:
            self.draft.change(self.draft.solution.but(pieces=pieces))
        except InputError as error:
            self.popups.say(f"Not there: {error}.")

    def end_stroke(self) -> None:
        self._last = None

    def draw(self, pen: Pen, view: View, can_place: bool) -> None:
        for cell in self.placed:
            mark_cell(pen, view, self.level, cell, theme.ACCENT)
        if can_place and pen.mouse and pen.is_over(pen.units(view.port)):
            pointed = pointed_cell(view, self.level, (pen.mouse[0] * pen.scale, pen.mouse[1] * pen.scale))
            if pointed and self._places[self.in_hand][pointed]:
                mark_cell(pen, view, self.level, pointed, theme.TEXT)
