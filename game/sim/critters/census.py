"""The living critters' genes over time. It stays the same size: when it fills, every second row is dropped."""

from typing import Self

import numpy as np

from ..engine.state import Array, Struct, records
from .life import GENES, Life
from .things import CRITTER
from .world import World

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
        """Its rows so far. The last is of this very step."""
        step = world.history.samples
        earlier = self.rows[: len(range(0, step, interval_at(step)))]
        return np.concatenate([earlier, count(world, life)])


def interval_at(step: int) -> int:
    """The steps from one row to the next."""
    return FIRST_INTERVAL << (step // (ROWS * FIRST_INTERVAL)).bit_length()


def count(world: World, life: Life) -> Array:
    """One row. With no critter alive, the generation and the genes are NaN."""
    row = _new_rows(1)
    row["step"] = world.history.samples
    for name in _RUNNING_TOTALS:
        row[name] = life.counts[name]
    living = np.flatnonzero(world.bodies["alive"] & (world.bodies["kind"] == CRITTER))
    row["generation"] = world.chronicle.stories["generation"][living].mean() if len(living) else np.nan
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
