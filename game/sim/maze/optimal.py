"""The optimal values and policy of any grid, by policy iteration with exact evaluations.

With no discount, a value may be unbounded. So those states are found first, and left out. For the rest, each
state starts with a fifth action, to quit for a known value. A policy that only ever switches to a strictly better
action then always has a value, and by the end it has quit quitting.
"""

import numpy as np

from ..engine.hints import index
from ..engine.kernels import compiled, kernel
from ..engine.state import Array
from .evaluation import LONGEST, evaluate
from .model import Model
from .reachability import (
    avoiding,
    can_reach,
    free_loops,
    may_end,
    nearer_an_end,
    only,
    possible,
    staying_within,
    steps_to,
)
from .solver import best_actions

QUIT = -1
WORST_CASE = 1e9  # times the largest reward: what quitting costs, with no discount
SWEEPS = 200  # between two exact evaluations
ROUNDING, TINY = 1e-12, 1e-14  # an action is better only by more than this share, and this much


def optimal(model: Model) -> tuple[Array, Array]:
    """Each state's value, which may be infinite, and its action. Where the robot never stands, both mean nothing."""
    allowed = np.repeat(model.stands[:, None], 4, axis=1)
    largest = float(abs(model.rewards[model.stands]).max(initial=0)) or 1.0
    if model.discount_rate < 1:
        quitting = np.full(len(allowed), -2 * largest / (1 - model.discount_rate))
        return _iterate(model, allowed, quitting)[:2]

    boundless = _can_gain_for_ever(model)
    idling = free_loops(model, ~boundless)
    can_idle: Array = np.any(idling, axis=1)
    bounded = _can_surely_stop(model, ~boundless, can_idle)
    quitting = np.where(can_idle, 0, -WORST_CASE * largest)
    allowed = staying_within(model, bounded) & bounded[:, None]
    values, actions, in_loop = _iterate(model, allowed, quitting)
    if in_loop.any():  # no loop here pays, so rounding has broken a tie the wrong way
        best = best_actions(np.where(allowed, model.action_values(values), -np.inf))
        actions[in_loop] = nearer_an_end(model, best & allowed)[in_loop]
    actions = np.where((actions == QUIT) & can_idle, idling.argmax(axis=1), actions)
    values[can_reach(model, possible(model, only(actions)), actions == QUIT)] = -np.inf
    values[boundless] = np.inf
    return values, actions


def _can_gain_for_ever(model: Model) -> Array:
    """The states from which the robot can get to a loop that pays more than it costs."""
    everything = possible(model, np.ones(model.ends.shape, np.bool_))
    found = np.zeros(len(everything), np.bool_)
    while (everything & ~model.ends & (model.rewards > 0))[~found].any():
        allowed = avoiding(model, model.ends) & ~found[:, None]
        in_loop = _iterate(model, allowed, np.zeros(len(found)))[2]
        if not in_loop.any():
            break
        found |= can_reach(model, everything, in_loop)
    return found


def _can_surely_stop(model: Model, states: Array, idle: Array) -> Array:
    """The states from which some policy is certain to end the trial, or to reach one of the `idle` states."""
    states = states & model.stands
    while True:
        ways = possible(model, staying_within(model, states) & states[:, None])
        fewer = states & can_reach(model, ways, may_end(model, ways) | idle)
        if np.array_equal(fewer, states):
            return states
        states = fewer


def _iterate(model: Model, allowed: Array, quitting: Array) -> tuple[Array, Array, Array]:
    """Returns the values, the actions, and any states where those loop for ever at a profit, which cuts it short."""
    distances = _distances_from_prize(model, allowed)
    values, actions = _first_guess(model, allowed, quitting, distances)
    # News of the prize then travels far in one sweep. Tables in that order are also quicker to read.
    order = np.argsort(distances, kind="stable")
    places = np.append(np.argsort(order), len(order)).astype(np.int32)  # the last stands for the end of a trial
    next_places = places[np.where(model.ends, -1, model.next_states)[order]]
    tables = next_places, model.rewards[order], model.chances, model.discount_rate, allowed[order]
    while True:
        sorted_values, sorted_actions = np.append(values[order], 0), actions[order]
        has_settled = _improve(*tables, sorted_values, sorted_actions)
        values[order], actions[order] = sorted_values[:-1], sorted_actions
        in_loop = _never_stops(model, actions)
        if has_settled or in_loop.any():
            return values, actions, in_loop
        evaluate(model, actions, actions != QUIT, values)


def _never_stops(model: Model, actions: Array) -> Array:
    if model.discount_rate < 1:  # then it does not matter
        return np.zeros(len(actions), np.bool_)
    ways = possible(model, only(actions))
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
    actions = np.where(allowed, after @ model.chances.T, np.inf).argmin(axis=1)
    actions[~allowed.any(axis=1)] = QUIT
    actions[_never_stops(model, actions)] = QUIT
    values = quitting.astype(float)
    is_sure = evaluate(model, actions, actions != QUIT, values) < LONGEST
    is_better = is_sure & (values > quitting)
    return np.where(is_better, values, quitting), np.where(is_better, actions, QUIT)


@compiled
def _improve(
    next_states: Array, rewards: Array, chances: Array, gamma: float, allowed: Array, values: Array, actions: Array
) -> bool:
    """Sweeps in place, switching to better actions. Returns whether one of them changed nothing."""
    count = len(actions)
    for sweep in range(SWEEPS):
        has_changed = False
        for place in range(count):
            state = index(count - 1 - place if sweep % 4 == 3 else place)  # now and then, backwards
            onward, paid = next_states[state], rewards[state]
            by_direction = (
                paid[0] + gamma * values[index(onward[0])],
                paid[1] + gamma * values[index(onward[1])],
                paid[2] + gamma * values[index(onward[2])],
                paid[3] + gamma * values[index(onward[3])],
            )
            action = actions[state]
            value = values[state] if action == QUIT else _mean(by_direction, chances[index(action)])
            rounding = ROUNDING * abs(value) + TINY
            for other in range(4):
                other_value = _mean(by_direction, chances[other])
                if other_value > value + rounding and allowed[state, other]:
                    value, action = other_value, other
            has_changed |= abs(value - values[state]) > rounding
            values[state], actions[state] = value, action
        if not has_changed:
            return True
    return False


@kernel
def _mean(by_direction: tuple[float, float, float, float], chances: Array) -> float:
    left, down, right, up = by_direction
    return chances[0] * left + chances[1] * down + chances[2] * right + chances[3] * up
