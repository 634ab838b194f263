"""The game beside the usual Python loop, and its environments beside Gymnasium's. All count processor time."""

import runpy
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import gymnasium
import numpy as np

from benchmarks.bench import ROOT, Bench, head, in_turns, nanoseconds_a_step, ready_run, row, seconds
from benchmarks.plain_loops import agent_on_cliff, brains_in_world, q_learning, robot_in_maze, settings_with
from game import envs  # noqa: F401

CRITTERS = 16


def _loop_for(file: Path, level: Any) -> Callable[[int], object]:
    """Return the plain loop for an example's class, which gets the settings that `run` would give it."""
    classes = runpy.run_path(str(file))

    def settings(*keys: str, seed: int = 0, **sizes: int) -> Any:
        return settings_with(seed, **{key: level.settings.value(key) for key in ("learning_rate", *keys)}, **sizes)

    if "Robot" in classes:
        return partial(robot_in_maze, classes["Robot"](settings()), level.maze)
    if "Agent" in classes:
        agent = classes["Agent"](settings("discount_rate", "epsilon", "initial_value", states=48, actions=4))
        return partial(agent_on_cliff, agent)
    rates = "discount_rate", "exploitation_rate"
    brains = [classes["Brain"](settings(*rates, seed=seed, inputs=24, actions=7)) for seed in range(CRITTERS)]
    return partial(brains_in_world, brains, level.settings.columns)


def beside_python(bench: Bench) -> None:
    def compare(name: str, new_run: Callable[[], Any], steps: int, loop: Any, loop_steps: int, each: int = 1) -> None:
        ours, plain = in_turns(
            lambda: nanoseconds_a_step(new_run(), steps) / each,
            lambda: seconds(loop, loop_steps, clock=process_time) / loop_steps / each * 1e9,
        )
        row(name, f"{ours:,.0f}", f"{plain:,.0f}", f"{plain / ours:,.{1 if plain < 20 * ours else 0}f}×")

    head("Learner and level", "ns a step", "In a Python loop", "Speed over the loop")
    for task, steps in (("Taxi-v4", 5_000_000), ("Blackjack-v1", 15_000)):
        new_run = partial(ready_run, f"gym:{task}", learner="q")
        loop = partial(q_learning, gymnasium.make(task), new_run().level.settings)
        compare(f"`q`, `gym:{task}`", new_run, steps, loop, min(steps, 40_000))
    for name, level, steps, each in (
        ("robot", "wide", 300_000, 1),
        ("agent", "cliff", 200_000, 1),
        ("brain", bench.world(CRITTERS), 400, CRITTERS),
    ):
        new_run = partial(ready_run, level, file=(file := ROOT / f"examples/my_{name}.py"))
        compare(f"`examples/my_{name}.py`", new_run, steps, _loop_for(file, new_run().level), steps, each)


def _microseconds(env: Any, actions: Any) -> float:
    is_vector, began = isinstance(env, gymnasium.vector.VectorEnv), process_time()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if not is_vector and (terminated or truncated):
            env.reset()
    return float((process_time() - began) / np.size(actions) * 1e6)


def environments(_bench: Bench) -> None:
    lake, critter = "CritterLab/FrozenLake-v0", "CritterLab/Critter-v0"
    cases: dict[str, tuple[Any, int]] = {
        "Gymnasium's `FrozenLake-v1`": (gymnasium.make("FrozenLake-v1"), 30_000),
        "`FrozenLake-v0`": (gymnasium.make(lake), 100_000),
        "`FrozenLake-v0` with `rgb_array`, not rendered": (gymnasium.make(lake, render_mode="rgb_array"), 100_000),
        "`Critter-v0`": (gymnasium.make(critter), 30_000),
        "`make_vec`, 1,024 of `FrozenLake-v0`": (gymnasium.make_vec(lake, 1024), 1000),
    }
    timings = []
    for env, steps in cases.values():
        env.reset(seed=0)
        env.action_space.seed(0)
        actions = [env.action_space.sample() for _ in range(1000)] * (steps // 1000)
        env.step(actions[0])  # which may compile
        timings.append(partial(_microseconds, env, actions))
    head("Random actions, with resets", "µs a step", "Speed over Gymnasium's")
    medians = in_turns(*timings)
    for name, took in zip(cases, medians, strict=True):
        row(name, f"{took:.2g}", f"{medians[0] / took:.3g}×")
