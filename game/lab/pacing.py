"""Compiled code hears neither Ctrl-C nor the mouse, so it runs in batches sized by the clock."""

from collections.abc import Callable
from time import perf_counter


class Pacer:
    def __init__(self) -> None:
        self._batch = 1
        self._seconds_per_step = 1.0

    def spend(self, seconds: float, advance: Callable[[int], bool]) -> None:
        """Call `advance(steps)` until the time is up, or it returns False."""
        deadline = perf_counter() + seconds
        while True:
            began = perf_counter()
            # Half of what seems to fit, and never a great leap: a step may suddenly cost more.
            fits = int((deadline - began) / self._seconds_per_step / 2)
            steps = max(1, min(fits, 4 * self._batch))
            if not advance(steps):
                return
            ended = perf_counter()
            seconds_per_step = max(ended - began, 1e-7) / steps
            # A small batch is mostly overhead, so it is believed only if it was quicker. Otherwise, one hold-up
            # would keep every later batch small.
            is_telling = steps >= self._batch or seconds_per_step < self._seconds_per_step
            if is_telling or fits < 1 or ended > deadline:
                self._batch, self._seconds_per_step = steps, seconds_per_step
            if deadline - ended < seconds / 16:
                return
