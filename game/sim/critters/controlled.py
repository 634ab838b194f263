"""Critters whose actions come from outside, as from Gymnasium or the keyboard. To the world, they are a learner."""

import numpy as np

from ..engine.batch import Batch
from ..engine.hints import index
from ..engine.kernels import compiled, kernel
from ..engine.state import Array, Struct, sum_over
from ..learner import Fields
from .brains import NONE, Brains, TeamSetup
from .life import Life
from .tick import Team, Teams, run_ticks, sense
from .world import World

REWARD, ENERGY, ALIVE = range(3)


class Controlled(Brains):
    """Brains that do as they are told, and learn nothing."""

    actions: Array  # what each critter will do in its next step

    @classmethod
    def new_memory(cls, setup: TeamSetup) -> Fields:
        return super().new_memory(setup) | {"actions": np.zeros(setup.critters, np.uint8)}

    @kernel
    def step(self, critter: int, x: Array, reward: float) -> int:
        return self.actions[critter]


class ControlledWorld(Struct):
    """A world whose first team is controlled from outside."""

    world: World
    life: Life | None
    teams: Teams


class Controls(Struct):
    """The arrays through which Python drives a batch of worlds. Each has a row for each world."""

    skip: Array  # whether the world sits out the next step
    actions: Array  # (worlds, slots)
    # The rest are written after each step.
    inputs: Array  # (worlds, slots, inputs): what each critter senses
    reports: Array  # (worlds, 3, slots): REWARD, ENERGY and ALIVE
    diverged: Array  # whether the network of any other animal has diverged, which stops the world


@compiled
def step_worlds(worlds: Batch[ControlledWorld], controls: Controls) -> None:
    for number in range(len(controls.skip)):
        each = worlds[number]
        if not (controls.skip[number] or controls.diverged[number]):
            for slot in range(controls.actions.shape[1]):
                each.teams[0][0].actions[slot] = controls.actions[number, slot]  # type: ignore[attr-defined]
            run_ticks(each.world, each.life, each.teams, 1)
            report(worlds, controls, number)


@compiled
def report(worlds: Batch[ControlledWorld], controls: Controls, number: int) -> None:
    """Write what one world's controlled critters sense and have earned. The dead sense only empty cells."""
    world, teams, reports = worlds[number].world, worlds[number].teams, controls.reports[number]
    brains = teams[0][0]
    sense(world, 0, 1)
    for slot in range(controls.actions.shape[1]):
        body, felt, inputs = world.bodies[slot], world.felt[slot], controls.inputs[number, slot]
        reports[REWARD, slot], reports[ENERGY, slot], reports[ALIVE, slot] = body.reward, body.energy, body.alive
        inputs[:] = 0
        for cell in range(len(felt)):
            inputs[brains.active_input(cell, felt) if body.alive else index(cell * brains.textures)] = 1
    controls.diverged[number] = sum_over(_has_diverged, teams)


@kernel
def _has_diverged(team: Team, _: int) -> bool:
    return bool(team[0].divergence.critter != NONE)
