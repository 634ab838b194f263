"""The linear network with experience replay: it also learns from transitions that it samples from a replay buffer.

So many updates learn quickly, but they also follow noise. That is why η decays as the critter ages.
"""

from ..critters.brains import NONE
from ..critters.replay_buffer import ReplayBuffer
from ..engine.kernels import kernel
from ..engine.state import Array
from ..engine.vectors import highest
from ..schema import setting
from .linear import Linear


class Replay(Linear, ReplayBuffer):
    TITLE = "Replay"
    SUMMARY = "The linear network, also learning from remembered steps and their mirror images."
    RANK = 2
    IS_THREAD_SAFE = True

    learning_rate: float = 0.08
    exploitation_rate: float = 0.005
    settling_age: int = setting(
        500, "The age by which η has fallen to half. At 0 it never falls.", 0, 10**9,
        live=True, slider=(0, 100, 200, 500, 1000, 3000, 10_000),
    )  # fmt: skip

    linear_step = Linear.step  # compiled code has no super()

    @kernel
    def step(self, critter: int, x: Array, reward: float) -> int:
        if self.last_u[critter] != NONE:
            self.store(critter, x, reward)
            self.sample_batch(critter)
            eta = self.decayed_rate(critter)
            for sample in range(self.replays):
                self.replay(critter, sample, eta)
        return self.linear_step(critter, x, reward)

    @kernel
    def replay(self, critter: int, sample: int, eta: float) -> None:
        """Make the same update for a sample as for a live step."""
        x, u, reward, next_x = self.transition(sample)
        target = reward + self.discount_rate * highest(self.activate(critter, next_x))
        error = target - self.activate(critter, x)[u]
        self.update_weights(critter, x, u, self.clip_step_size(eta, critter, u) * error)

    @kernel
    def step_size(self, critter: int, u: int) -> float:
        return self.clip_step_size(self.decayed_rate(critter), critter, u)

    @kernel
    def decayed_rate(self, critter: int) -> float:
        """η / (1 + age / settling_age)"""
        if self.settling_age == 0:
            return self.learning_rate
        return self.learning_rate / (1 + float(self.age[critter]) / self.settling_age)

    @kernel
    def clip_step_size(self, eta: float, critter: int, u: int) -> float:
        """Return η as it is, since a linear network needs no clipping. `deep` overrides this."""
        return eta
