"""The exact value of a policy that takes one action in each state."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from ..engine.state import Array
from .model import Model
from .reachability import can_reach, may_end, only, possible, reached_from_start

LONGEST = 1e12  # a policy whose trials take more steps than this, on average, never ends as far as floats can tell


def evaluate(model: Model, actions: Array, unknown: Array, values: Array) -> float:
    """Solve V(s) = Σ p × (r + γ × V(s′)) for the `unknown` states, and put the answers in `values`.

    Returns the most (discounted) steps that the policy stays among those states, which says how sure they are.
    """
    states = np.flatnonzero(unknown)
    if not len(states):
        return 0
    chances, next_states = model.chances[actions[states]], model.next_states[states]
    onward = model.discount_rate * chances * ~model.ends[states]
    is_inner = unknown[next_states] & (onward > 0)
    known_part = (chances * model.rewards[states] + onward * np.where(unknown, 0, values)[next_states]).sum(axis=1)
    places = np.nonzero(is_inner)[0], (np.cumsum(unknown) - 1)[next_states[is_inner]]
    moves = sparse.csc_array((onward[is_inner], places), shape=(len(states), len(states)))
    try:
        # The diagonal outweighs the rest of each row, so no pivoting is needed, and a grid's symmetry can be used.
        # With only five numbers in a row, it is also quicker to take the columns one at a time.
        matrix = sparse.eye_array(len(states), format="csc") - moves
        equations = splu(
            matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, relax=1, panel_size=1, options={"SymmetricMode": True}
        )
    except RuntimeError:  # they have no one solution
        return np.inf
    values[states] = equations.solve(known_part)
    return float(abs(equations.solve(np.ones(len(states)))).max())


def value_at_start(model: Model, actions: Array) -> float | None:
    """None where there is no such number: with no discount, the robot may go on for ever, paying as it goes."""
    ways = possible(model, only(actions))
    reached = reached_from_start(model, ways)
    unknown = reached & can_reach(model, ways, (ways & (model.rewards != 0)).any(axis=1))  # the rest are worth 0
    if model.discount_rate == 1 and not can_reach(model, ways, may_end(model, ways) | ~unknown)[reached].all():
        return None
    values = np.zeros(len(actions))
    return float(values[model.start]) if evaluate(model, actions, unknown, values) < LONGEST else None
