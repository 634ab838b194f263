"""Defines the colours. No meaning rests on red against green, and every ramp also runs from dark to light."""

import numpy as np
from numpy.typing import NDArray

Colour = tuple[int, int, int]

BACKGROUND = (17, 21, 28)
CARD = (27, 33, 44)
WELL = (36, 43, 56)
CONTROL = (48, 57, 73)
CONTROL_LIT = (66, 78, 99)
TEXT = (232, 237, 244)
MUTED = (155, 166, 184)
FAINT = (104, 116, 136)
INK = (16, 20, 27)
ACCENT = (255, 184, 77)
ACCENT_LIT = (255, 203, 122)
GOOD = (95, 211, 154)
BAD = (255, 138, 112)
LINE = (112, 174, 255)
SHARED = (255, 121, 198)
WALL = (228, 234, 242)
BLOCK = (88, 99, 119)
CHASM = (10, 13, 18)
ICE = (72, 116, 152)
WIND = (200, 232, 255)
CHANGE = (255, 150, 208)
GRASS = ((42, 68, 56), (46, 74, 59), (39, 64, 53))
SOIL = (88, 82, 48)

TEAMS: dict[str, Colour] = {
    "coral": (244, 132, 102),
    "sky": (104, 182, 255),
    "gold": (244, 211, 94),
    "orchid": (226, 143, 221),
    "white": (226, 230, 238),
    "teal": (64, 200, 200),
    "predator": (222, 62, 92),
}
# By thing: empty, plant, rock, critter, poison, predator.
THINGS = (GRASS[0], (70, 160, 108), (112, 121, 139), TEAMS["coral"], (168, 107, 232), TEAMS["predator"])
# By action: move, the five turns, rest.
ACTIONS = (ACCENT, (150, 204, 255), (104, 164, 240), (72, 122, 208), (124, 112, 220), (180, 160, 250), FAINT)


def _ramp(*stops: Colour) -> NDArray[np.uint8]:
    places, channels = np.linspace(0, 255, len(stops)), np.array(stops).T
    return np.stack([np.interp(np.arange(256), places, channel) for channel in channels], axis=1).astype(np.uint8)


# After viridis, by Stéfan van der Walt and Nathaniel Smith: light is near the goal.
STEPS_RAMP = _ramp((246, 230, 98), (104, 200, 112), (36, 146, 140), (56, 86, 142), (68, 34, 104))
VISITS_RAMP = _ramp((34, 56, 100), (52, 112, 190), (124, 190, 246), (232, 245, 255))
ERROR_RAMP = _ramp((52, 60, 92), (140, 62, 116), (226, 104, 84), (255, 214, 140))
WEIGHT_RAMP = _ramp((88, 160, 255), (52, 88, 146), WELL, (146, 98, 54), (255, 166, 64))


def shades(share: NDArray[np.floating], ramp: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Look up the ramp's colour for each number from 0 to 1."""
    return ramp[(np.clip(np.nan_to_num(share), 0, 1) * 255).astype(np.uint8)]


def mix(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue
