"""The maze learners, beside plain C. Both sides count processor time."""

import statistics
from functools import partial
from pathlib import Path
from time import process_time

from benchmarks.bench import ROOT, Bench, head, in_turns, ready_run, row, seconds
from game.sim.maze.trial_run import FOREVER

CLIFFS, SLIP, CLIFF_STEPS = ((4, 12), (64, 64), (512, 512)), 0.2, 10_000_000
AGENTS = "q", "sarsa", "expected_sarsa", "double_q", "actor_critic"


def _td_row(bench: Bench, name: str, path: Path, trials: int, rounds: int = 3) -> None:
    steps = set()

    def ours() -> float:
        run = ready_run(path, step_limit=10_000)
        took = seconds(run.advance, FOREVER, trials, clock=process_time)
        steps.add(run.steps)
        return took

    def plain() -> float:
        result = bench.yardstick("maze_td", path, trials)
        steps.add(result["steps"])
        return float(result["seconds"])

    td, in_c = in_turns(ours, plain, rounds=rounds)
    if len(steps) > 1:
        raise SystemExit(f"{name}: the game and the yardstick took different numbers of steps: {sorted(steps)}")
    taken = steps.pop()
    row(name, f"{taken / 1e6:.0f}", f"{td / taken * 1e9:.1f}", f"{in_c / taken * 1e9:.1f}", f"{in_c / td:.2f}×")


def robot(bench: Bench) -> None:
    def trials_in(path: Path, steps: int, until_proved: bool = False) -> int:
        run = ready_run(path, step_limit=10_000)
        run.advance(steps, None, until_proved)
        return int(run.trials)

    head("Maze", "M steps", "`td`, ns a step", "C", "Speed over C")
    mazes = [("cs200, 5 × 5", ROOT / "mazes/cs200.maze", 50_000_000)]
    for side, steps in ((16, 50_000_000), (128, 100_000_000), (512, 300_000_000)):
        mazes.append((f"{side} × {side}", bench.maze(side), steps))
        mazes.append((f"{side} × {side}, with loops", bench.maze(side, 0.1), steps))
    for name, path, steps in mazes:
        _td_row(bench, name, path, trials_in(path, steps), rounds=1 if steps > 10**8 else 3)
    path = bench.maze(128, 0.1)
    _td_row(bench, "128 × 128, with loops, only until the proof", path, trials_in(path, FOREVER, until_proved=True))


def agents(bench: Bench) -> None:
    def ours(path: Path, learner: str) -> float:
        return seconds(ready_run(path, learner=learner).advance, CLIFF_STEPS, clock=process_time) / CLIFF_STEPS * 1e9

    def plain(rows: int, columns: int) -> float:
        return float(bench.yardstick("cliff_q", rows, columns, CLIFF_STEPS, SLIP)["seconds"] / CLIFF_STEPS * 1e9)

    head("Cliff", "`q`, ns a step", "C", "Speed over C", *(f"`{name}`" for name in AGENTS[1:]))
    for rows, columns in CLIFFS:
        path = bench.cliff(rows, columns, SLIP)
        in_c, q, *others = in_turns(partial(plain, rows, columns), *(partial(ours, path, name) for name in AGENTS))
        cells = f"{q:.1f}", f"{in_c:.1f}", f"{in_c / q:.2f}×", *(f"{each / q:.2f}×" for each in others)
        row(f"{rows} × {columns}", *cells)


def solvers(bench: Bench) -> None:
    head("512 × 512 cliff", "The median sweep, ms", "The longest", "A frame")
    for learner in ("value_iteration", "policy_iteration"):
        run, sweeps = ready_run(bench.cliff(512, 512, SLIP), learner=learner), list[float]()
        while run.is_sweeping and len(sweeps) < 1500:
            sweeps.append(seconds(run.advance, 1, clock=process_time) * 1000)
        name = f"`{learner}`, {len(sweeps):,} sweeps{'' if run.is_sweeping else ', to the end'}"
        row(name, f"{statistics.median(sweeps):.1f}", f"{max(sweeps):.0f}", "16.7")
