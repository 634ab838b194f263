"""The solution that the player is putting together."""

from collections.abc import Callable
from typing import Any

from ...lab.campaign import measures
from ...lab.campaign.level_settings import challenge_of, value_of
from ...lab.campaign.solution import Solution, built
from ...levels.validation import with_settings
from ...render.toolkit.actions import Call
from ...render.toolkit.widgets import Button
from ...sim.level import Level


class Draft:
    def __init__(self, level: Level, solution: Solution, on_change: Callable[[bool], object]) -> None:
        """`on_change` is told whether the change may need compiling."""
        self.level, self.challenge, self.on_change = level, challenge_of(level), on_change
        self._take(solution)

    def _take(self, solution: Solution) -> None:
        self.built = built(self.level, solution)
        self.solution, self.known = solution, measures.of_solution(self.level, self.built, solution)

    def change(self, solution: Solution, may_compile: bool = False) -> None:
        """One that the level refuses raises an InputError, and changes nothing."""
        if solution != self.solution:
            self._take(solution)
            self.on_change(may_compile)

    def set(self, key: str, value: Any) -> None:
        """The solution holds it only if it would be otherwise without. A default may depend on the learner."""
        settings = {name: each for name, each in self.solution.settings.items() if name != key}
        if value != value_of(with_settings(self.level, settings), key):
            settings[key] = value
        self.change(self.solution.but(settings=settings), may_compile=key == "learner")

    def reset_buttons(self) -> list[Button]:
        if self.solution == Solution():
            return []
        return [Button("Put all back", Call(self.change, Solution(), True), tip="As the level began. Tries are kept")]
