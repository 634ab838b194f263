"""The settings of a task. It shares the learners and their settings with a grid."""

from typing import TYPE_CHECKING

from ..maze.learner import MazeLearner
from ..registry import MAZE_LEARNERS
from ..schema import setting
from .common import Settings, with_settings_of
from .maze import MazeSettings

TASK_LEARNERS = {name: learner for name, learner in MAZE_LEARNERS.items() if not learner.NEEDS_GRID}

if TYPE_CHECKING:
    LearnerSettings = Settings
else:
    LearnerSettings = with_settings_of(TASK_LEARNERS.values())


class TaskSettings(LearnerSettings):
    KIND = "task"
    FAMILY = MazeLearner
    LEARNERS = TASK_LEARNERS

    learner: str = setting("q", "Which built-in learner plays.")
    learning_rate: float | None = MazeSettings.declaration_of("learning_rate")
    epsilon: float | None = MazeSettings.declaration_of("epsilon")
    initial_value: float | None = MazeSettings.declaration_of("initial_value")
    discount_rate: float = MazeSettings.declaration_of("discount_rate")
    step_limit: int | None = MazeSettings.declaration_of(
        "step_limit", "A trial is cut short after this many steps. Unset: the environment's own limit, or 10,000."
    )
    start: str | None = setting(None, "The state in which each trial begins. Unset: the first in `transitions`.")
