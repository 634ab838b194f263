"""An agent learning a task."""

from collections.abc import Callable
from typing import Any, Self

from ..engine.state import Array, Record, within
from ..level import TaskLevel
from ..maze.answers import answers_for
from ..maze.learner import GridSetup, MazeLearner
from ..maze.model import Transition
from ..maze.solver import Solver
from ..maze.trial_run import TrialRun
from ..simulation import Summary, edits_the_run
from .steps import Driver, TableEnvironment, TaskEnvironment


class TaskRun(TrialRun[TaskLevel]):
    CURVES = {"mean_return": "trial"} | TrialRun.CURVES

    def __init__(
        self, level: TaskLevel, own_learner: Callable[[GridSetup], MazeLearner] | None = None, room: int = 0
    ) -> None:
        self.driver: Driver | None = None
        if level.task.outcomes is None and level.task.source:
            self.driver = Driver(level.task.source, level.settings.seed)
        common = TaskEnvironment.common_fields(level)
        super().__init__(
            level, self.driver.proxy(common) if self.driver else TableEnvironment.of(level), own_learner, room
        )

    @property
    def last_step(self) -> Record:
        """The state, action, reward, next_state and done of the latest step."""
        return self.state.grid.note  # type: ignore[attr-defined]

    def transitions(self, state: int) -> dict[int, list[Transition]]:
        return self.level.task.transitions(state)

    @property
    def has_exact_values(self) -> bool:
        return self.driver is None and super().has_exact_values

    def picture(self) -> Array | None:
        """Return the environment's own picture of the present state, if it has one."""
        source, action = self.level.task.source, int(self.last_step.action) if self.score.length else -1
        environment = self.driver.environment if self.driver else None
        return source.picture(int(self.score.state), action, environment) if source else None

    @edits_the_run
    def change(self, level: TaskLevel) -> None:
        old, self.level, self.answers = self.level, level, answers_for(level)
        self.state = self.state.replace(learner=self._learner_after(old.settings))
        if isinstance(self.learner, Solver) and not old.has_rules_of(level):
            self.learner.model_changed(self.answers.model)

    def summary(self) -> Summary:
        return {"states": len(self.level.task.states), "actions": len(self.level.task.actions)} | super().summary()

    def is_consistent(self) -> bool:
        task, last = self.level.task, self.last_step
        return (
            super().is_consistent()
            and bool(task.is_not_terminal[self.score.state])
            and within([last.state, last.next_state], 0, len(task.states) - 1)
            and 0 <= last.action < len(task.actions)
        )

    def snapshot(self) -> Any:
        twin: Self = super().snapshot()  # type: ignore[assignment]
        if isinstance(twin, TaskRun) and twin.driver:  # the copied proxy still calls the original's driver
            twin.state = twin.state.replace(grid=twin.driver.proxy(twin.state.grid._asdict()))
        return twin
