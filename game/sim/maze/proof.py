"""Watches for the trial that proves a path to be the shortest.

A robot that counts steps never predicts more than the true distance. So Pred(start) ≤ shortest ≤ the length of
any trial that arrives, and when the two ends meet, that trial has walked a shortest path.
"""

from typing import Self

from ..engine.kernels import kernel
from ..engine.state import Array, Record, Struct, record
from .learner import MazeLearner

NEVER = -1
ROUNDING = 0.01  # far too little to let a longer path through


class Proof(Struct):
    facts: Record

    @classmethod
    def create(cls, is_possible: bool) -> Self:
        facts = record(
            trial=int,  # the one that proved it, counted from 1; or NEVER
            step=int,
            length=int,
            is_possible=bool,  # no prediction exceeds the true distance
            is_clean_trial=bool,  # the maze has not changed during this trial
        )
        facts.trial, facts.is_possible, facts.is_clean_trial = NEVER, is_possible, True
        return cls(facts=facts)

    @kernel
    def watch_trial(self, learner: MazeLearner, start: int, score: Record) -> None:
        """A trial has just finished."""
        facts = self.facts
        may_prove = score.reached and facts.is_possible and facts.is_clean_trial and facts.trial == NEVER
        if may_prove and score.last_length - learner.fewest_steps(start) < 0.5:
            facts.trial, facts.step, facts.length = score.trials, score.steps, score.last_length
        facts.is_clean_trial = True

    def audit(self, predictions: Array, distances: Array, shortest: int | None) -> None:
        """A user's robot may break the promise that the proof rests on. If it has, the proof is withdrawn for good."""
        is_kept = (predictions <= distances + ROUNDING) | (distances < 0)
        if not (is_kept.all() and self.facts.length == shortest):
            self.facts.trial, self.facts.is_possible = NEVER, False
