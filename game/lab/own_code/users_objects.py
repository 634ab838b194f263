"""The instances of a user's class that play in a run."""

from types import SimpleNamespace

from ...sim.learner import Learner, SettingValues
from .learner_file import LearnerFile, Wrapper


class UsersObjects(Wrapper):
    """Instances of a user's class, each with the `settings` that it was given."""

    def __init__(self, file: LearnerFile, name: str, settings: list[SimpleNamespace]) -> None:
        self.file, self.settings = file, settings
        users_class = file.find_class(name)
        self.instances = [file.call(users_class, each) for each in settings]

    def update_settings(self, rates: dict[str, float]) -> None:
        for each in self.settings:
            vars(each).update(rates)


def rates_for(learner: type[Learner], settings: SettingValues) -> dict[str, float]:
    return {key: settings.value(key) for key in learner.OTHER_SETTINGS}
