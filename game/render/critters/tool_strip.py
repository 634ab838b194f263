"""Draws the strip under the world: things to drop into it, how to colour the critters, and keys to the colours.

Each function that starts at `x` returns the x where the next can start.
"""

from collections.abc import Callable

from pygame import FRect

from ...sim.critters.run import WorldRun
from ...sim.critters.things import PLANT, PREDATOR, ROCK
from ..toolkit import theme, widgets
from ..toolkit.actions import Call
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button
from .board import GENE_SHADES, SPRITES, SYMBOLS, ColourBy, plant_sprite, spelled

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
    low, high = (spelled(gene, end) for end in gene_range)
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
