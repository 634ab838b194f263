"""The settings of a maze, or of a grid with rewards."""

from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from ..limits import MAX_CAPACITY, MAX_CHANGES, MAX_K, MAX_SIDE
from ..maze.learner import MazeLearner
from ..registry import MAZE_LEARNERS
from ..schema import Table, setting
from .common import DISCOUNTS, HUGE, RATES, Settings, numbers_in, with_settings_of

CAPACITIES = (10, 20, 30, 40, 50, 64, 75, 100, 101, 128, 150, 200, 250, 300, 400, 500, 1000, 2000, 5000)
STEP_LIMITS = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 100_000)
Pays = Literal["entering", "leaving"]

if TYPE_CHECKING:
    LearnerSettings = Settings
else:
    LearnerSettings = with_settings_of(MAZE_LEARNERS.values())


class CellKind(Table):
    """What a word in the grid stands for."""

    reward: float | None = setting(None, "What it pays. Unset: `step_reward`.", -HUGE, HUGE)
    then: str | None = setting(None, '`"end"` ends the trial. A word sends the robot to that cell. Unset, it stays.')
    pays: Pays = setting("entering", "Whether it pays on `entering` or on `leaving`.")


class Change(Table):
    """Another `grid` takes over in mid-run."""

    step: int = setting(..., "The table's own `grid` holds from this step on.", 1, 10**15)


class MazeSettings(LearnerSettings):
    KIND = "maze"
    FAMILY = MazeLearner
    LEARNERS = MAZE_LEARNERS

    learner: str = setting("td", "Which built-in learner plays. Unset, a level with rewards or chance gets `q`.")
    learning_rate: float | None = setting(
        None, "α, the step size: how far an update moves a value towards its target.", 0, 1, live=True, slider=RATES
    )
    epsilon: float | None = setting(
        None, "ε: the probability of a random action.", 0, 1,
        live=True, slider=(0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1),
    )  # fmt: skip
    initial_value: float | None = setting(
        None, "What every value starts at. A high one makes the robot try everything.", -HUGE, HUGE,
        slider=(-100, -10, -1, 0, 1, 10, 100),
    )  # fmt: skip
    k: int | None = setting(None, "key = k × row + column + 1. Below the maze's width, cells share keys.", 1, MAX_K)
    capacity: int | None = setting(
        None, "Slots in the hash table. Unset, it starts at 300 and grows.", 1, MAX_CAPACITY, slider=CAPACITIES
    )
    step_limit: int | None = setting(
        None, "A trial is cut short after this many steps. Unset: 10,000, or 4 a cell if more.", 1, 10**12,
        live=True, slider=STEP_LIMITS,
    )  # fmt: skip
    discount_rate: float = setting(
        1, "γ: what a reward one step later is worth now.", 0, 1, live=True, slider=(*DISCOUNTS, 1)
    )
    slip: float = setting(
        0, "The probability of going sideways instead, half to each side.", 0, 1,
        live=True, slider=(0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 2 / 3),
    )  # fmt: skip
    step_reward: float = setting(
        -1, "Paid for a step, unless a goal, a bump or a cell pays instead.", -HUGE, HUGE,
        live=True, slider=(-5, -2, -1, -0.5, -0.2, -0.1, -0.04, -0.01, 0, 0.1),
    )  # fmt: skip
    goal_reward: float | None = setting(None, "Paid for entering `G`. Unset: `step_reward`.", -HUGE, HUGE, live=True)
    bump_reward: float | None = setting(
        None, "Paid for a step that ends where it began. Unset: `step_reward`.", -HUGE, HUGE, live=True
    )
    reward_noise: float = setting(
        0, "The standard deviation of noise added to each reward.", 0, HUGE,
        live=True, slider=(0, 0.1, 0.2, 0.5, 1, 2, 5, 10),
    )  # fmt: skip
    exits_pay: Pays = setting("entering", "Whether the grid's numbers pay on `entering` or on `leaving`.", live=True)
    wind: tuple[Annotated[int, Field(ge=-MAX_SIDE, le=MAX_SIDE)], ...] = setting(
        (), "For each column, the cells that it pushes upwards.", live=True
    )
    cells: dict[str, CellKind] = setting({}, "What the grid's other words stand for.", live=True)
    changes: tuple[Change, ...] = setting((), "Grids that take over in mid-run. The learner keeps its memory.")

    @classmethod
    @cache
    def is_rule(cls, key: str) -> bool:
        """Return whether a setting bears on what a step does or is worth."""
        return not (key in Settings.model_fields or key in ("step_limit", "changes") or cls.is_for_learners(key))

    def reward(self, key: Literal["goal_reward", "bump_reward"]) -> float:
        chosen = getattr(self, key)
        return float(self.step_reward if chosen is None else chosen)

    @field_validator("wind", mode="before")
    @classmethod
    def _wind_may_be_text(cls, given: Any) -> Any:
        return numbers_in(given)

    @model_validator(mode="after")
    def _changes_are_in_order(self) -> Self:
        steps = [change.step for change in self.changes]
        if len(steps) > MAX_CHANGES:
            raise ValueError(f"there are {len(steps)} [[changes]], and the limit is {MAX_CHANGES}")
        if steps != sorted(set(steps)):
            raise ValueError(f"each of the [[changes]] must have a later step than the one before, not {steps}")
        return self
