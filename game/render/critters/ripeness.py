"""Where a plant is ripe only beside another: from which sides it can be eaten, and how that looks."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pygame

from ...sim.critters.hexes import TOUCH_OFFSETS
from ...sim.critters.things import PLANT, POISON, ROCK
from ..toolkit import art, theme

BERRY = (255, 214, 92)
_UNRIPE_TINT = (190, 140, 170)  # multiplied into the leaves, it leaves them dull


def is_ripe_for_eater(ring: Sequence[int], cell: int) -> bool:
    """Whether the plant in one of the six cells around an eater is ripe, once the eater has turned to it."""
    return (ring[(cell - 1) % 6] == PLANT) != (ring[(cell + 1) % 6] == PLANT)


def ripe_sides(grid: Any, cells: Any) -> Any:
    """For each (row, column), a bit for each heading that leads to a place where an eater would find it ripe."""
    offsets = TOUCH_OFFSETS[cells[:, 0] % 2, 0, :6]
    around = (cells[:, None] + offsets) % grid.shape
    things = grid[around[..., 0], around[..., 1]]
    is_plant = things == PLANT
    is_ripe = np.roll(is_plant, 1, axis=1) != np.roll(is_plant, -1, axis=1)
    has_room = ~np.isin(things, (PLANT, POISON, ROCK))
    return (is_ripe & has_room) @ (1 << np.arange(6))


@lru_cache(maxsize=512)
def plant_sprite(name: str, size: int, sides: int) -> pygame.Surface:
    """A berry on each side from which it is ripe. With none, it is small and dull."""
    image = pygame.Surface((size, size), pygame.SRCALPHA)
    art.stamp(image, art.sprite(name, round(size * (0.9 if sides else 0.72))), (size / 2, size / 2))
    if not sides:
        image.fill(_UNRIPE_TINT, special_flags=pygame.BLEND_RGB_MULT)
    berries = ""
    for side in range(6):
        if sides >> side & 1:
            x, y = (size * (0.5 + 0.37 * axis(side * math.pi / 3)) for axis in (math.cos, math.sin))
            paint = f'fill="{art.css(BERRY)}" stroke="{art.css(theme.INK)}" stroke-width="{size / 40}"'
            berries += f'<circle cx="{x}" cy="{y}" r="{size * 0.105}" {paint}/>'
    image.blit(art.vector(berries, size, size), (0, 0))
    return image
