"""A maze being played, and the edits to it."""

from typing import Any

from ...sim.level import Level, MazeLevel
from ...sim.maze.run import MazeRun
from ...sim.simulation import Simulation
from .painting import Edit, back_to, mazes_of
from .trial_session import TrialSession


class MazeSession(TrialSession[MazeRun]):
    design: MazeLevel

    def _adopt(self, run: Simulation[Any]) -> None:
        super()._adopt(run)
        self._edited_at: dict[str, int] = {}  # for each setting that the editor has changed, the latest step it did

    @property
    def is_proved(self) -> bool:
        return self.run.proved

    def edit(self, edit: Edit) -> None:
        """Change the level itself, and the run along with it."""
        design, level = edit.applied_to(self.design), edit.applied_to(self.run.level)
        if design != self.design or level != self.run.level:
            self.checked(level)
            self.change_run(level)
            self._edited_at |= dict.fromkeys(edit.settings, self.run.steps)
            self.redesign(design)

    def checked(self, level: Level) -> Level:
        assert isinstance(level, MazeLevel)
        if self.run.own_learner and self.run.learner.COUNTS_STEPS:
            level.check_steps_can_be_counted("a Robot")
        return level

    def _rewound_keys(self) -> list[str]:
        return [key for key, step in self._edited_at.items() if step > self.run.steps]

    def tweaks(self) -> dict[str, Any]:
        """Return the sliders' changes, without edits that have been rewound or a learner that the level chose."""
        ignored = self._rewound_keys()
        if "learner" not in self.run.level.settings.model_fields_set:
            ignored.append("learner")
        return {key: value for key, value in super().tweaks().items() if key not in ignored}

    def _restore_edits(self) -> None:
        run, keys = self.run, self._rewound_keys()
        if keys or mazes_of(run.level) != mazes_of(self.design):
            run.change(back_to(self.design, keys).applied_to(run.level))
            self._edited_at |= dict.fromkeys(keys, run.steps)
            self.note_change()
