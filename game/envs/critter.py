"""One critter's life, for Gymnasium. The world's other critters learn as they do in the game."""

from pathlib import Path
from typing import Any

import gymnasium

from ..lab.runs import WORLD_STEPS
from .common import METADATA, picture
from .steering import SteeredWorld


class CritterEnv(gymnasium.Env[Any, int]):
    metadata = METADATA

    def __init__(
        self, level: str | Path = "safe", render_mode: str | None = None, max_steps: int = WORLD_STEPS, **settings: Any
    ) -> None:
        self.world = SteeredWorld(level, render_mode, settings, steers_all=False)
        self.render_mode, self.max_steps = render_mode, max_steps
        self.observation_space, self.action_space = self.world.spaces()

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        """`options` are settings for this episode alone."""
        super().reset(seed=self.world.take_seed(seed))
        self.world.reset(int(self.np_random.integers(2**63)), options or {})
        return self.world.observe()[0], {"energy": float(self.world.bodies[0].energy)}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """An episode is cut short at `max_steps`, or if another critter's network diverges."""
        world = self.world
        world.step({0: action})
        body = world.bodies[0]
        is_cut_short = bool(body.alive and (world.run.steps >= self.max_steps or world.run.halt))
        return world.observe()[0], float(body.reward), not body.alive, is_cut_short, {"energy": float(body.energy)}

    def render(self) -> Any:
        return picture(self.world.run) if self.render_mode else None
