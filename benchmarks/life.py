"""What natural selection finds. These are counts, not times, so they are the same on a noisy machine."""

import statistics
from typing import Any

import numpy as np

from benchmarks.bench import Bench, head, row
from game.api import load
from game.levels.loading import open_level
from game.levels.validation import with_settings
from game.sim.critters.run import WorldRun
from game.sim.critters.world import ALIVE
from game.sim.level import WorldLevel

SEEDS, STEPS = range(5000, 5010), 120_000  # the worlds were tuned on seeds below 300
OTHER_FOUNDERS = {"learning_rate": 0.15, "discount_rate": 0.9}
CASES: list[tuple[str, str, dict[str, Any]]] = [
    ("generations", "founders η 0.02, γ 0.5", {}),
    ("generations", "founders η 0.15, γ 0.9", OTHER_FOUNDERS),
    ("generations", "no mutation", {"life.mutation": 0}),
    ("generations", "inherit learning", {"life.inherit": "learning"}),
    ("instinct", "", {}),
    ("seasons", "", {}),
    ("seasons", "no flips", {"flip_every": None}),
]


def _run_of(name: str, settings: dict[str, Any]) -> WorldRun:
    level = open_level(name).level
    assert isinstance(level, WorldLevel)
    return WorldRun(with_settings(level, settings))


def meals_side_by_side(genes: dict[str, float], seed: int) -> tuple[float, float]:
    """The meals a head in 1,000 steps of `generations`, for newborns with these genes and with the founders'.

    They share one world, and none can give birth.
    """
    groups = [{"critters": 75, **genes}, {"critters": 75}]
    run = _run_of("generations", {"seed": seed, "critters": None, "groups": groups, "life.max_critters": 75})
    run.change(with_settings(run.level, {"max_energy": 1e9, "life.birth_energy": 1e9}))
    run.advance(1000)
    evolved, founders = run.world.bodies["meals"].reshape(2, -1).mean(axis=1)
    return evolved, founders


def _spread(values: list[float], form: str = ".2g") -> str:
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def evolution(_bench: Bench) -> None:
    head("World", "Generation", "η", "γ", "E", "Newborns eat")
    ends = []
    for level, label, settings in CASES:
        ends.append(summaries := [load(level, seed=seed, **settings).advance(STEPS) for seed in SEEDS])
        lasted = [summary for summary in summaries if summary["alive"]]
        died_out = [f"{len(summaries) - len(lasted)} died out"] if len(lasted) < len(summaries) else []
        row(
            ", ".join(filter(None, [f"`{level}`", label, *died_out])),
            f"{statistics.median(each['generation'] for each in lasted):.0f}",
            *(_spread([each["genes"][gene] for each in lasted]) for gene in lasted[0]["genes"]),
            f"{statistics.median(each['newborn_appetite'] for each in lasted):.0%}",
        )

    meals = [meals_side_by_side(end["genes"], seed) for end, seed in zip(ends[0], SEEDS, strict=True) if end["alive"]]
    evolved, founders = (_spread(list(side), ".0f") for side in zip(*meals, strict=True))
    print(f"\nMeals in the first 1,000 steps, side by side: evolved {evolved}, founders {founders}.")

    runs = [_run_of("food_chain", {"seed": seed}) for seed in SEEDS]
    for run in runs:
        run.advance(100_000)
    both = [run for run in runs if run.measures.alive(0) and run.measures.alive(1)]
    print(f"Both kinds last 100,000 steps of `food_chain` in {len(both)} seeds of {len(runs)}.")
    for team, name in enumerate(("critters", "predators")):
        numbers = [run.world.history.means(run.measures.totals(ALIVE, team))[1][100:] for run in both]
        low, high = np.median([(each.min(), each.max()) for each in numbers], axis=0)
        print(f"Once settled, the {name} swing between {low:.0f} and {high:.0f} in the median seed.")
