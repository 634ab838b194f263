"""A user's own class beside a plain loop, and a copy of a built-in learner beside the original."""

import runpy
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

from benchmarks.bench import ROOT, Bench, head, in_turns, row
from benchmarks.plain_loops import agent_on_cliff, brains_in_world, robot_in_maze, settings_with
from game.lab.own_code.learners import OwnLearner
from game.lab.runs import Finish, play_out
from game.lab.starting import begin
from game.levels.loading import open_level

CRITTERS = 16


def _cpu_seconds(work: Callable[[], object]) -> float:
    began = process_time()
    work()
    return process_time() - began


def _through_run(level: str | Path, learner: OwnLearner | None, steps: int) -> float:
    run = begin(open_level(level), learner)
    run.warm_up()
    return float(play_out(run, Finish(steps=steps))["seconds"])


def _in_plain_loop(level: str | Path, learner: OwnLearner, steps: int) -> float:
    """With the settings that `run` would give it."""
    fitted: Any = learner.fit(open_level(level).level)
    classes = runpy.run_path(learner.path)

    def settings(*keys: str, seed: int = 0, **sizes: int) -> Any:
        return settings_with(seed, **{key: fitted.settings.value(key) for key in ("learning_rate", *keys)}, **sizes)

    if "Robot" in classes:
        return _cpu_seconds(partial(robot_in_maze, classes["Robot"](settings()), fitted.maze, steps))
    if "Agent" in classes:
        agent = classes["Agent"](settings("discount_rate", "epsilon", "initial_value", states=48, actions=4))
        return _cpu_seconds(partial(agent_on_cliff, agent, steps))
    rates = "discount_rate", "exploitation_rate"
    brains = [classes["Brain"](settings(*rates, seed=seed, inputs=24, actions=7)) for seed in range(CRITTERS)]
    return _cpu_seconds(partial(brains_in_world, brains, fitted.settings.columns, steps))


def _beside_plain_loops(bench: Bench) -> None:
    head("Example", "Plain loop, ns a step", "`run`", "Times the loop's")
    world = bench.world(CRITTERS)
    cases: list[tuple[str, str | Path, int]] = [
        ("robot", "wide", 500_000),
        ("agent", "cliff", 300_000),
        ("numpy_agent", "cliff", 50_000),
        ("brain", world, 600),
        ("numpy_brain", world, 1000),
    ]
    for name, level, steps in cases:
        learner = OwnLearner.read(ROOT / f"examples/my_{name}.py")
        each = 1e9 / steps / (CRITTERS if level == world else 1)
        plain, run = in_turns(*(partial(timed, level, learner, steps) for timed in (_in_plain_loop, _through_run)))
        row(f"`my_{name}.py`", f"{plain * each:,.0f}", f"{run * each:,.0f}", f"{run / plain:.2f}×")


def _a_copy_of_q(bench: Bench) -> None:
    (copy := bench.folder / "my_q.py").write_bytes((ROOT / "game/sim/learners/q.py").read_bytes())
    head("Cliff", "`q`, ns a step", "An unedited copy", "Speed over `q`")
    for rows, columns in ((4, 12), (512, 512)):
        level, steps = bench.cliff(rows, columns, 0.2), 10_000_000
        timings = (partial(_through_run, level, learner, steps) for learner in (None, OwnLearner.read(copy)))
        built_in, copied = (seconds / steps * 1e9 for seconds in in_turns(*timings))
        row(f"{rows} × {columns}", f"{built_in:.1f}", f"{copied:.1f}", f"{built_in / copied:.2f}×")


def own_code(bench: Bench) -> None:
    _beside_plain_loops(bench)
    print()
    _a_copy_of_q(bench)
