"""The loops that a student would write, in plain Python. They keep no score but each trial's."""

import random
from collections import defaultdict
from types import SimpleNamespace
from typing import Any

import numpy as np

from game.sim.maze.layout import Maze

MOVES = (0, -1), (1, 0), (0, 1), (-1, 0)
# From a hexagon in an even row, and in an odd one, to each of the six around it.
HEX_MOVES = ((0, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0)), ((0, 1), (1, 1), (1, 0), (0, -1), (-1, 0), (-1, 1))
EMPTY, PLANT, ROCK, CRITTER = range(4)


def settings_with(seed: int = 0, **values: float) -> SimpleNamespace:
    return SimpleNamespace(random=random.Random(seed), rng=np.random.default_rng(seed), **values)


def q_learning(env: Any, settings: Any, steps: int) -> list[float]:
    """Q-learning as Gymnasium's tutorials have it: a NumPy row for each observation."""
    alpha, gamma, epsilon = map(settings.value, ("learning_rate", "discount_rate", "epsilon"))
    q: dict[Any, Any] = defaultdict(lambda: np.zeros(env.action_space.n))
    rng, (state, _), earned, returns = np.random.default_rng(0), env.reset(seed=0), 0.0, []
    for _ in range(steps):
        action = env.action_space.sample() if rng.random() < epsilon else int(np.argmax(q[state]))
        next_state, reward, terminated, truncated, _ = env.step(action)
        q[state][action] += alpha * (reward + gamma * (0 if terminated else np.max(q[next_state])) - q[state][action])
        state, earned = next_state, earned + reward
        if terminated or truncated:
            returns.append(earned)
            (state, _), earned = env.reset(), 0.0
    return returns


def cliff_step(state: int, action: int) -> tuple[int, float, bool]:
    row, column = divmod(state, 12)
    down, right = MOVES[action]
    if 0 <= row + down < 4 and 0 <= column + right < 12:
        state += 12 * down + right
    if 36 < state < 47:
        return 36, -100.0, False
    return state, -1.0, state == 47


def agent_on_cliff(agent: Any, steps: int) -> list[float]:
    state, earned, returns = 36, 0.0, []
    for _ in range(steps):
        action = agent.choose(state)
        next_state, reward, done = cliff_step(state, int(action))
        agent.learn(state, action, reward, next_state, done)
        state, earned = next_state, earned + reward
        if done:
            returns.append(earned)
            state, earned = 36, 0.0
    return returns


def robot_in_maze(robot: Any, maze: Maze, steps: int) -> list[int]:
    neighbours = {
        (row, column): [(row + MOVES[way][0], column + MOVES[way][1]) for way in range(4) if exits >> way & 1]
        for row, line in enumerate(maze.exits.tolist())
        for column, exits in enumerate(line)
    }
    goals = set(map(tuple, np.argwhere(maze.goals).tolist()))
    here, length, lengths = maze.start, 0, []
    for _ in range(steps):
        there = robot.choose(here, neighbours[here])
        robot.learn(here, there)
        here, length = there, length + 1
        if here in goals:
            lengths.append(length)
            here, length = maze.start, 0
    return lengths


def brains_in_world(brains: list[Any], side: int, steps: int) -> None:
    """Critters that feel six cells, eat plants that grow back at once, and never die."""
    generator, grid = random.Random(0), [[EMPTY] * side for _ in range(side)]

    def put(thing: int) -> tuple[int, int]:
        while grid[row := generator.randrange(side)][column := generator.randrange(side)] != EMPTY:
            pass
        grid[row][column] = thing
        return row, column

    def beside(row: int, column: int, heading: int) -> tuple[int, int]:
        down, right = HEX_MOVES[row % 2][heading % 6]
        return (row + down) % side, (column + right) % side

    for thing in [PLANT] * (side * side // 8) + [ROCK] * (side * side // 20):
        put(thing)
    critters = [SimpleNamespace(brain=brain, cell=put(CRITTER), heading=0, last=None, reward=0.0) for brain in brains]
    for _ in range(steps):
        for critter in critters:
            x = [0.0] * 24
            for turn in range(6):
                row, column = beside(critter.cell[0], critter.cell[1], critter.heading + turn)
                x[4 * turn + grid[row][column]] = 1.0
            u = critter.brain.decide(x)
            if critter.last:
                critter.brain.learn(*critter.last, critter.reward, x)
            critter.last = x, int(u)
        for critter in critters:
            u, critter.reward = critter.last[1], -0.1
            row, column = beside(critter.cell[0], critter.cell[1], critter.heading)
            if u != 0:
                critter.heading = (critter.heading + u) % 6
            elif (found := grid[row][column]) in (EMPTY, PLANT):
                grid[critter.cell[0]][critter.cell[1]], grid[row][column] = EMPTY, CRITTER
                critter.cell = row, column
                if found == PLANT:
                    critter.reward += 5
                    put(PLANT)
            else:
                critter.reward -= 1
