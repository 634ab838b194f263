"""How fast a try is shown: slow enough to follow at first, then ever quicker, and over in about the same time."""

import math

SHOW_SECONDS = 24
FIRST_SPEED, LEAST_SPEED = 5, 1.5  # steps a second
TOP_SPEED = 3  # times the mean speed, so that the end is neither a blur nor more than the machine can do


def speed_at(step: int, total: int) -> float:
    """It depends on the step alone, so pausing and rewinding do not upset it."""
    mean = total / SHOW_SECONDS
    if mean <= FIRST_SPEED:
        return max(mean, LEAST_SPEED)
    return min(FIRST_SPEED + _quickening(mean) * step, TOP_SPEED * mean)


def _quickening(mean: float) -> float:
    """The speed that each step adds. That makes the speed grow as exp(quickening × seconds), up to the top."""
    top = TOP_SPEED * mean
    # The climb takes ln(top / first) / quickening seconds, and covers (top − first) / quickening steps.
    # The rest of the steps, at top speed, must take the rest of the time.
    return (math.log(top / FIRST_SPEED) - 1 + FIRST_SPEED / top) / (SHOW_SECONDS * (1 - 1 / TOP_SPEED))
