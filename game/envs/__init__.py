"""Importing this registers `Maze-v0`, `FrozenLake-v0` and `Critter-v0` with Gymnasium, under `CritterLab/`."""

from pathlib import Path
from typing import Any

from ..errors import optional

_gymnasium = optional("gymnasium", "envs")
_gymnasium.register("CritterLab/Maze-v0", f"{__name__}.maze:MazeEnv")
_gymnasium.register("CritterLab/FrozenLake-v0", f"{__name__}.maze:LakeEnv", max_episode_steps=100, reward_threshold=0.7)
_gymnasium.register("CritterLab/Critter-v0", f"{__name__}.critter:CritterEnv")


def parallel_env(level: str | Path = "safe", **options: Any) -> Any:
    """A PettingZoo environment in which every critter is an agent."""
    optional("pettingzoo", "envs")
    from .parallel import CrittersEnv

    return CrittersEnv(level, **options)
