"""The living critters' genes over time. It stays the same size: when it fills, every second row is dropped."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..engine.state import Array, Struct, records
from ..settings import WorldSettings
from ..simulation import Summary
from .event_log import CAUSES
from .life import GENES, Life
from .teams import Team
from .things import ACTIONS, CRITTER
from .world import ALIVE, CHANNELS, CHOSE, REWARD, World

ROWS, FIRST_INTERVAL = 256, 128
LOW, MEDIAN, HIGH = range(3)  # a tenth of the critters are below LOW, and a tenth above HIGH
_SHARES = np.array([0.1, 0.5, 0.9])
_RUNNING_TOTALS = ("possible_steps", "newborn_chances", "newborn_bites")


class Census(Struct):
    rows: Array

    @classmethod
    def empty(cls) -> Self:
        return cls(rows=_new_rows(ROWS))

    def take_if_due(self, world: World, life: Life) -> None:
        step = world.history.samples
        if step % interval_at(step) == 0:
            if step and interval_at(step) != interval_at(step - 1):
                self.rows[: ROWS // 2] = self.rows[::2].copy()
            self.rows[step // interval_at(step)] = count(world, life)[0]

    def up_to_now(self, world: World, life: Life) -> Array:
        """Return the rows so far, and one more for the present step."""
        step = world.history.samples
        earlier = self.rows[: len(range(0, step, interval_at(step)))]
        return np.concatenate([earlier, count(world, life)])


def interval_at(step: int) -> int:
    """Return the steps from one row to the next."""
    return FIRST_INTERVAL << (step // (ROWS * FIRST_INTERVAL)).bit_length()


def count(world: World, life: Life) -> Array:
    """Take a census, as one row. With no critter alive, the generation and the genes are NaN."""
    row = _new_rows(1)
    row["step"] = world.history.samples
    for name in _RUNNING_TOTALS:
        row[name] = life.counts[name]
    living = np.flatnonzero(world.bodies["alive"] & (world.bodies["kind"] == CRITTER))
    row["generation"] = world.log.identities["generation"][living].mean() if len(living) else np.nan
    places = _SHARES * (len(living) - 1)
    for gene in GENES:
        ranked = np.sort(life.genes[gene][living])
        row[gene] = np.interp(places, np.arange(len(ranked)), ranked) if len(living) else np.nan
    return row


def appetite(earlier: Array, later: Array) -> Array:
    """Between two rows, how often a newborn that felt food in front of it moved onto it. NaN if none felt one."""
    chances, bites = (later[name] - earlier[name] for name in ("newborn_chances", "newborn_bites"))
    return np.asarray(bites / np.where(chances > 0, chances, np.nan))


def _new_rows(length: int) -> Array:
    totals, spreads = dict.fromkeys(_RUNNING_TOTALS, "i8"), dict.fromkeys(GENES, ("f8", (len(_SHARES),)))
    return records(length, step="i8", generation="f8", **totals, **spreads)


CURVES = ("alive", "mean_reward", "reward_per_starter")
LIFE_CURVES = ("generation", *(f"genes.{gene}" for gene in GENES), "newborn_appetite")


@dataclass
class Measures:
    settings: WorldSettings
    teams: list[Team]
    world: World
    life: Life | None
    census: Census | None

    def totals(self, channel: int, team: int | None = None) -> Array:
        """Return a channel's total in each bucket of the history, for one team or for all the critters."""
        chosen = [t for t, each in enumerate(self.teams) if each.kind == CRITTER] if team is None else [team]
        return np.sum([self.world.history.series(t * CHANNELS + channel) for t in chosen], axis=0)

    def critter_steps(self, team: int | None = None) -> Array:
        return np.sum([self.totals(CHOSE + action, team) for action in range(ACTIONS)], axis=0)

    def alive(self, team: int) -> int:
        first, last = self.world.teams[team : team + 2]
        return int(np.count_nonzero(self.world.bodies["alive"][first:last]))

    def censuses(self) -> Array:
        """With `[life]`, the rows of the census, up to this step."""
        assert self.life and self.census
        return self.census.up_to_now(self.world, self.life)

    def summary(self, has_diverged: bool) -> Summary:
        """Return the fields of `run --json`.

        In `reward_per_starter` the dead earn nothing, so dying cannot raise it.
        """
        settings, life, steps = self.settings, self.life, self.world.history.samples
        critter_steps = int(self.critter_steps().sum())
        critters = self.world.bodies[: sum(team.slots for team in self.teams if team.kind == CRITTER)]
        if life:  # a slot holds only what its latest owner earned
            earned, possible_steps = float(self.totals(REWARD).sum()), int(life.counts.possible_steps)
        else:
            earned, possible_steps = float(critters["earned"].sum()), settings.critter_count * steps
        summary: Summary = {
            "steps": steps,
            "critter_steps": critter_steps,
            "started": settings.critter_count,
            "alive": int(np.count_nonzero(critters["alive"])),
            "mean_reward": earned / critter_steps if critter_steps else None,
            "reward_per_starter": earned / possible_steps if critter_steps and possible_steps else None,
            "inputs": settings.touch_cells * settings.textures,
            "diverged": has_diverged,
        }
        teams = [
            {"name": team.name, "started": team.count, "alive": self.alive(t)} for t, team in enumerate(self.teams)
        ]
        if life:
            summary |= self._life_summary(life)
            for team, born in zip(teams, life.teams["born"].tolist(), strict=True):
                team["born"] = born
        if len(teams) > 1:
            summary["teams"] = teams
        return summary

    def _life_summary(self, life: Life) -> Summary:
        rows, born = self.censuses(), life.teams["born"].tolist()
        now, lately = rows[-1], rows[(len(rows) - 1) * 9 // 10]
        return {
            "born": sum(count for count, team in zip(born, self.teams, strict=True) if team.kind == CRITTER),
            "generation": _or_none(now["generation"]),
            "genes": {gene: _or_none(now[gene][MEDIAN]) for gene in GENES},
            "newborn_appetite": _or_none(float(appetite(lately, now))),
            "deaths": dict(zip(CAUSES[1:], self.world.log.deaths[1:].tolist(), strict=True)),
            "full_steps": int(life.counts.full_steps),
        }

    def curve(self, measure: str | None) -> tuple[Array, Array]:
        history = self.world.history
        if measure in LIFE_CURVES:
            rows = self.censuses()
            if measure == "newborn_appetite":
                return rows["step"][1:], appetite(rows[:-1], rows[1:])
            gene = measure.removeprefix("genes.")
            return rows["step"], rows[gene][:, MEDIAN] if gene in GENES else rows[measure]
        if measure == "mean_reward":
            steps = self.critter_steps()
            return history.edges()[1:], self.totals(REWARD) / np.where(steps > 0, steps, np.nan)
        if measure == "reward_per_starter" and self.life:
            rows = self.censuses()  # each is taken at the edge of one of the history's buckets
            earned = np.interp(rows["step"], history.edges(), np.append(0, self.totals(REWARD).cumsum()))
            possible = np.diff(rows["possible_steps"])
            return rows["step"][1:], np.diff(earned) / np.maximum(1, possible)
        if measure == "reward_per_starter":
            return history.means(self.totals(REWARD) / max(1, self.settings.critter_count))
        return history.means(self.totals(ALIVE))


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
