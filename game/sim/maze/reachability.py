"""Questions about where a robot can get to, whatever the rewards. `allowed` is (states, actions): those it may use."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ..engine.state import Array
from .learner import over_actions
from .model import Model, times


def possible(model: Model, allowed: Array) -> Array:
    """Return the ways that the allowed actions can really go, as (states, ways)."""
    return times((model.chances > 0).swapaxes(1, 2), allowed) & model.stands[:, None]


def avoiding(model: Model, unwanted: Array) -> Array:
    """Return the actions that cannot go any of the unwanted ways, as (states, actions)."""
    return ~times(model.chances > 0, unwanted) & model.stands[:, None]


def only(model: Model, actions: Array) -> Array:
    """Turn one action for each state into an `allowed` array. A negative action allows none."""
    return actions[:, None] == np.arange(model.chances.shape[1])


def _graph(model: Model, ways: Array) -> sparse.csr_array:
    goes_on = ways & ~model.ends
    starts = np.append(0, np.cumsum(over_actions(np.add, goes_on.astype(np.int32)), dtype=np.int32)).astype(np.int32)
    return sparse.csr_array((np.ones(starts[-1]), model.next_states[goes_on], starts), shape=(len(ways), len(ways)))


def steps_to(model: Model, ways: Array, targets: Array) -> Array:
    """Return the fewest steps from each state to one of the targets; infinite where there is no way."""
    if not targets.any():
        return np.full(len(targets), np.inf)
    return csgraph.dijkstra(_graph(model, ways).T, indices=np.flatnonzero(targets), unweighted=True, min_only=True)


def can_reach(model: Model, ways: Array, targets: Array) -> Array:
    return np.isfinite(steps_to(model, ways, targets))


def reached_from_start(model: Model, ways: Array) -> Array:
    return np.isfinite(csgraph.dijkstra(_graph(model, ways), indices=model.starts, unweighted=True, min_only=True))


def may_end(model: Model, ways: Array) -> Array:
    """Return the states from which the very next step can end the trial."""
    return over_actions(np.logical_or, ways & model.ends)


def staying_within(model: Model, states: Array) -> Array:
    """Return the actions that surely end the trial or lead to one of these states, as (states, actions)."""
    return avoiding(model, ~(model.ends | states[model.next_states]))


def nearer_an_end(model: Model, allowed: Array) -> Array:
    """Return, for each state, the allowed action that is most likely to bring the end of the trial nearest."""
    ways = possible(model, allowed)
    steps = steps_to(model, ways, may_end(model, ways))
    far = len(steps) + 1
    by_way = np.where(model.ends, -1, np.minimum(steps, far)[model.next_states])
    nearest = [over_actions(np.minimum, np.where(chances > 0, by_way, far)) for chances in model.chances.swapaxes(0, 1)]
    at_best = np.where(allowed, np.stack(nearest, axis=1), np.inf)
    is_candidate = allowed & (at_best == over_actions(np.minimum, at_best)[:, None])
    return np.where(is_candidate, model.by_action(by_way), np.inf).argmin(axis=1)


def free_loops(model: Model, states: Array) -> Array:
    """Return the actions with which the robot can go on for ever at no gain or cost, as (states, actions)."""
    is_free = avoiding(model, model.ends) & (model.by_action(model.rewards) == 0) & states[:, None]
    while True:
        still_free = is_free & staying_within(model, is_free.any(axis=1))
        if np.array_equal(still_free, is_free):
            return is_free
        is_free = still_free
