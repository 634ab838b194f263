"""Plain Python functions that also tell the compiler something. Read each as its one line says."""

from collections.abc import Callable
from typing import Any


def index(number: Any) -> int:
    """`int(number)`, for one from 0 to 2³² − 1. Told so, compiled code skips Python's test for `array[-1]`."""
    return int(number)


def mod(number: Any, size: int) -> int:
    """`number % size`, for a number that is usually in range already. Compiled code then skips the division."""
    return int(number) % size


def rarely(condition: Any) -> bool:
    """`bool(condition)`. Compiled code keeps the processor's registers for when it is false."""
    return bool(condition)


def sum_over(function: Callable[..., int], items: tuple[Any, ...], *args: Any) -> int:
    """The sum of `function(item, number, *args)` over a tuple whose items may differ in type."""
    return sum(function(item, number, *args) for number, item in enumerate(items))
