import random
import sys
from pathlib import Path

import tomlkit
from hypothesis import strategies as st

from game.levels.loading import read_level
from game.levels.opened import Choices
from game.sim.level import MazeLevel, WorldLevel
from game.sim.maze.generate import generate
from game.sim.registry import MAZE_LEARNERS
from game.sim.settings import MazeSettings, WorldSettings
from game.sim.start import start

ROOT = Path(__file__).resolve().parent.parent
GAME = [sys.executable, str(ROOT / "main.py")]
CS200 = (ROOT / "mazes/cs200.maze").read_bytes()
IMMORTAL = {"start_energy": 1e9, "max_energy": 1e9}
GRID_LEARNERS = [name for name, learner in MAZE_LEARNERS.items() if not learner.COUNTS_STEPS]
# Births, and deaths of age, within a few steps.
TEEMING = {"plants": 200, "life.birth_energy": 74, "life.lifespan": 45, "life.plant_growth": 2.5, "eat_good": 20}
# One of each learner, as a level's name and settings.
EVERY_LEARNER = [
    *(("wide", {"learner": name}) for name in ("td", "q", "planner")),
    *(("safe", {"learner": name}) for name in ("linear", "replay", "deep", "random")),
    *(("cliff", {"learner": name, "slip": 0.2, "reward_noise": 1, "step_limit": 300}) for name in GRID_LEARNERS),
    ("lake", {"learner": "sarsa", "trace_decay": 0.9}),
    ("shortcut", {"bonus": 0.01, "planning_steps": 3, "changes.0.step": 400}),
    ("rivals", {}),
    ("hunted", {}),
    ("safe", {**TEEMING, "life.inherit": "instincts", "flip_every": 25, "poison": 10, "learner": "deep", "replays": 2}),
    ("safe", {**TEEMING, "predators": {"count": 6, "birth_energy": 205, "lifespan": 90}}),
]

mazes = st.builds(generate, st.integers(1, 9), st.integers(2, 9), st.integers(0, 999), st.sampled_from([0, 0.1, 0.5]))


def read(text, **choices):
    return read_level(text if isinstance(text, bytes) else text.encode(), Choices(**choices))


def maze_run(maze, **settings):
    return start(MazeLevel(MazeSettings(**settings), read(maze).level.maze if isinstance(maze, str | bytes) else maze))


def world_run(**settings):
    return start(WorldLevel(WorldSettings(**settings)))


def grid_text(rows, **settings):
    cells = settings.pop("cells", {})
    drawing = "\n".join(" ".join(row) for row in rows)
    return f"{tomlkit.dumps(settings)}grid = '''\n{drawing}\n'''\n{tomlkit.dumps({'cells': cells})}"


@st.composite
def grids(draw, **fixed):
    """Rows of words and their settings, with every feature that a grid can have."""
    rng = random.Random(draw(st.integers(0, 10**6)))
    height, width = rng.randint(2, 5), rng.randint(2, 5)
    words = ["S", "a", "G", *rng.choices([".", "#", "+2", "-3", "C", "J", "L", "M"], [14, 3, *[1] * 6], k=30)]
    words = rng.sample(words[: height * width], height * width)
    cells = {
        "C": {"reward": -20, "then": "S"},
        "J": {"then": "a"},
        "L": {"reward": rng.choice([-2, 0, 3]), "then": "a", "pays": "leaving"},
        "M": {"reward": rng.choice([-4, 0, 1.5])},
    }
    choices = {
        "slip": [0, 0, 0.2, 2 / 3, 1],
        "step_reward": [-1, -0.04, 0],
        "goal_reward": [-1, 0, 1],
        "bump_reward": [-2, -1, 0],
        "discount_rate": [0, 0.5, 0.9, 1, 1, 1],
        "exits_pay": ["entering", "leaving"],
        "wind": [[0] * width, rng.choices([0, 0, 1, 2, -1], k=width)],
    }
    settings = {key: rng.choice(values) for key, values in choices.items()} | {"cells": cells} | fixed
    return [words[row * width : (row + 1) * width] for row in range(height)], settings
