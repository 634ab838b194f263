"""One tick of a world with `[life]`. It is apart from `tick`, so that other worlds pay nothing for births."""

from ..engine.hints import index, rarely, sum_over
from ..engine.kernels import compiled
from ..engine.state import prefetch_weights, with_values
from .brains import NONE, Brains
from .chronicle import DIVERGED, NOBODY
from .life import NO_SLOT, Life
from .nursery import Nursery
from .tick import CROWD, LOOK_AHEAD, choose, sense
from .world import World

perform_all, close_step, pass_time = compiled(World.perform_all), compiled(World.close_step), compiled(Life.pass_time)


@compiled
def living_tick(world: World, life: Life, teams: tuple[tuple[Brains, Nursery], ...], ticks: int) -> None:
    """All sense, decide, learn and act. Then plants grow, the old die, and the well fed give birth."""
    for _ in range(ticks):
        sense(world)
        sum_over(think_by_genes, teams, world, life)
        perform_all(world)
        pass_time(life, world)
        sum_over(breed, teams, world, life)
        close_step(world)


@compiled
def think_by_genes(team: tuple[Brains, Nursery], number: int, world: World, life: Life) -> int:
    """Each critter uses its own rates. One whose network diverges dies of it, and the world goes on."""
    brains, first = team[0], index(world.teams[number])
    count = index(world.ends[number]) - first
    for critter in range(count):
        if count > CROWD and critter + LOOK_AHEAD < count:
            prefetch_weights(brains, critter + LOOK_AHEAD)
        animal = index(first + critter)
        if world.bodies[animal].alive:
            choose(with_values(brains, life.genes[animal]), critter, world, animal)
            if rarely(brains.alarm.critter != NONE):
                brains.alarm.critter, brains.alarm.q = NONE, 0
                world.die(animal, DIVERGED, NOBODY)
    return 0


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
