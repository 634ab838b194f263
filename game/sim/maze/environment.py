"""What a learner acts in, one trial after another: a grid, or a task. States and actions are numbered from 0."""

from ..engine.kernels import kernel
from ..engine.state import Array, Struct

Outcome = tuple[int, float, bool]  # the next state, the reward, and whether the trial ended


class Environment(Struct):
    rng: Array
    starts_at_goal: bool  # then a trial takes no steps

    def reset(self) -> int:
        """Begin a trial, and return its first state."""
        raise NotImplementedError

    def step(self, state: int, action: int) -> Outcome:
        raise NotImplementedError

    @kernel
    def is_truncated(self) -> bool:
        """Return whether the environment itself has cut the trial short. That is not the same as ending it."""
        return False
