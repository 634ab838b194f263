"""Agents, as in the textbooks: they may take any action in any state, and learn from rewards."""

from typing import Any

import numpy as np

from ..engine.hints import index
from ..engine.kernels import kernel
from ..engine.rng import new_streams
from ..engine.state import Array, Role, Weights, arrays_of
from ..learner import Fields
from .environment import Environment, Outcome
from .learner import NO_ACTION, GridSetup, MazeLearner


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
    def take_step(self, env: Environment, state: int) -> Outcome:
        action = checked(self.choose(state), self.action_count())
        self.note_choice(state, action)
        next_state, reward, done = env.step(state, action)
        self.learn(state, action, reward, next_state, done)
        return next_state, reward, done

    @kernel
    def note_choice(self, state: int, action: int) -> None:
        self.note.action = action
        for each in range(self.action_count()):
            self.note.options[each] = self.shown_for(state, each)

    def shown_for(self, state: int, action: int) -> float:
        """Return the number that the window shows beside an action, to say why it was or was not chosen."""
        raise NotImplementedError


class ActionValueAgent(Agent):
    """Chooses by Q, the return that it expects from each action in a state."""

    learning_rate: float = 0.5  # α
    epsilon: float = 0.1  # ε
    initial_value: float = 0

    def q_values(self, states: Array) -> Array:
        raise NotImplementedError

    def values(self, states: Array) -> Array:
        return self.q_values(states).max(axis=-1)

    def policy(self, states: Array, ways: Array) -> Array:
        return self.q_values(states).argmax(axis=-1)

    def reason(self) -> str:
        options = self.note.options
        if options[self.note.action] < options.max():
            return "It explored: this action does not have the highest Q."
        if np.count_nonzero(options == options.max()) > 1:
            return "Several actions share the highest Q, so it took one of them at random."
        return "It took the action with the highest Q."


class QAgent(ActionValueAgent):
    """Keeps Q in a table."""

    q: Weights  # (states, actions)

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        return super().new_memory(setup) | {"q": np.full((setup.states, setup.actions), float(setup["initial_value"]))}

    @kernel
    def check_shapes(self) -> None:
        if self.q.shape[1] != self.action_count():
            raise ValueError("q must have a column for each action")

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


@kernel
def checked(action: int, action_count: int) -> int:
    if not 0 <= action < action_count:
        raise ValueError("choose() must return an action: at least 0, and less than the number of actions")
    return index(action)


@kernel
def step_with_next_action(agent: Any, env: Environment, state: int) -> Outcome:
    """Do `take_step` for an agent whose `learn` is also given the next action, as SARSA's is.

    That action is chosen before the update, and kept in the agent's `next_action` until it is taken.
    """
    count = agent.action_count()
    action = checked(agent.choose(state) if agent.next_action[0] == NO_ACTION else agent.next_action[0], count)
    agent.note_choice(state, action)
    next_state, reward, done = env.step(state, action)
    next_action = checked(agent.choose(next_state), count)
    agent.learn(state, action, reward, next_state, next_action, done)
    agent.next_action[0] = next_action
    return next_state, reward, done
