"""Dyna-Q, and with a bonus Dyna-Q+ (Sutton and Barto, sections 8.2 and 8.3).

It is Q-learning that also remembers what each move did last time, and between real steps learns from that model.
"""

from math import sqrt

import numpy as np

from ..engine.kernels import kernel
from ..engine.rng import below
from ..engine.state import Array, Note, Record, record, records, within
from ..learner import Fields
from ..maze.agent import QAgent
from ..maze.learner import GridSetup, marked
from ..maze.policies import epsilon_greedy, highest
from ..schema import setting

MOST_PLANNING_STEPS = 1000
NEVER = 0  # the clock starts at 1


class Dyna(QAgent):
    TITLE = "Dyna-Q"
    SUMMARY = "Q-learning that also plans, with a model of its past steps. A bonus makes it Dyna-Q+."
    RANK = 8
    EQUATIONS = {
        "{Q(s,a)} += {α} × ({r} + {γ} × {max Q(s′)} − {Q(s,a)})": "Then it does the same for steps from its model.",
    }
    HIGHLIGHT = "just planned"

    planning_steps: int = setting(
        5, "How many updates it makes from its model after each real step.", 0, MOST_PLANNING_STEPS,
        live=True, slider=(0, 1, 2, 5, 10, 20, 50, 100),
    )  # fmt: skip
    bonus: float = setting(
        0, "κ: in planning, a move last tried τ steps ago pays κ√τ more.", 0, 1e6,
        live=True, slider=(0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1),
    )  # fmt: skip
    model: Array  # (states, actions): what each move did, and when it was last tried
    visited: Array  # the states that it has acted in, in the order that it found them
    counts: Record
    planned: Note  # the states that it planned for after its last step

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        model = records(setup.states * setup.actions, reward=float, tried_at=int, next_state=np.uint32, done=bool)
        model["next_state"] = np.repeat(np.arange(setup.states), setup.actions)  # an untried move stays, and pays 0
        return super().new_memory(setup) | {
            "model": model.reshape(setup.states, setup.actions),
            "visited": np.zeros(setup.states, np.uint32),
            "counts": record(clock=int, visited=int),
            "planned": np.zeros(MOST_PLANNING_STEPS, np.uint32),
        }

    @kernel
    def choose(self, state: int) -> int:
        return epsilon_greedy(self.q[state], self.epsilon, self.rng)

    @kernel
    def learn(self, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
        old_q, best_next = self.update(state, action, reward, next_state, done)
        self.note_numbers((old_q, self.learning_rate, reward, self.discount_rate, best_next))
        self.add_to_model(state, action, reward, next_state, done)
        for step in range(self.planning_steps):
            self.planned[step] = self.plan()

    @kernel
    def update(self, state: int, action: int, reward: float, next_state: int, done: bool) -> tuple[float, float]:
        """Q-learning's update. Returns the old Q and the best next one."""
        old_q = self.q[state, action]
        best_next = 0.0 if done else highest(self.q[next_state])
        self.q[state, action] += self.learning_rate * (reward + self.discount_rate * best_next - old_q)
        return old_q, best_next

    @kernel
    def add_to_model(self, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
        if not self.has_acted_in(state):
            self.visited[self.counts.visited] = state
            self.counts.visited += 1
        self.counts.clock += 1
        move = self.model[state, action]
        move.reward, move.next_state, move.done, move.tried_at = reward, next_state, done, self.counts.clock

    @kernel
    def has_acted_in(self, state: int) -> bool:
        latest = NEVER
        for action in range(self.action_count()):
            latest = max(latest, self.model[state, action].tried_at)
        return latest != NEVER

    @kernel
    def plan(self) -> int:
        """Learn from a random move that it has tried. With a bonus, an untried one will do. Returns its state."""
        state = self.visited[below(self.counts.visited, self.rng)]
        action = below(self.action_count(), self.rng)
        while self.bonus == 0 and self.model[state, action].tried_at == NEVER:
            action = below(self.action_count(), self.rng)
        move = self.model[state, action]
        reward = move.reward + self.bonus * sqrt(self.counts.clock - move.tried_at)
        self.update(state, action, reward, move.next_state, move.done)
        return state

    def highlight(self, states: Array) -> Array:
        count = self.planning_steps if self.counts.clock else 0
        return marked(states, self.planned[:count], 0.7)

    def is_consistent(self) -> bool:
        acted_in = np.flatnonzero(self.model["tried_at"].any(axis=1))
        return (
            super().is_consistent()
            and within(self.counts.clock, 0, 2**62)
            and within(self.model["tried_at"], 0, self.counts.clock)
            and all(within(states, 0, len(self.q) - 1) for states in (self.model["next_state"], self.planned))
            and self.counts.visited == len(acted_in)
            and np.array_equal(np.sort(self.visited[: len(acted_in)]), acted_in)
        )
