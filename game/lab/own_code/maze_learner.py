"""What a user's `Robot` and `Agent` have in common."""

import random
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, Self

from ...sim.engine.callbacks import HasProxy
from ...sim.learner import SettingValues
from ...sim.maze.learner import GridSetup, MazeLearner
from .users_objects import UsersObjects, rates_for


class OwnMazeLearner(MazeLearner, HasProxy):
    TITLE = "Your learner"
    SUMMARY = "Your own code."
    IS_USERS = True

    user: UsersObjects

    @classmethod
    def new_settings(cls, setup: GridSetup, **sizes: int) -> SimpleNamespace:
        rates = rates_for(cls, setup.settings)
        return SimpleNamespace(random=random.Random(setup["seed"]), rng=setup.generator, **rates, **sizes)

    def supervise(self, loop: Callable[..., Any], *args: Any) -> Any:
        return self.user.supervise(loop, *args)

    def tuned(self, settings: SettingValues) -> Self:
        self.user.update_settings(rates_for(type(self), settings))
        self.note.forget()
        return self

    def trouble(self) -> str | None:
        return self.note.failure
