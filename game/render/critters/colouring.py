"""Colour the crowd by its groups, by a gene, or by family."""

import colorsys
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from ...sim.critters.census import HIGH, LOW
from ...sim.critters.life import MOST_DISCOUNT
from ...sim.critters.run import WorldRun
from ...sim.critters.teams import Team
from ...sim.critters.things import CRITTER
from ..toolkit import theme


class ColourBy(StrEnum):
    GROUP = "group"
    LEARNING = "learning_rate"
    DISCOUNT = "discount_rate"
    EXPLOITATION = "exploitation_rate"
    FAMILY = "family"


SYMBOLS = {"learning_rate": "η", "discount_rate": "γ", "exploitation_rate": "E"}
_LOW, _MIDDLE, _HIGH = (74, 120, 240), (240, 124, 140), (255, 240, 150)
# Few enough shades that every sprite of each can be kept.
GENE_SHADES = [theme.mix(_LOW, _MIDDLE, n / 4) for n in range(4)] + [theme.mix(_MIDDLE, _HIGH, n / 4) for n in range(5)]
_SMALLEST_RATE = 1e-6


def _family_shade(number: int) -> theme.Colour:
    """Any hue but the plants' green, pale and strong in turn."""
    red, green, blue = colorsys.hsv_to_rgb((0.48 + number * 0.06) % 1, 0.4 if number % 2 else 0.72, 1)
    return round(255 * red), round(255 * green), round(255 * blue)


FAMILY_SHADES = [_family_shade(number) for number in range(12)]


class Colours(NamedTuple):
    palette: list[theme.Colour]
    chosen: Any  # for each slot, its place in the palette


def team_colours(teams: list[Team]) -> Colours:
    chosen = np.repeat(np.arange(len(teams)), [team.slots for team in teams])
    return Colours([theme.TEAMS[team.colour] for team in teams], chosen)


def stretched(gene: str, values: Any) -> Any:
    """A gene's values on the scale on which mutations are all the same size."""
    if gene == "discount_rate":
        return -np.log10(1 - np.minimum(values, MOST_DISCOUNT))
    return np.log10(np.maximum(values, _SMALLEST_RATE))


def spelled(gene: str, value: float) -> str:
    """Near 1, a discount needs a third figure."""
    digits = 3 if gene == "discount_rate" and value > 0.9 else 2
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def range_of(gene: str, runs: Sequence[WorldRun]) -> tuple[float, float]:
    """From the lowest to the highest that has been common in these runs, so that the crowd's colour drifts."""
    spreads = np.concatenate([run.measures.censuses()[gene] for run in runs])
    spreads = spreads[~np.isnan(spreads[:, LOW])]
    return (float(spreads[:, LOW].min()), float(spreads[:, HIGH].max())) if len(spreads) else (0, 0)


def colours_of(run: WorldRun, by: ColourBy, gene_range: tuple[float, float]) -> Colours:
    """Predators keep their own colour."""
    teams = team_colours(run.teams)
    if by == ColourBy.GROUP or not run.life:
        return teams
    if by == ColourBy.FAMILY:
        shades, chosen = FAMILY_SHADES, run.world.chronicle.stories["family"] % len(FAMILY_SHADES)
    else:
        low, high = stretched(by, np.array(gene_range))
        share = (stretched(by, run.life.genes[by.value]) - (low + high) / 2) / max(high - low, 1e-9) + 0.5
        shades, chosen = GENE_SHADES, (share.clip(0, 1) * (len(GENE_SHADES) - 1)).round().astype(int)
    is_critter = run.world.bodies["kind"] == CRITTER
    return Colours(shades + teams.palette, np.where(is_critter, chosen, len(shades) + teams.chosen))
