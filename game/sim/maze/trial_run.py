"""What the run of a grid and the run of a task have in common: one learner, taking one trial after another."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...errors import InputError
from ..engine.history import History
from ..engine.state import Array, Record, Role, copy_matching
from ..settings import Settings
from ..simulation import Simulation, Summary
from .answers import Answers, SomeLevel, answers_for
from .environment import Environment
from .learner import NO_ACTION, GridSetup, MazeLearner
from .model import Transition
from .scoreboard import CUT, LENGTH, RETURN, ReturnsLog, Scoreboard
from .solver import Solver
from .trials import NEVER, Proof, TrialState, run_trials

FOREVER = 2**62
Window = Any  # an index into an array of the level's shape, such as some rows and columns
WHOLE: Window = ...
ERROR_POINTS = 100


class TrialRun(Simulation[SomeLevel]):
    stage = 0  # how many of the level's changes have happened
    CURVES = {"last_trial_steps": "trial", "mean_return": "trial", "trials": "step", "total_reward": "step"}
    CURVES |= {"value_error": "trial"}
    state: TrialState
    answers: Answers[SomeLevel]

    def __init__(
        self,
        level: SomeLevel,
        environment: Environment,
        own_learner: Callable[[GridSetup], MazeLearner] | None,
        room: int,
    ) -> None:
        """Start a run. `room` is the size of the learner's memory, which may have grown before it was saved."""
        self.level, self.first_level, self.own_learner = level, level, own_learner
        self.returns_log: ReturnsLog | None = None
        self.answers, learner = answers_for(self.now), self._new_learner(room)
        with np.errstate(over="ignore"):  # the random number generator overflows on purpose
            scoreboard = Scoreboard.create(int(np.prod(level.shape)), environment.reset())
        self.state = TrialState(
            grid=environment, learner=learner, scoreboard=scoreboard, proof=self._new_proof(learner)
        )

    def _setup(self) -> GridSetup:
        level, shape = self.level, self.level.shape
        generator, columns = np.random.default_rng(level.settings.seed), shape[-1] if len(shape) == 2 else 0
        return GridSetup(level.settings, generator, int(np.prod(shape)), len(level.action_names), columns)

    def _new_learner(self, room: int = 0) -> MazeLearner:
        create = self.own_learner or self.level.settings.learner_class.create
        return create(replace(self._setup(), room=room))

    def _new_proof(self, learner: MazeLearner) -> Proof:
        return Proof.create(is_possible=False)

    def _learner_after(self, old: Settings) -> MazeLearner:
        """Return the learner for the new settings. Another kind starts with what it can use, such as the Q table."""
        new = self.level.settings
        fixed = [key for key in new.keys_for_learners() if key in type(old).model_fields and not new.about(key).live]
        changed = [key for key in fixed if getattr(old, key) != getattr(new, key)]
        is_resized = any(not self.learner.IS_USERS or self.learner.reads(key) or key in new.OWN for key in changed)
        if not is_resized and old.learner == new.learner:
            return self.learner.tuned(new)
        learner = self._new_learner()
        if not is_resized:
            learner.take_over_from(self.learner)
        if learner.COUNTS_STEPS != self.learner.COUNTS_STEPS:  # nothing carries over, so no state is known
            self.state.scoreboard.visits[:] = 0
        copy_matching(self._new_proof(learner), self.state.proof, [Role.STATE])
        return learner

    @property
    def now(self) -> SomeLevel:
        """The level as it stands, after any changes that have happened so far."""
        return self.level

    @property
    def learner(self) -> MazeLearner:
        return self.state.learner

    @property
    def score(self) -> Record:
        return self.state.scoreboard.score

    @property
    def proof(self) -> Record:
        return self.state.proof.facts

    @property
    def steps(self) -> int:
        return int(self.score["steps"])

    @property
    def trials(self) -> int:
        return int(self.score["trials"])

    @property
    def proved(self) -> bool:
        return bool(self.proof["trial"] != NEVER)

    def why_no_proof(self) -> str | None:
        """Return what rules out a proof of the shortest path, or None if nothing does."""
        return "This learner cannot prove a path: its values may exceed the true distance."

    @property
    def is_sweeping(self) -> bool:
        """Whether the next step is a sweep of dynamic programming, in which the agent stands still."""
        return isinstance(self.learner, Solver) and not self.learner.progress.is_finished

    @property
    def halt(self) -> str | None:
        return (self.answers.why_unbounded if self.is_sweeping else None) or self.learner.why_halted()

    @property
    def has_nowhere_to_go(self) -> bool:
        """Whether the start is a goal, and a trial of no steps has shown that."""
        score = self.score
        return bool(self.state.grid.starts_at_goal and score.trials and not (score.length or score.last_length))

    # Going on.

    @property
    def next_change(self) -> int:
        """The step at which the level's next grid takes over."""
        return FOREVER

    def advance(self, steps: int, last_trial: int | None = None, until_proved: bool = False) -> None:
        """Take so many steps, but stop at the end of `last_trial`, or at the proof if asked to."""
        last_step = min(self.steps + steps, FOREVER)
        # Where the start is a goal, a trial takes no steps. One of those is enough, unless more are asked for.
        most_trials = min(self.trials + steps + 1, FOREVER if last_trial is None else last_trial)
        while self.steps < last_step and self.trials < most_trials and not self.halt:
            if (until_proved and self.proved) or (last_trial is None and self.has_nowhere_to_go):
                return
            one_trial, next_change = last_trial is None and self.state.grid.starts_at_goal, self.next_change
            self._advance_to(min(last_step, next_change), self.trials + 1 if one_trial else most_trials, until_proved)
            if self.steps == next_change:
                self.change(self.level)

    def _advance_to(self, last_step: int, last_trial: int, until_proved: bool) -> None:
        state, learner = self.state, self.learner
        if isinstance(learner, Solver) and self.is_sweeping and self.steps < last_step:
            learner.sweep(self.answers.bounded_model)
            self.score.steps += 1
            return
        if self.returns_log:
            last_trial = self.returns_log.next_stop(last_trial)
        limits = self.level.step_limit, last_step, last_trial, until_proved
        run_trials(state.grid, learner, state.scoreboard, state.proof, *limits)
        if self.returns_log:
            self.returns_log.catch_up(state.scoreboard)
        if learner.needs_room():
            self.state = state.replace(learner=learner.with_more_room(self._setup()))

    def warm_up(self) -> None:
        self._advance_to(self.steps, self.trials, False)
        if isinstance(self.learner, Solver):
            self.learner.warm_up()
        if not self.halt and self.is_sweeping:
            _ = self.answers.bounded_model

    # For the window and the API. Each array has an entry for each state in the `window`.

    @cached_property
    def _states(self) -> Array:
        return np.arange(len(self.state.scoreboard.visits), dtype=np.int64).reshape(self.level.shape)

    @abstractmethod
    def transitions(self, state: int) -> dict[int, list[Transition]]:
        """Return the outcomes of each action in a state."""

    def visits(self, window: Window = WHOLE) -> Array:
        return self.state.scoreboard.visits.reshape(self.level.shape)[window]

    def has_learned(self, window: Window = WHOLE) -> Array:
        """Return the states for which the learner has more than its initial values."""
        stands, is_visited = self.now.can_stand[window], self.visits(window) > 0
        if self.learner.IS_USERS:  # it may start from anything, or learn about states where it has never been
            q = self.q_values(window)
            return is_visited | (self.learner.values(self._states[window]) != 0 if q is None else (q != 0).any(axis=-1))
        if isinstance(self.learner, Solver):
            return stands
        return stands & (is_visited | self.learner.has_generalised_to(self._states[window]))

    def values(self, window: Window = WHOLE) -> Array:
        """Return the learner's value for each state, or NaN where it has learned none."""
        return np.where(self.has_learned(window), self.learner.values(self._states[window]), np.nan)

    def q_values(self, window: Window = WHOLE) -> Array | None:
        return self.learner.q_values(self._states[window])

    def chances(self, window: Window = WHOLE) -> Array | None:
        return self.learner.chances(self._states[window])

    def highlight(self, window: Window = WHOLE) -> Array | None:
        return self.learner.highlight(self._states[window])

    def policy(self, window: Window = WHOLE) -> Array:
        """Return the learner's greedy action in each state, or NO_ACTION where no step is ever taken."""
        actions = self.learner.policy(self._states[window], self._safe_ways(window))
        return np.where(self.now.can_stand[window], actions, NO_ACTION)

    def _safe_ways(self, window: Window) -> Array:
        return np.zeros(0, np.uint8)  # only a robot in a grid looks at them

    @property
    def has_exact_values(self) -> bool:
        """Whether the summary compares the learner with the optimal values."""
        return self.answers.is_quick

    def greedy_value(self) -> float | None:
        return self.answers.value_of(self.policy())

    def value_error(self) -> float | None:
        """Return the root mean square error of the learner's values. A robot's steps count as rewards of −1."""
        if not self.has_exact_values or (self.learner.COUNTS_STEPS and not self.now.is_plain):
            return None
        values = np.nan_to_num(self.learner.values(self._states))
        return self.answers.error_of(-values if self.learner.COUNTS_STEPS else values)

    def summary(self) -> Summary:
        score, is_exact = self.score, self.has_exact_values
        return {
            "trials": self.trials,
            "steps": self.steps,
            "last_trial_steps": int(score.last_length) if self.trials else None,
            "reached": bool(score.reached) if self.trials else None,
            "cut_trials": int(score.cut_trials),
            "mean_return": self.state.scoreboard.sum_of_returns / self.trials if self.trials else None,
            "total_reward": self.state.scoreboard.total_reward,
            "greedy_value": self.greedy_value() if is_exact else None,
            "best_value": self.answers.best_value if is_exact else None,
            "value_error": self.value_error(),
        }

    def learning_curve(self, measure: str | None = None) -> tuple[Array, Array]:
        history: History = self.state.scoreboard.history
        measure = measure or next(iter(self.CURVES))
        if self.CURVES[measure] == "step":  # running totals: at the start, after each trial, and now
            lengths: Array = history.series(LENGTH)
            outside_trials: float = self.steps - self.score.length - lengths.sum()  # such as a solver's sweeps
            steps = np.array([0, *(outside_trials + lengths.cumsum()), self.steps], int)
            if measure == "trials":
                return steps, np.append(history.edges(), self.trials).astype(float)
            return steps, np.array([0, *history.series(RETURN).cumsum(), self.state.scoreboard.total_reward])
        if measure == "value_error":
            return self._error_curve()
        if measure == "mean_return":
            return history.means(history.series(RETURN))
        return history.means(np.where(history.series(CUT) > 0, np.nan, history.series(LENGTH)))

    def _error_curve(self) -> tuple[Array, Array]:
        """Measure `value_error` in a repeat of this run. Measuring it in every run would slow them all down."""
        again = type(self)(self.first_level, self.own_learner)  # type: ignore[arg-type, call-arg]
        trials, errors = np.unique(np.linspace(0, self.trials, ERROR_POINTS).round().astype(int)), []
        for trial in trials.tolist():
            again.advance(self.steps - again.steps, last_trial=trial)
            errors.append(again.value_error())
        again.advance(self.steps - again.steps)
        if again.digest() != self.digest():
            raise InputError("the curve of value_error needs a run that repeats exactly, with no change in mid-run")
        return trials, np.array(errors, float)

    def is_consistent(self) -> bool:
        return self.state.scoreboard.is_consistent() and self.learner.is_consistent()


AnyTrialRun = TrialRun[Any]
