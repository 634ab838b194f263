"""The numbers that a try is judged by."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from ...sim.challenge import BUILT_BY_HAND
from ...sim.critters.run import WorldRun
from ...sim.critters.things import CRITTER
from ...sim.engine.state import Array
from ...sim.goal_measures import is_setting
from ...sim.level import Level, WorldLevel
from ...sim.settings import WorldSettings
from ...sim.simulation import Simulation
from ..starting import has_effect
from .keys import challenge_of, value_of
from .solution import Solution

Measured = Mapping[str, Any]  # numbers, or None where there is none yet; and `proved` and `reached`, in a maze


def of_solution(level: Level, changed: Level, solution: Solution) -> dict[str, Any]:
    """Those that need no run. `changed` is the level that the solution builds."""
    sliders = [key for key in solution.settings if key not in BUILT_BY_HAND]
    changes = len(solution.pieces) + sum(value_of(level, key) != value_of(changed, key) for key in sliders)
    settings = filter(is_setting, challenge_of(level).measured)
    measured = {key: value_of(changed, key) if has_effect(changed, key) else 0 for key in settings}
    if isinstance(level, WorldLevel) and isinstance(changed, WorldLevel):
        before, after = level.settings, changed.settings
        if "felt_cells" in solution.settings:
            changes += len(set(before.felt) ^ set(after.felt))
        if "wiring" in solution.settings:
            changes += int(np.count_nonzero(given_weights(before, after) != after.wired_weights))
        measured["wires"] = int(np.count_nonzero(after.wired_weights))
    return measured | {"pieces": len(solution.pieces), "changes": changes}


def given_weights(before: WorldSettings, after: WorldSettings) -> Array:
    """The level's own wiring, for the cells and textures that the solution's critters feel."""
    return after.model_copy(update={"wiring": before.wiring}).wired_weights


def of_run(run: Simulation[Any]) -> dict[str, Any]:
    summary = run.summary()
    if not isinstance(run, WorldRun):
        settings = run.level.settings
        is_rehearsing = settings.uses("planning_steps") and not run.own_learner
        updates = run.steps * (1 + settings.value("planning_steps")) if is_rehearsing else None
        return summary | {"finished": summary["trials"] - summary["cut_trials"], "updates": updates}
    groups = [run.measures.alive(t) for t, team in enumerate(run.teams) if team.kind == CRITTER]
    return (
        summary
        | of_network(run)
        | {
            # A mean over the living rises when the worst critters die. So a goal counts everyone who started.
            "mean_reward": summary["reward_per_starter"],
            "lead": groups[0] - sum(groups[1:]),
            "predators": sum(run.measures.alive(t) for t, team in enumerate(run.teams) if team.kind != CRITTER),
        }
    )


def of_network(run: Simulation[Any]) -> dict[str, int]:
    if isinstance(run, WorldRun) and run.teams[0].slots:
        return {"weights": sum(layer.size for layer in run.weights(0))}
    return {"weights": 0}


def together(each: Sequence[Measured]) -> dict[str, Any]:
    """Of several seeds: the mean of a number, and whether all have proved or reached."""
    joined: dict[str, Any] = {}
    for key, first in each[0].items():
        values = [measured[key] for measured in each]
        if None in values:
            joined[key] = None
        elif isinstance(first, bool):
            joined[key] = all(values)
        else:
            joined[key] = first if len(set(values)) == 1 else fmean(values)
    return joined
