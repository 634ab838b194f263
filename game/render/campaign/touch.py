"""The screen of a player who steers a critter: each texture is a symbol, and only rewards show what it means."""

from collections.abc import Callable, Mapping, Sequence

import pygame
from pygame import FRect

from ...sim.critters.things import texture_names
from ..critters.senses_tab import draw_surroundings, layout_of
from ..toolkit import art, theme, widgets
from ..toolkit.actions import Call
from ..toolkit.pen import Pen
from ..toolkit.widgets import counted, reward_text

# All in one colour, and none of them like a plant or a rock.
_SHAPES = (
    "",
    '<circle cx="50" cy="50" r="32"/><circle cx="50" cy="50" r="10"/>',
    '<path d="M50 16L85 78H15Z"/>',
    '<path d="M22 22L78 78M78 22L22 78"/>',
    '<path d="M14 36q12-16 24 0t24 0t24 0M14 66q12-16 24 0t24 0t24 0"/>',
    '<rect x="22" y="22" width="56" height="56" rx="4"/>',
)
_PAINT = f'fill="none" stroke="{art.css(theme.TEXT)}" stroke-width="9" stroke-linecap="round" stroke-linejoin="round"'
KEYS = (("Up", "move"), ("Left", "turn left"), ("Right", "turn right"), ("Down", "turn round"))


def _symbol(number: int, size: int) -> pygame.Surface:
    return art.vector(f'<g transform="scale({size / 100})" {_PAINT}>{_SHAPES[number]}</g>', size, size)


def draw_touch(
    pen: Pen, rect: FRect, symbols: Mapping[int, int], reward: float | None, status: str, act: Callable[[int], object]
) -> None:
    """Draw the felt cells. A click on one of the six nearest turns to it, or moves into the one in front."""
    inside = widgets.card(pen, rect)
    room = inside.inflate(-260, 0)
    draw_surroundings(pen, room, symbols)
    radius, centres = layout_of(room, symbols)
    for cell, symbol in symbols.items():
        pen.stamp(_symbol(symbol, round(radius * pen.scale)), centres[cell])
    for cell in range(6):
        pen.hot(FRect(0, 0, 1.5 * radius, 1.7 * radius).move_to(center=centres[cell]), Call(act, cell))
    for row, (key, meaning) in enumerate(KEYS):
        y = inside.bottom - 98 + 28 * row
        widgets.key_cap(pen, (inside.x, y), key)
        pen.text(meaning, (inside.x + 56, y), 12.5, theme.MUTED)
    pen.text("Or click a cell,", (inside.right, inside.bottom - 32), 12.5, theme.MUTED, "midright")
    pen.text("to face it in one step", (inside.right, inside.bottom - 14), 12.5, theme.MUTED, "midright")
    pen.text(status, (inside.x, inside.y + 14), 15, theme.MUTED)
    if reward is not None:
        pen.text("Last reward", (inside.right, inside.y + 12), 12, theme.MUTED, "midright")
        pen.text(reward_text(reward), (inside.right, inside.y + 42), 30, _colour_of(reward), "midright", "bold")


def _colour_of(reward: float) -> theme.Colour:
    return theme.GOOD if reward > 0 else theme.BAD if reward < -0.5 else theme.MUTED


def draw_memories(
    pen: Pen, rect: FRect, symbols: Sequence[int], rewards: Mapping[int, list[float]], reveals: bool
) -> None:
    """Draw the mean reward of each texture so far. The rows are in the symbols' order, which gives nothing away."""
    inside = widgets.card(pen, rect, "What each step gave you")
    pitch = min(48, inside.h / len(symbols))
    for row, symbol in enumerate(sorted(symbols)):
        y, texture = inside.y + (row + 0.5) * pitch, symbols.index(symbol)
        pen.box(FRect(inside.x, y - 16, 32, 32), theme.GRASS[1], 7)
        pen.stamp(_symbol(symbol, round(26 * pen.scale)), (inside.x + 16, y))
        memory = rewards.get(texture)
        story = f"tried {counted(len(memory), 'time')}" if memory else "not tried"
        if reveals:
            story = f"{texture_names(len(symbols))[texture]}, {story}"
        pen.text(story, (inside.x + 46, y), 13.5, theme.TEXT if memory else theme.MUTED)
        mean = sum(memory) / len(memory) if memory else None
        colour = theme.FAINT if mean is None else _colour_of(mean)
        pen.text("?" if mean is None else reward_text(mean), (inside.right, y), 18, colour, "midright", "bold")
