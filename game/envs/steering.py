"""Worlds whose first team is moved from outside. One compiled call steps them all."""

from typing import Any

import numpy as np

from ..errors import InputError
from ..sim.critters.run import WorldRun
from ..sim.critters.steered import PROGRESS, REPORTED, SteeredWorld, report
from ..sim.engine.batch import Batch

ACTIONS_MEAN = "an action is 0 to move, 1 to 5 to turn, or 6 to rest"


class Steering:
    """Fill in `actions`, give `worlds` to `step_worlds`, and read the rest. Each array has a row for each world."""

    def __init__(self, run: WorldRun, count: int = 1) -> None:
        """Every place holds this one run, until it is given its own."""
        slots, settings = run.teams[0].slots, run.level.settings
        self.runs = [run] * count
        self.resting = np.zeros(count, np.bool_)
        self.actions = np.zeros((count, slots), np.uint8)
        self.inputs = np.zeros((count, slots, settings.touch_cells * settings.textures), np.int8)
        self.reports = np.zeros((count, len(REPORTED), slots))
        self.progress = np.zeros((count, len(PROGRESS)), np.int64)
        self.worlds = Batch([self._joined(0, run)] * count)
        report(self.worlds, 0)

    def _joined(self, place: int, run: WorldRun) -> SteeredWorld:
        return SteeredWorld(
            world=run.world,
            life=run.life,
            teams=run.teams_in_tick(),
            is_resting=self.resting[place : place + 1],
            actions=self.actions[place],
            inputs=self.inputs[place],
            reports=self.reports[place],
            progress=self.progress[place],
        )

    def put(self, place: int, run: WorldRun) -> None:
        joined = self._joined(place, run)
        if run.teams[0].slots != self.actions.shape[1] or not self.worlds.takes(joined):
            raise InputError("reset() cannot change the kinds of learners in some worlds: give that to make_vec")
        self.runs[place], self.worlds[place] = run, joined
        report(self.worlds, place)

    def __reduce__(self) -> tuple[Any, ...]:
        """The worlds hold views of the arrays, which a plain copy would part."""
        return _steering_of, (self.runs,)


def _steering_of(runs: list[WorldRun]) -> Steering:
    steering = Steering(runs[0], len(runs))
    for place, run in enumerate(runs):
        steering.put(place, run)
    return steering
