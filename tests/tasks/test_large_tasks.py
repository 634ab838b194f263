"""The exact values of tasks that are too large to factor quickly."""

import numpy as np
import pytest

from game.sim.maze import optimal
from game.sim.maze.answers import TaskAnswers
from tests.helpers import read

STATES = 1100


@pytest.mark.parametrize(("is_chain", "gamma"), [(False, 0.999), (False, 1), (True, 1)])
def test_the_values_satisfy_the_bellman_equation(monkeypatch, is_chain, gamma):
    rng, factored, splu = np.random.default_rng(1), [], optimal.splu
    monkeypatch.setattr(optimal, "splu", lambda *args, **named: factored.append(1) or splu(*args, **named))
    to, rewards = rng.integers(STATES + 1, size=(STATES, 2, 2)), rng.integers(-3, 0, size=(STATES, 2, 2))
    if is_chain:
        to = np.broadcast_to(np.maximum(np.arange(STATES)[:, None, None] + [-1, 1], 0), to.shape)
    lines = [f"s{s} a{a} s{to[s, a, k]} 0.5 {rewards[s, a, k]}" for s, a, k in np.ndindex(to.shape)]
    level = read(f"discount_rate = {gamma}\ntransitions = '''\n" + "\n".join(lines) + "\n'''").level
    by_name = dict(zip(level.task.states, np.nan_to_num(TaskAnswers(level).values), strict=True))
    values = np.array([by_name[f"s{state}"] for state in range(STATES + 1)])
    assert values[:-1] == pytest.approx((rewards + gamma * values[to]).mean(axis=2).max(axis=1), rel=1e-10)
    assert bool(factored) == is_chain
