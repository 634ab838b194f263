"""A user's `Agent`, behind the same seam as the built-in ones."""

import inspect
import operator
from collections.abc import Callable
from itertools import chain
from math import nan
from typing import Any, Self

import numpy as np

from ...sim.engine.state import Array
from ...sim.learner import Equation
from ...sim.maze.agent import step_with_next_action
from ...sim.maze.grid import Grid, Outcome
from ...sim.maze.learner import ACTIONS, NO_ACTION
from .learner_file import LearnerError, LearnerFile
from .maze_learner import OwnMazeLearner
from .onlooker import Onlooker, side_by_side
from .users_objects import UsersObjects

_UNKNOWN = [nan] * ACTIONS


def _q_values(user: UsersObjects, state: int) -> list[float]:
    return user.file.floats(user.instances[0].q_values, state, ACTIONS)


def wants_next_action(path: str, learn: Callable[..., Any]) -> bool:
    """Whether it has SARSA's six parameters. A sixth such as `verbose=False` does not count."""
    parameters = list(inspect.signature(learn).parameters.values())
    if len(parameters) < 6:
        return False
    fifth, sixth = parameters[4:6]
    if fifth.name == "done" and sixth.name == "next_action":
        raise LearnerError(f"{path}: in learn(), next_action must come before done")
    return sixth.name == "done" or (sixth.default is sixth.empty and sixth.kind is sixth.POSITIONAL_OR_KEYWORD)


class AgentOnlooker(Onlooker):
    reward = 0.0

    def q_before(self) -> list[float] | None:
        answers = self.ask_before(_q_values, [self.state], _UNKNOWN)
        return answers[0] if answers else None

    def q_now(self) -> list[float]:
        return self.ask(_q_values, [self.state], _UNKNOWN)[0]

    @property
    def options(self) -> Array:
        return np.nan_to_num(self.q_before() or self.q_now())


class OwnAgent(OwnMazeLearner):
    OTHER_SETTINGS = ("learning_rate", "discount_rate", "epsilon", "initial_value")

    next_action: Any  # a list of one action, if `learn` is told it; otherwise empty

    @classmethod
    def around(cls, file: LearnerFile, setup: Any) -> Self:
        user = UsersObjects(file, "Agent", [cls.new_settings(setup, states=setup.states, actions=ACTIONS)])
        next_action = [NO_ACTION] if wants_next_action(file.path, user.instances[0].learn) else []
        agent = cls(note=AgentOnlooker(user), user=user, next_action=next_action)
        agent.begin_trial()
        return agent

    def take_step(self, grid: Grid, state: int) -> Outcome:
        if self.next_action:
            return step_with_next_action(self, grid, state)
        action = self.choose(state)
        self.note_choice(state, action)
        next_state, reward, done = grid.step(state, action)
        self.learn(state, action, reward, next_state, done)
        return next_state, reward, done

    def begin_trial(self) -> None:
        if self.next_action:
            self.next_action[0] = NO_ACTION
        if begin_trial := getattr(self.user.instances[0], "begin_trial", None):
            self.user.file.call(begin_trial)
            self.note.forget()

    def choose(self, state: int) -> int:
        user = self.user
        answer = user.file.call(user.instances[0].choose, state)
        try:
            if 0 <= (action := operator.index(answer)) < ACTIONS:
                return action
        except TypeError:
            pass
        raise user.file.bad_answer(user.instances[0].choose, "an action from 0 to 3", answer)

    def note_choice(self, state: int, action: int) -> None:
        note = self.note
        note.state, note.action = state, action
        note.steps += 1

    def learn(self, state: int, action: int, reward: float, *ahead: Any) -> None:
        """`ahead` is the next state, perhaps the next action, and done. The user gets Python's own numbers."""
        user = self.user
        self.note.reward = reward = float(reward)
        user.file.call(user.instances[0].learn, state, action, reward, *ahead[:-1], bool(ahead[-1]))

    def q_values(self, states: Array) -> Array:
        rows = self.note.ask(_q_values, states.ravel().tolist(), _UNKNOWN)
        return np.fromiter(chain.from_iterable(rows), float).reshape(*states.shape, ACTIONS)

    def values(self, states: Array) -> Array:
        return self.q_values(states).max(axis=-1)

    def policy(self, states: Array, ways: Array) -> Array:
        return self.q_values(states).argmax(axis=-1)

    def equations(self) -> list[Equation]:
        note = self.note
        if note.action == NO_ACTION:
            return []
        before, now = note.q_before(), note.q_now()
        numbers = {"r": note.reward} | ({"Q(s,a) was": before[note.action]} if before else {})
        return [] if note.failure else side_by_side(numbers | {"Q(s,a) is now": now[note.action]})

    def reason(self) -> str:
        before = self.note.q_before()
        if before is None:
            return "Your agent chose this move. These are its Q-values after the step."
        if before[self.note.action] < max(before):
            return "Your agent chose a move that does not have its highest Q."
        return "Your agent chose a move with its highest Q."
