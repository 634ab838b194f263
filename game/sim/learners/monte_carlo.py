"""First-visit Monte Carlo control, with a constant α (Sutton and Barto, sections 5.4 and 6.1).

It learns nothing until a trial is over. Then it moves each Q towards the return G that really followed.
"""

from dataclasses import replace
from typing import Self

import numpy as np

from ..engine.kernels import kernel
from ..engine.state import Array, Record, Role, copy_matching, record, records, within
from ..learner import Equation, Fields
from ..limits import MAX_CAPACITY
from ..maze.agent import QAgent
from ..maze.learner import GridSetup, marked
from ..maze.policies import epsilon_greedy, highest

FIRST_ROOM = 1024


class MonteCarlo(QAgent):
    TITLE = "Monte Carlo"
    SUMMARY = "Waits for the end of each trial (episode), then learns from the returns that it really got."
    RANK = 7
    EQUATIONS = {"{Q(s,a)} += {α} × ({G} − {Q(s,a)})": "For the first move of the last trial. G is its return."}
    HIGHLIGHT = "waiting to be learned"

    learning_rate: float = 0.1
    moves: Array  # this trial's so far
    has_tried: Array  # (states, actions): in this trial
    trial: Record

    @classmethod
    def new_memory(cls, setup: GridSetup) -> Fields:
        return super().new_memory(setup) | {
            "moves": records(setup.room or FIRST_ROOM, reward=float, state=np.uint32, action=np.uint8, is_first=bool),
            "has_tried": np.zeros((setup.states, setup.actions), np.bool_),
            "trial": record(length=int, state=int, has_learned=bool),
        }

    @kernel
    def choose(self, state: int) -> int:
        return epsilon_greedy(self.q[state], self.epsilon, self.rng)

    @kernel
    def learn(self, state: int, action: int, reward: float, next_state: int, done: bool) -> None:
        move = self.moves[self.trial.length]
        move.state, move.action, move.reward = state, action, reward
        move.is_first = not self.has_tried[state, action]
        self.has_tried[state, action] = True
        self.trial.length += 1
        self.trial.state = next_state
        if done:
            self.learn_from_trial(0.0)

    @kernel
    def begin_trial(self) -> None:
        """Learn from a trial that was cut short, with the learner's own estimate in place of the rest of its return."""
        self.learn_from_trial(highest(self.q[self.trial.state]))

    @kernel
    def learn_from_trial(self, later_return: float) -> None:
        """Go back through the trial, adding up the return."""
        alpha, gamma = self.learning_rate, self.discount_rate
        g = later_return
        for step in range(self.trial.length - 1, -1, -1):
            move = self.moves[step]
            g = move.reward + gamma * g
            if move.is_first:
                old_q = self.q[move.state, move.action]
                self.q[move.state, move.action] += alpha * (g - old_q)
                self.has_tried[move.state, move.action] = False
                self.trial.has_learned = True
                self.note_numbers((old_q, alpha, g))
        self.trial.length = 0

    @kernel
    def needs_room(self) -> bool:
        return self.trial.length == len(self.moves)

    @property
    def room(self) -> int:
        return len(self.moves)

    def with_more_room(self, setup: GridSetup) -> Self:
        larger = self.create(replace(setup, room=min(2 * self.room, MAX_CAPACITY)))
        copy_matching(self, larger, list(Role))
        larger.moves[: self.room] = self.moves
        return larger

    def why_halted(self) -> str | None:
        if self.trial.length < MAX_CAPACITY:
            return None
        return f"monte_carlo can remember a trial of up to {MAX_CAPACITY:,} steps: lower step_limit."

    def highlight(self, states: Array) -> Array:
        return marked(states, self.moves["state"][: self.trial.length], 0.5)

    def equations(self) -> list[Equation]:
        return super().equations() if self.trial.has_learned else []

    def reason(self) -> str:
        return f"{super().reason()} It learns when the trial is over." if self.trial.length else super().reason()

    def is_consistent(self) -> bool:
        return (
            super().is_consistent()
            and within(self.trial.length, 0, self.room)
            and all(within(states, 0, len(self.q) - 1) for states in (self.moves["state"], self.trial.state))
            and within(self.moves["action"], 0, self.action_count() - 1)
        )
