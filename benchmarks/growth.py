"""What users do, at a usual size and at ten times that."""

from collections.abc import Callable
from functools import partial

from benchmarks.bench import Bench, game, head, ready_run, row, seconds
from game.api import load
from game.levels.loading import open_level
from game.sim.level import MazeLevel
from game.sim.maze.answers import GridAnswers


def _solve(bench: Bench, side: int) -> float:
    level = open_level(bench.cliff(side, side, 0.2)).level
    assert isinstance(level, MazeLevel)
    return seconds(lambda: GridAnswers(level).values, tries=2)


def _read_task(bench: Bench, states: int) -> float:
    """Time reading a chain of states, in which a move left or right fails one time in five."""
    moves = [(state, way, state + step) for state in range(1, states) for way, step in (("left", -1), ("right", 1))]
    lines = [f"s{state} {way} s{to} 0.8 -1\ns{state} {way} s{state} 0.2 -1" for state, way, to in moves]
    (path := bench.folder / f"chain-{states}.toml").write_text("transitions = '''\n" + "\n".join(lines) + "\n'''")
    return seconds(open_level, path, tries=2)


def _learn(bench: Bench, learner: str, critters: int) -> float:
    return seconds(ready_run(bench.world(critters), learner=learner).advance, 100)


def _save_and_load(bench: Bench, critters: int) -> float:
    run, path = load(bench.world(critters)), bench.folder / f"run-{critters}.critterlab"
    run.advance(50)
    return seconds(run.save, path, tries=2) + seconds(load, path, tries=2)


def growth(bench: Bench) -> None:
    def read(side: int) -> float:
        return seconds(open_level, bench.maze(side), tries=2)

    def prove(side: int) -> float:
        return float(game("run", bench.maze(side, 0.05), "--learner", "planner")["seconds"])

    def sweep(seeds: int) -> float:
        return seconds(game, "sweep", "cliff", "--trials", 100, "--seeds", seeds)

    def record(length: int) -> float:
        film = bench.folder / "film.gif"
        return seconds(game, "record", "safe", "--out", film, "--seconds", length, "--size", "960x600")

    jobs: list[tuple[str, tuple[int, int], Callable[[int], float]]] = [
        ("Read a maze of 40,000 cells", (200, 632), read),
        ("Read a task of 2,000 states", (2000, 20_000), partial(_read_task, bench)),
        ("Solve a slippery cliff of 10,000 cells", (100, 316), partial(_solve, bench)),
        ("`planner` proves a maze of 40,000 cells", (200, 632), prove),
        ("100 steps of 1,000 `linear` critters", (1000, 10_000), partial(_learn, bench, "linear")),
        ("100 steps of 1,000 `deep` critters", (1000, 10_000), partial(_learn, bench, "deep")),
        ("Save and load 1,000 critters", (1000, 10_000), partial(_save_and_load, bench)),
        ("`sweep` 200 runs, the whole command", (200, 2000), sweep),
        ("`record` a GIF of 2 s, the whole command", (2, 20), record),
    ]
    head("Job", "ms", "Ten times the size, ms", "Growth")
    for name, sizes, job in jobs:
        usual, large = map(job, sizes)
        row(name, f"{usual * 1000:,.0f}", f"{large * 1000:,.0f}", f"{large / usual:.1f}×")
