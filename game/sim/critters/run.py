"""Critters learning in a world."""

from collections.abc import Callable

import numpy as np

from ...errors import InputError
from ..engine.rng import new_streams
from ..engine.state import Array, Role, Struct, copy_matching, with_values, within
from ..level import WorldLevel
from ..settings import WorldSettings
from ..simulation import Simulation, Summary, edits_the_run
from .brains import NONE, Brains, TeamSetup
from .consistency import life_is_consistent, world_is_consistent
from .event_log import NOBODY, name_of
from .inheritance import Inheritance, instincts_of
from .life import GENES, MOST_DISCOUNT, Life
from .measures import CURVES, LIFE_CURVES, Census, Measures, interval_at
from .new_world import create_life, create_world, life_rules_of, rules_of
from .teams import Team, check_memory, teams_of
from .things import CRITTER, EMPTY, PLANT, POISON, PREDATOR, ROCK
from .threads import take_ticks
from .tick import Teams, run_ticks, sense
from .world import World


class WorldState(Struct):
    world: World
    brains: tuple[Brains, ...]  # one for each team
    # The rest is only for a world with [life].
    life: Life | None
    census: Census | None
    instincts: tuple[tuple[Array, ...], ...]  # for each team, the weights that its critters were born with


class WorldRun(Simulation[WorldLevel]):
    state: WorldState

    def __init__(self, level: WorldLevel, own_learner: Callable[[TeamSetup], Brains] | None = None) -> None:
        settings = level.settings
        self.level, self.own_learner, self.teams = level, own_learner, teams_of(settings)
        self.first_level = level
        self.CURVES = dict.fromkeys(CURVES + LIFE_CURVES if settings.life else CURVES, "step")
        generator = np.random.default_rng(settings.seed)
        world = create_world(settings, self.teams, generator)
        brains = tuple(self._new_brains(t, new_streams(generator, team.slots)) for t, team in enumerate(self.teams))
        self.state = WorldState(world=world, brains=brains, life=None, census=None, instincts=())
        if settings.life:
            life, census = create_life(settings, self.teams), Census.empty()
            census.take_if_due(world, life)
            instincts = tuple(instincts_of(each, life.rules) for each in brains)
            self.state = self.state.replace(life=life, census=census, instincts=instincts)
        self.templates = self._new_templates()
        self.set_divergence_limits()

    def _new_brains(self, team: int, streams: Array) -> Brains:
        """Create a team's brains. A user's own learner plays the first team."""
        settings = self.teams[team].settings
        create = self.own_learner if self.own_learner and team == 0 else self.teams[team].learner.create
        unborn = len(streams) - self.teams[team].count
        return create(TeamSetup(settings, np.random.default_rng([settings.seed, 1, team]), streams, unborn))

    def _new_templates(self) -> list[Brains]:
        """Create the untrained brains that children start from. They follow from the level, so they are not saved."""
        templates = []
        for t, (team, brains) in enumerate(zip(self.teams, self.state.brains, strict=True) if self.life else ()):
            generator = np.random.default_rng([team.settings.seed, 2, t])
            templates.append(brains.templates(TeamSetup(team.settings, generator, np.zeros(team.templates, np.uint64))))
        return templates

    def set_divergence_limits(self) -> None:
        """Set the Q-value that counts as diverged: 100 times the largest reinforcement over 1 − γ.

        Weights may still hold what they learned under earlier settings, so the limit never comes down.
        """
        for team, brains in zip(self.teams, self.state.brains, strict=True):
            settings = team.settings
            discount = max(settings.value("discount_rate"), MOST_DISCOUNT if self.life else 0)
            true_most = settings.largest_reinforcement / max(1 - discount, 1e-6)
            first_most = settings.touch_cells * (settings.initial_weight + abs(settings.wired_weights).max())
            limit = 100 * max(true_most, first_most, 1e-9)
            brains.divergence.limit = max(brains.divergence.limit, limit)

    @property
    def life(self) -> Life | None:
        return self.state.life

    @property
    def world(self) -> World:
        return self.state.world

    @property
    def steps(self) -> int:
        return self.world.history.samples

    def locate(self, animal: int) -> tuple[Team, Brains, int]:
        """Return an animal's team, their brains with its own genes, and its slot among them."""
        team = int(np.searchsorted(self.world.teams, animal, side="right")) - 1
        brains = self.state.brains[team]
        if self.life:
            brains = with_values(brains, self.life.genes[animal])
        return self.teams[team], brains, animal - int(self.world.teams[team])

    @property
    def diverged_animal(self) -> int | None:
        """The animal whose network has diverged and stopped the run, if there is one."""
        for first, brains in zip(self.world.teams.tolist(), self.state.brains, strict=False):
            if brains.divergence.critter != NONE:
                return int(first + brains.divergence.critter)
        return None

    @property
    def halt(self) -> str | None:
        if (animal := self.diverged_animal) is None:
            return None
        team, brains, _ = self.locate(animal)
        name, cells = name_of(self.world.log.identities[animal].number), team.settings.touch_cells
        why = "It learns from its own guesses, and they have run away."
        if brains.HAS_NETWORK and team.settings.value("learning_rate") > 2 / cells:
            why = (
                f"Each update moves a weight for every felt cell at once, so a learning rate over 2 / {cells} = "
                f"{2 / cells:.2g} overshoots by more than it corrects."
            )
        return (
            f"{name}'s network diverged at step {self.steps:,}: a Q-value reached {brains.divergence.q:,.6g}, far "
            f"more than these rewards can add up to. {why} Lower the learning rate and start again."
        )

    def advance(self, steps: int) -> None:
        end, life, census = self.steps + steps, self.life, self.state.census
        while self.steps < end and self.diverged_animal is None:
            interval = interval_at(self.steps)
            ticks = min(end - self.steps, interval - self.steps % interval) if census else end - self.steps
            take_ticks(self.world, life, self.teams_in_tick(), ticks, self.threads)
            if life and census:
                census.take_if_due(self.world, life)

    def warm_up(self) -> None:
        run_ticks(self.world, self.life, self.teams_in_tick(), 0)

    def teams_in_tick(self) -> Teams:
        """Return each team's brains and inheritance. They are slow to make, so they are cached on the state."""
        cached: dict[str, Teams] = vars(self.state)
        if "teams" not in cached:
            brains, instincts = self.state.brains, self.state.instincts
            inheritances = map(Inheritance.of, brains, self.templates, instincts) if self.life else [None] * len(brains)
            cached["teams"] = tuple(zip(brains, inheritances, strict=True))
        return cached["teams"]

    def sense(self) -> Array:
        """Return the textures that each living animal feels now, as its next step will find them."""
        copy = self.world.replace(felt=np.zeros_like(self.world.felt))
        sense(copy, 0, 1)
        return copy.felt

    def adopt(self, donor: "WorldRun") -> None:
        """Give each critter the network and age of one of the donor's survivors, taking them in turn.

        A group takes after the donor's group of the same name, if that has survivors.
        """
        donors = [t for t, team in enumerate(donor.teams) if team.kind == CRITTER and donor.measures.alive(t)]
        if not donors:
            raise InputError("no critter is alive in that save, so it has no brains to give")
        for t, team in enumerate(self.teams):
            if team.kind == CRITTER and team.count:
                fitting = [d for d in donors if self.state.brains[t].has_network_like(donor.state.brains[d])]
                if not fitting or donor.level.settings.felt != team.settings.felt:
                    saved = _kind_of(donor.teams[donors[0]])
                    raise InputError(f"the saved brains are {saved}, but this world's are {_kind_of(team)}")
                self.adopt_team(t, donor, [d for d in fitting if donor.teams[d].name == team.name] or fitting)

    def adopt_team(self, team: int, donor: "WorldRun", donor_teams: list[int]) -> None:
        """Do `adopt` for one team, from some of the donor's teams. If those have all died, the dead are used."""
        bounds = donor.world.teams
        animals = np.concatenate([np.arange(bounds[d], bounds[d + 1]) for d in donor_teams])
        animals = animals[donor.world.log.identities["number"][animals] != NOBODY]
        survivors = animals[donor.world.bodies["alive"][animals]]
        parents = np.resize(survivors if len(survivors) else animals, self.teams[team].count)
        for d in donor_teams:
            heirs = np.flatnonzero((bounds[d] <= parents) & (parents < bounds[d + 1]))
            self.state.brains[team].take_network(heirs, donor.state.brains[d], parents[heirs] - bounds[d])
        self._note_instincts(team)

    def _note_instincts(self, team: int) -> None:
        """Record a team's present networks as the ones that its critters were born with."""
        if self.life:
            instincts = list(self.state.instincts)
            instincts[team] = instincts_of(self.state.brains[team], self.life.rules)
            self.state = self.state.replace(instincts=tuple(instincts))

    @edits_the_run
    def change(self, level: WorldLevel) -> None:
        """Go on under other settings. The world keeps its animals, but a network of another kind or shape starts anew.

        Where a rate is a gene, a change to it is made in every critter, and evolution goes on from there.
        """
        settings = level.settings
        check_memory(settings)
        old_teams, self.level, self.teams = self.teams, level, teams_of(settings)
        felt = np.zeros((len(self.world.bodies), settings.touch_cells), np.uint8)
        changed, afresh = [], []
        for t, (old, new, brains) in enumerate(zip(old_teams, self.teams, self.state.brains, strict=True)):
            if _needs_new_brains(old.settings, new.settings):
                fresh = self._new_brains(t, brains.rng)
                if fresh.has_network_like(brains) and old.settings.felt == new.settings.felt:
                    copy_matching(brains, fresh, list(Role))
                else:
                    afresh.append(t)
                changed.append(fresh)
            else:
                changed.append(brains.tuned(new.settings))
            for gene in GENES:
                if self.life and old.settings.value(gene) != new.settings.value(gene):
                    self.life.genes[gene][self.world.teams[t] : self.world.teams[t + 1]] = new.settings.value(gene)
        world = self.world.replace(rules=rules_of(settings), felt=felt, felt_cells=np.array(settings.felt, np.uint8))
        life = self.life.replace(rules=life_rules_of(settings)) if self.life else None
        self.state = self.state.replace(world=world, brains=tuple(changed), life=life)
        for t in afresh:
            self._note_instincts(t)
        self.templates = self._new_templates()
        self.set_divergence_limits()

    @edits_the_run
    def paint(self, cell: tuple[int, int], thing: int) -> None:
        """Put a plant, poison or a rock in a cell, or clear it. A cell with an animal in it stays as it is."""
        if thing in (EMPTY, PLANT, POISON, ROCK) and self.world.grid[cell] not in (CRITTER, PREDATOR):
            if not self.world.rules.regrows_at_once:
                self.world.missing[self.world.grid[cell]] += self.world.grid[cell] in (PLANT, POISON)
                self.world.missing[thing] -= thing in (PLANT, POISON)
            self.world.grid[cell] = thing

    def weights(self, animal: int) -> list[Array]:
        """Return a copy of one animal's weight matrices."""
        _, brains, critter = self.locate(animal)
        return [layer.copy() for layer in brains.layers(critter)]

    @property
    def measures(self) -> Measures:
        return Measures(self.level.settings, self.teams, self.world, self.life, self.state.census)

    def summary(self) -> Summary:
        return self.measures.summary(has_diverged=self.halt is not None)

    def learning_curve(self, measure: str | None = None) -> tuple[Array, Array]:
        return self.measures.curve(measure)

    def is_consistent(self) -> bool:
        life, census = self.life, self.state.census
        return (
            world_is_consistent(self.world, self.teams)
            and (not (life and census) or life_is_consistent(life, census))
            and all(within(weights, -1e300, 1e300) for team in self.state.instincts for weights in team)
            and all(brains.is_consistent() for brains in self.state.brains)
        )


def _network_settings(settings: WorldSettings) -> dict[str, object]:
    """Return the settings that a team's brains are built to, and that cannot change under them."""
    learner = settings.learner_class
    fixed = [key for key in (*learner.DEFAULTS, *settings.OWN) if not settings.about(key).live]
    senses = "felt_cells" if settings.felt_cells else "touch_cells"
    return {key: settings.value(key) for key in (senses, "textures", *fixed)}


def _needs_new_brains(old: WorldSettings, new: WorldSettings) -> bool:
    return old.learner != new.learner or _network_settings(old) != _network_settings(new)


def _kind_of(team: Team) -> str:
    shape = ", ".join(f"{key} = {value}" for key, value in _network_settings(team.settings).items())
    return f"{team.settings.learner} with {shape}"
