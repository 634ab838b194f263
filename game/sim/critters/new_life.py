"""From settings to a world's `Life` at step 0."""

import math

import numpy as np

from ..engine.state import record, records
from ..settings import WorldSettings
from .chronicle import NOBODY
from .life import ANCESTORS_KEPT, GENES, INHERITANCES, Life, LifeRules
from .teams import Team


def life_rules_of(settings: WorldSettings) -> LifeRules:
    life, predators = settings.life, settings.predators
    assert life
    return LifeRules(
        birth_energy=float(life.birth_energy or settings.max_energy),
        predator_birth_energy=float(predators.birth_energy or math.inf),
        lifespan=life.lifespan or 0,
        predator_lifespan=predators.lifespan or 0,
        plant_growth=float(life.plant_growth or 0),
        mutation=float(life.mutation),
        inherit=INHERITANCES.index(life.inherit),
    )


def create_life(settings: WorldSettings, teams: list[Team]) -> Life:
    rules, slots = life_rules_of(settings), [team.slots for team in teams]
    genes = records(sum(slots), **dict.fromkeys(GENES, "f8"))
    for gene in GENES:
        genes[gene] = np.repeat([team.settings.value(gene) for team in teams], slots)
    ancestors = records(len(genes) * ANCESTORS_KEPT, number="i8", born_at="i8", **dict.fromkeys(GENES, "f4"))
    ancestors["number"] = NOBODY
    counts = record(
        numbers_given=int,
        latest_generation=int,
        within_lifespan=int,  # the critters born less than a lifespan ago, alive or not
        possible_steps=int,
        full_steps=int,  # in which a birth had to wait for a slot
        full_at=int,
        newborn_chances=int,  # the times that a newborn felt food in front of it
        newborn_bites=int,  # and moved onto it
    )
    counts.numbers_given, counts.within_lifespan = sum(team.count for team in teams), settings.critter_count
    birthdays = np.zeros(rules.lifespan, np.int32)
    birthdays[:1] = settings.critter_count
    return Life(
        genes=genes,
        teams=records(len(teams), born="i8", full_at="i8"),
        counts=counts,
        birthdays=birthdays,
        ancestors=ancestors.reshape(len(genes), ANCESTORS_KEPT),
        rules=rules,
    )
