"""Grade an `Agent` against Q-learning, SARSA, Expected SARSA or Monte Carlo."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise, product
from typing import Any, Self

import numpy as np

from ...levels.loading import read_level
from ...levels.opened import Choices
from ...levels.validation import with_settings
from ...sim.level import Level, MazeLevel, WorldLevel
from ...sim.maze.generate import generate
from ...sim.maze.layout import DIRECTION_NAMES, neighbour
from ...sim.settings import MazeSettings
from ..own_code.learners import OwnLearner
from ..own_code.users_objects import UsersObjects
from .grader import Frequencies, TableGrader, is_close
from .grades import Case, Difference
from .update_rules import AGENT_RULES, Rule, Table, Transition, agent_mistakes

# Noise makes ties rare.
_NOISY_GRID = """
.  .  .  .  .
.  S  .  +4 .
.  .  .  .  .
.  -3 .  .  .
"""
# Every trial takes one step, so an ε that decays a little with each trial soon shows.
_SHORT_TRIALS = """
.  +2 .
-1 S  -4
.  -7 .
"""
# With no rewards every Q stays at 0, so every choice is a tie.
_ALL_TIES = """
.  .  G
S  .  .
"""
_NO_EXPLORING_ON_TIES = "no exploring on a tie: explore with chance settings.epsilon, whatever the Q-values are"
_EPSILON_GREEDY = "a mistake in the choice: with chance settings.epsilon take any action, and otherwise a best one"


class AgentGrader(TableGrader):
    KIND, RULES = "Agent", AGENT_RULES

    def __init__(self, case: Case, user: UsersObjects) -> None:
        assert not isinstance(case.level, WorldLevel)
        self.action_names = case.level.action_names
        super().__init__(case, user)
        self.initial_value = float(case.level.settings.value("initial_value"))
        self._trial: list[Transition] = []

    @classmethod
    def cases(cls, level: Level, steps: int) -> list[Case]:
        def grid(drawing: str, **settings: float) -> Level:
            return read_level(f'grid = """{drawing}"""'.encode(), Choices(settings)).level

        noisy, seed = grid(_NOISY_GRID, step_reward=-0.3, reward_noise=0.5, slip=0.1), level.settings.seed
        cases = [Case("", level, steps)]
        for name, other, alpha, gamma, epsilon, length in (
            ("a noisy grid", noisy, 0.3, 0.8, 0.7, 2000),
            ("a noisy grid", noisy, 0.85, 0.55, 0, 700),
            ("a grid of short trials", grid(_SHORT_TRIALS, reward_noise=0.5), 0.4, 0.7, 1, 1000),
            ("a grid that pays nothing", grid(_ALL_TIES, step_reward=0), 0.6, 0.9, 0.8, 600),
            ("a maze of 3 × 300", MazeLevel(MazeSettings(), generate(3, 300, seed, 0.3)), 0.15, 0.93, 0.3, 300),
        ):
            rates = {"learning_rate": alpha, "discount_rate": gamma, "epsilon": epsilon}
            cases.append(Case.with_settings(name, with_settings(other, {"learner": "q", "seed": seed}), rates, length))
        return cases

    @classmethod
    def easier_cases(cls, asked: Case) -> Iterator[Case]:
        """Yield random walks that start beside a terminal cell, since Monte Carlo learns only when a trial ends."""
        if not isinstance(asked.level, MazeLevel):
            return
        level, maze = with_settings(asked.level, {"epsilon": 1}), asked.level.maze
        ends = maze.goals | level.cells_where(lambda kind: kind.ends)
        for (row, column), way in product(np.argwhere(ends).tolist(), range(len(DIRECTION_NAMES))):
            start = neighbour((row, column), way)
            if maze.is_open((row, column), way) and not (ends[start] or maze.words[start]):
                name = "this level with epsilon 1, from {},{}".format(*start)
                yield Case(name, level.with_maze(replace(maze, start=start)), asked.steps)

    def entry_name(self, state: int, action: int) -> str:
        return f"Q({state}, {self.action_names[action]})"

    def mistakes(self, learner: str) -> dict[str, Rule]:
        return agent_mistakes(learner)

    def read(self, states: Iterable[int]) -> Table:
        return {state: self.file.floats(self.student.q_values, state, len(self.action_names)) for state in states}

    def choose(self, state: int) -> int:
        return self.student.choose(state)

    def learn(self, state: int, action: int, reward: float, next_state: int, *rest: Any) -> None:
        """Record an update. `rest` is `done`, or SARSA's `next_action` and `done`."""
        before = self.read([state, next_state])
        self.student.learn(state, action, reward, next_state, *rest)
        if self._trial:
            self._trial[-1].next_action = action
        self._trial.append(Transition(state, action, reward, next_state, rest[-1], before, self.read(before)))
        self.transitions.append(self._trial[-1])

    def begin_trial(self) -> None:
        """Read every state of the trial that has ended, since Monte Carlo may update any of them, even here."""
        if hasattr(self.student, "begin_trial"):
            self.student.begin_trial()
        if self._trial:
            last, trial, self._trial = self._trial[-1], self._trial, []
            last.trial = trial
            last.after |= self.read({each.state for each in trial})

    @cached_property
    def _choices(self) -> list[tuple[int, Transition, list[int]]]:
        """Each step's number, its transition, and the actions that were not greedy, worst first.

        SARSA chooses before the previous step's update. So a step is left out if that update was of the same state.
        """
        choices = []
        for step, (last, each) in enumerate(pairwise([None, *self.transitions]), 1):
            if each and (not last or last.trial or last.state != each.state):
                worse = [action for action, value in enumerate(each.q) if not is_close(value, max(each.q))]
                choices.append((step, each, sorted(worse, key=each.q.__getitem__)))
        return choices

    def _outlier(self, epsilon: float) -> tuple[str, str] | None:
        """Test how often the actions that are not greedy were taken, against an ε."""
        counts, chance = Frequencies(), epsilon / len(self.action_names)
        for _, each, worse in self._choices:
            counts.add("an action that is not a best one", chance * len(worse), each.action in worse)
            for action in worse:
                counts.add(f"{self.action_names[action]}, when it is not best,", chance, each.action == action)
            if worse:
                counts.add("the worst action", chance, each.action == worse[0])
        return counts.outlier()

    def _check_ties(self) -> Difference | None:
        """Check that exploring gives each action its share of ε on a tie, which may otherwise be broken in any way."""
        counts, epsilon = Frequencies(), self.rates.epsilon
        for each in self.transitions:
            for action, name in enumerate(self.action_names) if len(set(each.q)) == 1 else ():
                counts.add(f"{name}, when all actions tie,", epsilon / len(each.q), each.action == action)
        if outlier := counts.outlier(allow_more=True):
            return Difference(f"with ε = {epsilon:g}, {outlier[0]}", outlier[1], _NO_EXPLORING_ON_TIES, self.case)
        return None

    def _check_exploring(self, graders: list[Self]) -> Difference | None:
        epsilon = self.rates.epsilon
        if outlier := self._outlier(epsilon):
            return Difference(f"with ε = {epsilon:g}, {outlier[0]}", outlier[1], self._name_mistake(graders), self.case)
        for step, each, worse in self._choices if epsilon == 0 else ():
            if each.action in worse:
                q = ", ".join(f"{value:.7g}" for value in each.q)
                expected = f"with ε = 0 in state {each.state}, where Q is {q}: take a best action"
                got = f"take {self.action_names[each.action]}"
                return Difference(expected, got, self._name_mistake(graders), self.case, step)
        return None

    def _name_mistake(self, graders: list[Self]) -> str:
        """Name the mistake in exploring that explains the choices in every case."""
        graders = [grader for grader in graders if grader.action_names == self.action_names]
        runs = [[(each.action, worse) for _, each, worse in grader._choices if worse] for grader in graders]
        explored = [action for run in runs for action, worse in run if action in worse]
        taken, actions = set(explored), len(self.action_names)
        if len(explored) > 15 * actions and len(taken) < actions:
            names = " or ".join(name.upper() for action, name in enumerate(self.action_names) if action not in taken)
            return f"a mistake in the choice. You never explore {names}: pick from all {actions} of settings.actions"

        rate = len(explored) * actions / max(1, sum(len(worse) for run in runs for _, worse in run))
        wrong_epsilons: dict[str, Callable[[float], float]] = {
            "ε the wrong way round: explore when the random number is below settings.epsilon": lambda e: 1 - e,
            "exploring among the other actions: it may take the best one too": lambda e: e * actions / (actions - 1),
        }
        if rate < 0.6:  # a mistake in finding the best action can look like a high ε
            wrong_epsilons[f"a hard-coded ε of about {rate:.2g}: use settings.epsilon"] = lambda _: rate
        if not explored:
            return "never exploring: with chance settings.epsilon, take any action"
        # When it explored in each run, from −0.5 to 0.5. With a constant ε these are uniform, with a variance of 1/12.
        times = [[(n + 0.5) / len(run) - 0.5 for n, (a, worse) in enumerate(run) if a in worse] for run in runs]
        if any(sum(each) < -3.5 * math.sqrt(len(each) / 12) for each in [*times, list(chain(*times))]):
            return "an ε that decays: use the constant settings.epsilon for every choice"
        for name, wrong in wrong_epsilons.items():
            if not any(grader._outlier(wrong(grader.rates.epsilon)) for grader in graders):
                return name
        return _EPSILON_GREEDY

    @classmethod
    def check_choices(cls, learner: OwnLearner, graders: list[Self]) -> Difference | None:
        found = chain((each._check_exploring(graders) for each in graders), (each._check_ties() for each in graders))
        return next(filter(None, found), None)
