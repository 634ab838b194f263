"""The Senses tab: a critter among the cells that it feels, each action's Q and chance, and why."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pygame import FRect

from ...sim.critters.brains import Thought
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ACTION_NAMES, ACTIONS, CRITTER, EMPTY, texture_names
from ..toolkit import theme, widgets
from ..toolkit.actions import Call
from ..toolkit.pen import LINE_SPACING, Pen
from ..toolkit.widgets import Button
from .board import SPRITES
from .moment import ALL_CELLS, RING_ONE, Focus, things_shown, think
from .network_parts import best_action, percent, short
from .reasons import Reason, reason_for
from .ripeness import is_ripe_for_eater
from .surroundings import draw_surroundings

FOOT_HEIGHT, CHIP = 26, 24
WIDE = 480  # from this width on, the type is larger


class SensesControls(NamedTuple):
    """What clicks in the tab do."""

    click_cell: Callable[[int], object]
    take: Callable[[int], object]  # a texture, to imagine in the cells that are clicked next
    in_hand: int | None
    stop_imagining: Callable[[], object]
    cells_offered: int  # that the player may choose among, or 0 where the senses are fixed


def draw_senses(pen: Pen, rect: FRect, run: WorldRun, focus: Focus, controls: SensesControls) -> None:
    team, brains, _ = run.locate(focus.animal)
    things, felt = things_shown(run, focus), run.level.settings.felt
    thought, is_alive = think(run, focus.animal, things), run.world.bodies[focus.animal].alive
    reason = _reason(run, focus, things)

    size, table_width = (14.5, 166) if rect.w >= WIDE else (13, 146)
    why_height = 2 * size * LINE_SPACING
    top = FRect(rect.x, rect.y + 2, rect.w, rect.h - FOOT_HEIGHT - why_height - 8)
    shown = ALL_CELLS if max(*felt, controls.cells_offered - 1) >= RING_ONE else RING_ONE
    has_ripeness = run.world.rules.ripe_at_edges and team.kind == CRITTER and is_alive
    plants = [cell for cell in range(RING_ONE) if has_ripeness and cell in felt and things[cell] == run.world.food()]
    draw_surroundings(
        pen,
        FRect(top.topleft, (top.w - table_width - 8, top.h)),
        {cell: things[cell] if cell in felt else None for cell in range(shown)},
        brains.textures,
        sprite=SPRITES[team.kind] if is_alive else "ghost",
        colour=theme.TEAMS[team.colour],
        arrows=_arrow_sizes(thought),
        best=best_action(thought),
        marked=reason.cell,
        edge=theme.LINE if focus.imagined else theme.ACCENT,
        ripe={cell: is_ripe_for_eater(things, cell) for cell in plants},
        on_cell=controls.click_cell,
    )
    _draw_table(pen, FRect(top.right - table_width, top.y, table_width, top.h), thought, size - 1)
    _draw_reason(pen, FRect(rect.x, top.bottom + 4, rect.w, why_height), reason, size)
    _draw_foot(pen, FRect(rect.x, rect.bottom - CHIP, rect.w, CHIP), focus, brains.textures, controls)


def _reason(run: WorldRun, focus: Focus, things: tuple[int, ...]) -> Reason:
    _, brains, _ = run.locate(focus.animal)
    if not (run.world.bodies[focus.animal].alive or focus.imagined):
        return Reason("It has died.", "This is the last that it felt, and what it had learned by then.")
    if not brains.network() and think(run, focus.animal, things).chances.any():
        return Reason("It picks at random.", "It has no network, so what it feels makes no difference.")
    return reason_for(partial(think, run, focus.animal), things, run.level.settings.felt)


def _draw_reason(pen: Pen, rect: FRect, reason: Reason, size: float) -> None:
    """The wish on one line and its cause on the next, unless the cause needs more than a line."""
    if pen.measure(reason.cause, size) <= rect.w and pen.measure(reason.wish, size, "bold") <= rect.w:
        pen.text(reason.wish, (rect.x, rect.y + rect.h / 4), size, face="bold")
        pen.text(reason.cause, (rect.x, rect.bottom - rect.h / 4), size)
        return
    text = f"{reason.wish} {reason.cause}"
    pen.paragraph(text, rect, size if len(pen.lines(text, rect.w, size)) <= 2 else 11)


def _arrow_sizes(thought: Thought) -> list[float]:
    """A user's own learner does not tell its chances, so only its best action stands out."""
    if thought.chances.any():
        return [float(chance) for chance in thought.chances]
    return [0.5 if u == best_action(thought) else 0 for u in range(ACTIONS)]


def _draw_table(pen: Pen, room: FRect, thought: Thought, size: float) -> None:
    pitch, best, has_chances = min(36, room.h / (ACTIONS + 0.8)), best_action(thought), thought.chances.any()
    top = room.centery - pitch * (ACTIONS - 0.8) / 2
    q_at, chance_at = room.x + room.w * (0.64 if has_chances else 0.9), room.right - 7
    pen.text("Q", (q_at, top - pitch * 0.4), 12, theme.MUTED, "midright")
    if has_chances:
        pen.text("chance", (chance_at + 3, top - pitch * 0.4), 12, theme.MUTED, "midright")
    for u, (q, chance) in enumerate(zip(thought.q.tolist(), thought.chances.tolist(), strict=True)):
        row = FRect(room.x, top + u * pitch + 1, room.w, pitch - 2)
        colour = theme.ACCENT if u == best else theme.TEXT
        if u == best:
            pen.box(row, theme.WELL, 6)
        pen.text(ACTION_NAMES[u], (row.x + 7, row.centery), size + 0.5, colour)
        pen.text(short(q), (q_at, row.centery), size, colour, "midright", "mono")
        if has_chances:
            shade = colour if chance >= 0.005 else theme.FAINT
            pen.text(percent(chance), (chance_at, row.centery), size, shade, "midright", "mono")


def _draw_foot(pen: Pen, rect: FRect, focus: Focus, textures: int, controls: SensesControls) -> None:
    """What a click on a cell does, and the things that can be imagined in one."""
    names, left = texture_names(textures), rect.right - textures * (CHIP + 2) + 2
    for texture, name in enumerate(names):
        chip = FRect(left + texture * (CHIP + 2), rect.y, CHIP, CHIP)
        is_hovered = pen.hot(chip, Call(controls.take, texture), f"What if a cell felt {name}? Click here, then on it")
        pen.box(chip, theme.GRASS[1] if not is_hovered else theme.CONTROL_LIT, 6)
        if texture == EMPTY:
            pen.dot(chip.center, 5.5, theme.FAINT, 1.2)
        else:
            pen.icon(SPRITES[texture], chip.center, CHIP - 5, theme.THINGS[texture])
        if texture == controls.in_hand:
            pen.outline(chip, theme.LINE, 6, 2)
    colour = theme.LINE if focus.imagined else theme.MUTED
    left = pen.text("What if", (left - 6, rect.centery), 12, colour, "midright").x
    if focus.imagined:
        back = Button(
            "Back to live", Call(controls.stop_imagining), True, "The run is not disturbed by what you imagine"
        )
        widgets.buttons(pen, rect.midleft, [back], CHIP, 12.5)
        return
    hint = "Click a cell to change it."
    if controls.in_hand is not None:
        hint = "Now click a cell that it feels."
    elif controls.cells_offered:
        hint = "Click a cell to feel it or not."
    pen.text(hint, rect.midleft, 12.5, theme.MUTED, width=left - rect.x - 8)
