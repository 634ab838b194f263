"""Plain Python functions that also tell the compiler something. Read each as its one line says."""

from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")


def index(number: Any) -> int:
    """`int(number)`, for one from 0 to 2³² − 1. Told so, compiled code skips Python's test for `array[-1]`."""
    return int(number)


def mod(number: Any, size: int) -> int:
    """`number % size`, for a number that is usually in range already. Compiled code then skips the division."""
    return int(number) % size


def inverse_of(size: int) -> int:
    """2⁶⁴ / size, rounded up and wrapped round into 64 bits with a sign."""
    return ((2**64 - 1) // size + 1 + 2**63) % 2**64 - 2**63


def remainder(number: Any, size: int, inverse: int) -> int:
    """`number % size`, both from 0 to 2³² − 1. Compiled code multiplies by `inverse_of(size)`, and need not divide."""
    return int(number) % size


def rarely(condition: Any) -> bool:
    """`bool(condition)`. Compiled code keeps the processor's registers for when it is false."""
    return bool(condition)


def either(condition: Any, if_true: Value, if_false: Value) -> Value:
    """`if_true if condition else if_false`, where the processor would often guess wrong. It then waits to know."""
    return if_true if condition else if_false


def assume(condition: bool) -> None:
    """`assert condition`. Compiled code takes it on trust, and may be the quicker for knowing it."""
    assert condition


def prefetch(array: Any, place: int) -> None:
    """Does nothing. Compiled code has the processor fetch `array[place]`, which may even be out of bounds."""


def usually(condition: bool, function: Callable[..., Value], *args: Any) -> Value:
    """`function(*args)`. Compiled code has a second copy of it, made for when the condition holds."""
    return function(*args)


def sum_over(function: Callable[..., int], items: tuple[Any, ...], *args: Any) -> int:
    """The sum of `function(item, number, *args)` over a tuple whose items may differ in type."""
    return sum(function(item, number, *args) for number, item in enumerate(items))
