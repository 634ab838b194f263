"""The return of every trial, for those who ask. A run itself remembers only the latest, so as not to grow."""

from array import array

import numpy as np

from ...errors import InputError
from ..engine.state import Array
from ..limits import MAX_RETURNS
from .scoreboard import RECENT_TRIALS, Scoreboard


class ReturnsLog:
    def __init__(self) -> None:
        self._returns = array("d")
        self._is_too_long = False

    def next_stop(self, last_trial: int) -> int:
        """The last trial that may end before `catch_up` is called again."""
        return last_trial if self._is_too_long else min(last_trial, len(self._returns) + RECENT_TRIALS)

    def catch_up(self, scoreboard: Scoreboard) -> None:
        trials = int(scoreboard.score["trials"])
        self._is_too_long = trials > MAX_RETURNS
        if not self._is_too_long and (missing := trials - len(self._returns)):
            latest = scoreboard.latest_returns(missing)
            forgotten = np.full(missing - len(latest), np.nan)  # by a save
            self._returns.frombytes(forgotten.tobytes() + latest.tobytes())

    def all(self) -> Array:
        if self._is_too_long:
            raise InputError(f"the limit for returns() is {MAX_RETURNS:,} trials: use curve('mean_return')")
        return np.array(self._returns)
