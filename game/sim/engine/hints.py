"""Plain Python functions that also tell the compiler something. They change only the speed.

Without one of them, the learners that use it run at this share of their speed: `index` 0.78 to 0.97, `mod` 0.70 to
0.79, `rarely` 0.86, `usually` 0.86 to 0.93, and prefetching 0.27 to 0.81.
"""

from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")


def index(number: Any) -> int:
    """`int(number)`, for one from 0 to 2³² − 1. Compiled code then skips Python's test for `array[-1]`."""
    return int(number)


def mod(number: Any, size: int) -> int:
    """`number % size`, for a number that is usually in range already. Compiled code then skips the division."""
    return int(number) % size


def rarely(condition: Any) -> bool:
    """`bool(condition)`. Compiled code is arranged for the case in which it is false."""
    return bool(condition)


def usually(condition: bool, function: Callable[..., Value], *args: Any) -> Value:
    """`function(*args)`. Compiled code has a second copy of the function, optimised for when the condition holds."""
    return function(*args)


def prefetch(array: Any, place: int) -> None:
    """Do nothing. Compiled code asks the processor to load `array.flat[place]` into its cache."""


def prefetch_weights(struct: Any, row: int) -> None:
    """Do nothing. Compiled code prefetches that row of each `Weights` field."""
