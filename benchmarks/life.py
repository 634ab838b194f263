"""What natural selection finds. These are counts, not times, so they are the same on a noisy machine."""

import statistics
from typing import Any

from benchmarks.bench import Bench, head, row
from game.api import load

SEEDS, STEPS = range(5000, 5010), 120_000  # the worlds were tuned on seeds below 300
OTHER_FOUNDERS = {"learning_rate": 0.15, "discount_rate": 0.9}
CASES: list[tuple[str, str, dict[str, Any]]] = [
    ("generations", "founders η 0.02, γ 0.5", {}),
    ("generations", "founders η 0.15, γ 0.9", OTHER_FOUNDERS),
    ("instinct", "", {}),
    ("seasons", "", {}),
    ("seasons", "no flips", {"flip_every": None}),
]


def _spread(values: list[float], form: str = ".2g") -> str:
    return f"{statistics.median(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def evolution(_bench: Bench) -> None:
    head("World", "Generation", "η", "γ", "E", "Newborns eat")
    for level, label, settings in CASES:
        summaries = [load(level, seed=seed, **settings).advance(STEPS) for seed in SEEDS]
        lasted = [summary for summary in summaries if summary["alive"]]
        died_out = [f"{len(summaries) - len(lasted)} died out"] if len(lasted) < len(summaries) else []
        row(
            ", ".join(filter(None, [f"`{level}`", label, *died_out])),
            f"{statistics.median(each['generation'] for each in lasted):.0f}",
            *(_spread([each["genes"][gene] for each in lasted]) for gene in lasted[0]["genes"]),
            f"{statistics.median(each['newborn_appetite'] for each in lasted):.0%}",
        )
