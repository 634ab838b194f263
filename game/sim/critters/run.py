"""Critters learning in a world."""

from collections.abc import Callable

import numpy as np

from ...errors import InputError
from ..engine.rng import new_streams
from ..engine.state import Array, Role, Struct, copy_matching, within
from ..level import WorldLevel
from ..settings import WorldSettings
from ..simulation import Simulation, Summary
from .brains import NONE, Brains, TeamSetup
from .new_world import create_world, rules_of
from .teams import Team, check_memory, teams_of
from .things import ACTIONS, CRITTER, EMPTY, PLANT, POISON, POISONED, PREDATOR, ROCK
from .tick import sense, tick
from .world import ALIVE, CHANNELS, CHOSE, REWARD, World


class WorldState(Struct):
    world: World
    brains: tuple[Brains, ...]  # one for each team


class WorldRun(Simulation[WorldLevel]):
    CURVES = {"alive": "step", "mean_reward": "step", "reward_per_starter": "step"}
    state: WorldState

    def __init__(self, level: WorldLevel, own_learner: Callable[[TeamSetup], Brains] | None = None) -> None:
        check_memory(level.settings)
        self.level, self.own_learner, self.teams = level, own_learner, teams_of(level.settings)
        generator = np.random.default_rng(level.settings.seed)
        world = create_world(level.settings, generator)
        brains = (self._new_brains(t, new_streams(generator, team.count)) for t, team in enumerate(self.teams))
        self.state = WorldState(world=world, brains=tuple(brains))
        self._set_alarms()

    def _new_brains(self, team: int, streams: Array) -> Brains:
        """A user's own learner plays the first team."""
        settings = self.teams[team].settings
        create = self.own_learner if self.own_learner and team == 0 else self.teams[team].learner.create
        return create(TeamSetup(settings, np.random.default_rng([settings.seed, 1, team]), streams))

    def _set_alarms(self) -> None:
        """A true Q is at most the largest reinforcement over 1 − γ, and 100 times that counts as diverged.

        Weights may still hold what they learned under earlier settings, so the limit never comes down.
        """
        for team, brains in zip(self.teams, self.state.brains, strict=True):
            settings = team.settings
            true_most = settings.largest_reinforcement / max(1 - settings.value("discount_rate"), 1e-6)
            limit = 100 * max(true_most, settings.touch_cells * settings.initial_weight, 1e-9)
            brains.alarm.limit = max(brains.alarm.limit, limit)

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
            alarm, touch_cells = brains.alarm, self.level.settings.touch_cells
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
            tick(self.world, self.state.brains, steps)

    def sense(self) -> Array:
        """The textures that each living animal feels now, as its next step will find them."""
        onlooker = self.world.replace(felt=np.zeros_like(self.world.felt))
        sense(onlooker)
        return onlooker.felt

    def adopt(self, donor: "WorldRun") -> None:
        """Give each critter the network and age of one of the donor's survivors, taking them in turn.

        A group takes after the donor's group of the same name, if that has survivors.
        """
        donors = [t for t, team in enumerate(donor.teams) if team.kind == CRITTER and donor.alive(t)]
        if not donors:
            raise InputError("no critter is alive in that save, so it has no brains to give")
        for t, team in enumerate(self.teams):
            if team.kind == CRITTER and team.count:
                fitting = [d for d in donors if self.state.brains[t].has_network_like(donor.state.brains[d])]
                if not fitting:
                    saved = _kind_of(donor.teams[donors[0]])
                    raise InputError(f"the saved brains are {saved}, but this world's are {_kind_of(team)}")
                self.adopt_team(t, donor, [d for d in fitting if donor.teams[d].name == team.name] or fitting)

    def adopt_team(self, team: int, donor: "WorldRun", donor_teams: list[int]) -> None:
        """The same for one team, from some of the donor's. Where they have all died, the dead will do."""
        bounds = donor.world.teams
        animals = np.concatenate([np.arange(bounds[d], bounds[d + 1]) for d in donor_teams])
        survivors = animals[donor.world.bodies["alive"][animals]]
        parents = np.resize(survivors if len(survivors) else animals, self.teams[team].count)
        for d in donor_teams:
            heirs = np.flatnonzero((bounds[d] <= parents) & (parents < bounds[d + 1]))
            self.state.brains[team].take_network(heirs, donor.state.brains[d], parents[heirs] - bounds[d])

    def change(self, level: WorldLevel) -> None:
        """The world keeps its size and its animals. A network of another kind or shape starts afresh."""
        settings = level.settings
        check_memory(settings)
        old_teams, self.level, self.teams = self.teams, level, teams_of(settings)
        felt = np.zeros((len(self.world.bodies), settings.touch_cells), np.uint8)
        changed = []
        for t, (old, new, brains) in enumerate(zip(old_teams, self.teams, self.state.brains, strict=True)):
            if _needs_new_brains(old.settings, new.settings):
                fresh = self._new_brains(t, brains.rng)
                if fresh.has_network_like(brains):
                    copy_matching(brains, fresh, list(Role))
                changed.append(fresh)
            else:
                changed.append(brains.tuned(new.settings))
        self.state = WorldState(world=self.world.replace(rules=rules_of(settings), felt=felt), brains=tuple(changed))
        self._set_alarms()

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
            return history.means(self.totals(REWARD) / max(1, self.level.settings.critter_count))
        return history.means(self.totals(ALIVE))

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
            np.array_equal(bodies["kind"], np.repeat([team.kind for team in self.teams], counts))
            and np.array_equal(np.sort(cells), np.flatnonzero(np.isin(world.grid, (CRITTER, PREDATOR))))
            and np.array_equal(world.grid.flat[cells], bodies["kind"][alive])
            and (not world.occupant.size or np.array_equal(world.occupant.flat[cells], alive))
            and all(within(bodies[name], -1e30, 1e30) for name in ("reward", "earned"))
            and within(world.grid, 0, PREDATOR)
            and world.history.is_consistent()
            and all(brains.is_consistent() for brains in self.state.brains)
        )


def _network_settings(settings: WorldSettings) -> dict[str, object]:
    """The settings that a team's brains are built to, and that cannot change under them."""
    learner = settings.LEARNERS[settings.learner]
    fixed = [key for key in learner.DEFAULTS if not settings.about(key).live]
    return {key: settings.value(key) for key in ("touch_cells", "textures", *fixed)}


def _needs_new_brains(old: WorldSettings, new: WorldSettings) -> bool:
    return old.learner != new.learner or _network_settings(old) != _network_settings(new)


def _kind_of(team: Team) -> str:
    shape = ", ".join(f"{key} = {value}" for key, value in _network_settings(team.settings).items())
    return f"{team.settings.learner} with {shape}"
