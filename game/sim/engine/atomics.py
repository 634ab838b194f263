"""What threads use to agree. In compiled code each is one indivisible step, and shows others all that came before it.

A `counter` is an array, of which only the first number counts. Plain Python never shares one between threads.
"""

from .state import Array


def read(counter: Array) -> int:
    return int(counter[0])


def add(counter: Array, amount: int) -> int:
    """Returns what the counter held before."""
    before = read(counter)
    counter[0] = before + amount
    return before


def raise_to(counter: Array, least: int) -> int:
    """Returns what the counter held before."""
    before = read(counter)
    counter[0] = max(before, least)
    return before


def give_way() -> None:
    """Does nothing. In compiled code, it lets any thread that is waiting for this core have it."""
