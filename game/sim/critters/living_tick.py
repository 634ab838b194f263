"""One tick of a world with `[life]`. It is apart from `tick`, so that other worlds pay nothing for births."""

from ..engine.crew import Alone, Crew
from ..engine.hints import index, rarely, sum_over, usually
from ..engine.kernels import compiled, kernel
from ..engine.state import with_values
from .brains import NONE, Brains
from .chronicle import DIVERGED, NOBODY
from .life import NO_SLOT, Life
from .nursery import Nursery
from .tick import assume_sizes, choose, sense
from .world import World

perform_all, close_step, pass_time = compiled(World.perform_all), compiled(World.close_step), compiled(Life.pass_time)

Teams = tuple[tuple[Brains, Nursery], ...]


@compiled
def living_tick(world: World, life: Life, teams: Teams, ticks: int, crew: Alone | Crew) -> None:
    """All sense, decide, learn and act. Then plants grow, the old die, and the well fed give birth."""
    for _ in range(ticks):
        diverged = crew.share(sense, think_in_part_by_genes, world, (life, teams))
        if crew.is_helper:
            return
        if rarely(diverged > 0):
            bury_the_diverged(world)
        perform_all(world)
        pass_time(life, world)
        sum_over(breed, teams, world, life)
        close_step(world)


@kernel
def think_in_part_by_genes(world: World, part: int, parts: int, life: Life, teams: Teams) -> int:
    return sum_over(think_by_genes, teams, world, life, part, parts)


@compiled
def think_by_genes(team: tuple[Brains, Nursery], number: int, world: World, life: Life, part: int, parts: int) -> int:
    """Each critter uses its own rates. Returns how many networks have diverged, and marks their bodies."""
    return usually(team[0].has_usual_sizes(), think_in_turn_by_genes, team[0], number, world, life, part, parts)


@kernel
def think_in_turn_by_genes(brains: Brains, team: int, world: World, life: Life, part: int, parts: int) -> int:
    assume_sizes(brains, world)
    first, diverged = index(world.teams[team]), 0
    for animal in world.members(team, part, parts):
        body = world.bodies[index(animal)]
        if body.alive:
            choose(with_values(brains, life.genes[index(animal)]), index(animal - first), world, index(animal))
            if rarely(brains.alarm.critter != NONE):
                brains.alarm.critter, brains.alarm.q = NONE, 0
                body.cause = DIVERGED
                diverged += 1
    return diverged


@kernel
def bury_the_diverged(world: World) -> None:
    """They die before anyone acts, and the world goes on."""
    for animal in range(len(world.bodies)):
        if world.bodies[animal].alive and world.bodies[animal].cause == DIVERGED:
            world.die(animal, DIVERGED, NOBODY)


@compiled
def breed(team: tuple[Brains, Nursery], number: int, world: World, life: Life) -> int:
    brains, nursery = team
    first = child = index(world.teams[number])
    for parent in range(first, index(world.ends[number])):
        if rarely(life.is_ready_to_breed(world, index(parent))):
            child = life.free_slot(world, number, child)
            if child == NO_SLOT:
                life.report_full(world, number)
                break
            if life.give_birth(world, number, parent, child):
                nursery.make_brain(child - first, parent - first, life.rules, world.rng)
                with_values(brains, life.genes[child]).begin_life(child - first, parent - first, life.rules)
    return 0
