"""The ways in from Python and the shell, each beside its baseline."""

import statistics
import sys
from collections.abc import Callable
from time import process_time
from typing import Any

import numpy as np

from benchmarks.bench import GAME, ROOT, Bench, head, output_of, row, seconds
from game.api import load

ROUNDS = 5
CLIFF_FIGURE = "sweep cliff --vary learner=q,sarsa --trials 500 --seeds 50 --curves --range=-100,0 --plot"
Work = Callable[[], int]  # it takes some steps, and returns how many


def _microseconds(jobs: dict[str, Work]) -> dict[str, float]:
    """Processor time for each step. The jobs take turns, and the median round counts, after one to warm up."""
    rounds: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(1 + ROUNDS):
        for name, work in jobs.items():
            began = process_time()
            steps = work()
            rounds[name].append((process_time() - began) / steps * 1e6)
    return {name: statistics.median(times[1:]) for name, times in rounds.items()}


def _random_actions(env: Any, count: int) -> list[Any]:
    env.reset(seed=0)
    env.action_space.seed(0)
    return [env.action_space.sample().tolist() for _ in range(count)]


def _single(env: Any, steps: int) -> Work:
    actions = _random_actions(env, 1000) * (steps // 1000)

    def work() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return steps

    return work


def _vector(envs: Any, steps: int) -> Work:
    actions = np.array(_random_actions(envs, steps))

    def work() -> int:
        for each in actions:
            envs.step(each)
        return actions.size

    return work


def _parallel(steps: int) -> Work:
    """Nobody dies, so every step has all 16 agents."""
    from game.envs import parallel_env

    env = parallel_env("safe", start_energy=1e9, max_energy=1e9, max_steps=10**9)
    env.reset(seed=0)
    moves = np.random.default_rng(0).integers(7, size=(steps, len(env.agents))).tolist()
    actions = [dict(zip(env.agents, each, strict=True)) for each in moves]

    def work() -> int:
        for each in actions:
            env.step(each)
        return steps

    return work


def _environments() -> None:
    import gymnasium

    from game import envs  # noqa: F401

    maze, lake, critter = (f"CritterLab/{name}-v0" for name in ("Maze", "FrozenLake", "Critter"))
    baseline = "Gymnasium's `FrozenLake-v1`"
    took = _microseconds(
        {
            baseline: _single(gymnasium.make("FrozenLake-v1"), 50_000),
            "`Maze-v0`": _single(gymnasium.make(maze), 300_000),
            "`FrozenLake-v0`": _single(gymnasium.make(lake), 100_000),
            "`Critter-v0`": _single(gymnasium.make(critter), 50_000),
            "`parallel_env`, 16 agents a step": _parallel(20_000),
            "`make_vec`, 1,024 of `Maze-v0`": _vector(gymnasium.make_vec(maze, 1024), 5000),
            "`make_vec`, 1,024 of `FrozenLake-v0`": _vector(gymnasium.make_vec(lake, 1024), 2500),
            "`make_vec`, 16 of `Critter-v0`": _vector(gymnasium.make_vec(critter, 16), 5000),
            "`make_vec`, 1,024 of `Critter-v0`": _vector(gymnasium.make_vec(critter, 1024), 300),
        }
    )
    head("Random actions, with resets", "µs a step", "M steps/s", "Over `FrozenLake-v1`")
    for name, each in took.items():
        row(name, f"{each:.3g}", f"{1 / each:.3g}", f"{took[baseline] / each:.3g}×")


def _stepping(level: str) -> Work:
    run = load(level)
    return lambda: len([run.advance(1) for _ in range(300)])


def _advance() -> None:
    head("Level", "`advance(1)`, µs")
    for level, took in _microseconds({name: _stepping(name) for name in ("cs200", "lake", "safe")}).items():
        row(level, f"{took:.0f}")


def _cliff_figure(bench: Bench) -> None:
    ours = *GAME, *CLIFF_FIGURE.split(), bench.folder / "cliff.png"
    plain = sys.executable, ROOT / "benchmarks/plain_cliff.py", bench.folder / "plain.png"
    output_of(*ours)  # so that the rest are warm
    rounds = [(seconds(output_of, *ours, tries=2), seconds(output_of, *plain)) for _ in range(2)]
    sweep, script = np.min(rounds, axis=0)
    head("Whole command", "`sweep`, s", "A plain NumPy script, s", "Ratio")
    row("The cliff figure: 2 learners, 50 seeds, 500 trials", f"{sweep:.2f}", f"{script:.1f}", f"{script / sweep:.1f}×")


def ways_in(bench: Bench) -> None:
    _environments()
    print()
    _advance()
    print()
    _cliff_figure(bench)
