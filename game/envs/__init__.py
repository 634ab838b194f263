"""Importing this registers `Maze-v0`, `FrozenLake-v0` and `Critter-v0` with Gymnasium, under `CritterLab/`."""

from pathlib import Path
from typing import Any

from ..errors import optional


def _register(name: str, module: str, prefix: str, **limits: Any) -> None:
    """Register an environment. Gymnasium's checker is left out, since the tests run it and it slows every step."""
    single, vector = f"{__name__}.{module}:{prefix}Env", f"{__name__}.vector:{prefix}VectorEnv"
    register = optional("gymnasium", "envs").register
    register(f"CritterLab/{name}", single, vector_entry_point=vector, disable_env_checker=True, **limits)


_register("Maze-v0", "maze", "Maze")
_register("FrozenLake-v0", "maze", "Lake", max_episode_steps=100, reward_threshold=0.7)
_register("Critter-v0", "critter", "Critter")


def parallel_env(level: str | Path = "safe", **options: Any) -> Any:
    """Return a PettingZoo environment in which every critter is an agent."""
    optional("pettingzoo", "envs")
    from .parallel import CrittersEnv

    return CrittersEnv(level, **options)
