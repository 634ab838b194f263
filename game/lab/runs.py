"""A run without a window, to its end."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from ..errors import InputError
from ..sim.critters.run import WorldRun
from ..sim.critters.teams import teams_of
from ..sim.critters.things import CRITTER
from ..sim.engine.background import is_compiling
from ..sim.level import WorldLevel
from ..sim.maze.run import MazeRun
from ..sim.maze.trial_run import TrialRun
from ..sim.simulation import Simulation, Summary
from .own_code.global_state import restore_globals

WORLD_STEPS = 10_000
TRIALS_WITHOUT_PROOF = 1_000
SLICE_SECONDS = 0.1
MOST_UNCOMPILED_STEPS = 16  # in a batch. A run may have changed to a learner that is not compiled yet


@dataclass(frozen=True)
class Finish:
    """Where a run ends: at a trial, at a step, or at the proof."""

    trials: int | None = None
    steps: int | None = None
    proof: bool = False

    @classmethod
    def after(cls, run: Simulation[Any], trials: int | None = None, steps: int | None = None) -> "Finish":
        """Return the finish after so many more trials or steps. With neither, it is the default for the level."""
        if not isinstance(run, TrialRun):
            if trials is not None:
                raise InputError("a world has no trials: use --steps")
            return cls(steps=run.steps + (WORLD_STEPS if steps is None else steps))
        if steps is not None:
            return cls(steps=run.steps + steps)
        if trials is None and isinstance(run, MazeRun) and not run.why_no_proof():
            return cls(trials=_last_trial_for(run), proof=True)
        return cls(trials=run.trials + (TRIALS_WITHOUT_PROOF if trials is None else trials))

    def or_sooner(self, other: "Finish") -> "Finish":
        def least(*bounds: int | None) -> int | None:
            return min((bound for bound in bounds if bound is not None), default=None)

        return Finish(least(self.trials, other.trials), least(self.steps, other.steps), self.proof or other.proof)

    def is_reached(self, run: Simulation[Any]) -> bool:
        if self.steps is not None and run.steps >= self.steps:
            return True
        if not isinstance(run, TrialRun):
            return False
        if self.proof and run.proved:
            return True
        return run.has_nowhere_to_go if self.trials is None else run.trials >= self.trials

    def advance(self, run: Simulation[Any], steps: int) -> bool:
        """Take steps, but none past the finish. False once it is reached, or the run has halted."""
        if self.steps is not None:
            steps = max(0, min(steps, self.steps - run.steps))
        if isinstance(run, TrialRun):
            run.advance(steps, self.trials, self.proof)
        else:
            run.advance(steps)
        return not (self.is_reached(run) or run.halt)

    def share_done(self, run: Simulation[Any]) -> float:
        if self.steps is not None:
            return run.steps / max(1, self.steps)
        if self.trials is not None and isinstance(run, TrialRun):
            return run.trials / max(1, self.trials)
        assert isinstance(run, MazeRun)
        return (run.value_at(run.maze.start) or 0) / (run.answers.shortest or 1)


def _last_trial_for(run: MazeRun) -> int | None:
    """Return the trial at which to give up on a user's robot, which may never reach its proof."""
    if not run.own_learner:
        return None
    ample = math.ceil(3 * run.maze.exits.size / max(0.001, run.level.settings.value("learning_rate")))
    return run.trials + max(TRIALS_WITHOUT_PROOF, ample)


def play_out(run: Simulation[Any], finish: Finish, keep_going: Callable[[], bool] = lambda: True) -> Summary:
    """Run to the finish, and return the fields of `run --json`. `keep_going` is called about ten times a second."""
    run.warm_up()
    pacer, began = Pacer(), perf_counter()
    try:
        while not (finish.is_reached(run) or run.halt) and keep_going():
            pacer.spend(SLICE_SECONDS, lambda steps: finish.advance(run, steps))
    finally:
        restore_globals()
    seconds = perf_counter() - began
    return run.summary() | {"digest": run.digest(), "seconds": round(seconds, 6)}


class Pacer:
    def __init__(self) -> None:
        self._batch = 1
        self._seconds_per_step = 1.0

    def spend(self, seconds: float, advance: Callable[[int], bool]) -> None:
        """Call `advance(steps)` until the time is up, or it returns False."""
        deadline = perf_counter() + seconds
        while True:
            began = perf_counter()
            # Half of what seems to fit, and never a great leap: a step may suddenly cost more.
            fits = int((deadline - began) / self._seconds_per_step / 2)
            steps = max(1, min(fits, 4 * self._batch, MOST_UNCOMPILED_STEPS if is_compiling() else fits))
            if not advance(steps):
                return
            ended = perf_counter()
            seconds_per_step = max(ended - began, 1e-7) / steps
            # A small batch is mostly overhead, so it is believed only if it was quicker. Otherwise, one hold-up
            # would keep every later batch small.
            is_reliable = steps >= self._batch or seconds_per_step < self._seconds_per_step
            if is_reliable or fits < 1 or ended > deadline:
                self._batch, self._seconds_per_step = steps, seconds_per_step
            if deadline - ended < seconds / 16:
                return


STEPS, MOST_CRITTER_STEPS = 2000, 1_000_000


def random_baseline(level: WorldLevel) -> WorldRun | None:
    """Run a world with critters that act at random. Return None while that would be slow: ask again later."""
    settings = level.settings
    plain = {"learner": "random", "groups": (), "critters": settings.critter_count}
    if settings.life and settings.groups:  # as one group, they need the room that they had as several
        room = sum(team.slots for team in teams_of(settings) if team.kind == CRITTER)
        plain["life"] = settings.life.model_copy(update={"max_critters": room or None})
    run = WorldRun(WorldLevel(settings.model_copy(update=plain)))
    run.warm_up()
    if is_compiling():
        return None
    run.advance(min(STEPS, MOST_CRITTER_STEPS // max(1, len(run.world.bodies))))
    return run
