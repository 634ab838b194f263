"""The critters' world as a whole picture: the meadow, the animals, the overlays and the player's tools.

To add an overlay, add it to `WORLD_OVERLAYS`, with a function to `draw` it on the board.
"""

from collections.abc import Callable, Sequence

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

NETWORK = Overlay("network", "n", "A critter's network", "network")
SENSES = Overlay("senses", "s", "The cells that it feels", "senses")
GRAPHS = Overlay("graphs", "g", "Graphs of the world", "graphs")
FOLLOW = Overlay("follow", "f", "Follow the critter", "follow", in_campaign=True)
DIAGRAM = Overlay("diagram", "d", "Network as a diagram", "diagram", in_campaign=True)
WORLD_OVERLAYS = (NETWORK, SENSES, GRAPHS, FOLLOW, DIAGRAM, BRIEF, SETTINGS)


def draw_meadow(pen: Pen, view: View, run: WorldRun, colours: hex_board.Colours | None = None) -> None:
    with pen.clipped(pen.units(view.port)):
        hex_board.draw_ground(pen.surface, view, run.world, run.teams, colours)


def draw_animals(
    pen: Pen,
    view: View,
    run: WorldRun,
    overlays: Sequence[Overlay] = (),
    chosen: int | None = None,
    phase: float = 1,
    linger: float = 1,
    colours: hex_board.Colours | None = None,
) -> None:
    """Draw what lives in the world, `phase` of the way through a step, and then the overlays."""
    hex_board.draw_life(pen.surface, view, run.world, run.teams, phase, linger, colours, chosen)
    if chosen is not None:
        felt = run.level.settings.felt if SENSES in overlays else ()
        hex_board.draw_chosen(pen.surface, view, run.world, chosen, phase, felt, pen.scale)
    for overlay in overlays:
        if overlay.draw and overlay.applies(run):
            overlay.draw(pen, view, run)


def draw_in_hand(pen: Pen, view: View, run: WorldRun, thing: int, point: Point) -> None:
    """Draw a thing beside the mouse, and outline the cell where a click would drop it."""
    if pen.mouse and (cell := hex_board.cell_at(view, run.level.shape, point)):
        thing = run.world.food() if thing == PLANT else thing
        hex_board.outline_cell(pen.surface, view, cell, theme.TEXT, 2 * pen.scale)
        pen.icon(hex_board.SPRITES[thing], (pen.mouse[0] + 20, pen.mouse[1] - 14), 28, theme.THINGS[thing])


def draw_tool_strip(
    pen: Pen,
    strip: FRect,
    run: WorldRun,
    in_hand: int | None,
    take: Callable[[int], object] | None,
    colour_by: hex_board.ColourBy,
    choose_colouring: Callable[[hex_board.ColourBy], object],
    gene_range: tuple[float, float],
) -> None:
    """Draw the strip under the world. Without `take`, it offers nothing to drop."""
    x = draw_drops(pen, strip, in_hand, take) if take else strip.x
    if run.life:
        x = draw_colourings(pen, strip, x, colour_by, choose_colouring)
    if colour_by in hex_board.SYMBOLS:
        x = draw_key(pen, strip, x, colour_by, gene_range)
    draw_food_key(pen, strip, x, run)


DROPS = {"food": PLANT, "rock": ROCK, "predator": PREDATOR}
HEIGHT, TEXT_SIZE = 22, 12
RIPE_KEY = "ripe if eaten from a berry's side"
_TIPS = {ColourBy.GROUP: "Colour each group alike", ColourBy.FAMILY: "Colour by the founder that each comes from"}


def draw_drops(pen: Pen, strip: FRect, in_hand: int | None, take: Callable[[int], object]) -> float:
    """Draw a button for each thing that the player can drop."""
    x = pen.text("Drop", strip.midleft, TEXT_SIZE, theme.MUTED).right + 7
    tip = "Then each click on an empty cell drops one"
    row = [Button(name, Call(take, thing), thing == in_hand, tip) for name, thing in DROPS.items()]
    return widgets.buttons(pen, (x, strip.centery), row, HEIGHT, TEXT_SIZE) + 16


def draw_colourings(pen: Pen, strip: FRect, x: float, chosen: ColourBy, choose: Callable[[ColourBy], object]) -> float:
    x = pen.text("Colour", (x, strip.centery), TEXT_SIZE, theme.MUTED).right + 7
    row = [
        Button(SYMBOLS.get(by, by), Call(choose, by), by == chosen, _TIPS.get(by, f"Colour by {by}")) for by in ColourBy
    ]
    return widgets.buttons(pen, (x, strip.centery), row, HEIGHT, TEXT_SIZE) + 12


def draw_key(pen: Pen, strip: FRect, x: float, gene: str, gene_range: tuple[float, float]) -> float:
    low, high = (format_gene(gene, end) for end in gene_range)
    if x + pen.measure(low + high, 11.5) + 55 > strip.right:
        return x
    return widgets.colour_scale(pen, (x, strip.centery), low, GENE_SHADES, high, 45) + 12


def draw_food_key(pen: Pen, strip: FRect, x: float, run: WorldRun) -> None:
    """Show which plant is food now, if that changes, and what makes a plant ripe, if that matters."""
    if run.world.rules.ripe_at_edges and x + pen.measure(RIPE_KEY + "unripe", TEXT_SIZE) + 60 <= strip.right:
        for words, sides in (("unripe", 0), (RIPE_KEY, 0b001001)):
            left = pen.text(words, strip.midright, TEXT_SIZE, theme.MUTED, "midright").x
            pen.stamp(plant_sprite(SPRITES[run.world.food()], round(22 * pen.scale), sides), (left - 15, strip.centery))
            strip = FRect(strip.topleft, (left - 36 - strip.x, strip.h))
    if run.world.rules.flip_every and x + pen.measure("is food", TEXT_SIZE) + 22 <= strip.right:
        left = pen.text("is food", strip.midright, TEXT_SIZE, anchor="midright").x
        pen.icon(SPRITES[run.world.food()], (left - 12, strip.centery), 20)
