"""Draws the Weights tab: a critter's matrix and its next update. The Brain tab draws a hidden layer as a diagram."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pygame
from pygame import FRect

from ...sim.critters.hexes import CELL_NAMES
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTION_NAMES, ACTIONS, texture_names
from ...sim.learner import Term
from ..toolkit import theme, widgets
from ..toolkit.actions import Call, NoAction
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button, cut_bottom, cut_top
from .inspection import Focus, Network, Part, Update, network_of, short, update_of

LINE, HIDDEN_ROW, OUTPUTS_HEIGHT, KEY_HEIGHT = 16, 14, 37, 21  # heights
TALL = 440  # from this height on, the update is written out in full
BOTH_LAYERS = 380  # from this height on, the weights into and out of a hidden layer show together
LABELS = 150  # the width to the left of the weights
LEAST_ROW, EASY_ROW, MOST_ROW, GAP = 12, 14.5, 24, 1.5  # once some rows are folded, the rest get EASY_ROW
COLUMN = "column"  # in a row's part, this stands for the number of the tile under the mouse
GROUP = 6  # cells that fold into one row
LEAST_NUMBERED = 32  # the width of a tile that has room for its number
LIGHT_TILE = 116  # a tile with more green than this gets dark digits
NOTABLE = 0.3  # a weight above this share of the largest shows its number, even if its input is 0
MOST_LINES = 384  # in one layer of the diagram. Past it, the weakest weights from inactive units are left out
LEAST_LABELLED = 12  # the distance between the diagram's inputs at which each has room for its name


Imagine = Callable[[int, int], object]  # asks what the critter would do if a felt cell had a texture


def draw_network(pen: Pen, rect: FRect, run: WorldRun, focus: Focus, imagine: Imagine, is_diagram: bool) -> None:
    network, room = network_of(run, focus), rect.copy()
    update = None if focus.imagined else update_of(run, focus.animal, network.forward)
    marked = update if len(network.layers) == 1 else None
    key, lines = cut_bottom(room, KEY_HEIGHT), cut_bottom(room, 4 * LINE + 6 if rect.h >= TALL else LINE + 5)
    view = (_Diagram if is_diagram and network.layers else _Matrix)(pen, network, focus, imagine, marked)
    view.draw(room.copy())
    if view.hovered and view.hovered[:2] != ("unit", 0):
        pen.hot(room, Call(focus.pin, view.hovered), network.describe(view.hovered))

    if focus.imagined:
        back = Button("Back to live", Call(focus.stop_imagining), True)
        width = widgets.buttons(pen, lines.midright, [back], 21, 12, leftwards=True) - lines.x
        pen.text("What if it felt this? The run is not disturbed.", lines.midleft, 12.5, theme.LINE, width=width)
    elif update:
        _draw_update(pen, lines, update)
    elif network.layers:
        is_alive = run.world.bodies[focus.animal].alive
        note = "It has nothing to learn from yet." if is_alive else "The lit rows are the last that it felt."
        pen.text(note, lines.midleft, 12.5, theme.MUTED)
    if network.layers:
        view.draw_key(key)


@dataclass
class _View:
    """A view draws a network in one way, and finds the part under the mouse as it draws."""

    pen: Pen
    network: Network
    focus: Focus
    imagine: Imagine
    marked: Update | None  # the update whose weights are outlined
    hovered: Part | None = None

    def offer(self, place: FRect, *part: Any) -> None:
        """Let the mouse point at a part. A click on an input asks what the critter would do if that input were 1."""
        if part[:2] == ("unit", 0):
            action = Call(self.imagine, *divmod(part[2], self.network.textures))
            self.pen.hot(place, action, f"What if it felt: {self.network.name(0, part[2])}?")
        if self.pen.is_over(place):
            self.hovered = part

    def _colour_of(self, action: int, usual: theme.Colour) -> theme.Colour:
        return theme.ACCENT if action == self.network.best else usual

    def draw_key(self, rect: FRect) -> None:
        """Write the value of the hovered or pinned part, or else what the colours mean."""
        pen, part, y = self.pen, self.hovered or self.focus.pinned, rect.centery + 1
        if reading := part and self.network.describe(part):
            pen.text(reading, (rect.x, y), 12.5, width=rect.w)
            return
        x = widgets.colour_scale(pen, (rect.x, y), "weight −", theme.WEIGHT_RAMP, "+", 48) + 14
        if self.marked:
            pen.outline(FRect(x, y - 5, 16, 10), theme.CHANGE, 3, 1.6)
            label = "changes next" if self.marked.is_coming else "changed"
            x = pen.text(label, (x + 21, y), 11.5, theme.MUTED).right + 14
        if x + pen.measure(hint := "click an input: what if?", 11.5) < rect.right:
            pen.text(hint, (x, y), 11.5, theme.MUTED)


class _Matrix(_View):
    """Draws a row of weights for each input, and a column for each unit that they feed."""

    def draw(self, room: FRect) -> None:
        if not self.network.layers:
            self._outputs(room, names_at=cut_bottom)
            text = "This critter has no network. It acts at random, as a baseline."
            self.pen.paragraph(text, room, 13.5, theme.MUTED)
        elif len(self.network.layers) == 1:
            self._outputs(room, names_at=cut_top)
            self._first_layer(room)
        else:
            self._two_layers(room)

    def _two_layers(self, room: FRect) -> None:
        """Draw, from the bottom up: Q, the weights out of the hidden units, their activity, and the weights in."""
        pen, network = self.pen, self.network
        layers = [0, 1] if room.h >= BOTH_LAYERS else [self.focus.layer]
        y = cut_top(room, LINE + 3).y + LINE / 2
        pen.text("a column for each hidden unit", (room.x + (LABELS + room.w) / 2, y), 11.5, theme.MUTED, "center")
        if len(layers) == 1:
            tips = "The weights from the inputs to the hidden units", "The weights from the hidden units to the actions"
            row = [Button(f"layer {n + 1}", Call(self.focus.show_layer, n), n in layers, tips[n]) for n in (0, 1)]
            widgets.buttons(pen, (room.x, y), row, LINE, 11.5)
        if 1 in layers:
            self._outputs(room, names_at=cut_bottom)
            height = ACTIONS * HIDDEN_ROW + 8 if 0 in layers else room.h - HIDDEN_ROW
            self._second_layer(cut_bottom(room, height).inflate(0, -8))
        hidden = network.activities[1]
        colours = theme.shades(0.5 + hidden / max(1, abs(hidden).max()) / 2, theme.WEIGHT_RAMP)
        tiles = self._row(cut_bottom(room, HIDDEN_ROW), "hidden activity", theme.TEXT, colours, ("unit", 1, COLUMN))
        pen.outline(tiles.inflate(2, 0.5), theme.TEXT, 3, 1)
        if 0 in layers:
            biases = network.shades(network.layers[0][-1], 0)
            self._row(cut_bottom(room, HIDDEN_ROW), "bias", theme.TEXT, biases, ("weight", 0, network.inputs, COLUMN))
            self._first_layer(room)

    def _first_layer(self, rect: FRect) -> None:
        pen, network, textures = self.pen, self.network, self.network.textures
        blocks = _blocks_for(rect.h, len(network.felt), textures, self.focus.unfolded)
        rows = sum(count for _, count in blocks)
        gap = min(max(GAP, (rect.h - LEAST_ROW * rows) / len(blocks) / 3), 7)
        pitch, top = min(MOST_ROW, (rect.h - gap * len(blocks)) / rows), rect.y
        for cells, count in blocks:
            names, block = [CELL_NAMES[network.felt[cell]] for cell in cells], FRect(rect.x, top, rect.w, count * pitch)
            top = block.bottom + gap
            if count == 1:
                unfold = Call(setattr, self.focus, "unfolded", cells.start)
                tip = f"Show the rows of: {'; '.join(names)}"
                colour = theme.TEXT if pen.hot(FRect(block.topleft, (LABELS - 2, pitch)), unfold, tip) else theme.MUTED
                title = names[0] if len(cells) == 1 else f"{len(cells)} more cells"
                pen.text(f"{title} ›", block.midleft, min(12, block.h), colour)
                self._inputs(block, network.lit[cells].tolist())
                continue
            pen.text(names[0], block.midleft, 12.5)
            for texture in range(textures):
                unit, row = cells.start * textures + texture, FRect(rect.x, block.y + texture * pitch, rect.w, pitch)
                self._inputs(row, [unit])
                self.offer(FRect(row.x + LABELS - 72, row.y, 70, row.h), "unit", 0, unit)

    def _inputs(self, row: FRect, units: list[int]) -> None:
        """Draw the weights of one input, or the sum of several inputs' weights."""
        pen, network, unit = self.pen, self.network, units[0]
        weights, is_lit = network.layers[0][units].sum(axis=0), unit in network.lit
        name, part = texture_names(network.textures)[unit % network.textures], ("weight", 0, unit, COLUMN)
        colours, is_sum = network.shades(weights, 0), len(units) > 1
        colour = theme.TEXT if is_lit else theme.FAINT
        tiles = self._row(row, "sum" if is_sum else name, colour, colours, None if is_sum else part)
        width, notable = tiles.w / len(weights), NOTABLE * network.largest(0)
        pen.dot((tiles.x - 12, row.centery), min(4.5, row.h / 3), theme.ACCENT if is_lit else theme.CONTROL)
        if is_lit:
            pen.outline(tiles.inflate(2, 0.5), theme.TEXT, 3, 1)
        if self.marked and unit in self.marked.inputs and not is_sum:
            pen.outline(_column(row, self.marked.action).inflate(1, 1), theme.CHANGE, 3, 1.6)
        for column, weight in enumerate(weights.tolist() if width >= LEAST_NUMBERED else ()):
            if is_lit or abs(weight) > notable:
                ink = theme.INK if colours[column, 1] > LIGHT_TILE else theme.TEXT
                centre = tiles.x + (column + 0.5) * width, row.centery
                pen.text(short(weight), centre, min(12, row.h - 1, width / 3), ink, "center")

    def _second_layer(self, rect: FRect) -> None:
        """Draw each hidden unit's weights into the actions, in its column. Each action's bias is to their left."""
        colours, pitch = self.network.shades(self.network.layers[1], 1), min(MOST_ROW, rect.h / ACTIONS)
        for action, name in enumerate(ACTION_NAMES):
            row = FRect(rect.x, rect.y + action * pitch, rect.w, pitch)
            colour = self._colour_of(action, theme.MUTED)
            self._row(row, f"into {name}", colour, colours[:-1, action], ("weight", 1, COLUMN, action))
            self._tiles(bias := FRect(row.x + LABELS - 18, row.y, 13, pitch), colours[-1:, action])
            self.offer(bias, "weight", 1, len(colours) - 1, action)

    def _row(self, row: FRect, name: str, colour: theme.Colour, colours: Any, part: Part | None) -> FRect:
        """Draw a name and its tiles, and return where the tiles are. `part` says which part each tile is."""
        pen, tiles = self.pen, FRect(row.x + LABELS, row.y, row.w - LABELS, row.h)
        pen.text(name, (tiles.x - 22, row.centery), min(11.5, row.h), colour, "midright")
        self._tiles(tiles, colours)
        if part and pen.mouse and pen.is_over(tiles):
            column = min(len(colours) - 1, int((pen.mouse[0] - tiles.x) / tiles.w * len(colours)))
            self.hovered = tuple(column if each == COLUMN else each for each in part)
        return tiles

    def _tiles(self, rect: FRect, colours: Any) -> None:
        width = rect.w / len(colours)
        gap = min(2, width / 6)
        for place, colour in enumerate(colours.tolist()):
            self.pen.fill(FRect(rect.x + place * width + gap / 2, rect.y + 0.6, width - gap, rect.h - 1.2), colour)

    def _outputs(self, room: FRect, names_at: Callable[[FRect, float], FRect]) -> None:
        """Draw each action's Q and probability at the bottom of `room`, which shrinks, and its name at one end."""
        pen, forward = self.pen, self.network.forward
        rect, names = cut_bottom(room, OUTPUTS_HEIGHT), names_at(room, LINE)
        q_at, chance_at = rect.y + LINE / 2 + 1, rect.y + 1.5 * LINE + 3
        pen.text("Q = sum of lit rows" if self.network.is_sum else "Q", (rect.x, q_at), 12.5)
        if forward.chances.any():
            pen.text("chance of choosing", (rect.x, chance_at), 12.5)
        for action, (q, chance) in enumerate(zip(forward.q.tolist(), forward.chances.tolist(), strict=True)):
            column, colour = _column(rect, action), self._colour_of(action, theme.TEXT)
            name_at, name_colour = (column.centerx, names.centery), self._colour_of(action, theme.MUTED)
            pen.text(ACTION_NAMES[action], name_at, min(11.5, column.w / 3.2), name_colour, "center")
            pen.text(short(q), (column.centerx, q_at), min(12.5, column.w / 3.2), colour, "center")
            if forward.chances.any():
                pen.fill(bar := FRect(column.x + 1, chance_at - 8, column.w - 2, 16), theme.WELL)
                tint = theme.mix(theme.WELL, self._colour_of(action, theme.LINE), 0.45)
                pen.fill(FRect(bar.topleft, (bar.w * chance, bar.h)), tint)
                pen.text(f"{chance:.0%}", bar.center, 11, theme.TEXT if chance >= 0.005 else theme.FAINT, "center")
            self.offer(column, "unit", len(self.network.activities) - 1, action)


def _column(rect: FRect, action: int) -> FRect:
    width = (rect.w - LABELS) / ACTIONS
    return FRect(rect.x + LABELS + action * width, rect.y, width, rect.h)


def _blocks_for(height: float, cells: int, textures: int, unfolded: int) -> list[tuple[range, int]]:
    """Divide the felt cells into blocks that fit `height`, and return each block's cells and number of rows.

    Where there is no room for every row, a cell is folded down to its lit row, and then six cells to the sum of
    theirs. So the lit rows on the screen always add up to the whole. As many as fit stay open, from `unfolded` on.
    """
    unfolded = min(unfolded, cells - 1)
    groups = [range(cell, cell + 1) for cell in range(cells)]
    if cells * (textures * LEAST_ROW + GAP) <= height:
        return [(group, textures) for group in groups]
    if cells * (EASY_ROW + GAP) + (textures - 1) * EASY_ROW > height:
        sixes = [range(first, min(first + GROUP, cells)) for first in range(0, cells, GROUP)]
        groups = [group for six in sixes for group in (groups[six.start : six.stop] if unfolded in six else [six])]
    singles = [group.start for group in groups if len(group) == 1]
    spare_rows = (height - len(groups) * (EASY_ROW + GAP)) // EASY_ROW
    count = max(1, int(spare_rows // (textures - 1)))
    first = max(0, min(singles.index(unfolded), len(singles) - count))
    return [(group, textures if group.start in singles[first : first + count] else 1) for group in groups]


class _Diagram(_View):
    """Draws the network as units and the connections between them."""

    def draw(self, rect: FRect) -> None:
        network, activities = self.network, self.network.activities
        xs = np.linspace(rect.x + 146, rect.right - 70, len(activities)).tolist()
        slots = [np.arange(len(units)) + 0.5 for units in activities]
        slots[0] += np.arange(network.inputs) // network.textures * 0.5  # a gap after each cell
        pitches = [rect.h / (places[-1] + 0.5) for places in slots]
        ys = [rect.y + places * pitch for places, pitch in zip(slots, pitches, strict=True)]
        for layer in range(len(network.layers)):
            self._connections(layer, xs[layer], xs[layer + 1], ys[layer], ys[layer + 1])
        for layer, (units, x, pitch) in enumerate(zip(activities[:-1], xs, pitches, strict=False)):
            for unit, (y, activity) in enumerate(zip(ys[layer].tolist(), units.clip(0, 1).tolist(), strict=True)):
                colour = theme.mix(theme.CONTROL_LIT, theme.ACCENT, round(activity, 1))
                self.pen.dot((x, y), min(pitch * 0.44, 7), colour)
                self.offer(FRect(x - 7, y - pitch / 2, 14, pitch), "unit", layer, unit)
        for action, y in enumerate(ys[-1].tolist()):
            self._output(FRect(0, 0, 44, min(24, pitches[-1] - 4)).move_to(center=(xs[-1], y)), action)
        self._label_inputs(FRect(rect.topleft, (xs[0] - 11 - rect.x, rect.h)), ys[0], pitches[0])

    def _output(self, place: FRect, action: int) -> None:
        """Draw an action's Q, and beside it the action's name and probability."""
        pen, forward, is_best = self.pen, self.network.forward, action == self.network.best
        pen.box(place, theme.ACCENT if is_best else theme.CONTROL, 12)
        pen.text(short(forward.q[action]), place.center, 11.5, theme.INK if is_best else theme.TEXT, "center", "mono")
        x, rise = place.right + 6, 6.5 if forward.chances.any() else 0
        pen.text(ACTION_NAMES[action], (x, place.centery - rise), 12, self._colour_of(action, theme.TEXT))
        if rise:
            pen.text(f"{forward.chances[action]:.0%}", (x, place.centery + rise), 11, theme.MUTED)
        self.offer(place, "unit", len(self.network.layers), action)

    def _label_inputs(self, rect: FRect, ys: Any, pitch: float) -> None:
        """Name every input, if there is room. Otherwise name only each cell's lit input."""
        pen, network = self.pen, self.network
        names, size = texture_names(network.textures), min(12.5, rect.h / len(network.felt) - 0.5)
        for cell, heights in enumerate(ys.reshape(-1, network.textures)):
            middle, lit = float(heights.mean()), network.forward.x[cell]
            pen.text(CELL_NAMES[network.felt[cell]], (rect.x, middle), size)
            if pitch < LEAST_LABELLED:
                pen.text(names[lit], (rect.right, middle), min(11.5, size), theme.MUTED, "midright")
                continue
            for texture, y in enumerate(heights.tolist()):
                pen.text(names[texture], (rect.right, y), 11, theme.TEXT if texture == lit else theme.FAINT, "midright")

    def _connections(self, layer: int, left: float, right: float, starts: Any, ends: Any) -> None:
        """Draw a line for each weight. Those from active units are drawn last, and brightest."""
        pen, weights = self.pen, self.network.layers[layer][: len(starts)]
        sources, targets = np.indices(weights.shape).reshape(2, -1)
        order = np.lexsort((abs(weights).ravel(), self.network.activities[layer][sources] > 0))[-MOST_LINES:]
        sources, targets, largest = sources[order], targets[order], max(abs(weights).max(), 0.5)
        weights, starts, ends = weights[sources, targets], starts[sources], ends[targets]
        is_active, colours = self.network.activities[layer][sources] > 0, self.network.shades(weights, layer)
        dimmed = (colours + 1.5 * np.array(theme.CARD)) // 2.5
        colours = np.where(is_active[:, None], np.maximum(colours, theme.CONTROL_LIT), dimmed).astype(int).tolist()
        widths = np.maximum(1, pen.scale * (1 + 2.2 * is_active * abs(weights) / largest)).astype(int).tolist()
        for start, end, colour, width in zip(starts * pen.scale, ends * pen.scale, colours, widths, strict=True):
            pygame.draw.aaline(pen.surface, colour, (left * pen.scale, start), (right * pen.scale, end), width)
        if pen.mouse and left < pen.mouse[0] < right:
            along = (pen.mouse[0] - left) / (right - left)
            misses = abs(starts * (1 - along) + ends * along - pen.mouse[1]) + 2 * ~is_active
            if misses[nearest := misses.argmin()] <= 5:
                pen.curve([(left, starts[nearest]), (right, ends[nearest])], theme.TEXT, 2)
                self.hovered = "weight", layer, int(sources[nearest]), int(targets[nearest])


def _format_term(term: Term) -> str:
    """Keep two digits of a small error or change, so that the product on the screen still works out."""
    if term.value is not None and 0 < abs(term.value) < 0.1 and term.text in ("error", "change"):
        return widgets.precise(term.value)
    return widgets.number_of(term)


def _draw_update(pen: Pen, rect: FRect, update: Update) -> None:
    """Write each equation and its meaning if there is room. Otherwise write their results, with the rest in a tip."""
    action = ACTION_NAMES[update.action]
    title = f"It is about to learn from its last action, {action}:" if update.is_coming else "Its last update:"
    if update.follows_replays:
        title = f"What its last action, {action}, teaches it before any replays:"
    lines = [("".join(map(_format_term, equation.terms)), equation.meaning) for equation in update.equations]
    explained = [f"{line}   ({words})" if words else line for line, words in lines]
    pen.hot(rect, NoAction.TIP, "\n".join([title, *explained]))
    if rect.h < (len(lines) + 1) * LINE:
        ends = [equation.terms[-1] for equation in update.equations]
        results = "   ".join(f"{end.text} {_format_term(end)}" for end in ends) if update.is_coming else lines[-1][0]
        left = pen.text(f"Learning from {action}:", rect.midleft, 12, theme.MUTED).right + 8
        pen.text(results, (left, rect.centery), 12, theme.ACCENT, width=rect.right - left)
        return
    pen.text(title, (rect.x, rect.y + 5 + LINE / 2), 12.5, theme.MUTED)
    for number, (line, words) in enumerate(lines):
        y = rect.y + 5 + LINE * (number + 1.5)
        end = pen.text(line, (rect.x, y), 12.5, theme.ACCENT, face="mono", width=rect.w).right
        if end + pen.measure(words, 11.5) + 8 < rect.right:
            pen.text(words, (rect.right, y), 11.5, theme.MUTED, "midright")
