"""Many robots whose actions come from outside, as from Gymnasium. Each is in its own copy of a grid."""

from typing import Any

from ..engine.batch import Batch
from ..engine.hints import index
from ..engine.kernels import compiled, kernel
from ..engine.rng import normal_from
from ..engine.state import Array, Struct
from .grid import Grid


class Robots(Struct):
    # The level. A stage is the time between one change of its grid and the next.
    can_stand: Array  # (stages, states): whether a robot can take a step from there
    stage_ends: Array  # the step at which each stage ends
    slips: Array  # for each action, a record of the chance and the direction of each way that it may go
    # A row for each robot.
    states: Array
    stages: Array
    total_steps: Array
    last_chances: Array  # of the way that its last step went
    samples: Array  # random numbers from 0 to 1, drawn in advance from its own generator
    samples_used: Array

    @kernel
    def next_sample(self, robot: int) -> float:
        self.samples_used[robot] += 1
        return float(self.samples[robot, index(self.samples_used[robot] - 1)])


@kernel
def pick_outcome(sample: float, outcomes: Any) -> int:
    """Return which outcome a random number from 0 to 1 picks. The first item of each outcome is its chance."""
    picked = 0
    for number in range(len(outcomes) - 1):
        sample -= outcomes[number][0]
        picked += sample >= 0  # an `if` here is slow, since the processor cannot predict it
    return picked


@compiled
def step_robots(grids: Batch[Grid], robots: Robots, actions: Array, skip: Array, rewards: Array, ended: Array) -> None:
    """Take a step with each robot that is not skipped, and fill in the last two arrays. Each stage has a grid."""
    for robot in range(len(actions)):
        if skip[robot]:
            continue
        stage, state = index(robots.stages[robot]), index(robots.states[robot])
        grid = grids[stage]
        reward, done, chance = 0.0, True, 1.0
        if robots.can_stand[stage, state]:
            slips = robots.slips[index(actions[robot])]
            slip = slips[0 if len(slips) == 1 else index(pick_outcome(robots.next_sample(robot), slips))]
            state, reward, done = grid.move(state, index(slip["direction"]))
            chance = slip["chance"]
        if grid.reward_noise > 0:
            reward += grid.reward_noise * normal_from(robots.next_sample(robot), robots.next_sample(robot))
        robots.total_steps[robot] += 1
        if robots.total_steps[robot] == robots.stage_ends[stage]:
            robots.stages[robot] = stage + 1
            if not (done or robots.can_stand[stage + 1, state]):
                state = grids[stage + 1].start
        robots.states[robot], robots.last_chances[robot] = state, chance
        rewards[robot], ended[robot] = reward, done
