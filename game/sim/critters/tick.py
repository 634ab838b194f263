"""One tick of a world: all the animals sense, all decide and learn, and then all act."""

from ..engine.hints import index, usually
from ..engine.kernels import compiled, kernel
from ..engine.state import Array, sum_over, with_values
from .brains import NONE, Brains
from .event_log import DIVERGED, NOBODY
from .inheritance import Inheritance
from .life import NO_SLOT, Life
from .things import ACTIONS, USUAL_CELLS
from .world import World

Team = tuple[Brains, Inheritance | None]  # only a world with [life] has inheritance
Teams = tuple[Team, ...]

# These are compiled once, whichever learners live in the world.
sense, perform_all, close_step = compiled(World.sense), compiled(World.perform_all), compiled(World.close_step)
pass_time = compiled(Life.pass_time)


@compiled
def run_ticks(world: World, life: Life | None, teams: Teams, ticks: int) -> None:
    for _ in range(ticks):
        diverged = decide(world, life, teams, 0, 1)
        if not act(world, life, teams, diverged):
            return


@compiled
def decide(world: World, life: Life | None, teams: Teams, part: int, parts: int) -> int:
    """Let one of several equal parts of each team sense, decide and learn. Returns how many networks diverged.

    Nobody moves meanwhile, so the parts can be done in any order, or at the same time.
    """
    sense(world, part, parts)
    return sum_over(decide_in_team, teams, world, life, part, parts)


@compiled
def decide_in_team(team: Team, number: int, world: World, life: Life | None, part: int, parts: int) -> int:
    brains = team[0]
    has_usual_sizes = world.felt.shape[1] == USUAL_CELLS and brains.has_usual_sizes()
    return usually(has_usual_sizes, decide_in_turn, brains, number, world, life, part, parts)


@kernel
def decide_in_turn(brains: Brains, team: int, world: World, life: Life | None, part: int, parts: int) -> int:
    diverged = 0
    for animal in world.members(team, part, parts):
        body, critter = world.bodies[index(animal)], index(animal - world.teams[team])
        if not body.alive:
            continue
        if life is None:
            body.action = choose(brains, critter, world.felt[index(animal)], body.reward)
            diverged += brains.divergence.critter == critter
        else:  # each critter has its own rates, and dies if its network diverges
            own_brains = with_values(brains, life.genes[index(animal)])
            body.action = choose(own_brains, critter, world.felt[index(animal)], body.reward)
            if brains.divergence.critter != NONE:
                brains.divergence.critter, brains.divergence.q, body.cause = NONE, 0, DIVERGED
                diverged += 1
    return diverged


@kernel
def choose(brains: Brains, critter: int, x: Array, reward: float) -> int:
    brains.prefetch_after(critter)
    u = brains.step(critter, x, reward)
    if not 0 <= u < ACTIONS:
        raise ValueError("step() must return an action from 0 to 6")
    brains.remember(critter, x, u)
    return u


@compiled
def act(world: World, life: Life | None, teams: Teams, diverged: int) -> bool:
    """Let every animal do the action that it chose. Returns whether the run can go on."""
    if life is None:
        perform_all(world)
        close_step(world)
        return diverged == 0
    if diverged:
        remove_the_diverged(world)
    perform_all(world)
    pass_time(life, world)
    sum_over(breed, teams, world, life)
    close_step(world)
    return True


@kernel
def remove_the_diverged(world: World) -> None:
    for animal in range(len(world.bodies)):
        if world.bodies[animal].alive and world.bodies[animal].cause == DIVERGED:
            world.die(animal, DIVERGED, NOBODY)


@compiled
def breed(team: tuple[Brains, Inheritance], number: int, world: World, life: Life) -> int:
    """Give a child to each member of the team that has enough energy."""
    brains, inheritance = team
    first = child = index(world.teams[number])
    for parent in range(first, index(world.ends[number])):
        if life.is_ready_to_breed(world, index(parent)):
            child = life.free_slot(world, number, child)
            if child == NO_SLOT:
                life.report_full(world, number)
                break
            if life.give_birth(world, number, parent, child):
                inheritance.make_brain(child - first, parent - first, life.rules, world.rng)
                with_values(brains, life.genes[child]).begin_life(child - first, parent - first, life.rules)
    return 0
