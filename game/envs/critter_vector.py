"""Many worlds with one steered critter in each, for `gymnasium.make_vec`."""

from pathlib import Path
from typing import Any

from gymnasium.vector import AutoresetMode

from ..errors import InputError
from ..lab.runs import WORLD_STEPS
from ..sim.critters.steered import ALIVE, DIVERGED, ENERGY, REWARD, STEPS, step_worlds
from ..sim.engine.state import Array
from ..sim.limits import MAX_BRAIN_BYTES
from .common import check_render_mode, picture
from .episodes import Episodes
from .steering import ACTIONS_MEAN, Steering
from .vector import CompiledVectorEnv


class CritterVectorEnv(CompiledVectorEnv):
    ACTIONS_MEAN = ACTIONS_MEAN

    def __init__(
        self,
        num_envs: int = 1,
        level: str | Path = "safe",
        render_mode: str | None = None,
        max_steps: int = WORLD_STEPS,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        check_render_mode(render_mode)
        self._episodes = episodes = Episodes(level, settings, steers_all=False)
        super().__init__(num_envs, episodes.spaces(), episodes.take_seed(None), autoreset_mode, max_episode_steps)
        self.render_mode, self.max_steps = render_mode, max_steps
        # A world's history is most of its size, and nobody reads these: so they all write over one.
        self._buckets = episodes.sample.world.history.buckets
        needed = self.num_envs * (episodes.sample.size() - self._buckets.nbytes)
        if needed > MAX_BRAIN_BYTES:
            raise InputError(
                f"{self.num_envs:,} of these worlds would take {needed / 2**30:.1f} GiB, and the limit is "
                f"{MAX_BRAIN_BYTES // 2**30} GiB: use fewer, or smaller ones"
            )
        self._steering = Steering(episodes.sample, self.num_envs)

    def _begin(self, envs: Array, seeded: Array, options: dict[str, Any]) -> None:
        for env in envs.tolist():
            run = self._episodes.new(self._generator(env), options)
            history = run.world.history
            if history.buckets.shape == self._buckets.shape:
                run.state = run.state.replace(world=run.world.replace(history=history.replace(buckets=self._buckets)))
            self._steering.put(env, run)

    def _advance(self, actions: Array, resting: Array, rewards: Array, terminated: Array, truncated: Array) -> None:
        steering, stepping = self._steering, ~resting
        steering.actions[:, 0], steering.resting[:] = actions, resting
        step_worlds(steering.worlds)
        alive = steering.reports[:, ALIVE, 0] > 0
        is_over = (steering.progress[:, STEPS] >= self.max_steps) | (steering.progress[:, DIVERGED] > 0)
        rewards[stepping] = steering.reports[:, REWARD, 0][stepping]
        terminated[:], truncated[:] = stepping & ~alive, stepping & alive & is_over

    def _observe(self) -> tuple[Array, dict[str, Array]]:
        return self._steering.inputs[:, 0].copy(), {"energy": self._steering.reports[:, ENERGY, 0].copy()}

    def render(self) -> Any:
        return tuple(picture(run) if self.render_mode else None for run in self._steering.runs)
