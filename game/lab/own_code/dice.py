"""Students roll dice with `random.random()` and `np.random.rand()`, whose state is global.

So that runs repeat, rewind and race exactly, each has its own state for both, which is swapped in for its calls.
"""

import random
from typing import Any, ClassVar, Self

import numpy as np

DiceState = tuple[Any, Any]


def _read() -> DiceState:
    return random.getstate(), np.random.get_state(legacy=False)


def _write(state: DiceState) -> None:
    random.setstate(state[0])
    np.random.set_state(state[1])


class GlobalDice:
    user: ClassVar["GlobalDice | None"] = None  # whose state is in the global dice now

    def __init__(self, seed: int) -> None:
        seed = random.Random(seed).getrandbits(32)  # so that they do not roll as `settings.random` does
        # While these dice are in use, this holds the state that they replaced.
        self._put_aside: DiceState = random.Random(seed).getstate(), np.random.RandomState(seed).get_state()
        self.is_in_use = False

    def use(self) -> None:
        put_dice_back()
        self.swap()

    def swap(self) -> None:
        coming, self._put_aside = self._put_aside, _read()
        _write(coming)
        self.is_in_use = not self.is_in_use
        GlobalDice.user = self if self.is_in_use else None

    def __deepcopy__(self, _memo: object) -> Self:
        twin = object.__new__(type(self))
        twin._put_aside, twin.is_in_use = _read() if self.is_in_use else self._put_aside, False
        return twin


def put_dice_back() -> None:
    """Give the global dice back to the program around the run, as it left them."""
    if GlobalDice.user:
        GlobalDice.user.swap()
