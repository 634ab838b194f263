"""Agents, as in the textbooks: they have all four actions, find walls by bumping, and learn from rewards."""

from typing import Any

import numpy as np

from ..engine.hints import index
from ..engine.kernels import kernel
from ..engine.rng import new_streams
from ..engine.state import Array, Role, Weights, arrays_of
from ..learner import Fields
from .grid import Grid, Outcome
from .learner import ACTIONS, NO_ACTION, GridSetup, MazeLearner


class Agent(MazeLearner):
    discount_rate: float  # γ, which is the level's
    rng: Array

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        return super().new_memory(setup) | {"rng": new_streams(setup.generator)}

    def choose(self, state: int) -> int:
        raise NotImplementedError

    def learn(self, *experience: Any, **named: Any) -> None:
        """Learn from state, action, reward, next_state and done. `done` is false for a trial that is only cut short."""
        raise NotImplementedError

    @kernel
    def take_step(self, grid: Grid, state: int) -> Outcome:
        action = checked(self.choose(state))
        self.note_choice(state, action)
        next_state, reward, done = grid.step(state, action)
        self.learn(state, action, reward, next_state, done)
        return next_state, reward, done

    @kernel
    def note_choice(self, state: int, action: int) -> None:
        self.note.action = action
        for each in range(ACTIONS):
            self.note.options[each] = self.shown_for(state, each)

    def shown_for(self, state: int, action: int) -> float:
        """Return the number that the window shows beside an action, to say why it was or was not chosen."""
        raise NotImplementedError


class QAgent(Agent):
    """Keeps a table Q: for each state and action, the return that it expects."""

    learning_rate: float = 0.5  # α
    epsilon: float = 0.1  # ε
    initial_value: float = 0
    q: Weights  # (states, actions)

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        return super().new_memory(setup) | {"q": np.full((setup.states, ACTIONS), float(setup["initial_value"]))}

    def take_over_from(self, other: MazeLearner) -> None:
        if (q := other.q_values(np.arange(len(self.q)))) is not None:
            for table in arrays_of(self, [Role.WEIGHTS]).values():
                table[:] = q
        if isinstance(other, Agent):
            self.rng[:] = other.rng

    @kernel
    def shown_for(self, state: int, action: int) -> float:
        return self.q[state, action]

    def q_values(self, states: Array) -> Array:
        return self.q[states]

    def values(self, states: Array) -> Array:
        return self.q_values(states).max(axis=-1)

    def policy(self, states: Array, ways: Array) -> Array:
        return self.q_values(states).argmax(axis=-1)

    def reason(self) -> str:
        options = self.note.options
        if options[self.note.action] < options.max():
            return "It explored: this move does not have the highest Q."
        if np.count_nonzero(options == options.max()) > 1:
            return "Several moves share the highest Q, so it took one of them at random."
        return "It took the move with the highest Q."


@kernel
def checked(action: int) -> int:
    if not 0 <= action < ACTIONS:
        raise ValueError("choose() must return an action from 0 to 3")
    return index(action)


@kernel
def step_with_next_action(agent: Any, grid: Grid, state: int) -> Outcome:
    """Do `take_step` for an agent whose `learn` is also given the next action, as SARSA's is.

    That action is chosen before the update, and kept in the agent's `next_action` until it is taken.
    """
    action = checked(agent.choose(state) if agent.next_action[0] == NO_ACTION else agent.next_action[0])
    agent.note_choice(state, action)
    next_state, reward, done = grid.step(state, action)
    next_action = checked(agent.choose(next_state))
    agent.learn(state, action, reward, next_state, next_action, done)
    agent.next_action[0] = next_action
    return next_state, reward, done
