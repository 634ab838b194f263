"""The loop in which a learner takes steps in a grid or a task, and the proof of a shortest path."""

from typing import Self

from ..engine.hints import index
from ..engine.kernels import compiled, kernel
from ..engine.state import Array, Record, Struct, record
from .environment import Environment
from .learner import MazeLearner
from .scoreboard import Scoreboard

NEVER = -1
ROUNDING = 0.01  # far too little to let a longer path through


class Proof(Struct):
    """Watches for the trial that proves a path to be the shortest.

    A robot that counts steps never predicts more than the true distance. So Pred(start) ≤ shortest ≤ the length of any
    trial that arrives. When the two bounds meet, that trial has walked a shortest path.
    """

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
        """Check whether the trial that has just finished is a proof."""
        facts = self.facts
        may_prove = score.reached and facts.is_possible and facts.is_clean_trial and facts.trial == NEVER
        if may_prove and score.last_length - learner.fewest_steps(start) < 0.5:
            facts.trial, facts.step, facts.length = score.trials, score.steps, score.last_length
        facts.is_clean_trial = True

    def audit(self, predictions: Array, distances: Array, shortest: int | None) -> None:
        """Withdraw the proof for good if a user's robot predicts more than the true distance anywhere."""
        is_kept = (predictions <= distances + ROUNDING) | (distances < 0)
        if not (is_kept.all() and self.facts.length == shortest):
            self.facts.trial, self.facts.is_possible = NEVER, False


class TrialState(Struct):
    grid: Environment  # saves know it by this name
    learner: MazeLearner
    scoreboard: Scoreboard
    proof: Proof


@compiled
def run_trials(
    env: Environment,
    learner: MazeLearner,
    scoreboard: Scoreboard,
    proof: Proof,
    step_limit: int,
    last_step: int,
    last_trial: int,
    until_proved: bool,
) -> None:
    """Go on until one of the bounds is met, or the learner's memory needs more room."""
    learner.check_shapes()
    score = scoreboard.score
    while score.trials < last_trial and score.steps < last_step:
        state, length, earned = index(score.state), score.length, score.earned
        longest = min(step_limit, length + last_step - score.steps)
        done = env.starts_at_goal and length == 0
        while not done and length < longest and not (env.is_truncated() or learner.needs_room()):
            scoreboard.watch_step(index(state), length)
            state, reward, done = learner.take_step(env, index(state))
            length += 1
            earned += reward
        score.steps += length - score.length
        score.state, score.length, score.earned = state, length, earned
        if not (done or length >= step_limit or env.is_truncated()):
            return

        scoreboard.end_trial(done)
        start = env.reset()
        proof.watch_trial(learner, start, score)
        scoreboard.return_to_start(start)
        learner.begin_trial()
        if until_proved and proof.facts.trial != NEVER:
            return
