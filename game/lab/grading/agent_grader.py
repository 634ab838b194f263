"""Grade an `Agent`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, Self

import numpy as np

from ...levels.loading import read_level
from ...levels.opened import Choices
from ...levels.validation import with_settings
from ...sim.level import Level, MazeLevel
from ...sim.maze.generate import generate
from ...sim.maze.layout import DIRECTION_NAMES, Cell, neighbour
from ...sim.maze.learner import ACTIONS
from ...sim.settings import MazeSettings
from ..own_code.learners import OwnLearner
from ..own_code.users_objects import UsersObjects
from .frequencies import Tally
from .grades import Case, Difference, is_close
from .recording import TableSpy
from .update_rules import RULES, Move, Rule, Table, mistakes_in

# Noise makes ties rare. An exit that pays on leaving has a Q of its own, so that `done` matters.
_NOISY_GRID = b'''
step_reward = -0.3
reward_noise = 0.5
slip = 0.1
exits_pay = "leaving"
grid = """
.  .  .  .  .
.  S  .  +4 .
.  .  .  .  .
.  -3 .  .  .
"""
'''
# Every trial takes two steps, so an ε that shrinks a little with each one soon shows.
_SHORT_TRIALS = b'''
reward_noise = 0.5
exits_pay = "leaving"
grid = """
.  +2 .
-1 S  -4
.  -7 .
"""
'''
# Every Q stays at 0, so every choice is a tie.
_ALL_TIES = b'''
step_reward = 0
grid = """
.  .  G
S  .  .
"""
'''
_NO_EXPLORING_ON_TIES = "no exploring on a tie: roll against settings.epsilon first, whatever the Q-values are"
_EPSILON_GREEDY = "a mistake in the choice: with chance settings.epsilon take any action, and otherwise a best one"
_MISTAKEN_EPSILONS: dict[str, Callable[[float], float]] = {
    "ε the wrong way round: explore when the roll is below it": lambda epsilon: 1 - epsilon,
    "never exploring: with chance settings.epsilon, take any action": lambda epsilon: 0,
    "exploring among the other three actions: it may take the best one too": lambda epsilon: epsilon * 4 / 3,
}


class AgentSpy(TableSpy):
    KIND = "Agent"

    def __init__(self, case: Case, user: UsersObjects) -> None:
        super().__init__(case, user)
        self._trial: list[Move] = []

    @classmethod
    def cases(cls, level: Level, steps: int) -> list[Case]:
        def rates(alpha: float, gamma: float, epsilon: float) -> tuple[str, dict[str, Any]]:
            settings = {"learning_rate": alpha, "discount_rate": gamma, "epsilon": epsilon}
            listed = ", ".join(f"{key} {value}" for key, value in settings.items())
            return listed, settings | {"learner": "q", "seed": level.settings.seed}

        cases = [Case("", level, steps)]
        for name, grid, (listed, settings), length in (
            ("a noisy grid", _NOISY_GRID, rates(0.3, 0.8, 0.7), 2000),
            ("a noisy grid", _NOISY_GRID, rates(0.85, 0.55, 0), 700),
            ("a grid of short trials", _SHORT_TRIALS, rates(0.4, 0.7, 1), 2000),
            ("a grid that pays nothing", _ALL_TIES, rates(0.6, 0.9, 0.8), 600),
        ):
            cases.append(Case(f"{name} with {listed}", read_level(grid, Choices(settings)).level, length))
        listed, settings = rates(0.15, 0.93, 0.3)
        wide = MazeLevel(MazeSettings(**settings), generate(3, 300, level.settings.seed, 0.3))
        return [*cases, Case(f"a maze of 3 × 300 with {listed}", wide, 300)]

    @classmethod
    def easier_cases(cls, asked: Case) -> Iterator[Case]:
        """Monte Carlo learns only when a trial ends, so walk at random from beside a cell that ends one."""
        assert isinstance(asked.level, MazeLevel)
        level, maze = with_settings(asked.level, {"epsilon": 1}), asked.level.maze
        ends = maze.goals | level.cells_where(lambda kind: kind.ends)
        for row, column in np.argwhere(ends).tolist():
            for way in range(ACTIONS):
                start = neighbour((row, column), way)
                if maze.is_open((row, column), way) and not (ends[start] or maze.words[start]):
                    name = "this level with epsilon 1, from {},{}".format(*start)
                    yield Case(name, level.with_maze(replace(maze, start=start)), asked.steps)

    @property
    def initial_value(self) -> float:
        return float(self.case.level.settings.value("initial_value"))

    def state_at(self, cell: Cell) -> int:
        return self.maze.state_of(cell)

    def entry_name(self, state: int, action: int) -> str:
        return f"Q({state}, {DIRECTION_NAMES[action]})"

    def read(self, states: Iterable[int]) -> Table:
        return {state: self.file.floats(self.student.q_values, state, ACTIONS) for state in states}

    def choose(self, state: int) -> int:
        return self.student.choose(state)

    def learn(self, state: int, action: int, reward: float, next_state: int, *rest: Any) -> None:
        before = self.read([state, next_state])
        self.student.learn(state, action, reward, next_state, *rest)
        move = Move(state, action, reward, next_state, rest[-1], before, self.read(before))
        if self._trial:
            self._trial[-1].next_action = action
        self._trial.append(move)
        self.entries.append(move)

    def begin_trial(self) -> None:
        """Monte Carlo may learn here, and about any state of the trial."""
        if hasattr(self.student, "begin_trial"):
            self.student.begin_trial()
        if self._trial:
            last, trial, self._trial = self._trial[-1], self._trial, []
            last.trial = trial
            last.after |= self.read({move.state for move in trial})

    def right_rule(self, learner: str) -> Rule:
        return RULES[learner]

    def mistakes(self, learner: str) -> dict[str, Rule]:
        return mistakes_in(learner)

    def _choices(self) -> Iterator[tuple[int, Move, list[int]]]:
        """Each step, its move, and the actions that were not among the best, worst first.

        SARSA chooses before the update of the step before. So a step is left out if that update was of its own state.
        """
        last_state = None
        for step, move in enumerate(self.entries, 1):
            if move.state != last_state:
                q = move.before[move.state]
                best = max(q)
                poor = [action for action in range(ACTIONS) if not is_close(q[action], best)]
                yield step, move, sorted(poor, key=q.__getitem__)
            last_state = move.state

    def _tally(self, epsilon: float) -> Tally:
        tally, chance = Tally(), epsilon / ACTIONS
        for _, move, poor in self._choices():
            tally.add("an action that is not a best one", chance * len(poor), move.action in poor)
            for action in poor:
                tally.add(f"{DIRECTION_NAMES[action]}, when it is not best,", chance, move.action == action)
            if poor:
                tally.add("the worst action", chance, move.action == poor[0])
        return tally

    def _check_ties(self) -> Difference | None:
        """A tie may be broken in any way, but exploring still gives each action its share of ε."""
        tally, epsilon = Tally(), self.rates.epsilon
        for move in self.entries:
            if len(set(move.before[move.state])) == 1:
                for action, name in enumerate(DIRECTION_NAMES):
                    tally.add(f"{name}, when all four tie,", epsilon / ACTIONS, move.action == action)
        if oddity := tally.shortfall():
            return Difference(f"with ε = {epsilon:g}, {oddity.expected}", oddity.got, _NO_EXPLORING_ON_TIES, self.case)
        return None

    def _check_choices(self, spies: list[Self]) -> Difference | None:
        epsilon = self.rates.epsilon
        if oddity := self._tally(epsilon).oddity():
            fitting = (
                name
                for name, wrong in _MISTAKEN_EPSILONS.items()
                if not any(spy._tally(wrong(spy.rates.epsilon)).oddity() for spy in spies)
            )
            mistake = next(fitting, _EPSILON_GREEDY)
            return Difference(f"with ε = {epsilon:g}, {oddity.expected}", oddity.got, mistake, self.case)
        for step, move, poor in self._choices() if epsilon == 0 else ():
            if move.action in poor:
                q = ", ".join(f"{value:.7g}" for value in move.before[move.state])
                expected = f"with ε = 0 in state {move.state}, where Q is {q}: take a best action"
                return Difference(expected, f"go {DIRECTION_NAMES[move.action]}", _EPSILON_GREEDY, self.case, step)
        return None

    @classmethod
    def check_choices(cls, learner: OwnLearner, spies: list[Self]) -> Difference | None:
        differences = chain((spy._check_choices(spies) for spy in spies), (spy._check_ties() for spy in spies))
        return next(filter(None, differences), None)
