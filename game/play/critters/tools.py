"""The strip under the world: what the player holds to drop, and how the crowd is coloured."""

from functools import partial

from pygame import FRect

from ...render.critters import board, tool_strip
from ...render.critters.board import SYMBOLS, ColourBy, Colours, colours_of, range_of
from ...render.toolkit import theme
from ...render.toolkit.camera import View
from ...render.toolkit.pen import Pen, Point
from ...sim.critters.things import EMPTY, PLANT
from ..common.popups import Popups
from ..common.worker import Worker
from .session import WorldSession


class WorldTools:
    def __init__(self, session: WorldSession, popups: Popups, worker: Worker) -> None:
        self.session, self.popups, self.worker = session, popups, worker
        self.in_hand: int | None = None
        settings = session.run.level.settings
        is_one_evolving_crowd = settings.life and settings.life.mutation and not settings.groups
        self.colour_by = ColourBy.LEARNING if is_one_evolving_crowd else ColourBy.GROUP
        self._range, self._range_is_for = (0.0, 0.0), object()

    def take(self, thing: int) -> None:
        """Or put it down again."""
        self.in_hand = None if thing == self.in_hand else thing

    def choose_colouring(self, by: ColourBy) -> None:
        self.colour_by = by

    def drop_at(self, view: View, point: Point) -> None:
        grid = self.session.run.world.grid
        if self.in_hand is None or not (cell := board.cell_at(view, grid.shape, point)):
            return
        if grid[cell] == EMPTY:
            self.worker.do("Dropping it in", partial(self.session.drop, cell, self.in_hand))
        else:
            self.popups.say("That cell is taken: click an empty one.")

    def gene_range(self) -> tuple[float, float]:
        """One for both sides of a race, so that their colours can be compared."""
        moment = self.colour_by, self.session.revision, [run.steps for run in self.session.runs]
        if moment != self._range_is_for and self.colour_by in SYMBOLS:
            self._range, self._range_is_for = range_of(self.colour_by.value, self.session.runs), moment
        return self._range

    def colours(self, side: int) -> Colours:
        return colours_of(self.session.runs[side], self.colour_by, self.gene_range())

    def draw_strip(self, pen: Pen, strip: FRect, side: int, can_drop: bool) -> None:
        run, x = self.session.runs[side], strip.x
        if can_drop:
            x = tool_strip.draw_drops(pen, strip, self.in_hand, self.take)
        if run.life:
            x = tool_strip.draw_colourings(pen, strip, x, self.colour_by, self.choose_colouring)
        if self.colour_by in SYMBOLS:
            x = tool_strip.draw_key(pen, strip, x, self.colour_by, self.gene_range())
        tool_strip.draw_food_key(pen, strip, x, run)

    def draw_in_hand(self, pen: Pen, view: View) -> None:
        """Over the cell where a click would drop it."""
        world = self.session.run.world
        if self.in_hand is None or not (pen.mouse and pen.is_over(pen.units(view.port))):
            return
        if cell := board.cell_at(view, world.grid.shape, (pen.mouse[0] * pen.scale, pen.mouse[1] * pen.scale)):
            thing = world.food() if self.in_hand == PLANT else self.in_hand
            board.outline_cell(pen.surface, view, cell, theme.TEXT, 2 * pen.scale)
            pen.icon(board.SPRITES[thing], (pen.mouse[0] + 20, pen.mouse[1] - 14), 28, theme.THINGS[thing])
