"""Robots that are moved from outside, as by Gymnasium, each in its own copy of a grid."""

from typing import Any

from ..engine.batch import Batch
from ..engine.hints import index
from ..engine.kernels import compiled, kernel
from ..engine.rng import normal_from
from ..engine.state import Array, Struct
from .grid import Grid


class Robots(Struct):
    # The level.
    stands: Array  # (stages, states): whether a robot can take a step from there
    stage_ends: Array  # the step at which each stage gives way to the next
    ways: Array  # for each action, a record of the chance and the direction of each way that it may go
    step_limit: int
    # A row for each robot.
    states: Array
    stages: Array
    steps: Array  # in all of its trials
    trial_steps: Array
    last_chances: Array  # of the way that its last step went
    rolls: Array  # random numbers from 0 to 1, made ahead
    rolls_used: Array

    @kernel
    def roll(self, robot: int) -> float:
        self.rolls_used[robot] += 1
        return float(self.rolls[robot, index(self.rolls_used[robot] - 1)])


@kernel
def way_for(roll: float, ways: Any) -> int:
    """Which of several ways a roll from 0 to 1 picks. The first item of each is its chance."""
    last = len(ways) - 1
    for way in range(last):
        roll -= ways[way][0]
        if roll < 0:
            return way
    return last


@compiled
def step_robots(
    grids: Batch[Grid], robots: Robots, actions: Array, resting: Array, rewards: Array, ended: Array, cut_short: Array
) -> None:
    """A step for each robot that is not resting. There is a grid for each stage of the level."""
    for robot in range(len(actions)):
        if resting[robot]:
            continue
        stage, state = index(robots.stages[robot]), index(robots.states[robot])
        grid = grids[stage]
        reward, done, chance = 0.0, True, 1.0
        if robots.stands[stage, state]:
            ways = robots.ways[index(actions[robot])]
            way = ways[0 if len(ways) == 1 else index(way_for(robots.roll(robot), ways))]
            state, reward, done = grid.move(state, index(way["direction"]))
            chance = way["chance"]
        if grid.reward_noise > 0:
            reward += grid.reward_noise * normal_from(robots.roll(robot), robots.roll(robot))
        robots.steps[robot] += 1
        robots.trial_steps[robot] += 1
        if robots.steps[robot] == robots.stage_ends[stage]:
            robots.stages[robot] = stage + 1
            if not (done or robots.stands[stage + 1, state]):
                state = grids[stage + 1].start
        robots.states[robot], robots.last_chances[robot] = state, chance
        rewards[robot], ended[robot] = reward, done
        cut_short[robot] = robots.trial_steps[robot] >= robots.step_limit and not done
