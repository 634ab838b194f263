"""One step in a maze or a grid. Learners, the player's own walk, Gymnasium and the exact answers all take this one.

A state is `row × columns + column`. An action is a direction: left, down, right or up, from 0 to 3.
"""

import numpy as np

from ..engine.hints import index
from ..engine.kernels import kernel
from ..engine.rng import is_under, normal, random_bits
from ..engine.state import Note, Scratch
from .environment import Environment, Outcome
from .layout import COLUMN_STEP, DOWN, ROW_STEP, UP

# A cell's bits. The lowest four say which ways have no wall; the next four, which have no pit or cliff either.
SAFE_WAYS_SHIFT = 4
PAYS_ON_ENTERING, PAYS_ON_LEAVING, WINDY = 256, 512, 1024
DOWNWARDS, RIGHTWARDS = np.array(ROW_STEP), np.array(COLUMN_STEP)  # kernels look arrays up faster than tuples


class Grid(Environment):
    cells: Scratch  # each state's bits
    kind_of: Scratch  # each state's place in `kinds`
    kinds: Scratch  # records of reward, ends, and destination: a state, or −1 to stay
    offsets: Scratch  # what a move in each direction adds to the state
    wind: Scratch  # for each column
    note: Note  # the direction that the last step really took
    start: int
    columns: int
    step_reward: float
    bump_reward: float
    slip: float
    reward_noise: float

    @kernel
    def reset(self) -> int:
        return self.start

    @kernel
    def step(self, state: int, action: int) -> Outcome:
        """Take an action. The robot may slip to either side, and the reward may have noise."""
        direction = action
        if self.slip > 0:
            sample = random_bits(self.rng)
            quarter_turns = 1 if is_under(sample, self.slip / 2) else 3 if is_under(sample, self.slip) else 0
            direction = (action + quarter_turns) % 4
        self.note.direction = direction
        next_state, reward, done = self.move(state, direction)
        if self.reward_noise > 0:
            reward += self.reward_noise * normal(self.rng)
        return next_state, reward, done

    @kernel
    def move(self, state: int, direction: int) -> Outcome:
        """Go in a direction. This is the deterministic part of a step."""
        if self.cells[state] & PAYS_ON_LEAVING:
            return self.pay(state)
        landing = self.landing(state, direction)
        bumped = landing == state
        if self.cells[landing] & PAYS_ON_ENTERING and not bumped:
            return self.pay(landing)
        return landing, self.bump_reward if bumped else self.step_reward, False

    @kernel
    def landing(self, state: int, direction: int) -> int:
        """Go the horizontal part; then the vertical part plus the wind of the first column, a cell at a time."""
        if not self.cells[state] & WINDY:
            return self.beside(state, direction)
        down = DOWNWARDS[direction] - self.wind[state % self.columns]
        if RIGHTWARDS[direction]:
            state = self.beside(state, direction)
        for _ in range(abs(down)):
            state = self.beside(state, DOWN if down > 0 else UP)
        return state

    @kernel
    def beside(self, state: int, direction: int) -> int:
        """Return the next cell in a direction, or the same cell if a wall or the edge is in the way."""
        is_open = self.cells[state] >> direction & 1
        return index(state + self.offsets[direction]) if is_open else state

    @kernel
    def pay(self, state: int) -> Outcome:
        """Pay a special cell's reward, and end the trial or move the robot if the cell says so."""
        kind = self.kinds[self.kind_of[state]]
        return state if kind.destination < 0 else index(kind.destination), kind.reward, kind.ends

    @kernel
    def safe_ways(self, state: int) -> int:
        """Return a number whose bit d is set where direction d has no wall, pit or cliff."""
        return index(self.cells[state]) >> SAFE_WAYS_SHIFT & 15
