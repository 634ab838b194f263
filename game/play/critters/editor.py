"""Paint rocks and plants."""

from typing import ClassVar

from ...errors import InputError
from ...levels.validation import with_settings
from ...render.critters.board import cell_at, outline_cell
from ...render.toolkit import theme
from ...render.toolkit.camera import View
from ...render.toolkit.pen import Pen, Point
from ...sim.critters.terrain import Terrain, draw_terrain, parse_terrain
from ...sim.critters.things import EMPTY, PLANT, POISON, ROCK
from ..common.editor import Editor, Undo
from .session import WorldSession

THINGS = {"Rock": ROCK, "Plant": PLANT, "Poison": POISON, "Erase": EMPTY}


class WorldEditor(Editor):
    TOOLS: ClassVar[dict[str, str]] = dict.fromkeys(THINGS, "Click or drag over the world")
    session: WorldSession
    _painted_over: dict[tuple[int, int], int]

    def begin(self, view: View, point: Point) -> None:
        self._painted_over = {}

    def apply(self, view: View, points: list[Point]) -> None:
        grid, thing = self.session.run.world.grid, THINGS[self.tool]
        cells = {cell_at(view, grid.shape, point) for point in points}
        if changing := [cell for cell in cells if cell and grid[cell] != thing and grid[cell] in THINGS.values()]:
            self._painted_over = {cell: int(grid[cell]) for cell in changing} | self._painted_over
            self.session.paint(dict.fromkeys(changing, thing))

    def finish(self) -> Undo | None:
        """The level becomes a drawing of the world as it is now, so that a reset or a save keeps it."""
        if not self._painted_over:
            return None
        design, settings = self.session.design, self.session.run.level.settings
        fertile = parse_terrain(settings.terrain, settings.rows, settings.columns).fertile
        drawing = draw_terrain(Terrain(self.session.run.world.grid, fertile))
        missing = self.session.run.world.missing.clip(0).tolist()  # plants that have yet to grow back
        drawn = {"terrain": drawing, "plants": missing[PLANT], "poison": missing[POISON], "rocks": 0}
        try:
            edited = with_settings(design, drawn)
            with_settings(design, self.session.tweaks() | drawn)  # which is what R would start
        except InputError as error:
            self.session.paint(self._painted_over)
            raise InputError(f"That stroke is undone, as the level could not start again: {error}") from None
        self.session.redesign(edited)
        painted_over = self._painted_over

        def undo() -> None:
            self.session.paint(painted_over)
            self.session.redesign(design)

        return undo

    def mark(self, pen: Pen, view: View, point: Point) -> None:
        if cell := cell_at(view, self.session.run.world.grid.shape, point):
            outline_cell(pen.surface, view, cell, theme.TEXT, 2 * pen.scale)
