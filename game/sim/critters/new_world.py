"""Build a world, and its `Life`, from a level's settings."""

import math

import numpy as np

from ..engine.history import History
from ..engine.rng import new_streams
from ..engine.state import Array, record, records
from ..settings import WorldSettings
from .event_log import NOBODY, EventLog
from .hexes import within_reach
from .life import ANCESTORS_KEPT, GENES, INHERITANCES, Life, LifeRules
from .teams import Team
from .terrain import parse_terrain
from .things import CRITTER, EMPTY, PLANT, POISON, PREDATOR, ROCK, TEXTURE_OF, THING_NAMES
from .world import CHANNELS, Rules, World


def rules_of(settings: WorldSettings) -> Rules:
    predators = settings.predators
    return Rules(
        step_cost=float(settings.step_cost),
        move_cost=float(settings.move_cost),
        turn_cost=float(settings.turn_cost),
        bump_cost=float(settings.bump_cost),
        eat_good=float(settings.eat_good),
        eat_bad=float(settings.eat_bad),
        eat_critter=float(predators.eat_critter),
        bite=float(predators.bite or 0),
        swallows=predators.bite is None,
        max_energy=float(settings.max_energy),
        predator_max_energy=float(predators.max_energy),
        fertile_share=float(settings.fertile_share),
        ripe_at_edges=settings.ripe_at_edges,
        flip_every=settings.flip_every or 0,
        regrows_at_once=not settings.life or settings.life.plant_growth is None,
        texture_of=sum(texture << 4 * thing for thing, texture in enumerate(TEXTURE_OF[settings.textures])),
    )


def create_world(settings: WorldSettings, teams: list[Team], generator: np.random.Generator) -> World:
    grid, fertile = parse_terrain(settings.terrain, settings.rows, settings.columns)
    for patch in settings.fertile:
        fertile.flat[within_reach(patch.row, patch.column, patch.radius, grid.shape)] = True

    def scatter(thing: int, count: int, ground: Array | bool = True) -> Array:
        free = np.flatnonzero((grid == EMPTY) & ground)
        cells = generator.choice(free, min(count, len(free)), replace=False)
        grid.flat[cells] = thing
        return cells

    scatter(ROCK, settings.rocks)
    for plant, count in ((PLANT, settings.plants), (POISON, settings.poison)):
        on_soil = scatter(plant, round(count * settings.fertile_share), fertile)
        scatter(plant, count - len(on_soil))

    # In reading order within each team, so that a large world is walked through memory in order.
    cells = np.concatenate([np.sort(scatter(team.kind, team.count)) for team in teams])
    founders = _new_bodies(len(cells))
    founders["row"], founders["column"] = np.divmod(cells, settings.columns)
    founders["heading"], founders["alive"] = generator.integers(6, size=len(cells)), True
    for name in ("row", "column", "heading"):
        founders[f"from_{name}"] = founders[name]
    for kind, limits in ((CRITTER, settings), (PREDATOR, settings.predators)):
        founders["energy"][grid.flat[cells] == kind] = limits.start_energy

    # The founders take the first slots of their teams.
    bounds = np.cumsum([0, *(team.slots for team in teams)], dtype=np.int64)
    slots = np.concatenate([first + np.arange(team.count) for first, team in zip(bounds, teams, strict=False)])
    bodies = _new_bodies(bounds[-1])
    bodies[slots] = founders
    bodies["kind"] = np.repeat([team.kind for team in teams], np.diff(bounds))

    occupant = np.zeros(grid.shape if teams[-1].kind == PREDATOR else (0, 0), np.int32)
    if occupant.size:
        occupant.flat[cells] = slots
    return World(
        grid=grid,
        occupant=occupant,
        soil=np.flatnonzero(fertile).astype(np.int32),
        bodies=bodies,
        felt_cells=np.array(settings.felt, np.uint8),
        felt=np.zeros((len(bodies), settings.touch_cells), np.uint8),
        teams=bounds,
        ends=bounds[1:].copy(),
        missing=np.zeros(len(THING_NAMES), np.int64),
        log=EventLog.of_founders(len(bodies), slots),
        rng=new_streams(generator),
        history=History.empty(len(teams) * CHANNELS),
        totals=np.zeros((len(teams), CHANNELS)),
        rules=rules_of(settings),
    )


def _new_bodies(count: int) -> Array:
    return records(
        count,
        energy="f8",
        reward="f8",  # the reinforcement for its last action
        earned="f8",  # all of its reinforcement so far
        died_at="i8",
        meals="u4",
        row="i2",
        column="i2",
        from_row="i2",  # where it stood, and last sensed, before its last action
        from_column="i2",
        heading="u1",
        from_heading="u1",
        kind="u1",
        action="u1",
        outcome="u1",
        cause="u1",  # of its death
        alive="?",
    )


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
