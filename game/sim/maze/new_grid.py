"""From a level to the arrays that a step reads."""

import numpy as np

from ..engine.rng import new_streams
from ..engine.state import record, records
from ..level import MazeLevel
from .cells import Kind
from .grid import DOWNWARDS, PAYS_ON_ENTERING, PAYS_ON_LEAVING, RIGHTWARDS, SAFE_WAYS_SHIFT, WINDY, Grid


def new_grid(level: MazeLevel) -> Grid:
    maze, settings = level.maze, level.settings
    wind = np.array(settings.wind or [0] * maze.columns, np.int64)
    cells = maze.exits.astype(np.uint16) | level.safe_maze.exits << SAFE_WAYS_SHIFT
    cells[maze.goals | level.cells_where(lambda kind: not kind.on_leaving)] |= PAYS_ON_ENTERING
    cells[level.cells_where(lambda kind: kind.on_leaving)] |= PAYS_ON_LEAVING
    cells[:, wind != 0] |= WINDY

    goal = Kind(settings.reward("goal_reward"), ends=True)
    listed = [*(level.kinds.get(word, Kind(0)) for word in maze.vocabulary), goal]
    kinds = records(len(listed), reward=float, destination=int, ends=bool)
    kinds[:] = [(kind.reward, kind.destination, kind.ends) for kind in listed]
    return Grid(
        cells=cells.ravel(),
        kind_of=np.where(maze.goals, np.uint16(len(listed) - 1), maze.words).ravel(),
        kinds=kinds,
        offsets=DOWNWARDS * maze.columns + RIGHTWARDS,
        wind=wind,
        rng=new_streams(np.random.default_rng([settings.seed, 1])),
        note=record(direction=int),
        start=maze.state_of(maze.start),
        starts_at_goal=bool(maze.goals[maze.start]),
        columns=maze.columns,
        step_reward=float(settings.step_reward),
        bump_reward=settings.reward("bump_reward"),
        slip=float(settings.slip),
        reward_noise=float(settings.reward_noise),
    )
