"""A world being played, and the tools that change it by hand."""

from typing import Any, ClassVar

from ...errors import InputError
from ...levels.validation import with_settings
from ...render.critters.hex_board import cell_at, outline_cell
from ...render.toolkit import theme
from ...render.toolkit.camera import View
from ...render.toolkit.pen import Pen, Point
from ...sim.critters.new_predator import drop_predator
from ...sim.critters.run import WorldRun
from ...sim.critters.terrain import Terrain, draw_terrain, parse_terrain
from ...sim.critters.things import EMPTY, PLANT, POISON, PREDATOR, ROCK
from ...sim.level import WorldLevel
from ...sim.simulation import Simulation
from ..common.editor import Editor, Undo
from ..common.session import Session

Cell = tuple[int, int]


class WorldSession(Session[WorldRun]):
    design: WorldLevel

    def _adopt(self, run: Simulation[Any]) -> None:
        super()._adopt(run)
        self._paints: list[tuple[int, Cell, int]] = []  # each has a step, a cell and a thing

    @property
    def has_died_out(self) -> bool:
        return not self.run.world.bodies["alive"].any()

    @property
    def blamed(self) -> int | None:
        return None if self.rival else self.run.diverged_animal

    def tweaks(self) -> dict[str, Any]:
        tweaks = super().tweaks()
        if self.run.level.settings.terrain != self.design.settings.terrain:
            tweaks.pop("plants", None)  # painting has put every plant in the drawing
        return tweaks

    def paint(self, things: dict[Cell, int]) -> None:
        for cell, thing in things.items():
            self.run.paint(cell, thing)
            self._paints.append((self.run.steps, cell, thing))
        self.note_change()

    def drop(self, cell: Cell, thing: int) -> None:
        """Put a thing into an empty cell of this run, but not of its level. A predator may need compiling."""
        self.prepare_change()
        if thing == PREDATOR:
            drop_predator(self.run, cell)
            self.run.warm_up()
        else:
            self.run.paint(cell, self.run.world.food() if thing == PLANT else thing)
        self.note_change()

    def _restore_edits(self) -> None:
        if later := {cell: thing for step, cell, thing in self._paints if step > self.run.steps}:
            self._paints = [(step, cell, thing) for step, cell, thing in self._paints if step <= self.run.steps]
            self.paint(later)


THINGS = {"Rock": ROCK, "Plant": PLANT, "Poison": POISON, "Erase": EMPTY}


class WorldEditor(Editor):
    TOOLS: ClassVar[dict[str, str]] = dict.fromkeys(THINGS, "Click or drag over the world")
    session: WorldSession
    _painted_over: dict[Cell, int]

    def begin(self, view: View, point: Point) -> None:
        self._painted_over = {}

    def apply(self, view: View, points: list[Point]) -> None:
        grid, thing = self.session.run.world.grid, THINGS[self.tool]
        cells = {cell_at(view, grid.shape, point) for point in points}
        if changing := [cell for cell in cells if cell and grid[cell] != thing and grid[cell] in THINGS.values()]:
            self._painted_over = {cell: int(grid[cell]) for cell in changing} | self._painted_over
            self.session.paint(dict.fromkeys(changing, thing))

    def finish(self) -> Undo | None:
        """Make the level a drawing of the world as it is now, so that a reset or a save keeps the stroke."""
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
