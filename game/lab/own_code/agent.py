"""A user's `Agent`, behind the same seam as the built-in ones."""

import inspect
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from ...sim.engine.state import Array, Scratch
from ...sim.learner import Equation
from ...sim.maze.learner import ACTIONS, NO_ACTION
from ...sim.maze.proxies import AgentProxy, NextActionProxy
from . import steps
from .answers import as_numbers
from .learner_file import LearnerError
from .maze_learner import OwnMazeLearner
from .onlooker import Onlooker, side_by_side
from .users_objects import Question, UsersObjects

_Q_VALUES = Question(
    "q_values", ACTIONS, lambda agent, state, *_: as_numbers(agent.q_values(state), ACTIONS, "q_values")
)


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
    def q_before(self) -> Array | None:
        return self.ask_before(_Q_VALUES, np.array(self.last.state))

    def q_now(self) -> Array:
        return self.ask(_Q_VALUES, np.array(self.last.state))

    @property
    def options(self) -> Array:
        before = self.q_before()
        return np.nan_to_num(self.q_now() if before is None else before)


class OwnAgent(OwnMazeLearner):
    OTHER_SETTINGS = ("learning_rate", "discount_rate", "epsilon", "initial_value")

    is_told_next_action: bool
    next_action: Scratch

    @classmethod
    def around(cls, user: UsersObjects, setup: Any) -> Self:
        user.make(0, cls.new_settings(setup, states=setup.states, actions=ACTIONS))
        agent = cls(
            note=AgentOnlooker(user, setup),
            user=user,
            is_told_next_action=wants_next_action(user.file.path, user.instance().learn),
            next_action=np.array([NO_ACTION]),
        )
        agent.begin_trial()
        return agent

    @property
    def has_beginner(self) -> bool:
        return bool(getattr(self.user.instances[0], "begin_trial", None))

    def proxy(self) -> Any:
        user, has_beginner = self.user, self.has_beginner
        chooser = user.method(steps.choose)
        return user.new_proxy(
            NextActionProxy if self.is_told_next_action else AgentProxy,
            note=self.note.last,
            left_at=self.note.left_at,
            chooser=chooser,
            teacher=user.method(steps.learn_with_next_action if self.is_told_next_action else steps.learn),
            beginner=user.method(steps.begin_trial) if has_beginner else chooser,
            has_beginner=has_beginner,
            next_action=self.next_action,
        )

    def begin_trial(self) -> None:
        self.next_action[0] = NO_ACTION
        if self.has_beginner:
            self.user.file.call(steps.begin_trial, self.user.instance(to_change=True))
            self.note.forget()

    def q_values(self, states: Array) -> Array:
        return self.note.ask(_Q_VALUES, states)

    def values(self, states: Array) -> Array:
        q = self.q_values(states)  # `max(axis=-1)` takes several times as long
        return np.maximum(np.maximum(q[..., 0], q[..., 1]), np.maximum(q[..., 2], q[..., 3]))

    def policy(self, states: Array, ways: Array) -> Array:
        return self.q_values(states).argmax(axis=-1)

    def equations(self) -> list[Equation]:
        note = self.note
        if note.action == NO_ACTION:
            return []
        before, now = note.q_before(), note.q_now()
        numbers = {"r": note.last.reward} | ({} if before is None else {"Q(s,a) was": before[note.action]})
        return [] if note.failure else side_by_side(numbers | {"Q(s,a) is now": now[note.action]})

    def reason(self) -> str:
        before = self.note.q_before()
        if before is None:
            return "Your agent chose this move. These are its Q-values after the step."
        if before[self.note.action] < max(before):
            return "Your agent chose a move that does not have its highest Q."
        return "Your agent chose a move with its highest Q."
