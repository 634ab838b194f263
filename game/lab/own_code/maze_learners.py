"""A user's `Agent` or `Robot`, wrapped so that a run can use it like a built-in learner."""

import random
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from ...sim.engine.callbacks import HasProxy
from ...sim.engine.state import Array, Scratch
from ...sim.learner import Equation, SettingValues
from ...sim.maze.layout import COLUMN_STEP, ROW_STEP, open_ways
from ...sim.maze.learner import NO_ACTION, GridSetup, MazeLearner, over_actions
from ...sim.maze.proxies import AgentProxy, NextActionProxy, RobotProxy, place_of
from . import steps
from .inspector import Inspector, Question, side_by_side
from .interface import takes_next_action
from .steps import as_neighbour, as_numbers, surroundings
from .users_objects import UsersObjects, rates_for


class OwnMazeLearner(MazeLearner, HasProxy):
    TITLE = "Your learner"
    SUMMARY = "Your own code."
    IS_USERS = True

    user: UsersObjects

    @classmethod
    def new_settings(cls, user: UsersObjects, setup: GridSetup, **sizes: int | None) -> SimpleNamespace:
        rates = rates_for(cls, setup.settings) | user.own_values(setup.settings)
        return SimpleNamespace(random=random.Random(setup["seed"]), rng=setup.generator, **rates, **sizes)

    def supervise(self, loop: Callable[..., Any], *args: Any) -> Any:
        return self.user.file.call(loop, *args)

    def tuned(self, settings: SettingValues) -> Self:
        self.user.update_settings(rates_for(type(self), settings) | self.user.own_values(settings))
        self.note.forget()
        return self

    def why_halted(self) -> str | None:
        return self.note.failure


@cache
def _q_question(actions: int) -> Question:
    return Question(actions, lambda agent, state, *_: as_numbers(agent.q_values(state), actions, "q_values"))


class AgentInspector(Inspector):
    def q_before(self) -> Array | None:
        return self.ask_before(_q_question(self.actions), np.array(self.last.state))

    def q_now(self) -> Array:
        return self.ask(_q_question(self.actions), np.array(self.last.state))

    @property
    def options(self) -> Array:
        before = self.q_before()
        return np.nan_to_num(self.q_now() if before is None else before)


class OwnAgent(OwnMazeLearner):
    OTHER_SETTINGS = ("learning_rate", "discount_rate", "epsilon", "initial_value")

    takes_next_action: bool
    next_action: Scratch

    @classmethod
    def around(cls, user: UsersObjects, setup: Any) -> Self:
        rows, columns = (setup.states // setup.columns, setup.columns) if setup.columns else (None, None)
        user.make(
            0, cls.new_settings(user, setup, states=setup.states, actions=setup.actions, rows=rows, columns=columns)
        )
        agent = cls(
            note=AgentInspector(user, setup),
            user=user,
            takes_next_action=takes_next_action(user.users_class),
            next_action=np.array([NO_ACTION]),
        )
        agent.begin_trial()
        return agent

    @property
    def has_begin_trial(self) -> bool:
        return bool(getattr(self.user.instances[0], "begin_trial", None))

    def proxy(self) -> Any:
        user, has_begin_trial = self.user, self.has_begin_trial
        choose_method = user.method(steps.chooser(self.note.actions))
        return user.new_proxy(
            NextActionProxy if self.takes_next_action else AgentProxy,
            note=self.note.last,
            choose_method=choose_method,
            learn_method=user.method(steps.learn_with_next_action if self.takes_next_action else steps.learn),
            begin_trial_method=user.method(steps.begin_trial) if has_begin_trial else choose_method,
            has_begin_trial=has_begin_trial,
            next_action=self.next_action,
            actions=self.note.actions,
        )

    def begin_trial(self) -> None:
        self.next_action[0] = NO_ACTION
        if self.has_begin_trial:
            self.user.file.call(steps.begin_trial, self.user.instances[0])
            self.note.forget()

    def q_values(self, states: Array) -> Array:
        return self.note.ask(_q_question(self.note.actions), states)

    def values(self, states: Array) -> Array:
        return over_actions(np.maximum, self.q_values(states))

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


def _choice(robot: Any, state: int, ways: int, columns: int) -> int:
    if not ways:
        return 0
    here, neighbours, directions = surroundings(place_of(state, ways, columns))
    return directions[as_neighbour(robot.choose(here, [*neighbours]), neighbours)]


_PREDICTION = Question(1, lambda robot, state, _, columns: steps.predict(robot, state, columns))
_CHOICE = Question(1, _choice)


class RobotInspector(Inspector):
    def predictions(self, states: Array) -> Array:
        return self.ask(_PREDICTION, states)[..., 0]

    def predictions_before(self, states: Array) -> Array | None:
        before = self.ask_before(_PREDICTION, states)
        return None if before is None else before[..., 0]

    @property
    def beside(self) -> Array:
        """The state in each direction from the one that it left."""
        return self.last.state + np.array(ROW_STEP) * self.columns + COLUMN_STEP

    @property
    def options(self) -> Array:
        options, is_open = np.zeros(4), open_ways(np.array(self.last.ways, np.uint8))
        before = self.predictions_before(self.beside[is_open])
        options[is_open] = self.predictions(self.beside[is_open]) if before is None else before
        return np.nan_to_num(options)


class OwnRobot(OwnMazeLearner):
    COUNTS_STEPS = True
    OTHER_SETTINGS = ("learning_rate",)

    @classmethod
    def around(cls, user: UsersObjects, setup: Any) -> Self:
        user.make(0, cls.new_settings(user, setup))
        return cls(note=RobotInspector(user, setup), user=user)

    def proxy(self) -> Any:
        user, note = self.user, self.note
        methods = {"stepper": user.method(steps.walk), "predictor": user.method(steps.predict)}
        return user.new_proxy(RobotProxy, note=note.last, columns=note.columns, **methods)

    def values(self, states: Array) -> Array:
        return self.note.predictions(states)

    def policy(self, states: Array, ways: Array) -> Array:
        choices = self.note.ask(_CHOICE, states, ways)[..., 0]
        return np.nan_to_num(choices, nan=NO_ACTION).astype(int)

    def equations(self) -> list[Equation]:
        note = self.note
        if note.action == NO_ACTION:
            return []
        before = note.predictions_before(np.array(note.last.state))
        here, there = note.predictions(np.array([note.last.state, note.beside[note.action]]))
        numbers = {} if before is None else {"Pred(s) was": float(before)}
        return [] if note.failure else side_by_side(numbers | {"Pred(s) is now": here, "Pred(t)": there})

    def reason(self) -> str:
        return "Your own learner chose this move and made this update."
