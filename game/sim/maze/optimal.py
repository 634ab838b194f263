"""The optimal values and policy of any grid or task, by policy iteration with exact evaluations.

With no discount, a value may be unbounded. So those states are found first, and left out.

Policy iteration also needs a first policy that has a value, which one that never ends may not. So the robot is
given one more action: to quit, for a known and usually very low value. A policy that switches only to strictly
better actions then always has a value, and in the end it quits only where nothing better exists.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import bicgstab, splu

from ..engine.hints import index, usually
from ..engine.kernels import compiled, kernel
from ..engine.state import Array
from .model import Model
from .reachability import (
    avoiding,
    can_reach,
    free_loops,
    may_end,
    nearer_an_end,
    only,
    possible,
    reached_from_start,
    staying_within,
    steps_to,
)
from .solver import best_actions

QUIT = -1
WORST_CASE = 1e9  # times the largest reward: what quitting costs, with no discount
LEAST_GAIN = 1e-6  # times the largest reward: a loop that pays less than this a step may be only rounding
SWEEPS = 200  # between two exact evaluations
ALWAYS_FACTORED = 1000  # states
ROUNDING, TINY = 1e-12, 1e-14  # an action is better only by more than this share, and this much


class _Result(NamedTuple):
    values: Array
    actions: Array
    in_loop: Array  # the states where the actions go round for ever at a profit. Finding one ends the search
    gaining: Array  # and so does one that pays, and that a robot slips out of too seldom for floats to tell


def optimal(model: Model) -> tuple[Array, Array]:
    """Return each state's optimal value, which may be infinite, and action.

    Ignore those where the robot never stands.
    """
    allowed = model.every_action
    largest = _largest_reward(model)
    if model.discount_rate < 1:
        quitting = np.full(len(allowed), -2 * largest / (1 - model.discount_rate))
        values, actions, *_ = _iterate(model, allowed, quitting)
        return values, actions

    boundless = _can_gain_for_ever(model)
    while True:
        idling = free_loops(model, ~boundless)
        can_idle: Array = np.any(idling, axis=1)
        bounded = _can_surely_stop(model, ~boundless, can_idle)
        quitting = np.where(can_idle, 0, -WORST_CASE * largest)
        allowed = staying_within(model, bounded) & bounded[:, None]
        values, actions, in_loop, gaining = _iterate(model, allowed, quitting)
        if not gaining.any():
            break
        boundless |= can_reach(model, possible(model, np.ones_like(allowed)), gaining)
    if in_loop.any():  # no loop here pays, so rounding has broken a tie the wrong way
        best = best_actions(np.where(allowed, model.action_values(values), -np.inf))
        actions[in_loop] = nearer_an_end(model, best & allowed)[in_loop]
    actions = np.where((actions == QUIT) & can_idle, idling.argmax(axis=1), actions)
    values[can_reach(model, possible(model, only(model, actions)), actions == QUIT)] = -np.inf
    values[boundless] = np.inf
    return values, actions


def _largest_reward(model: Model) -> float:
    return float(abs(model.rewards[model.stands]).max(initial=0)) or 1.0


def _can_gain_for_ever(model: Model) -> Array:
    """Return the states from which the robot can get to a loop that pays more than it costs."""
    everything = possible(model, model.every_action)
    found = np.zeros(len(everything), np.bool_)
    while (everything & ~model.ends & (model.rewards > 0))[~found].any():
        allowed = avoiding(model, model.ends) & ~found[:, None]
        result = _iterate(model, allowed, np.zeros(len(found)))
        in_loop = result.in_loop | result.gaining
        if not in_loop.any():
            break
        found |= can_reach(model, everything, in_loop)
    return found


def _can_surely_stop(model: Model, states: Array, idle: Array) -> Array:
    """Return the states from which some policy is certain to end the trial, or to reach one of the `idle` states."""
    states = states & model.stands
    while True:
        ways = possible(model, staying_within(model, states) & states[:, None])
        fewer = states & can_reach(model, ways, may_end(model, ways) | idle)
        if np.array_equal(fewer, states):
            return states
        states = fewer


def _iterate(model: Model, allowed: Array, quitting: Array) -> _Result:
    """Improve and evaluate in turn, until nothing changes."""
    distances = _distances_from_prize(model, allowed)
    values, actions = _first_guess(model, allowed, quitting, distances)
    # The sweeps see the states renumbered, nearest the prize first, so that news of it travels far in one sweep.
    order = np.argsort(distances, kind="stable")
    new_numbers, ended = np.argsort(order), len(order)  # one more state, worth 0, stands for the end of a trial
    next_states = np.where(model.ends, ended, new_numbers[model.next_states]).astype(np.int32)
    tables = next_states[order], model.rewards[order], model.chances_in(order), model.discount_rate, allowed[order]
    while True:
        sorted_values, sorted_actions = np.append(values[order], 0), actions[order]
        has_settled = _improve(*tables, sorted_values, sorted_actions, np.zeros(next_states.shape[1]))
        values[order], actions[order] = sorted_values[:-1], sorted_actions
        in_loop = _never_stops(model, actions)
        if has_settled or in_loop.any():
            return _Result(values, actions, in_loop, np.zeros_like(in_loop))
        if not evaluate(model, actions, actions != QUIT, values) < LONGEST and model.discount_rate == 1:
            gaining = _gains_without_end(model, actions)
            if gaining.any():
                return _Result(values, actions, in_loop, gaining)


def _gains_without_end(model: Model, actions: Array) -> Array:
    """Find where a policy with endless trials keeps gaining, by evaluating it with a very slight discount."""
    values = np.zeros(len(actions))
    evaluate(replace(model, discount_rate=1 - 1 / LONGEST), actions, actions != QUIT, values)
    return values > LEAST_GAIN * LONGEST * _largest_reward(model)


def _never_stops(model: Model, actions: Array) -> Array:
    if model.discount_rate < 1:  # then it does not matter
        return np.zeros(len(actions), np.bool_)
    ways = possible(model, only(model, actions))
    return ~can_reach(model, ways, may_end(model, ways) | (actions == QUIT))


def _distances_from_prize(model: Model, allowed: Array) -> Array:
    ways = possible(model, allowed)
    prizes = ways & model.ends if (ways & model.ends).any() else ways
    best = prizes & (model.rewards == model.rewards[prizes].max(initial=-np.inf))
    return steps_to(model, ways, best.any(axis=1))


def _first_guess(model: Model, allowed: Array, quitting: Array, distances: Array) -> tuple[Array, Array]:
    """Head for the prize, or quit where that is better. Any guess would do, but a good one saves many sweeps."""
    far = len(distances)
    ahead = np.minimum(distances, far)
    is_prize = model.ends & (model.rewards == model.rewards[model.ends].max(initial=-np.inf))
    after = np.where(model.ends, np.where(is_prize, -1, ahead[:, None] + 1), ahead[model.next_states])
    actions = np.where(allowed, model.by_action(after), np.inf).argmin(axis=1)
    actions[~allowed.any(axis=1)] = QUIT
    actions[_never_stops(model, actions)] = QUIT
    values = quitting.astype(float)
    is_sure = evaluate(model, actions, actions != QUIT, values) < LONGEST
    is_better = is_sure & (values > quitting)
    return np.where(is_better, values, quitting), np.where(is_better, actions, QUIT)


@compiled
def _improve(
    next_states: Array,
    rewards: Array,
    chances: Array,
    gamma: float,
    allowed: Array,
    values: Array,
    actions: Array,
    by_way: Array,
) -> bool:
    """Sweep in place, switching to better actions. Returns whether a sweep changed nothing."""
    is_grid = chances.shape == (1, 4, 4) and len(by_way) == 4
    for sweep in range(SWEEPS):
        arguments = next_states, rewards, chances, gamma, allowed, values, actions, by_way, sweep % 4 == 3
        if not usually(is_grid, _sweep, arguments):
            return True
    return False


@kernel
def _sweep(arguments: tuple[Array, Array, Array, float, Array, Array, Array, Array, bool]) -> bool:
    next_states, rewards, chances, gamma, allowed, values, actions, by_way, is_backwards = arguments
    count, has_changed = len(actions), False
    for place in range(count):
        state = index(count - 1 - place if is_backwards else place)
        own_chances = chances[state if len(chances) > 1 else 0]
        for way in range(len(by_way)):
            by_way[way] = rewards[state, way] + gamma * values[index(next_states[state, way])]
        action = actions[state]
        value = values[state] if action == QUIT else _mean(by_way, own_chances[index(action)])
        rounding = ROUNDING * abs(value) + TINY
        for other in range(len(own_chances)):
            other_value = _mean(by_way, own_chances[other])
            if other_value > value + rounding and allowed[state, other]:
                value, action = other_value, other
        has_changed |= abs(value - values[state]) > rounding
        values[state], actions[state] = value, action
    return has_changed


@kernel
def _mean(by_way: Array, chances: Array) -> float:
    total = 0.0
    for way in range(len(by_way)):
        total += chances[way] * by_way[way]
    return total


LONGEST = 1e12  # a policy whose trials take more steps than this, on average, never ends as far as floats can tell


def evaluate(model: Model, actions: Array, unknown: Array, values: Array) -> float:
    """Solve V(s) = Σ p × (r + γ × V(s′)) for the `unknown` states, and put the answers in `values`.

    Returns the most (discounted) steps that the policy stays among those states, which says how sure they are.
    """
    states = np.flatnonzero(unknown)
    if not len(states):
        return 0
    chances, next_states = model.chances[states % len(model.chances), actions[states]], model.next_states[states]
    onward = model.discount_rate * chances * ~model.ends[states]
    is_inner = unknown[next_states] & (onward > 0)
    known_part = (chances * model.rewards[states] + onward * np.where(unknown, 0, values)[next_states]).sum(axis=1)
    places = np.nonzero(is_inner)[0], (np.cumsum(unknown) - 1)[next_states[is_inner]]
    moves = sparse.csc_array((onward[is_inner], places), shape=(len(states), len(states)))
    matrix, ones = sparse.eye_array(len(states), format="csc") - moves, np.ones(len(states))
    if len(model.chances) > 1 and len(states) > ALWAYS_FACTORED:  # a large task
        found = _solve_by_iteration(matrix, known_part)
        if found is not None and (steps := _solve_by_iteration(matrix, ones)) is not None:
            values[states] = found
            return float(abs(steps).max())
    try:
        # The diagonal outweighs the rest of each row, so no pivoting is needed, and a grid's symmetry can be used.
        # With only five numbers in a row, it is also quicker to take the columns one at a time.
        equations = splu(
            matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, panel_size=1, options={"SymmetricMode": True}
        )
    except RuntimeError:  # they have no one solution
        return np.inf
    values[states] = equations.solve(known_part)
    return float(abs(equations.solve(ones)).max())


@np.errstate(all="ignore")
def _solve_by_iteration(matrix: Any, right_side: Array) -> Array | None:
    """Solve the equations to within rounding, or return None if a few hundred iterations do not.

    Where states lead to others at random, this is quick, and factoring takes time that grows as the cube of their
    number. In a chain or a grid it is the other way round.
    """
    answer = np.zeros(len(right_side))
    for _ in range(3):  # each round corrects the error that is left
        residual = right_side - matrix @ answer
        if scale := abs(residual).max():  # the method gives up on very small numbers
            answer += scale * bicgstab(matrix, residual / scale, rtol=1e-8, maxiter=100)[0]
    is_exact = abs(right_side - matrix @ answer) <= 1e-14 * (abs(matrix) @ abs(answer))
    return answer if is_exact.all() and np.isfinite(answer).all() else None


def value_at_start(model: Model, actions: Array) -> float | None:
    """Return a policy's mean value at the start, or None if it is unbounded."""
    ways = possible(model, only(model, actions))
    reached = reached_from_start(model, ways)
    unknown = reached & can_reach(model, ways, (ways & (model.rewards != 0)).any(axis=1))  # the rest are worth 0
    if model.discount_rate == 1 and not can_reach(model, ways, may_end(model, ways) | ~unknown)[reached].all():
        return None
    values = np.zeros(len(actions))
    is_sure = evaluate(model, actions, unknown, values) < LONGEST
    return float(values[model.starts] @ model.start_chances) if is_sure else None
