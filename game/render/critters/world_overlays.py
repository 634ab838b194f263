"""The critters' world as a whole picture: the meadow, the animals, the overlays and the player's tools.

To add an overlay, add it to `WORLD_OVERLAYS`, with a function to `draw` it on the board.
"""

from collections.abc import Callable, Sequence

from pygame import FRect

from ...sim.critters.run import WorldRun
from ...sim.critters.things import PLANT
from ..toolkit import theme
from ..toolkit.actions import BRIEF, SETTINGS, Overlay
from ..toolkit.camera import View
from ..toolkit.pen import Pen, Point
from . import board, tool_strip

NETWORK = Overlay("network", "n", "A critter's network", "network")
SENSES = Overlay("senses", "s", "The cells that it feels", "senses")
GRAPHS = Overlay("graphs", "g", "Graphs of the world", "graphs")
FOLLOW = Overlay("follow", "f", "Follow the critter", "follow", in_campaign=True)
DIAGRAM = Overlay("diagram", "d", "Network as a diagram", "diagram", in_campaign=True)
WORLD_OVERLAYS = (NETWORK, SENSES, GRAPHS, FOLLOW, DIAGRAM, BRIEF, SETTINGS)


def draw_meadow(pen: Pen, view: View, run: WorldRun, colours: board.Colours | None = None) -> None:
    with pen.clipped(pen.units(view.port)):
        board.draw_ground(pen.surface, view, run.world, run.teams, colours)


def draw_animals(
    pen: Pen,
    view: View,
    run: WorldRun,
    overlays: Sequence[Overlay] = (),
    chosen: int | None = None,
    phase: float = 1,
    linger: float = 1,
    colours: board.Colours | None = None,
) -> None:
    """Draw what lives in the world, `phase` of the way through a step, and then the overlays."""
    board.draw_life(pen.surface, view, run.world, run.teams, phase, linger, colours, chosen)
    if chosen is not None:
        felt = run.level.settings.felt if SENSES in overlays else ()
        board.draw_chosen(pen.surface, view, run.world, chosen, phase, felt, pen.scale)
    for overlay in overlays:
        if overlay.draw and overlay.applies(run):
            overlay.draw(pen, view, run)


def draw_in_hand(pen: Pen, view: View, run: WorldRun, thing: int, point: Point) -> None:
    """Draw a thing beside the mouse, and outline the cell where a click would drop it."""
    if pen.mouse and (cell := board.cell_at(view, run.level.shape, point)):
        thing = run.world.food() if thing == PLANT else thing
        board.outline_cell(pen.surface, view, cell, theme.TEXT, 2 * pen.scale)
        pen.icon(board.SPRITES[thing], (pen.mouse[0] + 20, pen.mouse[1] - 14), 28, theme.THINGS[thing])


def draw_tool_strip(
    pen: Pen,
    strip: FRect,
    run: WorldRun,
    in_hand: int | None,
    take: Callable[[int], object] | None,
    colour_by: board.ColourBy,
    choose_colouring: Callable[[board.ColourBy], object],
    gene_range: tuple[float, float],
) -> None:
    """Draw the strip under the world. Without `take`, it offers nothing to drop."""
    x = tool_strip.draw_drops(pen, strip, in_hand, take) if take else strip.x
    if run.life:
        x = tool_strip.draw_colourings(pen, strip, x, colour_by, choose_colouring)
    if colour_by in board.SYMBOLS:
        x = tool_strip.draw_key(pen, strip, x, colour_by, gene_range)
    tool_strip.draw_food_key(pen, strip, x, run)
