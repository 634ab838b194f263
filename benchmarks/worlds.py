"""The critters' learners: beside plain C, with a replay buffer, and with births."""

from functools import partial
from time import perf_counter, process_time
from typing import Any

from benchmarks.bench import Bench, head, in_turns, ready_run, row, seconds

AGE = 4000  # more than a lifespan. Critters have learned by then, and spread out
# `generations`, with its sides eight times as long.
LARGE = {"rows": 304, "columns": 480, "critters": 3840, "plants": 29_440, "rocks": 3840, "life.plant_growth": 512}


def _nanoseconds(run: Any, critter_steps: int) -> float:
    """For each of about so many more critter steps. On one thread, it is processor time."""
    before, clock = run.summary(), process_time if run.threads == 1 else perf_counter
    took = seconds(run.advance, max(1, critter_steps // before["alive"]), clock=clock)
    return float(took / (run.summary()["critter_steps"] - before["critter_steps"]) * 1e9)


def critters(bench: Bench) -> None:
    work = 8_000_000

    def plain(count: int) -> float:
        return float(bench.yardstick("critters_q", count, work // count)["seconds"] / work * 1e9)

    def ours(count: int, threads: int) -> float:
        return _nanoseconds(ready_run(bench.world(count), threads), work)

    head("Critters", "C, ns a critter step", "`linear`, one thread", "Speed over C", "Two threads", "Speed over C")
    for count in (16, 1000, 10_000, 100_000):
        in_c, one, two = in_turns(partial(plain, count), partial(ours, count, 1), partial(ours, count, 2))
        row(f"{count:,}", f"{in_c:.0f}", f"{one:.0f}", f"{in_c / one:.2f}×", f"{two:.0f}", f"{in_c / two:.2f}×")


def replays(bench: Bench) -> None:
    head("ns a critter step, one thread", "16 critters", "1,000", "10,000")
    for learner, work in (("replay", 1_000_000), ("deep", 300_000)):
        runs = (ready_run(bench.world(count), learner=learner) for count in (16, 1000, 10_000))
        row(f"`{learner}`", *(f"{[_nanoseconds(run, work) for _ in range(2)][1]:,.0f}" for run in runs))


def births(bench: Bench) -> None:
    head("World", "Alive", "Threads", "ns a critter step", "As many, with no births", "Time over that")
    cases: list[tuple[str, int, dict[str, Any]]] = [(name, 1, {}) for name in ("generations", "instinct", "seasons")]
    for name, threads, settings in [*cases, ("generations", 1, LARGE), ("generations", 2, LARGE)]:
        living = ready_run(name, threads, **settings)
        living.advance(AGE)
        alive = living.summary()["alive"]
        plain = ready_run(bench.world(alive), threads)
        plain.advance(AGE)
        ours, without = in_turns(*(partial(_nanoseconds, run, 4_000_000) for run in (living, plain)))
        label = f"`{name}`{', enlarged' if settings else ''}"
        row(label, f"{alive:,}", threads, f"{ours:.0f}", f"{without:.0f}", f"{ours / without:.2f}×")
