"""The instances of a user's class that play in a run."""

from types import SimpleNamespace
from typing import Any, Self

from ...sim.learner import Learner, SettingValues
from .calls import Caller, LearnerError
from .copying import quick_copy
from .learner_file import LearnerFile


class UsersObjects:
    """Instances of a user's class, each with the `settings` that it was given."""

    def __init__(self, file: LearnerFile, name: str, settings: list[SimpleNamespace]) -> None:
        users_class = file.find_class(name)
        self.file, self.settings = Caller(file, file.seed), settings
        self.instances = [self.file.call(users_class, each) for each in settings]

    def update_settings(self, rates: dict[str, float]) -> None:
        for each in self.settings:
            vars(each).update(rates)

    def __deepcopy__(self, _memo: dict[int, Any]) -> Self:
        """Rewinding, racing and onlookers all need copies."""
        twin = object.__new__(type(self))
        try:
            vars(twin).update(quick_copy(vars(self)))
        except Exception as error:
            raise LearnerError(f"{self.file.path}: this needs a learner that can be copied ({error})") from None
        return twin


def rates_for(learner: type[Learner], settings: SettingValues) -> dict[str, float]:
    return {key: settings.value(key) for key in learner.OTHER_SETTINGS}
