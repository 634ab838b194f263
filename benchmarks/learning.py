"""How well each learner learns. These are counts, not times, so they are the same on a noisy machine."""

import json
import statistics

from benchmarks.bench import GAME, Bench, game, head, output_of, row
from game.api import load

FIRST_SEED, SEEDS = 5000, 30  # the learners' defaults were chosen on seeds below 300
T_95 = 2.045  # Student's t for a 95% interval over that many seeds


def _sweep(*arguments: object) -> list[dict[str, float]]:
    return list(map(json.loads, output_of(*GAME, "sweep", *arguments, "--seed", FIRST_SEED, "--json").splitlines()))


def _late_reward(learner: str, seed: int) -> float:
    run = load("safe", learner=learner, seed=seed, start_energy=1e9, max_energy=1e9)
    before, after = run.advance(15_000)["mean_reward"], run.advance(5_000)["mean_reward"]
    return float(after * 20_000 - before * 15_000) / 5_000


def compare_learners(bench: Bench) -> None:
    head("Level", "Measure", "Learner", "Result")
    for side, loops in ((16, 0), (16, 0.1), (32, 0), (32, 0.1), (64, 0), (64, 0.1)):
        mazes = [bench.maze(side, loops, seed) for seed in range(FIRST_SEED, FIRST_SEED + SEEDS)]
        td, planner = ([load(maze, learner=name).advance()["steps"] for maze in mazes] for name in ("td", "planner"))
        ratio = statistics.median(slow / quick for slow, quick in zip(td, planner, strict=True))
        medians = f"{statistics.median(td):,.0f}; {statistics.median(planner):,.0f} ({ratio:,.0f}× fewer)"
        row(f"{side} × {side}{', with loops' * bool(loops)}", "steps to the proof", "`td`; `planner`", medians)
    large = game("run", bench.maze(512), "--learner", "planner")
    row("512 × 512", "steps to the proof", "`planner`", f"{large['steps']:,}, in {large['seconds']:.1f} s")
    for learner in ("td", "q"):
        (result,) = _sweep("wide", "--learner", learner, "--trials", 1000, "--seeds", SEEDS, "--measure", "steps")
        row("`wide`", "steps in 1,000 trials", f"`{learner}`", f"{result['mean']:,.0f}")

    cases: list[tuple[str, int, list[str]]] = [("linear", 20_000, []), ("linear", 100_000, [])]
    cases += [("linear", 20_000, ["learning_rate=0"]), *((name, 20_000, []) for name in ("replay", "deep", "random"))]
    for learner, steps, more in cases:
        settings = [word for setting in more for word in ("--set", setting)]
        (result,) = _sweep("safe", "--learner", learner, "--steps", steps, "--seeds", SEEDS, *settings)
        alive = result["why_no_mean"] or f"{result['mean'] / 16:.1%} ± {result['margin'] / 16:.1%}"
        row("`safe`", f"alive at step {steps:,}", ", ".join(f"`{word}`" for word in (learner, *more)), alive)

    for learner in ("linear", "replay", "deep"):
        late = [_late_reward(learner, seed) for seed in range(FIRST_SEED, FIRST_SEED + SEEDS)]
        result_text = f"{statistics.mean(late):.3f} ± {T_95 * statistics.stdev(late) / SEEDS**0.5:.3f}"
        row("`safe`, nobody dying", "reward a step, from 15,000 to 20,000", f"`{learner}`", result_text)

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
