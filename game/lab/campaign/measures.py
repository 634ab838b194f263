"""Measure a try, and turn the measures into a verdict with stars."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ...sim.challenge import BUILT_BY_HAND, Challenge
from ...sim.critters.run import WorldRun
from ...sim.critters.things import CRITTER
from ...sim.engine.state import Array
from ...sim.goal_measures import is_setting, measure, rounded
from ...sim.level import Level, WorldLevel
from ...sim.maze.run import MazeRun
from ...sim.settings import WorldSettings
from ...sim.simulation import Simulation
from .. import arena
from ..starting import has_effect
from .level_settings import challenge_of, value_of
from .solution import Solution

Measured = Mapping[str, Any]  # numbers, or None where there is none yet; and the FLAGS, in a maze
FLAGS = ("proved", "reached", "route_ends", "route_avoids")


def of_solution(level: Level, changed: Level, solution: Solution) -> dict[str, Any]:
    """Return the measures that need no run. `changed` is the level with the solution applied."""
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
    """Return the level's own wiring, for the cells and textures that the solution's critters feel."""
    return after.model_copy(update={"wiring": before.wiring}).wired_weights


def of_run(run: Simulation[Any]) -> dict[str, Any]:
    summary = run.summary()
    if not isinstance(run, WorldRun):
        settings, challenge = run.level.settings, challenge_of(run.level)
        if isinstance(run, MazeRun) and challenge.has_route:
            summary |= _of_route(run, challenge)
        if isinstance(run, MazeRun) and not run.has_exact_values and "greedy_value" in challenge.measured:
            summary["greedy_value"] = run.greedy_value()
        is_planning = settings.uses("planning_steps") and not run.own_learner
        updates = run.steps * (1 + settings.value("planning_steps")) if is_planning else None
        return summary | {"finished": summary["trials"] - summary["cut_trials"], "updates": updates}
    groups = [run.measures.alive(t) for t, team in enumerate(run.teams) if team.kind == CRITTER]
    predators = sum(run.measures.alive(t) for t, team in enumerate(run.teams) if team.kind != CRITTER)
    # A mean over the living rises when the worst critters die. So a goal counts everyone who started.
    scores = {"mean_reward": summary["reward_per_starter"], "lead": groups[0] - sum(groups[1:]), "predators": predators}
    scores |= arena.goal_measures(run)
    bodies = run.world.bodies
    return summary | of_network(run) | scores | {"meals": int(bodies["meals"][bodies["kind"] == CRITTER].sum())}


def _of_route(run: MazeRun, challenge: Challenge) -> dict[str, bool]:
    route, ends = run.greedy_route()
    is_at_exit = not challenge.route_ends_at or run.now.cells_named(challenge.route_ends_at)[route[-1]]
    enters = (run.now.cells_named(name)[tuple(np.transpose(route))].any() for name in challenge.route_avoids)
    return {"route_ends": bool(ends and is_at_exit), "route_avoids": not any(enters)}


def of_network(run: Simulation[Any]) -> dict[str, int]:
    if isinstance(run, WorldRun) and run.teams[0].slots:
        return {"weights": sum(layer.size for layer in run.weights(0))}
    return {"weights": 0}


def together(each: Sequence[Measured]) -> dict[str, Any]:
    """Combine several seeds' measures: the mean of a number, and whether a flag is true for all."""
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


MOST_STARS = 3


class Verdict(NamedTuple):
    stars: int  # one for the goal, and then one for each of the stars' bounds
    reason: str  # why it lost
    measures: dict[str, float | None]

    @property
    def won(self) -> bool:
        return self.stars > 0


def shortfalls(challenge: Challenge, measured: Measured) -> list[str]:
    """Describe each way in which a run, so far, misses the goal."""
    missed = []
    if challenge.prove and not measured["proved"]:
        missed.append("no proof that its path is the shortest")
    if not measured.get("route_ends", True):
        missed.append(f"a greedy route that does not end at {challenge.route_ends_at or 'an exit'}")
    if not measured.get("route_avoids", True):
        missed.append("a greedy route through a cell that it must avoid")
    # A robot that gives up early takes few steps and fills few slots, but has achieved nothing.
    must_arrive = challenge.at_most or "last_trial_steps" in challenge.at_least
    if must_arrive and not measured.get("reached", True):
        missed.append("no arrival at the flag in its last trial")
    for bound in challenge.bounds:
        value, named = measured[bound.key], measure(bound.key)
        if not bound.is_met_by(value):
            missed.append(f"no {named.noun}" if value is None else named.counting(rounded(value)))
    return missed


def verdict_on(challenge: Challenge, measured: Measured, failure: str = "") -> Verdict:
    """Give the verdict on some measures. A try with a `failure` loses, whatever was measured."""
    measures = {key: measured[key] for key in challenge.measured}
    if failure:
        return Verdict(0, failure, measures)
    if missed := shortfalls(challenge, measured):
        runs = "This run" if challenge.seeds == 1 or challenge.walk else f"On average, the {challenge.seeds} runs"
        return Verdict(0, f"{runs} had {' and '.join(missed)}.", measures)
    unmet = [bound for bound in challenge.star_bounds if not bound.is_met_by(measured[bound.key])]
    return Verdict(MOST_STARS - len(unmet), "", measures)
