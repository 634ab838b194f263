"""Q-learning as a plain Gymnasium loop, watched in the game's window.

python -m pip install ".[envs]"
python examples/my_loop.py
"""

import gymnasium
import numpy as np

alpha, gamma, epsilon = 0.5, 0.9, 0.1
name = "critterlab.envs:CritterLab/FrozenLake-v0"
env = gymnasium.make(name, is_slippery=False, discount_rate=gamma, render_mode="human")
q = np.zeros((env.observation_space.n, env.action_space.n))
env.unwrapped.show(q)

rng = np.random.default_rng(0)
for _ in range(300):
    state, _ = env.reset()
    is_over = False
    while not is_over:
        best = np.flatnonzero(q[state] == q[state].max())
        action = rng.integers(4) if rng.random() < epsilon else rng.choice(best)
        next_state, reward, terminated, truncated, _ = env.step(action)
        ahead = 0 if terminated else q[next_state].max()
        q[state, action] += alpha * (reward + gamma * ahead - q[state, action])
        state, is_over = next_state, terminated or truncated

env.unwrapped.wait()
env.close()
