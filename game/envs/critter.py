"""One critter's life, for Gymnasium. The world's other critters learn as they do in the game."""

from pathlib import Path
from typing import Any

import gymnasium

from ..lab.runs import WORLD_STEPS
from ..sim.critters.run import WorldRun
from ..sim.critters.steered import ENERGY, step_worlds
from ..sim.critters.things import ACTIONS
from .common import METADATA, check_render_mode, picture
from .episodes import Episodes
from .steering import ACTIONS_MEAN, Steering


class CritterEnv(gymnasium.Env[Any, int]):
    metadata = METADATA

    def __init__(
        self, level: str | Path = "safe", render_mode: str | None = None, max_steps: int = WORLD_STEPS, **settings: Any
    ) -> None:
        check_render_mode(render_mode)
        self._episodes = Episodes(level, settings, steers_all=False)
        self._steering = Steering(self._episodes.sample)
        self.render_mode, self.max_steps = render_mode, max_steps
        self.observation_space, self.action_space = self._episodes.spaces()

    @property
    def run(self) -> WorldRun:
        return self._steering.runs[0]

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        """`options` are settings for this episode alone."""
        super().reset(seed=self._episodes.take_seed(seed))
        steering = self._steering = Steering(self._episodes.new(self.np_random, options or {}))
        return steering.inputs[0, 0].copy(), {"energy": steering.reports.item(ENERGY)}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """An episode is cut short at `max_steps`, or if another critter's network diverges."""
        steering, move = self._steering, int(action)
        if not 0 <= move < ACTIONS:
            raise ValueError(f"{ACTIONS_MEAN}, not {action!r}")
        steering.actions[0, 0] = move
        step_worlds(steering.worlds)
        (([reward], [energy], [alive]),) = steering.reports.tolist()
        ((steps, diverged),) = steering.progress.tolist()
        is_cut_short = alive > 0 and (steps >= self.max_steps or diverged > 0)
        return steering.inputs.flatten(), reward, not alive, is_cut_short, {"energy": energy}

    def render(self) -> Any:
        return picture(self.run) if self.render_mode else None
