"""A world being played, and what has been painted in it."""

from typing import Any, NamedTuple

from ...sim.critters.dropping import drop_predator
from ...sim.critters.run import WorldRun
from ...sim.critters.things import PLANT, PREDATOR
from ...sim.level import WorldLevel
from ...sim.simulation import Simulation
from ..common.session import Session

Cell = tuple[int, int]


class Paint(NamedTuple):
    step: int
    cell: Cell
    thing: int


class WorldSession(Session[WorldRun]):
    design: WorldLevel

    def _take_up(self, run: Simulation[Any]) -> None:
        super()._take_up(run)
        self._paints: list[Paint] = []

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
        """Into an empty cell of this run alone: the level stays as it is. A predator may need compiling."""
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
