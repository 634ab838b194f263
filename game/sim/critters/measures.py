"""What is reported of a world: its summary and its curves."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ..engine.state import Array
from ..simulation import Summary
from .census import MEDIAN, appetite
from .chronicle import CAUSES
from .life import GENES
from .things import CRITTER
from .world import ALIVE, REWARD

if TYPE_CHECKING:
    from .run import WorldRun

CURVES = ("alive", "mean_reward", "reward_per_starter")
LIFE_CURVES = ("generation", *(f"genes.{gene}" for gene in GENES), "newborn_appetite")


def summary_of(run: "WorldRun") -> Summary:
    """`reward_per_starter` counts an early death as earning nothing from then on, so that dying cannot raise it."""
    settings, life, critter_steps = run.level.settings, run.life, int(run.critter_steps().sum())
    critters = run.world.bodies[: sum(team.slots for team in run.teams if team.kind == CRITTER)]
    if life:  # a slot holds only what its latest owner earned
        earned, possible_steps = float(run.totals(REWARD).sum()), int(life.counts.possible_steps)
    else:
        earned, possible_steps = float(critters["earned"].sum()), settings.critter_count * run.steps
    summary: Summary = {
        "steps": run.steps,
        "critter_steps": critter_steps,
        "started": settings.critter_count,
        "alive": int(np.count_nonzero(critters["alive"])),
        "mean_reward": earned / critter_steps if critter_steps else None,
        "reward_per_starter": earned / possible_steps if critter_steps and possible_steps else None,
        "inputs": settings.touch_cells * settings.textures,
        "diverged": run.halt is not None,
    }
    teams = [{"name": team.name, "started": team.count, "alive": run.alive(t)} for t, team in enumerate(run.teams)]
    if life:
        summary |= _life_summary(run)
        for team, born in zip(teams, life.teams["born"].tolist(), strict=True):
            team["born"] = born
    if len(teams) > 1:
        summary["teams"] = teams
    return summary


def _life_summary(run: "WorldRun") -> Summary:
    assert run.life
    rows, born = run.censuses(), run.life.teams["born"].tolist()
    now, lately = rows[-1], rows[(len(rows) - 1) * 9 // 10]
    return {
        "born": sum(count for count, team in zip(born, run.teams, strict=True) if team.kind == CRITTER),
        "generation": _or_none(now["generation"]),
        "genes": {gene: _or_none(now[gene][MEDIAN]) for gene in GENES},
        "newborn_appetite": _or_none(float(appetite(lately, now))),
        "deaths": dict(zip(CAUSES[1:], run.world.chronicle.deaths[1:].tolist(), strict=True)),
        "full_steps": int(run.life.counts.full_steps),
    }


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else float(value)


def curve_of(run: "WorldRun", measure: str | None) -> tuple[Array, Array]:
    history = run.world.history
    if measure in LIFE_CURVES:
        rows = run.censuses()
        if measure == "newborn_appetite":
            return rows["step"][1:], appetite(rows[:-1], rows[1:])
        gene = measure.removeprefix("genes.")
        return rows["step"], rows[gene][:, MEDIAN] if gene in GENES else rows[measure]
    if measure == "mean_reward":
        steps = run.critter_steps()
        return history.edges()[1:], run.totals(REWARD) / np.where(steps > 0, steps, np.nan)
    if measure == "reward_per_starter" and run.life:
        rows = run.censuses()  # each is taken at the edge of one of the history's buckets
        earned = np.interp(rows["step"], history.edges(), np.append(0, run.totals(REWARD).cumsum()))
        possible = np.diff(rows["possible_steps"])
        return rows["step"][1:], np.diff(earned) / np.maximum(1, possible)
    if measure == "reward_per_starter":
        return history.means(run.totals(REWARD) / max(1, run.level.settings.critter_count))
    return history.means(run.totals(ALIVE))
