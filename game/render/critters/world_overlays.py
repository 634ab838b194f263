"""The critters' world as a whole picture: the meadow, the animals, the overlays and the player's tools.

To add an overlay, add it to `WORLD_OVERLAYS`, with a function to `draw` it on the board.
"""

from collections.abc import Sequence

from pygame import FRect

from ...sim.critters.run import WorldRun
from ...sim.critters.things import PLANT, PREDATOR, ROCK
from ..toolkit import theme, widgets
from ..toolkit.actions import BRIEF, SETTINGS, Call, Overlay
from ..toolkit.camera import View
from ..toolkit.pen import Pen, Point
from ..toolkit.widgets import Button
from . import hex_board
from .hex_board import GENE_SHADES, SPRITES, SYMBOLS, ColourBy, format_gene, plant_sprite

Overlays = Sequence[Overlay]
NETWORK = Overlay("network", "n", "A critter's network", "network")
SENSES = Overlay("senses", "s", "The cells that it feels", "senses")
GRAPHS = Overlay("graphs", "g", "Graphs of the world", "graphs")
FOLLOW = Overlay("follow", "f", "Follow the critter", "follow")
DIAGRAM = Overlay("diagram", "d", "Its brain as wires", in_campaign=True)
WORLD_OVERLAYS = (NETWORK, SENSES, GRAPHS, FOLLOW, DIAGRAM, BRIEF, SETTINGS)

DROPS = {"food": PLANT, "rock": ROCK, "predator": PREDATOR}
TEXT_SIZE, RIPE_KEY = 12, "ripe from a side with a berry"
_TIPS = {ColourBy.GROUP: "Colour each group alike", ColourBy.FAMILY: "Colour by the founder that each comes from"}


def draw_meadow(pen: Pen, view: View, run: WorldRun, colours: hex_board.Colours | None = None) -> None:
    with pen.clipped(pen.units(view.port)):
        hex_board.draw_ground(pen.surface, view, run.world, run.teams, colours)


def draw_animals(
    pen: Pen, view: View, run: WorldRun, overlays: Overlays = (), chosen: int | None = None, name: str = ""
) -> None:
    """Draw what lives in the world, standing still, and then the overlays."""
    hex_board.draw_life(pen.surface, view, run.world, run.teams, phase=1, linger_steps=1)
    draw_overlays(pen, view, run, overlays, chosen, phase=1, name=name)


def draw_overlays(
    pen: Pen, view: View, run: WorldRun, overlays: Overlays, chosen: int | None, phase: float, name: str = ""
) -> None:
    if chosen is not None:
        felt = run.level.settings.felt if SENSES in overlays else ()
        hex_board.draw_chosen(pen, view, run.world, chosen, phase, felt, name)
    for overlay in overlays:
        if overlay.draw and overlay.applies(run):
            overlay.draw(pen, view, run)


class ToolStrip:
    """The strip under the world: things to drop into it, how to colour the critters, and keys to the colours."""

    def __init__(self, run: WorldRun) -> None:
        settings = run.level.settings
        is_one_evolving_crowd = settings.life and settings.life.mutation and not settings.groups
        self.colour_by = ColourBy.LEARNING if is_one_evolving_crowd else ColourBy.GROUP
        self.selected: int | None = None  # the thing that a click drops

    def select(self, thing: int) -> None:
        self.selected = None if thing == self.selected else thing

    def draw(self, pen: Pen, strip: FRect, run: WorldRun, gene_range: tuple[float, float], can_drop: bool) -> None:
        x, y = strip.midleft
        if can_drop:
            tip = "Then each click on an empty cell drops one"
            row = [Button(name, Call(self.select, thing), thing == self.selected, tip) for name, thing in DROPS.items()]
            x = _labelled_buttons(pen, (x, y), "Drop", row) + 16
        if run.life:
            x = _labelled_buttons(pen, (x, y), "Colour", [self._colour_button(by) for by in ColourBy]) + 12
        if self.colour_by in SYMBOLS:
            low, high = (format_gene(self.colour_by, end) for end in gene_range)
            if x + pen.measure(low + high, 11.5) + 55 <= strip.right:
                x = widgets.colour_scale(pen, (x, y), low, GENE_SHADES, high, 45) + 12
        draw_food_key(pen, strip, x, run)

    def _colour_button(self, by: ColourBy) -> Button:
        choose = Call(setattr, self, "colour_by", by)
        return Button(SYMBOLS.get(by, by), choose, by == self.colour_by, _TIPS.get(by, f"Colour by {by}"))

    def draw_cursor(self, pen: Pen, view: View, run: WorldRun, point: Point) -> None:
        """Draw the selected thing beside the mouse, and outline the cell where a click would drop it."""
        if self.selected is not None and pen.mouse and (cell := hex_board.cell_at(view, run.level.shape, point)):
            thing = run.world.food() if self.selected == PLANT else self.selected
            hex_board.outline_cell(pen.surface, view, cell, theme.TEXT, 2 * pen.scale)
            pen.icon(SPRITES[thing], (pen.mouse[0] + 20, pen.mouse[1] - 14), 28, theme.THINGS[thing])


def _labelled_buttons(pen: Pen, at: Point, label: str, row: list[Button]) -> float:
    x = pen.text(label, at, TEXT_SIZE, theme.MUTED).right + 7
    return widgets.buttons(pen, (x, at[1]), row, 22, TEXT_SIZE)


def draw_food_key(pen: Pen, strip: FRect, x: float, run: WorldRun) -> None:
    """Show which plant is food now, if that changes, and what makes a plant ripe, if that matters."""
    (right, y), food = strip.midright, SPRITES[run.world.food()]
    if run.world.rules.ripe_at_edges and x + pen.measure(RIPE_KEY + "unripe", TEXT_SIZE) + 60 <= right:
        for words, sides in (("unripe", 0), (RIPE_KEY, 0b001001)):
            right = pen.text(words, (right, y), TEXT_SIZE, theme.MUTED, "midright").x - 36
            pen.stamp(plant_sprite(food, round(22 * pen.scale), sides), (right + 21, y))
    if run.world.rules.flip_every and x + pen.measure("is food", TEXT_SIZE) + 22 <= right:
        left = pen.text("is food", (right, y), TEXT_SIZE, anchor="midright").x
        pen.icon(food, (left - 12, y), 20)
