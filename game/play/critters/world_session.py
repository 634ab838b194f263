"""A world being played, and the tools that change it by hand."""

from functools import partial
from typing import Any, ClassVar, NamedTuple

from ...errors import InputError
from ...levels.validation import with_settings
from ...render.critters import hex_board
from ...render.critters.hex_board import SYMBOLS, ColourBy, Colours, cell_at, colours_of, outline_cell, range_of
from ...render.toolkit import theme
from ...render.toolkit.camera import View
from ...render.toolkit.pen import Pen, Point
from ...sim.critters.dropping import drop_predator
from ...sim.critters.run import WorldRun
from ...sim.critters.terrain import Terrain, draw_terrain, parse_terrain
from ...sim.critters.things import EMPTY, PLANT, POISON, PREDATOR, ROCK
from ...sim.level import WorldLevel
from ...sim.simulation import Simulation
from ..common.editor import Editor, Undo
from ..common.popups import Popups
from ..common.session import Session
from ..common.worker import Worker

Cell = tuple[int, int]


class Paint(NamedTuple):
    step: int
    cell: Cell
    thing: int


class WorldSession(Session[WorldRun]):
    design: WorldLevel

    def _adopt(self, run: Simulation[Any]) -> None:
        super()._adopt(run)
        self._paints: list[Paint] = []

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
            self._paints.append(Paint(self.run.steps, cell, thing))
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
        if later := {paint.cell: paint.thing for paint in self._paints if paint.step > self.run.steps}:
            self._paints = [paint for paint in self._paints if paint.step <= self.run.steps]
            self.paint(later)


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


class WorldTools:
    """The strip under the world: what the player holds to drop, and how the crowd is coloured."""

    def __init__(self, session: WorldSession, popups: Popups, worker: Worker) -> None:
        self.session, self.popups, self.worker = session, popups, worker
        self.in_hand: int | None = None
        settings = session.run.level.settings
        is_one_evolving_crowd = settings.life and settings.life.mutation and not settings.groups
        self.colour_by = ColourBy.LEARNING if is_one_evolving_crowd else ColourBy.GROUP
        self._range, self._range_is_for = (0.0, 0.0), object()

    def take(self, thing: int) -> None:
        """Pick up a thing to drop, or put it down again."""
        self.in_hand = None if thing == self.in_hand else thing

    def choose_colouring(self, by: ColourBy) -> None:
        self.colour_by = by

    def drop_at(self, view: View, point: Point) -> None:
        grid = self.session.run.world.grid
        if self.in_hand is None or not (cell := hex_board.cell_at(view, grid.shape, point)):
            return
        if grid[cell] == EMPTY:
            self.worker.do("Dropping it in", partial(self.session.drop, cell, self.in_hand))
        else:
            self.popups.say("That cell is taken: click an empty one.")

    def gene_range(self) -> tuple[float, float]:
        """Return the ends of the colour scale. Both sides of a race share it, so their colours can be compared."""
        moment = self.colour_by, self.session.revision, self.session.steps
        if moment != self._range_is_for and self.colour_by in SYMBOLS:
            self._range, self._range_is_for = range_of(self.colour_by.value, self.session.runs), moment
        return self._range

    def colours(self, side: int) -> Colours:
        return colours_of(self.session.runs[side], self.colour_by, self.gene_range())
