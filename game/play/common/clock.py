"""How many steps each frame is owed, and how far the picture is through the last one."""

import math

SPEEDS = (1, 2, 4, 8, 15, 30, 60, 120, 250, 500, 1000, 3000, 10_000, 100_000, 1_000_000, math.inf)
SMOOTH_UP_TO = 30  # steps a second
SINGLE_STEP_SECONDS, LONGEST_STEP_SECONDS = 0.25, 0.7


class Clock:
    def __init__(self) -> None:
        self.speed: float = SPEEDS[0]
        self.paused = False
        self.phase = 1.0  # from 0, as a step begins to show, to 1
        self.rate = 0.0  # steps a second, as measured
        self._owed = self._counted = self._counted_seconds = 0.0
        self._duration, self._fell_short = SINGLE_STEP_SECONDS, False

    @property
    def notch(self) -> int:
        return next(notch for notch, speed in enumerate(SPEEDS) if speed >= self.speed)

    @property
    def is_behind(self) -> bool:
        """Whether the machine, and not the chosen speed, is the limit."""
        return not self.paused and self._fell_short

    def set_notch(self, notch: int) -> None:
        self.speed = SPEEDS[min(max(notch, 0), len(SPEEDS) - 1)]

    def due(self, seconds: float) -> int:
        """Steps that the machine cannot fit in are dropped, not saved up."""
        self.phase = min(1.0, self.phase + seconds / self._duration)
        if self.paused:
            return 0
        self._owed = min(self._owed + self.speed * max(seconds, 1e-9), 1e15)
        steps = int(self._owed + 1e-9)
        self._owed -= steps
        return steps

    def count(self, steps: int, due: int, seconds: float) -> None:
        self._fell_short = steps < due
        if steps and self.speed <= SMOOTH_UP_TO:
            self.phase, self._duration = 0.0, min(1 / self.speed, LONGEST_STEP_SECONDS)
        self._counted, self._counted_seconds = self._counted + steps, self._counted_seconds + seconds
        if self._counted_seconds > 0.5:
            self.rate = self._counted / self._counted_seconds
            self._counted = self._counted_seconds = 0.0

    def single_step(self) -> None:
        self.paused, self.phase, self._duration = True, 0.0, SINGLE_STEP_SECONDS
