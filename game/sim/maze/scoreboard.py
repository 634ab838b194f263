"""Watches a run from outside: where the robot is and has been, and how each trial went. No learner reads it."""

from array import array
from typing import Self

import numpy as np

from ...errors import InputError
from ..engine.history import History
from ..engine.kernels import kernel
from ..engine.state import Array, Record, Struct, record, within
from ..limits import MAX_RETURNS

TRAIL = 256
RECENT_TRIALS = 4096
LENGTH, RETURN, CUT = range(3)  # the history's channels. CUT adds up the trials that were cut short
MOST_STEPS = 2**61


class Scoreboard(Struct):
    score: Record
    visits: Array  # the steps taken from each state
    trail: Array  # the states that the latest trial left, in a ring
    recent_returns: Array  # each trial's, in a ring
    history: History

    @classmethod
    def create(cls, states: int, start: int) -> Self:
        score = record(
            steps=int,
            trials=int,
            cut_trials=int,
            state=int,
            length=int,  # the steps so far in this trial
            earned=float,  # and their rewards
            last_length=int,
            abandoned_return=float,  # the rewards of the trials that a change to the maze broke off
            end_state=int,  # where it was last carried back from, and how far it had walked
            end_length=int,
            reached=bool,  # the last trial ended, and was not cut short
        )
        score.state = start
        return cls(
            score=score,
            visits=np.zeros(states, np.int64),
            trail=np.zeros(TRAIL, np.int32),
            recent_returns=np.zeros(RECENT_TRIALS),
            history=History.empty(3),
        )

    @kernel
    def watch_step(self, state: int, length: int) -> None:
        """Record that the robot leaves `state`, after `length` steps of the trial."""
        self.visits[state] += 1
        self.trail[length % TRAIL] = state

    @kernel
    def end_trial(self, reached: bool) -> None:
        score = self.score
        self.history.record(LENGTH, float(score.length))
        self.history.record(RETURN, score.earned)
        if not reached:
            score.cut_trials += 1
            self.history.record(CUT, 1.0)
        self.history.next_sample()
        self.recent_returns[score.trials % RECENT_TRIALS] = score.earned
        score.trials += 1
        score.last_length, score.reached = score.length, reached

    @kernel
    def return_to_start(self, start: int) -> None:
        score = self.score
        score.end_state, score.end_length = score.state, score.length
        score.state, score.length, score.earned = start, 0, 0.0

    def abandon_trial(self, start: int) -> None:
        self.score.abandoned_return += self.score.earned
        self.return_to_start(start)

    @property
    def sum_of_returns(self) -> float:
        """The returns of all the trials so far, including those that were cut short."""
        return float(self.history.series(RETURN).sum())

    @property
    def total_reward(self) -> float:
        return float(self.sum_of_returns + self.score.abandoned_return + self.score.earned)

    def latest_states(self, most: int) -> list[int]:
        """Return the states of the latest trial, oldest first: as many as are remembered."""
        score = self.score
        has_just_ended = score.length == 0 and score.end_length > 0
        state, length = (score.end_state, score.end_length) if has_just_ended else (score.state, score.length)
        steps = np.arange(length - min(length, most - 1, TRAIL), length)
        return [*self.trail[steps % TRAIL].tolist(), int(state)]

    def latest_returns(self, most: int) -> Array:
        trials = int(self.score.trials)
        return self.recent_returns[np.arange(trials - min(trials, most, RECENT_TRIALS), trials) % RECENT_TRIALS]

    def is_consistent(self) -> bool:
        score = self.score
        return (
            within([score.steps, score.trials], 0, MOST_STEPS)
            and within([score.length, score.last_length, score.end_length], 0, score.steps)
            and within(score.cut_trials, 0, score.trials)
            and within([score.earned, score.abandoned_return], -1e100, 1e100)
            and within([score.state, score.end_state, *self.trail], 0, len(self.visits) - 1)
            and within(self.visits, 0, MOST_STEPS)
            and self.history.is_consistent()
        )


class ReturnsLog:
    def __init__(self) -> None:
        self._returns = array("d")
        self._is_too_long = False

    def next_stop(self, last_trial: int) -> int:
        """Return the last trial that may end before `catch_up` is called again."""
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
