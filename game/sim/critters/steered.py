"""Critters that are moved from outside, as by Gymnasium, through the same seam as any learner."""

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

REPORTED = REWARD, ENERGY, ALIVE = range(3)
PROGRESS = STEPS, DIVERGED = range(2)


class Steered(Brains):
    actions: Array  # what each is to do in its next step

    @classmethod
    def new_memory(cls, setup: TeamSetup) -> Fields:
        return super().new_memory(setup) | {"actions": np.zeros(setup.critters, np.uint8)}

    @kernel
    def step(self, critter: int, x: Array, reward: float) -> int:
        return self.actions[critter]


class SteeredWorld(Struct):
    """A world whose first team is `Steered`, and the arrays that it shares with whoever steers."""

    world: World
    life: Life | None
    teams: Teams
    # Read at each step.
    is_resting: Array  # one boolean: this world sits the step out
    actions: Array  # for each steered slot
    # Written after it.
    inputs: Array  # (slots, inputs): the exercise's inputs, as the next step will find them
    reports: Array  # (REPORTED, slots)
    progress: Array  # (PROGRESS,)


@compiled
def step_worlds(worlds: Batch[SteeredWorld]) -> None:
    for place in range(len(worlds)):
        each = worlds[place]
        if not each.is_resting[0]:
            steered = each.teams[0][0]
            for slot in range(len(each.actions)):
                steered.actions[slot] = each.actions[slot]  # type: ignore[attr-defined]
            if not each.progress[DIVERGED]:
                run_ticks(each.world, each.life, each.teams, 1)
            report(worlds, place)


@compiled
def report(worlds: Batch[SteeredWorld], place: int) -> None:
    """The dead feel nothing but empty cells."""
    each = worlds[place]
    world, textures = each.world, each.teams[0][0].textures
    sense(world, 0, 1)
    for slot in range(len(each.actions)):
        body, felt, inputs = world.bodies[slot], world.felt[slot], each.inputs[slot]
        each.reports[REWARD, slot], each.reports[ENERGY, slot] = body.reward, body.energy
        each.reports[ALIVE, slot] = body.alive
        for unit in range(len(inputs)):
            inputs[unit] = 0
        for cell in range(len(felt)):
            inputs[each.teams[0][0].lit_input(cell, felt) if body.alive else index(cell * textures)] = 1
    each.progress[STEPS] = world.now() - 1
    each.progress[DIVERGED] = sum_over(_has_diverged, each.teams)


@kernel
def _has_diverged(team: Team, _: int) -> bool:
    return bool(team[0].alarm.critter != NONE)
