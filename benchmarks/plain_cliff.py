"""The cliff figure as a student would write it with NumPy: the baseline for `sweep`. It takes the plot's path."""

import sys

import numpy as np
from matplotlib.figure import Figure

ROWS, COLUMNS, START, GOAL = 4, 12, (3, 0), (3, 11)
MOVES = (0, -1), (1, 0), (0, 1), (-1, 0)
ALPHA, EPSILON, SEEDS, TRIALS = 0.5, 0.1, 50, 500
Cell = tuple[int, int]


def step(cell: Cell, action: int) -> tuple[Cell, int]:
    row = min(max(cell[0] + MOVES[action][0], 0), ROWS - 1)
    column = min(max(cell[1] + MOVES[action][1], 0), COLUMNS - 1)
    if row == ROWS - 1 and 0 < column < COLUMNS - 1:
        return START, -100
    return (row, column), -1


def choose(values: np.ndarray, rng: np.random.Generator) -> int:
    if rng.random() < EPSILON:
        return int(rng.integers(4))
    return rng.choice(np.flatnonzero(values == values.max()))


def returns_of(learner: str, seed: int) -> np.ndarray:
    rng, q, returns = np.random.default_rng(seed), np.zeros((ROWS, COLUMNS, 4)), np.zeros(TRIALS)
    for trial in range(TRIALS):
        cell, action = START, choose(q[START], rng)
        while cell != GOAL:
            next_cell, reward = step(cell, action)
            next_action = choose(q[next_cell], rng) if learner == "sarsa" else q[next_cell].argmax()
            q[cell][action] += ALPHA * (reward + q[next_cell][next_action] - q[cell][action])
            cell, action = next_cell, next_action if learner == "sarsa" else choose(q[next_cell], rng)
            returns[trial] += reward
    return returns


def main() -> None:
    figure = Figure(figsize=(8, 5), dpi=150)
    panel = figure.subplots()
    for learner in ("q", "sarsa"):
        means = np.mean([returns_of(learner, seed) for seed in range(SEEDS)], axis=0)
        panel.plot(means, label=learner)
        print(learner, means.mean())
    panel.set(xlabel="trial", ylabel="return", ylim=(-100, 0))
    panel.legend()
    figure.savefig(sys.argv[1])


if __name__ == "__main__":
    main()
