"""The world hands out observations and takes back actions. It knows nothing of learners."""

from typing import Any, NamedTuple

from ..engine.hints import index, mod
from ..engine.history import History
from ..engine.kernels import kernel
from ..engine.rng import below, uniform
from ..engine.state import Array, Scratch, Struct
from .event_log import EATEN, MEALS, NOBODY, POISONING, STARVED, EventLog
from .hexes import TOUCH_OFFSETS
from .things import (
    ACTIONS,
    ATE,
    BUMPED,
    CRITTER,
    EMPTY,
    MOVE,
    MOVED,
    PLANT,
    POISON,
    POISONED,
    PREDATOR,
    REST,
    RESTED,
    TURNED,
)

# Each team has these channels in the history, the last of them once for each action.
ALIVE, REWARD, CHOSE = range(3)
CHANNELS = CHOSE + ACTIONS
REGROWTH_TRIES = 200
MEALS_TO_REPORT = 100


class Rules(NamedTuple):
    step_cost: float
    move_cost: float
    turn_cost: float
    bump_cost: float
    eat_good: float
    eat_bad: float
    eat_critter: float
    bite: float
    swallows: bool  # a predator eats its catch whole
    max_energy: float
    predator_max_energy: float
    fertile_share: float
    ripe_at_edges: bool
    flip_every: int  # 0 for never
    regrows_at_once: bool
    texture_of: int  # four bits for each thing


class World(Struct):
    grid: Array  # (rows, columns): the thing in each cell
    occupant: Array  # (rows, columns): which animal is there. Empty in a world without predators
    soil: Scratch  # the flat indices of the fertile cells
    bodies: Array  # a record for each slot, which holds an animal, alive or dead, or is yet to be used
    felt_cells: Scratch  # which of the cells around it each input is about
    felt: Scratch  # (animals, touch_cells): the textures that each last sensed
    teams: Scratch  # team t is the animals from teams[t] up to teams[t + 1]
    ends: Scratch  # none of team t is alive from ends[t] on
    missing: Array  # for each kind of plant, how many have yet to grow back
    log: EventLog
    rng: Array
    history: History
    totals: Scratch  # (teams, channels), during a tick
    rules: Rules

    @kernel
    def now(self) -> int:
        """Return the number of the step that is being taken."""
        return int(self.history.clock[0]) + 1

    @kernel
    def texture(self, thing: int) -> int:
        return self.rules.texture_of >> 4 * thing & 15

    @kernel
    def touched(self, row: int, column: int, heading: int, cell: int) -> tuple[int, int]:
        """Return the row and column of one of the cells around a place: 0 is the one in front."""
        offset = TOUCH_OFFSETS[row & 1, heading, cell]
        rows, columns = self.grid.shape
        return mod(int(row) + int(offset[0]), rows), mod(int(column) + int(offset[1]), columns)

    @kernel
    def members(self, team: int, part: int, parts: int) -> range:
        """Return one of so many equal parts of a team's slots, as far as the last living animal."""
        first, count = self.teams[team], self.ends[team] - self.teams[team]
        return range(index(first + count * part // parts), index(first + count * (part + 1) // parts))

    @kernel
    def sense(self, part: int, parts: int) -> None:
        for team in range(len(self.ends)):
            for animal in self.members(team, part, parts):
                body, felt = self.bodies[index(animal)], self.felt[index(animal)]
                if body.alive:
                    row, column, heading = body.row, body.column, body.heading
                    for place in range(len(felt)):
                        cell = self.touched(row, column, heading, self.felt_cells[place])
                        felt[place] = self.texture(index(self.grid[cell]))

    @kernel
    def perform_all(self) -> None:
        """Let every living animal do its action, in index order."""
        for team in range(len(self.totals)):
            earned, alive = 0.0, 0
            for animal in range(self.teams[team], self.ends[team]):
                body = self.bodies[index(animal)]
                if body.alive:
                    body.reward = 0
                    self.reinforce(body, self.rules.step_cost + self.perform(animal))
                    if body.energy <= 0:
                        self.die(animal, POISONING if body.outcome == POISONED else STARVED, NOBODY)
                    self.totals[team, CHOSE + body.action] += 1
                    earned += body.reward
                    alive += body.alive
            self.totals[team, ALIVE], self.totals[team, REWARD] = alive, earned

    @kernel
    def close_step(self) -> None:
        """Write this step's totals to the history. It comes last, since predators' bites count against the critters."""
        for team in range(len(self.totals)):
            for channel in range(CHANNELS):
                self.history.record(team * CHANNELS + channel, self.totals[team, channel])
                self.totals[team, channel] = 0
        self.history.next_sample()

    @kernel
    def perform(self, animal: int) -> float:
        """Do the action, and return its reinforcement."""
        body, rules = self.bodies[index(animal)], self.rules
        body.from_row, body.from_column, body.from_heading = body.row, body.column, body.heading
        if body.action != MOVE:
            rests = body.action == REST
            body.heading, body.outcome = (body.heading + body.action) % 6, RESTED if rests else TURNED
            return 0.0 if rests else rules.turn_cost
        row, column = self.touched(body.row, body.column, body.heading, 0)
        thing = self.grid[row, column]
        if thing == EMPTY:
            body.outcome, found = MOVED, 0.0
        elif body.kind == CRITTER and (thing == PLANT or thing == POISON):
            good = thing == self.food() and (not rules.ripe_at_edges or self.is_ripe(body))
            body.outcome, found = (ATE, rules.eat_good) if good else (POISONED, rules.eat_bad)
            self.count_meal(animal, good)
        elif body.kind == PREDATOR and thing == CRITTER:
            body.outcome, found = ATE, rules.eat_critter
            self.count_meal(animal, True)
            self.catch(self.occupant[row, column], animal)
            if self.grid[row, column] != EMPTY:
                return rules.move_cost + found
        else:
            body.outcome = BUMPED
            return rules.move_cost + rules.bump_cost
        self.grid[index(body.row), index(body.column)], self.grid[row, column] = EMPTY, body.kind
        body.row, body.column = row, column
        if self.occupant.size:
            self.occupant[row, column] = animal
        if thing == PLANT or thing == POISON:
            self.regrow(thing, body)
        return rules.move_cost + found

    @kernel
    def food(self) -> int:
        """Return the kind of plant that is good to eat in this step."""
        every = self.rules.flip_every
        return POISON if every and self.history.clock[0] // every % 2 else PLANT

    @kernel
    def count_meal(self, animal: int, is_good: bool) -> None:
        body = self.bodies[index(animal)]
        body.meals += is_good
        if is_good and body.meals % MEALS_TO_REPORT == 0:
            self.log.report(MEALS, self.now(), self.log.identities[animal].number, NOBODY, body.meals)

    @kernel
    def is_ripe(self, eater: Any) -> bool:
        """Exactly one of the two cells beside the eater's front has a plant."""
        right = self.grid[self.touched(eater.row, eater.column, eater.heading, 1)]
        left = self.grid[self.touched(eater.row, eater.column, eater.heading, 5)]
        return (right == PLANT) != (left == PLANT)

    @kernel
    def catch(self, animal: int, hunter: int) -> None:
        prey = self.bodies[index(animal)]
        harm = -prey.energy if self.rules.swallows else self.rules.bite
        self.reinforce(prey, harm)
        team = 0
        while self.teams[team + 1] <= animal:
            team += 1
        self.totals[team, REWARD] += harm
        if prey.energy <= 0:
            self.die(animal, EATEN, self.log.identities[hunter].number)
            self.totals[team, ALIVE] -= 1

    @kernel
    def reinforce(self, body: Any, reinforcement: float) -> None:
        """Add a reinforcement to an animal's reward, and to its energy, up to the most that it can hold."""
        most = self.rules.max_energy if body.kind == CRITTER else self.rules.predator_max_energy
        body.reward += reinforcement
        body.earned += reinforcement
        body.energy = min(body.energy + reinforcement, most)

    @kernel
    def die(self, animal: int, cause: int, killer: int) -> None:
        body = self.bodies[index(animal)]
        body.energy, body.alive, body.died_at, body.cause = 0, False, self.now(), cause
        self.grid[index(body.row), index(body.column)] = EMPTY
        self.log.report_death(animal, body, killer)

    @kernel
    def stand(self, team: int, animal: int, row: int, column: int, heading: int) -> None:
        """Bring a new animal into an empty cell."""
        body = self.bodies[animal]
        body.row, body.column, body.heading, body.alive = row, column, heading, True
        self.grid[row, column] = body.kind
        if self.occupant.size:
            self.occupant[row, column] = animal
        self.ends[team] = max(self.ends[team], animal + 1)

    @kernel
    def regrow(self, plant: int, eater: Any) -> None:
        """Replace an eaten plant, now or later. In a world with no room, it takes the cell that the eater left."""
        if not self.rules.regrows_at_once:
            self.missing[plant] += 1
        elif not self.sow(plant):
            self.grid[eater.from_row, eater.from_column] = plant

    @kernel
    def sow(self, plant: int) -> bool:
        """Put a plant in a random empty cell, if one can be found."""
        rows, columns = self.grid.shape
        on_soil = len(self.soil) > 0 and uniform(self.rng) < self.rules.fertile_share
        for attempt in range(REGROWTH_TRIES):
            if on_soil and attempt < REGROWTH_TRIES // 2:
                cell = self.soil[below(len(self.soil), self.rng)]
                row, column = index(cell // columns), index(cell % columns)
            else:
                row, column = below(rows, self.rng), below(columns, self.rng)
            if self.grid[row, column] == EMPTY:
                self.grid[row, column] = plant
                return True
        return False
