"""What is drawn over the critters' world: its overlays, and the thing that the player is about to drop.

To add an overlay, add it to `WORLD_OVERLAYS`, with a function to `draw` it on the board.
"""

from ...sim.critters.run import WorldRun
from ...sim.critters.things import PLANT
from ..toolkit import theme
from ..toolkit.actions import BRIEF, SETTINGS, Overlay
from ..toolkit.camera import View
from ..toolkit.pen import Pen, Point
from . import board

NETWORK = Overlay("network", "n", "A critter's network", "network")
SENSES = Overlay("senses", "s", "The cells that it feels", "senses")
GRAPHS = Overlay("graphs", "g", "Graphs of the world", "graphs")
FOLLOW = Overlay("follow", "f", "Follow the critter", "follow", in_campaign=True)
DIAGRAM = Overlay("diagram", "d", "Network as a diagram", "diagram", in_campaign=True)
WORLD_OVERLAYS = (NETWORK, SENSES, GRAPHS, FOLLOW, DIAGRAM, BRIEF, SETTINGS)
Overlay.DIAGRAM = DIAGRAM


def draw_in_hand(pen: Pen, view: View, run: WorldRun, thing: int, point: Point) -> None:
    """Draw a thing beside the mouse, and outline the cell where a click would drop it."""
    if pen.mouse and (cell := board.cell_at(view, run.level.shape, point)):
        thing = run.world.food() if thing == PLANT else thing
        board.outline_cell(pen.surface, view, cell, theme.TEXT, 2 * pen.scale)
        pen.icon(board.SPRITES[thing], (pen.mouse[0] + 20, pen.mouse[1] - 14), 28, theme.THINGS[thing])
