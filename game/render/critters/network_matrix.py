"""A network as a matrix: a row of weights for each input, and a column for each unit that they feed.

Where there is no room for every row, a cell is folded down to its lit one, and then six cells to the sum of theirs.
So the lit rows on screen always add up to the whole.
"""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from pygame import FRect

from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.things import ACTION_NAMES, ACTIONS, texture_names
from ..toolkit import theme
from ..toolkit.actions import Call
from ..toolkit.pen import Pen
from .moment import Update
from .network_parts import Imagine, Network, Part, short

LABELS = 150  # the width left of the weights
LEAST_ROW, EASY_ROW, MOST_ROW, GAP = 12, 14.5, 24, 1.5  # once some must fold, the rest may as well be easy to read
GROUP = 6  # cells that fold into one row
LEAST_NUMBERED = 32  # the width of a tile that has room for its number
LIGHT_TILE = 116  # with more green than this, a tile takes dark figures
NOTABLE = 0.3  # of the largest weight. Past it, a weight shows its number even in a row that is not lit


class Block(NamedTuple):
    """One cell, or a group of cells folded into a row."""

    cells: range  # counted among those that it feels
    rows: int


class MatrixActions(NamedTuple):
    imagine: Imagine
    unfold: Callable[[int], object]


def blocks_for(height: float, cells: int, textures: int, unfolded: int) -> list[Block]:
    """As much as fits, from the `unfolded` cell on."""
    unfolded = min(unfolded, cells - 1)
    groups = [range(cell, cell + 1) for cell in range(cells)]
    if cells * (textures * LEAST_ROW + GAP) <= height:
        return [Block(group, textures) for group in groups]
    if cells * (EASY_ROW + GAP) + (textures - 1) * EASY_ROW > height:
        sixes = [range(first, min(first + GROUP, cells)) for first in range(0, cells, GROUP)]
        groups = [group for six in sixes for group in (groups[six.start : six.stop] if unfolded in six else [six])]
    singles = [group.start for group in groups if len(group) == 1]
    spare_rows = (height - len(groups) * (EASY_ROW + GAP)) // EASY_ROW
    count = max(1, int(spare_rows // (textures - 1)))
    first = max(0, min(singles.index(unfolded), len(singles) - count))
    opened = singles[first : first + count]
    return [Block(group, textures if group.start in opened else 1) for group in groups]


def draw_first_layer(
    pen: Pen, rect: FRect, network: Network, unfolded: int, update: Update | None, actions: MatrixActions
) -> Part | None:
    """Returns the part under the mouse."""
    blocks = blocks_for(rect.h, len(network.felt), network.textures, unfolded)
    rows = sum(block.rows for block in blocks)
    spare = rect.h - LEAST_ROW * rows
    gap = min(max(GAP, spare / len(blocks) / 3), 7)
    pitch = min(MOST_ROW, (rect.h - gap * len(blocks)) / rows)
    top, hovered = rect.y, None
    for block in blocks:
        place = FRect(rect.x, top, rect.w, block.rows * pitch)
        if block.rows == 1:
            hovered = _draw_folded(pen, place, network, block.cells, update, actions) or hovered
        else:
            hovered = _draw_cell(pen, place, network, block.cells.start, update, actions.imagine) or hovered
        top = place.bottom + gap
    return hovered


def _draw_cell(
    pen: Pen, rect: FRect, network: Network, cell: int, update: Update | None, imagine: Imagine
) -> Part | None:
    pen.text(CELL_NAMES[network.felt[cell]], rect.midleft, 12.5)
    pitch, hovered = rect.h / network.textures, None
    for texture in range(network.textures):
        unit, row = cell * network.textures + texture, FRect(rect.x, rect.y + texture * pitch, rect.w, pitch)
        hovered = _draw_input(pen, row, network, unit, update) or hovered
        switch = FRect(row.x + LABELS - 72, row.y, 70, row.h)
        if pen.hot(switch, Call(imagine, cell, texture), f"What if it felt: {network.name(0, unit)}?"):
            hovered = "unit", 0, unit
    return hovered


def _draw_folded(
    pen: Pen, row: FRect, network: Network, cells: range, update: Update | None, actions: MatrixActions
) -> Part | None:
    names, units = [CELL_NAMES[network.felt[cell]] for cell in cells], network.lit[cells]
    label = FRect(row.topleft, (LABELS - 2, row.h))
    is_hovered = pen.hot(label, Call(actions.unfold, cells.start), f"Show the rows of: {'; '.join(names)}")
    title = names[0] if len(cells) == 1 else f"{len(cells)} more cells"
    pen.text(f"{title} ›", row.midleft, min(12, row.h), theme.TEXT if is_hovered else theme.MUTED)
    if len(cells) == 1:
        return _draw_input(pen, row, network, int(units[0]), update)
    _draw_row(pen, row, network, "sum", network.layers[0][units].sum(axis=0), is_lit=True)
    return None


def _draw_input(pen: Pen, row: FRect, network: Network, unit: int, update: Update | None) -> Part | None:
    name = texture_names(network.textures)[unit % network.textures]
    changing = [update.action] if update and unit in update.inputs else []
    target = _draw_row(pen, row, network, name, network.layers[0][unit], unit in network.lit, changing)
    return None if target is None else ("weight", 0, unit, target)


def _draw_row(
    pen: Pen, row: FRect, network: Network, name: str, weights: Any, is_lit: bool, changing: Collection[int] = ()
) -> int | None:
    """Returns the column under the mouse."""
    tiles, largest = _right_of_labels(row), network.largest(0)
    pen.text(name, (tiles.x - 22, row.centery), min(11.5, row.h), theme.TEXT if is_lit else theme.FAINT, "midright")
    pen.dot((tiles.x - 12, row.centery), min(4.5, row.h / 3), theme.ACCENT if is_lit else theme.CONTROL)
    colours, width = network.shades(weights, 0), tiles.w / len(weights)
    hovered = _draw_tiles(pen, tiles, colours)
    if is_lit:
        pen.outline(tiles.inflate(2, 0.5), theme.TEXT, 3, 1)
    for column in changing:
        pen.outline(FRect(tiles.x + column * width, row.y, width, row.h).inflate(1, 1), theme.CHANGE, 3, 1.6)
    for column, weight in enumerate(weights.tolist() if width >= LEAST_NUMBERED else ()):
        if is_lit or abs(weight) > NOTABLE * largest:
            colour = theme.INK if colours[column, 1] > LIGHT_TILE else theme.TEXT
            centre = tiles.x + (column + 0.5) * width, row.centery
            pen.text(short(weight), centre, min(12, row.h - 1, width / 3), colour, "center")
    return hovered


def _right_of_labels(row: FRect) -> FRect:
    return FRect(row.x + LABELS, row.y, row.w - LABELS, row.h)


def _draw_tiles(pen: Pen, rect: FRect, colours: Any) -> int | None:
    """Returns the one under the mouse."""
    width = rect.w / len(colours)
    gap = min(2, width / 6)
    for place, colour in enumerate(colours.tolist()):
        pen.fill(FRect(rect.x + place * width + gap / 2, rect.y + 0.6, width - gap, rect.h - 1.2), colour)
    if pen.mouse and pen.is_over(rect):
        return min(len(colours) - 1, int((pen.mouse[0] - rect.x) / width))
    return None


def _draw_named(pen: Pen, row: FRect, name: str, colour: theme.Colour, tiles: Any) -> int | None:
    pen.text(name, (row.x + LABELS - 22, row.centery), min(11.5, row.h), colour, "midright")
    return _draw_tiles(pen, _right_of_labels(row), tiles)


def draw_hidden_biases(pen: Pen, row: FRect, network: Network) -> Part | None:
    unit = _draw_named(pen, row, "bias", theme.TEXT, network.shades(network.layers[0][-1], 0))
    return None if unit is None else ("weight", 0, network.inputs, unit)


def draw_hidden_activity(pen: Pen, row: FRect, network: Network) -> Part | None:
    hidden = network.activities[1]
    tiles = theme.shades(0.5 + hidden / max(1, abs(hidden).max()) / 2, theme.WEIGHT_RAMP)
    unit = _draw_named(pen, row, "hidden activity", theme.TEXT, tiles)
    pen.outline(_right_of_labels(row).inflate(2, 0.5), theme.TEXT, 3, 1)
    return None if unit is None else ("unit", 1, unit)


def draw_second_layer(pen: Pen, rect: FRect, network: Network) -> Part | None:
    """Under each hidden unit's column, its weights into the actions. Each action's bias is to their left."""
    colours, pitch = network.shades(network.layers[1], 1), min(MOST_ROW, rect.h / ACTIONS)
    hovered: Part | None = None
    for u, name in enumerate(ACTION_NAMES):
        row = FRect(rect.x, rect.y + u * pitch, rect.w, pitch)
        unit = _draw_named(
            pen, row, f"into {name}", theme.ACCENT if u == network.best else theme.MUTED, colours[:-1, u]
        )
        if _draw_tiles(pen, FRect(row.x + LABELS - 18, row.y, 13, pitch), colours[-1:, u]) is not None:
            unit = len(colours) - 1
        if unit is not None:
            hovered = "weight", 1, unit, u
    return hovered
