"""The built-in learners, beside plain C and beside each other. Work on one thread counts processor time."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

from benchmarks.bench import ROOT, Bench, head, in_turns, nanoseconds_a_step, ready_run, row, seconds
from game.sim.maze.trial_run import FOREVER

SLIP, CLIFF_STEPS, CRITTER_STEPS = 0.2, 5_000_000, 2_000_000
Timings = tuple[Callable[[], float], Callable[[], float]]  # nanoseconds a step: in the game, and in C


def _td(bench: Bench, path: Path, about_steps: int) -> Timings:
    """Both sides take the very same steps."""
    first = ready_run(path, step_limit=10_000)
    first.advance(about_steps)
    first.advance(FOREVER, first.trials + 1)

    def in_c() -> float:
        result = bench.yardstick("maze_td", path, first.trials)
        if result["steps"] != first.steps:
            raise SystemExit(f"{path}: the game took {first.steps:,} steps, and the yardstick {result['steps']:,}")
        return float(result["seconds"] / first.steps * 1e9)

    return lambda: nanoseconds_a_step(ready_run(path, step_limit=10_000), first.steps), in_c


def _q(bench: Bench, rows: int, columns: int) -> Timings:
    return (
        lambda: nanoseconds_a_step(ready_run(bench.cliff(rows, columns, SLIP), learner="q"), CLIFF_STEPS),
        lambda: bench.yardstick("cliff_q", rows, columns, CLIFF_STEPS, SLIP)["seconds"] / CLIFF_STEPS * 1e9,
    )


def _for_each_critter(run: Any, critter_steps: int) -> float:
    """Return the nanoseconds for each of about so many critter steps, in a world where nobody dies."""
    critters, clock = len(run.world.bodies), process_time if run.threads == 1 else perf_counter
    steps = critter_steps // critters
    return seconds(run.advance, steps, clock=clock) / (steps * critters) * 1e9


def _linear(bench: Bench, critters: int, threads: int) -> Timings:
    return (
        lambda: _for_each_critter(ready_run(bench.world(critters), threads), CRITTER_STEPS),
        lambda: bench.yardstick("critters_q", critters, CRITTER_STEPS // critters)["seconds"] / CRITTER_STEPS * 1e9,
    )


def beside_c(bench: Bench) -> None:
    head("Learner and level", "ns a step", "In C", "Speed over C")
    for name, timings in {
        "`td`, `cs200`": partial(_td, bench, ROOT / "mazes/cs200.maze", 20_000_000),
        "`td`, a 128 × 128 maze": partial(_td, bench, bench.maze(128), 30_000_000),
        "`td`, a 512 × 512 maze with loops": partial(_td, bench, bench.maze(512, 0.1), 30_000_000),
        "`q`, a slippery 4 × 12 cliff": partial(_q, bench, 4, 12),
        "`q`, a slippery 512 × 512 cliff": partial(_q, bench, 512, 512),
        "`linear`, 16 critters": partial(_linear, bench, 16, 1),
        "`linear`, 10,000 critters": partial(_linear, bench, 10_000, 1),
        "`linear`, 10,000 critters, two threads": partial(_linear, bench, 10_000, 2),
    }.items():
        ours, in_c = in_turns(*timings())
        row(name, f"{ours:.1f}", f"{in_c:.1f}", f"{in_c / ours:.1f}×")


def every_learner(bench: Bench) -> None:
    cliff, world = bench.cliff(4, 12, SLIP), bench.world(16)
    (copy := bench.folder / "my_q.py").write_bytes((ROOT / "game/sim/learners/q.py").read_bytes())

    def on_cliff(**options: Any) -> float:
        return nanoseconds_a_step(ready_run(cliff, **options), 2_000_000)

    names = "q", "sarsa", "expected_sarsa", "double_q", "monte_carlo", "actor_critic", "tiles", "dyna"
    timings = {f"`{name}`": partial(on_cliff, learner=name) for name in names}
    timings["A copy of `q.py`, through `--learner`"] = partial(on_cliff, file=copy)
    head("On the slippery 4 × 12 cliff", "ns a step")
    for name, took in zip(timings, in_turns(*timings.values()), strict=True):
        row(name, f"{took:,.0f}")

    def in_world(learner: str) -> float:
        return _for_each_critter(ready_run(world, learner=learner), 200_000)

    print()
    head("Among 16 critters", "ns a critter step")
    learners = "random", "linear", "table", "replay", "deep"
    for name, took in zip(learners, in_turns(*(partial(in_world, name) for name in learners)), strict=True):
        row(f"`{name}`", f"{took:,.0f}")
