"""How well each learner learns. These are counts, not times, so they are the same on a noisy machine."""

import json
import statistics

from benchmarks.bench import GAME, Bench, head, output_of, row
from game.api import load

FIRST_SEED, SEEDS = 5000, 30  # the learners' defaults were chosen on seeds below 300


def _sweep(*arguments: object) -> list[dict[str, float]]:
    return list(map(json.loads, output_of(*GAME, "sweep", *arguments, "--seed", FIRST_SEED, "--json").splitlines()))


def compare_learners(bench: Bench) -> None:
    head("Maze", "`td`", "`planner`")
    for side in (16, 32, 64):
        mazes = [bench.maze(side, 0, seed) for seed in range(FIRST_SEED, FIRST_SEED + SEEDS)]
        steps = ([load(maze, learner=name).advance()["steps"] for maze in mazes] for name in ("td", "planner"))
        row(f"{side} × {side}", *(f"{statistics.median(each):,.0f}" for each in steps))

    head("Level", "Measure", "Learner", "Result")
    for learner in ("random", "linear", "replay", "deep"):
        (result,) = _sweep("safe", "--learner", learner, "--steps", 20_000, "--seeds", SEEDS)
        alive = result["why_no_mean"] or f"{result['mean'] / 16:.1%} ± {result['margin'] / 16:.1%}"
        row("`safe`", "alive at step 20,000", f"`{learner}`", alive)

    common = "hidden", "--steps", 50_000, "--measure", "mean_reward"
    grid = (
        "learning_rate=0.003,0.01,0.03,0.05,0.07,0.1,0.15,0.2",
        "discount_rate=0,0.8,0.95,0.98,0.995",
        "exploitation_rate=1e-5,3e-5,6e-5,1e-4,3e-4,0.001,0.01",
    )
    tried = _sweep(*common, "--seeds", 4, *(word for values in grid for word in ("--vary", values)))
    best = max((result for result in tried if result["mean"] is not None), key=lambda result: result["mean"])
    chosen = [f"{key}={best[key]}" for key in ("learning_rate", "discount_rate", "exploitation_rate")]
    for label, options in (
        (
            f"`linear`, the best of {len(tried)} settings ({', '.join(chosen)})",
            [word for each in chosen for word in ("--set", each)],
        ),
        ("`deep`", ["--learner", "deep"]),
    ):
        (result,) = _sweep(*common, "--seeds", SEEDS, *options)
        row("`hidden`", "reward a step, over 50,000", label, f"{result['mean']:.2f} ± {result['margin']:.2f}")
