"""Births, old age and the growth of plants: what a level's `[life]` adds to a world.

Each team has a fixed number of slots in the world's arrays. A child takes the first one that is free.
"""

from typing import Any, NamedTuple

from ..engine.hints import index
from ..engine.kernels import kernel
from ..engine.portable import exp
from ..engine.rng import below, normal
from ..engine.state import Array, Note, Record, Struct
from .event_log import BIRTH, FULL, GENERATION, NOBODY, OLD_AGE
from .things import CRITTER, EMPTY, MOVE, PLANT, POISON, REST, RESTED
from .world import ALIVE, World

GENES = ("learning_rate", "discount_rate", "exploitation_rate")
INHERITANCES = ("rates", "instincts", "learning")
RATES, INSTINCTS, LEARNING = range(len(INHERITANCES))
MOST_LEARNING, MOST_DISCOUNT, MOST_EXPLOITATION = 2.0, 0.999, 1e6  # a mutation takes no gene past these
NEWBORN_STEPS = 30
ANCESTORS_KEPT = 16
NO_SLOT = -1


class LifeRules(NamedTuple):
    birth_energy: float
    predator_birth_energy: float  # infinite if they do not breed
    lifespan: int  # 0 for no end
    predator_lifespan: int
    plant_growth: float
    mutation: float
    inherit: int


class Life(Struct):
    genes: Array  # a record of the three rates for each slot
    teams: Array  # a record for each team: how many were `born`, and the last step at which it was `full_at`
    counts: Record
    birthdays: Array  # a ring, one lifespan long, of the critters born at each step
    ancestors: Note  # (slots, ANCESTORS_KEPT): the number, birthday and genes of its parent, and so on back
    rules: LifeRules

    @kernel
    def pass_time(self, world: World) -> None:
        """Plants grow and the old die. It follows the animals' actions."""
        self.grow(world, PLANT)
        self.grow(world, POISON)
        self.count_possible_steps(world.now())
        for team in range(len(world.ends)):
            for animal in range(world.teams[team], world.ends[team]):
                body = world.bodies[index(animal)]
                if body.alive:
                    self.grow_older(world, team, index(animal))
            while world.ends[team] > world.teams[team] and not world.bodies[world.ends[team] - 1].alive:
                world.ends[team] -= 1

    @kernel
    def grow(self, world: World, plant: int) -> None:
        """Grow this step's new plants. At a rate of 0.25, for example, one grows at every fourth step."""
        rate, now = self.rules.plant_growth, world.now()
        for _ in range(min(int(rate * now) - int(rate * (now - 1)), world.missing[plant])):
            if not world.sow(plant):
                return
            world.missing[plant] -= 1

    @kernel
    def count_possible_steps(self, now: int) -> None:
        """Count the steps that the critters would have taken if none had died before the end of its lifespan."""
        self.counts.possible_steps += self.counts.within_lifespan
        if len(self.birthdays):
            today = now % len(self.birthdays)
            self.counts.within_lifespan -= self.birthdays[today]
            self.birthdays[today] = 0

    @kernel
    def grow_older(self, world: World, team: int, animal: int) -> None:
        body = world.bodies[animal]
        age = world.now() - world.log.identities[animal].born_at
        if age <= NEWBORN_STEPS and body.kind == CRITTER and world.felt[animal, 0] == world.texture(world.food()):
            self.counts.newborn_chances += 1
            self.counts.newborn_bites += body.action == MOVE
        lifespan = self.rules.lifespan if body.kind == CRITTER else self.rules.predator_lifespan
        if 0 < lifespan <= age:
            world.die(animal, OLD_AGE, NOBODY)
            world.totals[team, ALIVE] -= 1

    @kernel
    def is_ready_to_breed(self, world: World, animal: int) -> bool:
        body = world.bodies[animal]
        needed = self.rules.birth_energy if body.kind == CRITTER else self.rules.predator_birth_energy
        return bool(body.energy >= needed and world.log.identities[animal].born_at < world.now())

    @kernel
    def free_slot(self, world: World, team: int, first: int) -> int:
        """Return a team's first free slot from `first` on. A slot freed in this step still holds a reward to report."""
        for slot in range(first, world.teams[team + 1]):
            body = world.bodies[index(slot)]
            if not body.alive and body.died_at < world.now():
                return slot
        return NO_SLOT

    @kernel
    def report_full(self, world: World, team: int) -> None:
        now, size = world.now(), world.teams[team + 1] - world.teams[team]
        if self.counts.full_at < now:
            self.counts.full_steps += 1
        if self.teams[team].full_at == 0 or now - self.teams[team].full_at > 100:
            world.log.report(FULL, now, NOBODY, team, size)
        self.counts.full_at = self.teams[team].full_at = now

    @kernel
    def give_birth(self, world: World, team: int, parent: int, child: int) -> bool:
        """Put a child in a free cell beside the parent, if there is one. The two share the parent's energy equally."""
        mother, body = world.bodies[parent], world.bodies[child]
        first_way = below(6, world.rng)
        for turn in range(6):
            heading = (first_way + turn) % 6
            row, column = world.touched(mother.row, mother.column, heading, 0)
            if world.grid[row, column] == EMPTY:
                mother.energy /= 2
                body.energy, body.reward, body.earned, body.meals = mother.energy, 0, 0, 0
                body.action, body.outcome, body.died_at, body.cause = REST, RESTED, 0, 0
                body.from_row, body.from_column, body.from_heading = mother.row, mother.column, heading
                world.stand(team, child, row, column, heading)
                self.pass_on_genes(self.genes[parent], self.genes[child], world.rng)
                self.register_birth(world, team, parent, child)
                return True
        return False

    @kernel
    def pass_on_genes(self, parent: Any, child: Any, rng: Array) -> None:
        """η and E are each multiplied by a random factor near 1, and so is γ's distance from 1."""
        child.learning_rate = min(parent.learning_rate * self.factor(rng), MOST_LEARNING)
        child.exploitation_rate = min(parent.exploitation_rate * self.factor(rng), MOST_EXPLOITATION)
        discount = parent.discount_rate + (1 - parent.discount_rate) * (1 - self.factor(rng))
        child.discount_rate = min(max(discount, 0.0), max(MOST_DISCOUNT, parent.discount_rate))

    @kernel
    def factor(self, rng: Array) -> float:
        """Return a random factor for a mutation. It is as likely to be a half as to be 2."""
        return exp(self.rules.mutation * normal(rng))

    @kernel
    def register_birth(self, world: World, team: int, parent: int, child: int) -> None:
        log, counts, now = world.log, self.counts, world.now()
        mother, identity = log.identities[parent], log.identities[child]
        identity.number, identity.parent, identity.family = counts.numbers_given, mother.number, mother.family
        identity.generation, identity.born_at = mother.generation + 1, now
        counts.numbers_given += 1
        self.teams[team].born += 1
        world.totals[team, ALIVE] += 1
        log.report(BIRTH, now, identity.number, mother.number, identity.generation)

        for back in range(1, ANCESTORS_KEPT):
            self.ancestors[child, back] = self.ancestors[parent, back - 1]
        nearest, genes = self.ancestors[child, 0], self.genes[parent]
        nearest.number, nearest.born_at, nearest.learning_rate = mother.number, mother.born_at, genes.learning_rate
        nearest.discount_rate, nearest.exploitation_rate = genes.discount_rate, genes.exploitation_rate

        if world.bodies[child].kind == CRITTER:
            counts.within_lifespan += 1
            if len(self.birthdays):
                self.birthdays[now % len(self.birthdays)] += 1
            if identity.generation > counts.latest_generation:
                counts.latest_generation = identity.generation
                log.report(GENERATION, now, identity.number, mother.number, identity.generation)
