"""The Weights tab: one critter's network, what it makes of what the critter feels, and the update that comes of it."""

from collections.abc import Callable
from typing import NamedTuple

from pygame import FRect

from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTION_NAMES, ACTIONS
from ...sim.learner import Term
from ..toolkit import theme, widgets
from ..toolkit.actions import Call, NoAction, Overlay
from ..toolkit.equations import number_of
from ..toolkit.pen import Pen
from ..toolkit.widgets import Button
from . import network_matrix as matrix
from .moment import Focus, Update, network_of, update_of
from .network_diagram import draw_diagram
from .network_matrix import LABELS, MatrixActions
from .network_parts import Network, Part, percent, short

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
        hovered = matrix.draw_first_layer(pen, room, network, focus.unfolded, update, controls.matrix) or hovered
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
        parts.append(matrix.draw_second_layer(pen, _cut(room, height).inflate(0, -8), network))
    parts.append(matrix.draw_hidden_activity(pen, _cut(room, HIDDEN_ROW), network))
    if 0 in layers:
        parts.append(matrix.draw_hidden_biases(pen, _cut(room, HIDDEN_ROW), network))
        parts.append(matrix.draw_first_layer(pen, room, network, focus.unfolded, None, controls.matrix))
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
