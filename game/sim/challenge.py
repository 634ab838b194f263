"""A level's goal, as its `[challenge]` table states it."""

import math
from collections.abc import Mapping
from typing import Any

from .schema import Table, setting

# The fields of a run's summary that a goal can name, and how each reads in a sentence.
MAZE_MEASURES = {
    "last_trial_steps": "steps in the last trial",
    "steps": "steps in all",
    "table_used": "slots used",
    "capacity": "slots in the table",
    "extra_probes": "extra probes",
}
LIFE_MEASURES = {"born": "critters born", "generation": "generations"}
WORLD_MEASURES = {"alive": "critters alive", "mean_reward": "reward a step"} | LIFE_MEASURES
MEASURES = MAZE_MEASURES | WORLD_MEASURES
# A mean over the living rises when the worst critters die. So a goal counts everyone who started.
_JUDGED_AS = {"mean_reward": "reward_per_starter"}


class Challenge(Table):
    trials: int | None = setting(None, "The deadline, in trials.", 1, 10**12)
    steps: int | None = setting(None, "The deadline, in steps.", 1, 10**15)
    prove: bool = setting(False, "The robot must prove the shortest path. The goal is judged when it does.")
    at_least: dict[str, float] = setting({}, "Measures that must be this high when the goal is judged.")
    at_most: dict[str, float] = setting({}, "Measures that must be this low.")
    walk: bool = setting(False, "The player walks the maze unseen, and must beat the robot's first trial.")
    allow: tuple[str, ...] = setting((), "The settings that the player may change.")
    lesson: str = setting("", "The explanation shown after winning.")

    def check_fits(self, is_maze: bool, adjustable: list[str]) -> None:
        measures = MAZE_MEASURES if is_maze else WORLD_MEASURES
        if unknown := {*self.at_least, *self.at_most} - measures.keys():
            raise ValueError(f"a challenge cannot measure {min(unknown)!r} here: use {', '.join(measures)}")
        if unknown := set(self.allow) - set(adjustable):
            raise ValueError(f"a challenge cannot allow {min(unknown)!r}: use {', '.join(adjustable)}")
        if not is_maze and (self.prove or self.walk or self.trials):
            raise ValueError("a world's challenge cannot have prove, walk or trials: use steps and at_least")
        if not self.walk and (self.trials is None) == (self.steps is None):
            raise ValueError("a challenge needs one deadline: either trials or steps")
        if not (self.walk or self.prove or self.at_least or self.at_most):
            raise ValueError("a challenge needs a goal: prove, at_least, at_most or walk")

    def describe(self) -> str:
        if self.walk:
            return "reach the flag in fewer steps than the robot's first trial"
        bounds = [f"at least {value:,.10g} {MEASURES[key]}" for key, value in self.at_least.items()]
        for key, value in self.at_most.items():
            bounds.append(f"at most {value:,.10g} {MEASURES[key]}" if value else f"no {MEASURES[key]}")
        deadline = f"{self.trials:,} trials" if self.trials else f"{self.steps:,} steps"
        if not self.prove:
            return f"after {deadline}, {' and '.join(bounds)}"
        proof = f"prove the shortest path within {deadline}"
        return f"{proof}, with {' and '.join(bounds)}" if bounds else proof

    def shortfalls(self, summary: Mapping[str, Any]) -> list[str]:
        """Each way in which a run, as it stands, misses the goal."""
        missed = []
        if self.prove and not summary["proved"]:
            missed.append("no proof yet that its path is the shortest")
        # A robot that gives up early takes few steps and fills few slots, but has achieved nothing.
        must_arrive = self.at_most or "last_trial_steps" in self.at_least
        if must_arrive and "reached" in summary and not summary["reached"]:
            missed.append("no arrival at the flag in its last trial")
        for key in {**self.at_least, **self.at_most}:
            value = summary[_JUDGED_AS.get(key, key)]
            if value is None:
                missed.append(f"no {MEASURES[key]}")
            elif not self.at_least.get(key, -math.inf) <= value <= self.at_most.get(key, math.inf):
                missed.append(f"{round(value, 3):,} {MEASURES[key]}{_counting_the_dead(key, summary)}")
        return missed


def _counting_the_dead(key: str, summary: Mapping[str, Any]) -> str:
    if key not in _JUDGED_AS:
        return ""
    early = summary["started"] + summary.get("born", 0) - summary["alive"] - summary.get("deaths", {}).get("old_age", 0)
    return f", counting the {early:,} who died" if early else ""
