"""Grade a function `value_iteration(P, gamma)` or `policy_iteration(P, gamma)` against the exact answers.

Only its answers are checked, so either algorithm passes for the other.
"""

import copy
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...sim.engine.state import Array
from ...sim.level import Level, MazeLevel, TaskLevel, WorldLevel
from ...sim.maze.model import transitions
from ...sim.maze.new_grid import new_grid
from ..own_code.calls import LearnerError
from ..own_code.global_state import restore_globals
from ..own_code.learners import OwnLearner
from .grades import CONVERGENCE, DISCOUNT, ELSEWHERE, LEVEL, PROBABILITIES, SOLVER_POINTS, Case, Difference, Grade

MOST_STATES = 2500
MOST_DISCOUNT = 0.99  # with γ = 1, the textbook's algorithms need not end
TOLERANCE = 0.01  # of the largest value
Table = dict[int, dict[int, list[tuple[float, int, float, bool]]]]  # Gymnasium's P
# From an outcome's probability and the number of outcomes, the weights of its reward and of its next value.
Weigh = Callable[[float, int], tuple[float, float]]

NO_DISCOUNT = "no discount: multiply the next state's value by gamma"
NO_PROBABILITIES = "no probabilities: multiply each outcome's reward + gamma × value by its probability"
BRACKETS = "missing brackets: multiply both the reward and the next value by the probability"
ONE_SWEEP = "stopping after one sweep: to compare the new values with the old ones, make a copy of the list"
TOO_EARLY = "stopping too early: go on until no value changes by more than a small threshold, such as 1e-8"


class Problem(NamedTuple):
    part: str
    name: str  # as it reads after "on"
    table: Table
    gamma: float


def table_of(level: Level) -> Table:
    """Return a level's P. Each end leads to a state that is worth 0, so a solver may ignore `done`."""
    assert not isinstance(level, WorldLevel)
    stands = level.can_stand.ravel().tolist()
    if len(stands) > MOST_STATES:
        raise InputError(f"a solver is graded on at most {MOST_STATES:,} states, and this level has {len(stands):,}")
    grid = new_grid(level.stages[0]) if isinstance(level, MazeLevel) else None
    table, extra = Table(), len(stands)
    for state in range(extra):
        if not stands[state]:
            table[state] = _terminal(state, len(level.action_names))
            continue
        found = (
            transitions(grid, state) if grid else level.task.transitions(state) if isinstance(level, TaskLevel) else {}
        )
        table[state] = {
            action: [(p, extra if done and stands[to] else to, reward, done) for p, to, reward, done in outcomes]
            for action, outcomes in found.items()
        }
    if any(each[1] == extra for row in table.values() for outcomes in row.values() for each in outcomes):
        table[extra] = _terminal(extra, len(level.action_names))
    return table


def _terminal(state: int, actions: int) -> dict[int, list[tuple[float, int, float, bool]]]:
    return {action: [(1.0, state, 0.0, True)] for action in range(actions)}


def _random_table(
    seed: int, states: int, actions: int, outcomes: int, ending: float, rewards: tuple[float, float]
) -> Table:
    """Make an MDP whose last state is terminal. Each step ends with the probability `ending`.

    With `ending` = 0, every step leads to a later state instead, so even a wrong sum settles.
    """
    rng, last, table = np.random.default_rng(seed), states - 1, Table()
    for state in range(last):
        table[state] = {}
        for action in range(actions):
            chances = rng.dirichlet(np.ones(outcomes)) * (1 - ending)
            following = (
                rng.integers(0, last, outcomes) if ending else rng.integers(state + 1, min(state + 3, states), outcomes)
            )
            found = list(zip(chances.tolist(), following.tolist(), strict=True)) + [(ending, last)] * bool(ending)
            table[state][action] = [(p, to, round(rng.uniform(*rewards), 2), to == last) for p, to in found]
    return table | {last: _terminal(last, actions)}


def _problems(level: Level) -> Iterator[Problem]:
    """Yield the problems, starting with two on which a wrong function is unlikely to loop for ever."""
    yield Problem(DISCOUNT, "a small MDP with no chance", _random_table(1, 6, 2, 1, 0, (1, 9)), 0.5)
    yield Problem(PROBABILITIES, "a small MDP with chance", _random_table(2, 5, 3, 3, 0, (1, 9)), 1.0)
    yield Problem(LEVEL, "this level", table_of(level), min(level.settings.value("discount_rate"), MOST_DISCOUNT))
    yield Problem(ELSEWHERE, "an MDP whose rewards are all negative", _random_table(3, 12, 5, 2, 0.1, (-9, -1)), 0.8)
    yield Problem(ELSEWHERE, "an MDP of 40 states", _random_table(4, 40, 3, 4, 0.05, (-5, 5)), 0.9)
    yield Problem(CONVERGENCE, "an MDP with long episodes", _random_table(5, 6, 2, 2, 0.002, (1, 3)), 0.995)


def solve(table: Table, gamma: float, weigh: Weigh = lambda p, count: (p, p)) -> Array:
    """Return the optimal Q, by value iteration. Another `weigh` imitates a mistake."""
    shape = len(table), len(table[0])
    rows = [
        (state * shape[1] + action, *weigh(p, len(outcomes)), to, reward)
        for state, row in table.items()
        for action, outcomes in row.items()
        for p, to, reward, _ in outcomes
    ]
    pairs, reward_weights, value_weights, following, rewards = map(np.array, zip(*rows, strict=True))
    values = np.zeros(len(table))
    while True:
        q = np.bincount(pairs, reward_weights * rewards + value_weights * gamma * values[following]).reshape(shape)
        values, before = q.max(axis=1), values
        if abs(values - before).max() <= 1e-10 * abs(values).max():
            return q


def grade_solver(file: OwnLearner, name: str, level: Level) -> Grade:
    function = file.function_named(name, "P, gamma")
    faults: dict[str, str] = {}
    first: Difference | None = None
    timed_out = ""
    for problem in _problems(level):
        where = f"{problem.name}, with gamma = {problem.gamma:g}"
        if timed_out:
            faults.setdefault(problem.part, timed_out)
            continue
        try:
            answer = file.call(function, copy.deepcopy(problem.table), problem.gamma)
            if difference := _compare(problem, answer, has_right_sums=not faults.keys() & {DISCOUNT, PROBABILITIES}):
                difference = difference._replace(case=Case(where, level, 0))
                is_repeat = first and difference.mistake in (None, first.mistake)
                faults.setdefault(problem.part, f"It also differs on {where}." if is_repeat else difference.describe())
                first = first or difference
        except LearnerError as error:
            is_known = any(str(error) in fault for fault in faults.values())
            faults.setdefault(
                problem.part, f"It also fails on {where}." if is_known else f"It fails on {where}.\n{error}"
            )
            timed_out = faults[problem.part] if "TimedOut" in str(error) else ""
        finally:
            restore_globals()
    return Grade(file.path, name, {part: faults[part] for part in SOLVER_POINTS if part in faults}, first)


def _compare(problem: Problem, answer: Any, has_right_sums: bool) -> Difference | None:
    q = solve(problem.table, problem.gamma)
    (values, policy), truth = _values_and_policy(answer, *q.shape), q.max(axis=1)
    margin = TOLERANCE * abs(truth).max() + 1e-9
    if not (abs(values - truth) <= margin).all():
        state = int(np.nan_to_num(abs(values - truth), nan=np.inf).argmax())
        mistake = _mistake(problem, values, truth, margin, has_right_sums)
        return Difference(f"V({state}) = {truth[state]:.6g}", f"V({state}) = {values[state]:.6g}", mistake)
    if policy is not None and (is_worse := q[np.arange(len(q)), policy] < truth - 2 * margin).any():
        state = int(is_worse.argmax())
        expected = f"in state {state}, action {q[state].argmax()}, with Q = {truth[state]:.6g}"
        got = f"action {policy[state]}, with Q = {q[state, policy[state]]:.6g}"
        return Difference(
            expected, got, "a policy that is not greedy: use the same sum as for the values, and take its argmax"
        )
    return None


def _mistake(problem: Problem, values: Array, truth: Array, margin: float, has_right_sums: bool) -> str | None:
    """Name the usual mistake that gives these values, if one does."""
    table, gamma = problem.table, problem.gamma
    imitations: dict[str, list[Any]] = {
        DISCOUNT: [(NO_DISCOUNT, 1.0, lambda p, _: (p, p)), (ONE_SWEEP, 0.0, lambda p, _: (p, p))],
        PROBABILITIES: [
            (NO_PROBABILITIES, gamma, lambda *_: (1, 1)),
            (NO_PROBABILITIES, gamma, lambda _, count: (1 / count, 1 / count)),
            (BRACKETS, gamma, lambda p, _: (p, 1)),
        ],
    }
    for mistake, wrong_gamma, weigh in imitations.get(problem.part, ()):
        if np.allclose(values, solve(table, wrong_gamma, weigh).max(axis=1), atol=margin):
            return mistake
    if problem.part in imitations or not has_right_sums:
        return None
    if truth.max() <= 0 and values.min() == 0:
        return "a search for the best action that starts from 0: a value may be negative"
    # With the right sums, values that stopped early lie between the first guess, 0, and the truth.
    is_on_the_way = (values * truth >= 0) & (abs(values) <= abs(truth) + margin)
    return TOO_EARLY if is_on_the_way.mean() > 0.9 else None


def _values_and_policy(answer: Any, states: int, actions: int) -> tuple[Array, Array | None]:
    """Read the values, and the policy if there is one: an action for each state, or a row of probabilities."""

    def listed(table: Any) -> Array:
        if isinstance(table, Mapping):
            return listed([table[state] for state in range(states)])
        return np.array([0 if each is None else each for each in table], float)

    try:
        has_policy = isinstance(answer, tuple | list) and len(answer) == 2 and not np.isscalar(answer[0])
        values, policy = (listed(answer[0]), listed(answer[1])) if has_policy else (listed(answer), None)
        policy = policy.argmax(axis=1) if policy is not None and policy.shape == (states, actions) else policy
        if values.shape == (states,) and (
            policy is None or (policy.shape == (states,) and np.isin(policy, range(actions)).all())
        ):
            return values, None if policy is None else policy.astype(int)
    except (TypeError, ValueError, KeyError):
        pass
    raise LearnerError(
        f"It must return the values, or (values, policy) in that order, each with one entry for each of the "
        f"len(P) = {states} states. It returned {answer!r:.80}"
    )
