"""A network as a matrix: a row of weights for each input, and a column for each unit that they feed.

Where there is no room for every row, a cell is folded down to its lit one, and then six cells to the sum of theirs.
So the lit rows on screen always add up to the whole.
"""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np
import pygame
from pygame import FRect

from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTION_NAMES, ACTIONS, texture_names
from ...sim.learner import Term
from ..toolkit import theme, widgets
from ..toolkit.actions import Call, NoAction, Overlay
from ..toolkit.pen import Pen, Point
from ..toolkit.widgets import Button, number_of
from .inspection import Focus, Imagine, Network, Part, Update, network_of, percent, short, update_of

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


MOST_LINES = 384  # in a layer; past it, only the strongest of those from silent units are drawn
LEAST_LABELLED = 12  # the distance between inputs at which each has room for its name


def draw_diagram(pen: Pen, rect: FRect, network: Network, imagine: Imagine) -> Part | None:
    """Returns the part under the mouse."""
    activities, textures = network.activities, network.textures
    xs = np.linspace(rect.x + 146, rect.right - 70, len(activities))
    slots = [np.arange(len(units)) + 0.5 for units in activities]
    slots[0] += np.arange(network.inputs) // textures * 0.5  # a gap after each cell
    pitches = [rect.h / (places[-1] + 0.5) for places in slots]
    ys = [rect.y + places * pitch for places, pitch in zip(slots, pitches, strict=True)]
    hovered: Part | None = None
    for layer in range(len(network.layers)):
        hovered = _connections(pen, network, layer, xs[layer : layer + 2], ys[layer : layer + 2]) or hovered

    for layer, (units, pitch) in enumerate(zip(activities, pitches, strict=True)):
        for unit, (y, activity) in enumerate(zip(ys[layer].tolist(), units.tolist(), strict=True)):
            x = float(xs[layer])
            place = FRect(x - 7, y - pitch / 2, 14, pitch)
            if layer == len(activities) - 1:
                place = _draw_output(pen, (x, y), pitch, network, unit)
            else:
                colour = theme.mix(theme.CONTROL_LIT, theme.ACCENT, round(min(1, max(0, activity)), 1))
                pen.dot((x, y), min(pitch * 0.44, 7), colour)
            if layer == 0:
                pen.hot(place, Call(imagine, *divmod(unit, textures)), f"What if it felt: {network.name(0, unit)}?")
            if pen.is_over(place):
                hovered = "unit", layer, unit
    _label_inputs(pen, FRect(rect.topleft, (xs[0] - 11 - rect.x, rect.h)), network, ys[0], pitches[0])
    return hovered


def _draw_output(pen: Pen, centre: Point, pitch: float, network: Network, action: int) -> FRect:
    """Its Q, and beside that its name and its chance. Returns where the Q is."""
    thought, is_best = network.thought, action == network.best
    place = FRect(0, 0, 44, min(24, pitch - 4)).move_to(center=centre)
    pen.box(place, theme.ACCENT if is_best else theme.CONTROL, 12)
    pen.text(short(thought.q[action]), centre, 11.5, theme.INK if is_best else theme.TEXT, "center", "mono")
    x, has_chances = place.right + 6, thought.chances.any()
    colour = theme.ACCENT if is_best else theme.TEXT
    pen.text(ACTION_NAMES[action], (x, centre[1] - (6.5 if has_chances else 0)), 12, colour)
    if has_chances:
        pen.text(percent(thought.chances[action]), (x, centre[1] + 6.5), 11, theme.MUTED)
    return place


def _label_inputs(pen: Pen, rect: FRect, network: Network, ys: np.ndarray, pitch: float) -> None:
    """Every input, if there is room. Otherwise each cell's lit one, level with the cell's name."""
    names, size = texture_names(network.textures), min(12.5, rect.h / len(network.felt) - 0.5)
    for cell, heights in enumerate(ys.reshape(-1, network.textures)):
        middle, lit = float(heights.mean()), network.thought.x[cell]
        pen.text(CELL_NAMES[network.felt[cell]], (rect.x, middle), size)
        if pitch < LEAST_LABELLED:
            pen.text(names[lit], (rect.right, middle), min(11.5, size), theme.MUTED, "midright")
            continue
        for texture, y in enumerate(heights.tolist()):
            pen.text(names[texture], (rect.right, y), 11, theme.TEXT if texture == lit else theme.FAINT, "midright")


def _connections(pen: Pen, network: Network, layer: int, xs: np.ndarray, ys: list[np.ndarray]) -> Part | None:
    """Those from active units are drawn last, and brightest."""
    count = len(ys[0])
    weights, colours = network.layers[layer][:count], network.shades(network.layers[layer][:count], layer)
    is_active = np.broadcast_to((network.activities[layer] > 0)[:, None], weights.shape)
    colours = np.where(
        is_active[..., None], np.maximum(colours, theme.CONTROL_LIT), (colours + 1.5 * np.array(theme.CARD)) // 2.5
    ).astype(int)
    widths = np.maximum(1, pen.scale * (1 + 2.2 * is_active * abs(weights) / max(abs(weights).max(), 0.5)))
    order = np.lexsort((abs(weights).ravel(), is_active.ravel()))[-MOST_LINES:]
    sources, targets = np.divmod(order, weights.shape[1])
    left, right = (xs * pen.scale).tolist()
    starts, ends = (ys[0][sources] * pen.scale).tolist(), (ys[1][targets] * pen.scale).tolist()
    looks = colours[sources, targets].tolist(), widths[sources, targets].astype(int).tolist()
    for start, end, colour, width in zip(starts, ends, *looks, strict=True):
        pygame.draw.aaline(pen.surface, colour, (left, start), (right, end), width)
    if not pen.mouse or not xs[0] < pen.mouse[0] < xs[1]:
        return None
    along = (pen.mouse[0] - xs[0]) / (xs[1] - xs[0])
    misses = (
        abs(ys[0][sources] * (1 - along) + ys[1][targets] * along - pen.mouse[1]) + 2 * ~is_active[sources, targets]
    )
    if misses.min() > 5:
        return None
    source, target = int(sources[misses.argmin()]), int(targets[misses.argmin()])
    pen.curve([(xs[0], ys[0][source]), (xs[1], ys[1][target])], theme.TEXT, 2)
    return "weight", layer, source, target


LINE = 16  # the height of a line of text
KEY_HEIGHT = 21
TALL = 440  # from this height on, the update is written out in full
HIDDEN_ROW = 14
OUTPUTS_HEIGHT = 2 * LINE + 5
BOTH_LAYERS = 380  # the height from which a hidden layer's weights in and out show together


class NetworkControls(NamedTuple):
    """How the tab is being looked at, and what clicks in it do."""

    is_diagram: bool
    layer: int  # the one to show, where there is room for only one
    show_layer: Callable[[int], object]
    pin: Callable[[Part], object]
    matrix: MatrixActions
    stop_imagining: Callable[[], object]


def draw_network(pen: Pen, rect: FRect, run: WorldRun, focus: Focus, controls: NetworkControls) -> None:
    network, room = network_of(run, focus), rect.copy()
    update = None if focus.imagined else update_of(run, focus.animal, network.thought)
    key = _cut(room, KEY_HEIGHT)
    lines = _cut(room, 4 * LINE + 6 if rect.h >= TALL else LINE + 5)
    whole = room.copy()
    if not network.layers:
        hovered = _draw_outputs(pen, _cut(room, OUTPUTS_HEIGHT + LINE), network)
        pen.paragraph("This critter has no network. It acts at random, as a baseline.", room, 13.5, theme.MUTED)
    elif controls.is_diagram:
        hovered = draw_diagram(pen, room, network, controls.matrix.imagine)
    elif len(network.layers) > 1:
        hovered = _draw_two_layers(pen, room, network, focus, controls)
    else:
        hovered = _draw_outputs(pen, _cut(room, OUTPUTS_HEIGHT), network)
        _draw_action_names(pen, _cut_top(room, LINE), network)
        hovered = draw_first_layer(pen, room, network, focus.unfolded, update, controls.matrix) or hovered
    if hovered and hovered[:2] != ("unit", 0):
        pen.hot(whole, Call(controls.pin, hovered), network.describe(hovered))

    if focus.imagined:
        back = Button("Back to live", Call(controls.stop_imagining), True)
        end = widgets.buttons(pen, lines.midright, [back], 21, 12, leftwards=True)
        pen.text(
            "What if it felt this? The run is not disturbed.", lines.midleft, 12.5, theme.LINE, width=end - lines.x
        )
    elif update:
        _draw_update(pen, lines, update)
    elif network.layers:
        is_alive = run.world.bodies[focus.animal].alive
        story = "It has nothing to learn from yet." if is_alive else "The lit rows are the last that it felt."
        pen.text(story, lines.midleft, 12.5, theme.MUTED)
    if network.layers:
        has_marks = len(network.layers) == 1 and not controls.is_diagram
        _draw_key(pen, key, network, hovered or focus.pinned, update if has_marks else None, controls.is_diagram)


def _cut(room: FRect, height: float) -> FRect:
    """Take a strip off the bottom."""
    room.h -= height
    return FRect(room.bottomleft, (room.w, height))


def _cut_top(room: FRect, height: float) -> FRect:
    strip = FRect(room.topleft, (room.w, height))
    room.update(strip.bottomleft, (room.w, room.h - height))
    return strip


def _draw_two_layers(pen: Pen, room: FRect, network: Network, focus: Focus, controls: NetworkControls) -> Part | None:
    """From top to bottom: the weights into the hidden units, their activity, the weights out of them, and Q."""
    layers = [0, 1] if room.h >= BOTH_LAYERS else [controls.layer]
    head = _cut_top(room, LINE + 3)
    y = head.y + LINE / 2
    pen.text("a column for each hidden unit", (head.x + (LABELS + head.w) / 2, y), 11.5, theme.MUTED, "center")
    if len(layers) == 1:
        tips = "The weights from the inputs to the hidden units", "The weights from the hidden units to the actions"
        row = [Button(f"layer {n + 1}", Call(controls.show_layer, n), n in layers, tip) for n, tip in enumerate(tips)]
        widgets.buttons(pen, (head.x, y), row, LINE, 11.5)
    parts = []
    if 1 in layers:
        parts.append(_draw_outputs(pen, _cut(room, OUTPUTS_HEIGHT + LINE), network))
        height = ACTIONS * HIDDEN_ROW + 8 if 0 in layers else room.h - HIDDEN_ROW
        parts.append(draw_second_layer(pen, _cut(room, height).inflate(0, -8), network))
    parts.append(draw_hidden_activity(pen, _cut(room, HIDDEN_ROW), network))
    if 0 in layers:
        parts.append(draw_hidden_biases(pen, _cut(room, HIDDEN_ROW), network))
        parts.append(draw_first_layer(pen, room, network, focus.unfolded, None, controls.matrix))
    return next((part for part in parts if part), None)


def _column(rect: FRect, action: int) -> FRect:
    width = (rect.w - LABELS) / ACTIONS
    return FRect(rect.x + LABELS + action * width, rect.y, width, rect.h)


def _draw_action_names(pen: Pen, rect: FRect, network: Network) -> None:
    for u, name in enumerate(ACTION_NAMES):
        column = _column(rect, u)
        colour = theme.ACCENT if u == network.best else theme.MUTED
        pen.text(name, column.center, min(11.5, column.w / 3.2), colour, "center")


def _draw_outputs(pen: Pen, rect: FRect, network: Network) -> Part | None:
    """With room, the actions' names go on top."""
    thought, hovered = network.thought, None
    if rect.h > OUTPUTS_HEIGHT + 1:
        _draw_action_names(pen, _cut_top(rect, LINE), network)
    q_at, chance_at = rect.y + LINE / 2 + 1, rect.y + 1.5 * LINE + 3
    pen.text("Q = sum of lit rows" if network.is_sum else "Q", (rect.x, q_at), 12.5)
    if thought.chances.any():
        pen.text("chance of choosing", (rect.x, chance_at), 12.5)
    for u, (q, chance) in enumerate(zip(thought.q.tolist(), thought.chances.tolist(), strict=True)):
        column, is_best = _column(rect, u), u == network.best
        size = min(12.5, column.w / 3.2)
        pen.text(short(q), (column.centerx, q_at), size, theme.ACCENT if is_best else theme.TEXT, "center")
        if thought.chances.any():
            bar = FRect(column.x + 1, chance_at - 8, column.w - 2, 16)
            pen.fill(bar, theme.WELL)
            tint = theme.mix(theme.WELL, theme.ACCENT if is_best else theme.LINE, 0.45)
            pen.fill(FRect(bar.topleft, (bar.w * chance, bar.h)), tint)
            pen.text(percent(chance), bar.center, 11, theme.TEXT if chance >= 0.005 else theme.FAINT, "center")
        if pen.is_over(column):
            hovered = "unit", len(network.activities) - 1, u
    return hovered


def _spelled(term: Term) -> str:
    """A small number keeps two digits, so that a product of it still works out."""
    if term.value is not None and 0 < abs(term.value) < 0.1 and term.text in ("error", "change"):
        return widgets.precise(term.value)
    return number_of(term)


def _draw_update(pen: Pen, rect: FRect, update: Update) -> None:
    """With room, each line and its meaning. Otherwise their results, and the rest in a tip."""
    action = ACTION_NAMES[update.action]
    title = f"It is about to learn from its last action, {action}:" if update.is_coming else "Its last update:"
    if update.follows_replays:
        title = f"What its last action, {action}, teaches it before any replays:"
    sums = ["".join(map(_spelled, equation.terms)) for equation in update.equations]
    meanings = [equation.meaning for equation in update.equations]
    told = [f"{line}   ({words})" if words else line for line, words in zip(sums, meanings, strict=True)]
    pen.hot(rect, NoAction.TIP, "\n".join([title, *told]))
    if rect.h < (len(sums) + 1) * LINE:
        ends = [equation.terms[-1] for equation in update.equations]
        results = "   ".join(f"{end.text} {_spelled(end)}" for end in ends) if update.is_coming else sums[-1]
        left = pen.text(f"Learning from {action}:", rect.midleft, 12, theme.MUTED).right + 8
        pen.text(results, (left, rect.centery), 12, theme.ACCENT, width=rect.right - left)
        return
    pen.text(title, (rect.x, rect.y + 5 + LINE / 2), 12.5, theme.MUTED)
    for number, (line, words) in enumerate(zip(sums, meanings, strict=True)):
        y = rect.y + 5 + LINE * (number + 1.5)
        end = pen.text(line, (rect.x, y), 12.5, theme.ACCENT, face="mono", width=rect.w).right
        if end + pen.measure(words, 11.5) + 8 < rect.right:
            pen.text(words, (rect.right, y), 11.5, theme.MUTED, "midright")


def _draw_key(
    pen: Pen, rect: FRect, network: Network, part: Part | None, marked: Update | None, is_diagram: bool
) -> None:
    """The value of the part under the mouse, or else what the colours mean."""
    y = rect.centery + 1
    switch = Button("diagram", Overlay.DIAGRAM, is_diagram, "Units and connections, or the matrix")
    right = widgets.buttons(pen, (rect.right, y), [switch], 20, 11.5, leftwards=True) - 8
    if reading := part and network.describe(part):
        pen.text(reading, (rect.x, y), 12.5, width=right - rect.x)
        return
    x = pen.text("weight −", (rect.x, y), 11.5, theme.MUTED).right + 5
    widgets.colour_bar(pen, FRect(x, y - 4, 48, 8), theme.WEIGHT_RAMP)
    x = pen.text("+", (x + 53, y), 11.5, theme.MUTED).right + 14
    if marked:
        pen.outline(FRect(x, y - 5, 16, 10), theme.CHANGE, 3, 1.6)
        x = pen.text("changes next" if marked.is_coming else "changed", (x + 21, y), 11.5, theme.MUTED).right + 14
    if x + pen.measure(hint := "click an input: what if?", 11.5) < right:
        pen.text(hint, (x, y), 11.5, theme.MUTED)
