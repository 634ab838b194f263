"""A user's own class: beside a plain loop, compiled, in the window, and at ten times the size."""

import gc
import math
import runpy
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

from benchmarks.bench import ROOT, Bench, find_a_display, head, row
from benchmarks.plain_loops import agent_on_cliff, brains_in_world, robot_in_maze, settings_with
from game.lab.grading.assignment import Assignment
from game.lab.own_code.learners import OwnLearner
from game.lab.runs import Finish, play_out
from game.lab.starting import begin
from game.lab.timeline import Timeline
from game.levels.loading import open_level
from game.levels.opened import Opened

CRITTERS, TURNS, FRAMES = 16, 3, 240
COMPILED_STEPS = 10  # times as many, so that it runs for long enough to be timed


def _example(name: str, compile: bool = False) -> OwnLearner:
    return OwnLearner.read(ROOT / f"examples/my_{name}.py", compile)


def _cpu_seconds(work: Callable[[], object]) -> float:
    began = process_time()
    work()
    return process_time() - began


def _through_run(level: str | Path, learner: OwnLearner, steps: int) -> float:
    run = begin(open_level(level), learner)
    run.warm_up()
    return _cpu_seconds(lambda: play_out(run, Finish(steps=steps)))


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
    head(
        "Example", "Plain loop, ns a step", "`run`", "Times the loop's", "`--compile`", "Times as fast", "Compiling, s"
    )
    world = bench.world(CRITTERS)
    cases: list[tuple[str, str | Path, int]] = [
        ("robot", "wide", 500_000),
        ("agent", "cliff", 300_000),
        ("numpy_agent", "cliff", 50_000),
        ("brain", world, 600),
        ("numpy_brain", world, 1000),
    ]
    for name, level, steps in cases:
        learner, compiled = _example(name), _example(name, compile=True)
        _through_run(level, learner, 1)
        compiling = _cpu_seconds(partial(_through_run, level, compiled, 1))
        turns = [
            (
                _in_plain_loop(level, learner, steps),
                _through_run(level, learner, steps),
                _through_run(level, compiled, COMPILED_STEPS * steps) / COMPILED_STEPS,
            )
            for _ in range(TURNS)
        ]
        each = 1e9 / steps / (CRITTERS if level == world else 1)
        plain, run, fast = (min(times) * each for times in zip(*turns, strict=True))
        ratios = f"{run / plain:.2f}×", f"{fast:,.0f}", f"{plain / fast:.0f}×", f"{compiling:.1f}"
        row(f"`my_{name}.py`", f"{plain:,.0f}", f"{run:,.0f}", *ratios)


def _in_the_window(bench: Bench) -> None:
    from game.play.common.session import LaunchOptions
    from game.play.shell.app import App
    from game.play.shell.recorder import compose
    from game.play.shell.window import open_window, play

    find_a_display()
    window, opened = open_window((1440, 900), may_be_unseen=True), open_level(bench.maze(512, 0.1))
    head("512 × 512 in the window, at full speed", "Frames/s", "99th percentile, ms")
    for name, compile, zoom in (
        ("robot", False, 1),
        ("robot", False, 12),
        ("robot", True, 1),
        ("agent", False, 1),
        ("agent", False, 12),
        ("agent", True, 1),
        ("numpy_agent", True, 1),
    ):
        learner = _example(name, compile)
        app = App(Opened(learner.fit(opened.level)), LaunchOptions(own_learner=learner), math.inf)
        app.worker.threaded = False  # so that compiling is over before the frames are timed
        compose(app, ["values", "arrows", "trail", "graph", "equation"], None, zoom)
        app.update(0, 0)
        gc.freeze()  # as the game does, once it has started
        shown = play(window, app, FRAMES)
        gc.unfreeze()
        title = f"`my_{name}.py`{' `--compile`' if compile else ''}, zoom {zoom}"
        row(title, f"{shown['frames'] / shown['seconds']:.1f}", f"{shown['frame_ms_p99']:.1f}")
    window.destroy()


def _at_ten_times_the_size(bench: Bench) -> None:
    def grade(name: str, level: str | Path, steps: int = 2000) -> float:
        assignment = Assignment(open_level(level).level, steps=steps)
        return _cpu_seconds(lambda: assignment.grade(_example(name)))

    def whole_run(name: str, level: Path, steps: int, compile: bool = False) -> float:
        opened = open_level(level)
        return _cpu_seconds(lambda: play_out(begin(opened, _example(name, compile)), Finish(steps=steps)))

    def snapshot(name: str, side: int, compile: bool = False) -> float:
        timeline = Timeline(begin(open_level(bench.maze(side, 0.1)), _example(name, compile)))
        timeline.advance(10 * side * side)
        return _cpu_seconds(timeline.checkpoint)

    sides, cells = (100, 316), "10,000 cells"
    jobs: list[tuple[str, tuple[int, int], Callable[[Any], float]]] = [
        ("Grade an agent, 2,000 steps", (2000, 20_000), partial(grade, "agent", "cliff")),
        ("Grade a robot, 2,000 steps", (2000, 20_000), partial(grade, "robot", "wide")),
        ("Grade a brain, 1,000 steps", (1000, 10_000), partial(grade, "brain", "safe")),
        (f"Grade an agent, {cells}", sides, lambda side: grade("agent", bench.maze(side, 0.1))),
        (
            f"An agent, 100,000 steps, {cells}",
            sides,
            lambda side: whole_run("agent", bench.maze(side, 0.1), 10 * side**2),
        ),
        ("The same, compiled", sides, lambda side: whole_run("agent", bench.maze(side, 0.1), 10 * side**2, True)),
        (
            f"A robot, 100,000 steps, {cells}",
            sides,
            lambda side: whole_run("robot", bench.maze(side, 0.1), 10 * side**2),
        ),
        ("100 brains, 20 steps", (100, 1000), lambda count: whole_run("numpy_brain", bench.world(count), 20)),
        ("The same, compiled", (100, 1000), lambda count: whole_run("numpy_brain", bench.world(count), 20, True)),
        (f"An agent's snapshot, {cells}", sides, partial(snapshot, "agent")),
        ("The same, compiled", sides, partial(snapshot, "agent", compile=True)),
    ]
    head("Job", "ms", "Ten times the size, ms", "Growth")
    for name, sizes, job in jobs:
        job(sizes[0])  # whatever it needs is loaded or compiled
        usual, large = map(job, sizes)
        row(name, f"{usual * 1000:,.0f}", f"{large * 1000:,.0f}", f"{large / usual:.1f}×")


def own_code(bench: Bench) -> None:
    for table in (_beside_plain_loops, _in_the_window, _at_ten_times_the_size):
        table(bench)
        print()
