"""How fast a try is shown: slow enough to follow at first, then ever quicker, and over in about the same time."""

import math
from functools import lru_cache

SHOW_SECONDS = 24
FIRST_SPEED, LEAST_SPEED = 5, 1.5  # steps a second
TOP_SPEED = 2  # times the mean speed, so that the end is neither a blur nor more than the machine can do


def speed_at(step: int, total: int) -> float:
    """It depends on the step alone, so pausing and rewinding do not upset it."""
    mean = total / SHOW_SECONDS
    if mean <= FIRST_SPEED:
        return max(mean, LEAST_SPEED)
    return min(FIRST_SPEED + _quickening(total) * step, TOP_SPEED * mean)


@lru_cache(maxsize=16)
def _quickening(total: int) -> float:
    """The speed that each step must add, for the show to end on time. It is found by halving."""
    low, high = 0.0, 10.0
    for _ in range(40):
        middle = (low + high) / 2
        if _seconds_taken(total, middle) > SHOW_SECONDS:
            low = middle
        else:
            high = middle
    return high


def _seconds_taken(total: int, quickening: float) -> float:
    """The speed grows as exp(quickening × seconds) until it is at the top, and stays there."""
    top = TOP_SPEED * total / SHOW_SECONDS
    climbing = min(total, (top - FIRST_SPEED) / quickening)
    return math.log1p(quickening * climbing / FIRST_SPEED) / quickening + (total - climbing) / top
