"""Critters learning in a world."""

from itertools import cycle
from typing import NamedTuple

import numpy as np

from game.errors import InputError
from game.sim.chance import new_streams
from game.sim.compiled import Array, is_built_in, loop_for
from game.sim.critters.genesis import create_world, rules_of
from game.sim.critters.minds import NONE, Brains, Minds
from game.sim.critters.teams import Team, check_memory, teams_of
from game.sim.critters.things import ACTIONS, CRITTER, EMPTY, PLANT, POISON, POISONED, PREDATOR, ROCK
from game.sim.critters.tick import sense, tick
from game.sim.critters.world import ALIVE, CHANNELS, CHOSE, REWARD, World
from game.sim.level import WorldLevel
from game.sim.simulation import LearnerFactory, Simulation, Summary, curve
from game.sim.state import copy_matching, within


class WorldState(NamedTuple):
    world: World
    brains: tuple[Brains, ...]  # one for each team


class WorldRun(Simulation[WorldLevel]):
    CURVES = ("alive", "mean_reward", "reward_per_starter")
    state: WorldState

    def __init__(self, level: WorldLevel, own_learner: LearnerFactory | None = None) -> None:
        check_memory(level.settings)
        self.level, self.own_learner, self.teams = level, own_learner, teams_of(level.settings)
        generator = np.random.default_rng(level.settings.seed)
        world = create_world(level.settings, generator)
        brains = (self._new_brains(t, new_streams(generator, team.count)) for t, team in enumerate(self.teams))
        self.state = WorldState(world, tuple(brains))

    def _new_brains(self, team: int, streams: Array) -> Brains:
        """A user's own learner plays the first team."""
        settings = self.teams[team].settings
        create = (team == 0 and self.own_learner) or settings.LEARNERS[settings.learner].load().create
        return create(settings, Minds.create(settings, streams), np.random.default_rng([settings.seed, 1, team]))

    @property
    def world(self) -> World:
        return self.state.world

    @property
    def steps(self) -> int:
        return self.world.history.samples

    def locate(self, animal: int) -> tuple[Team, Brains, int]:
        """An animal's team, their brains, and its number among them."""
        team = int(np.searchsorted(self.world.teams, animal, side="right")) - 1
        return self.teams[team], self.state.brains[team], animal - int(self.world.teams[team])

    @property
    def halt(self) -> str | None:
        for first, brains in zip(self.world.teams.tolist(), self.state.brains, strict=False):
            alarm, touch_cells = brains.minds.alarm[0], self.level.settings.touch_cells
            if alarm.critter != NONE:
                return (
                    f"Critter {first + alarm.critter}'s network diverged at step {self.steps:,}: a Q-value "
                    f"reached {alarm.q:,.6g}, over 100 times what these rewards can add up to. "
                    "An update scales the error by 1 − touch_cells × η, so past "
                    f"η = 2 / {touch_cells} = {2 / touch_cells:.2g} each one overshoots by more than it mends, "
                    "and learning from its own estimates can run away sooner. Lower learning_rate and start again."
                )
        return None

    def advance(self, steps: int) -> None:
        if not self.halt:
            loop_for(tick, *self.state.brains)(*self.state, steps)

    def sense(self) -> Array:
        """The textures that each living animal feels now, as its next step will find them."""
        onlooker = self.world._replace(felt=np.zeros_like(self.world.felt))
        sense(onlooker)
        return onlooker.felt

    def adopt(self, donor: "WorldRun") -> None:
        """Give each critter the network and age of one of the donor's survivors, taking them in turn."""
        survivors = np.flatnonzero(donor.world.bodies["alive"][: donor.level.settings.critter_count]).tolist()
        if not survivors:
            raise InputError("no critter is alive in that save, so it has no brains to give")
        for animal, survivor in zip(range(self.level.settings.critter_count), cycle(survivors)):
            (team, brains, critter), (source, given, number) = self.locate(animal), donor.locate(survivor)
            if not same_network(brains, given):
                raise InputError(f"the saved brains are {_kind_of(source)}, but this world's are {_kind_of(team)}")
            for layer, trained in zip(brains.layers(critter), given.layers(number), strict=True):
                layer[...] = trained
            brains.minds.notes[critter].age = given.minds.notes[number].age
            alarm = brains.minds.alarm[0]
            alarm.limit = max(alarm.limit, given.minds.alarm[0].limit)

    def change(self, level: WorldLevel) -> None:
        """The world keeps its size and its animals. A network of another kind or shape starts afresh."""
        settings = level.settings
        check_memory(settings)
        old_teams, self.level, self.teams = self.teams, level, teams_of(settings)
        world = self.world._replace(rules=rules_of(settings))
        if world.felt.shape[1] != settings.touch_cells or old_teams[0].settings.textures != settings.textures:
            world = world._replace(felt=np.zeros((len(world.bodies), settings.touch_cells), np.uint8))
        shaping = ("learner", "touch_cells", "textures", "hidden_units", "memory")
        changed = []
        for t, (old, new, brains) in enumerate(zip(old_teams, self.teams, self.state.brains, strict=True)):
            if any(getattr(old.settings, key) != getattr(new.settings, key) for key in shaping):
                fresh = self._new_brains(t, brains.minds.streams)
                if is_built_in(fresh) and same_network(brains, fresh):
                    copy_matching(brains[:2], fresh[:2])  # type: ignore[index]  # the minds and the network
                changed.append(fresh.tuned(new.settings))
            else:
                changed.append(brains.tuned(new.settings))
        self.state = WorldState(world, tuple(changed))

    def paint(self, cell: tuple[int, int], thing: int) -> None:
        """Put a plant, poison or a rock in a cell, or clear it. A cell with an animal in it stays as it is."""
        if thing in (EMPTY, PLANT, POISON, ROCK) and self.world.grid[cell] not in (CRITTER, PREDATOR):
            self.world.grid[cell] = thing

    def weights(self, animal: int) -> list[Array]:
        """A copy of one animal's weight matrices."""
        _, brains, critter = self.locate(animal)
        return [layer.copy() for layer in brains.layers(critter)]

    def totals(self, channel: int, team: int | None = None) -> Array:
        """A channel's total in each bucket of the history, for one team or for all the critters."""
        chosen = [t for t, each in enumerate(self.teams) if each.kind == CRITTER] if team is None else [team]
        return np.sum([self.world.history.series(t * CHANNELS + channel) for t in chosen], axis=0)

    def critter_steps(self, team: int | None = None) -> Array:
        return np.sum([self.totals(CHOSE + action, team) for action in range(ACTIONS)], axis=0)

    def alive(self, team: int) -> int:
        first, last = self.world.teams[team : team + 2]
        return int(np.count_nonzero(self.world.bodies["alive"][first:last]))

    def summary(self) -> Summary:
        settings, critter_steps = self.level.settings, int(self.critter_steps().sum())
        critters = self.world.bodies[: settings.critter_count]
        earned = float(critters["earned"].sum())
        summary: Summary = {
            "steps": self.steps,
            "critter_steps": critter_steps,
            "started": len(critters),
            "alive": int(np.count_nonzero(critters["alive"])),
            "mean_reward": earned / critter_steps if critter_steps else None,
            "reward_per_starter": earned / (len(critters) * self.steps) if critter_steps else None,
            "inputs": settings.touch_cells * settings.textures,
            "diverged": self.halt is not None,
        }
        if len(self.teams) > 1:
            summary["teams"] = [
                {"name": team.name, "started": team.count, "alive": self.alive(t)} for t, team in enumerate(self.teams)
            ]
        return summary

    def learning_curve(self, measure: str | None = None) -> tuple[Array, Array]:
        history = self.world.history
        if measure == "mean_reward":
            steps = self.critter_steps()
            return history.edges()[1:], self.totals(REWARD) / np.where(steps > 0, steps, np.nan)
        if measure == "reward_per_starter":
            return curve(history, self.totals(REWARD) / max(1, self.level.settings.critter_count))
        return curve(history, self.totals(ALIVE))

    def is_consistent(self) -> bool:
        world, bodies = self.world, self.world.bodies
        rows, columns = world.grid.shape
        counts = [team.count for team in self.teams]
        limits = {
            **dict.fromkeys(("row", "from_row"), rows - 1),
            **dict.fromkeys(("column", "from_column"), columns - 1),
            **dict.fromkeys(("heading", "from_heading"), 5),
            "action": ACTIONS - 1,
            "outcome": POISONED,
            "energy": 1e18,
        }
        if not all(within(bodies[name], 0, high) for name, high in limits.items()):
            return False
        alive = np.flatnonzero(bodies["alive"])
        cells = bodies["row"][alive].astype(np.int64) * columns + bodies["column"][alive]
        return (
            np.array_equal(world.teams, np.cumsum([0, *counts]))
            and np.array_equal(bodies["kind"], np.repeat([team.kind for team in self.teams], counts))
            and np.array_equal(np.sort(cells), np.flatnonzero(np.isin(world.grid, (CRITTER, PREDATOR))))
            and np.array_equal(world.grid.flat[cells], bodies["kind"][alive])
            and (not world.occupant.size or np.array_equal(world.occupant.flat[cells], alive))
            and all(within(bodies[name], -1e30, 1e30) for name in ("reward", "earned"))
            and within(world.grid, 0, PREDATOR)
            and within(world.felt, 0, self.level.settings.textures - 1)
            and within(world.soil, 0, world.grid.size - 1)
            and world.history.is_consistent()
            and all(brains.is_consistent() for brains in self.state.brains)
        )


def _kind_of(team: Team) -> str:
    settings = team.settings
    hidden = f", hidden_units = {settings.value('hidden_units')}" if settings.uses("hidden_units") else ""
    return f"{settings.learner} with touch_cells = {settings.touch_cells}, textures = {settings.textures}{hidden}"


def same_network(one: Brains, other: Brains) -> bool:
    """Whether the two hold networks of one shape, so that weights can pass between them."""
    if not (len(one.minds.notes) and len(other.minds.notes)):
        return False
    shapes = [(b.minds.textures, [layer.shape for layer in b.layers(0)]) for b in (one, other)]
    return shapes[0] == shapes[1]
