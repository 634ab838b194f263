"""The critters' learners: beside plain C, beside version 0.2.0, and with births."""

import sys
from functools import partial
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

from benchmarks.bench import ROOT, Bench, head, in_turns, output_of, ready_run, row, seconds

AGE = 4000  # more than a lifespan. Critters have learned by then, and spread out
# `generations`, with its sides eight times as long.
LARGE = {"rows": 304, "columns": 480, "critters": 3840, "plants": 29_440, "rocks": 3840, "life.plant_growth": 512}
_IN_A_CHECKOUT = """
import sys, time
checkout, world, learner, steps = sys.argv[1:]
sys.path.insert(0, checkout)
from game.levels.loading import open_level
from game.levels.opened import Choices
from game.sim.start import start
run = start(open_level(world, Choices({"learner": learner})).level)
run.advance(2)  # these compile, and have the system hand over the memories' pages
began = time.process_time()
run.advance(int(steps))
print(time.process_time() - began, run.digest())"""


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


def _replay_row(bench: Bench, learner: str, count: int, steps: int) -> None:
    digests = set()

    def timed(checkout: Path) -> float:
        arguments = checkout, bench.world(count), learner, steps
        took, digest = output_of(sys.executable, "-c", _IN_A_CHECKOUT, *arguments, NUMBA_NUM_THREADS="1").split()
        digests.add(digest)
        return float(took) / (count * steps) * 1e9

    name, rounds = f"`{learner}`, {count:,} critters", 1 if count > 1000 else 3
    if not bench.last_release:
        row(name, f"{timed(ROOT):,.0f}", "", "")
        return
    ours, earlier = in_turns(partial(timed, ROOT), partial(timed, bench.last_release), rounds=rounds)
    if len(digests) > 1:
        raise SystemExit(f"{name}: the two versions gave different digests")
    row(name, f"{ours:,.0f}", f"{earlier:,.0f}", f"{earlier / ours:.2f}×")


def replays(bench: Bench) -> None:
    head("One thread", "ns a critter step", "Version 0.2.0", "Speed over that")
    for learner, work in (("replay", 400_000), ("deep", 100_000)):
        for count in (16, 1000, 10_000):
            _replay_row(bench, learner, count, max(100, work // count))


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
