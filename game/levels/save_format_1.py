"""Migrate a save of format 1, which Critter Lab 0.1 wrote."""

import zipfile
from typing import Any

import numpy as np

from ..sim.critters.brains import Brains
from ..sim.critters.run import WorldRun
from ..sim.engine.history import BUCKETS, HIGH, LOW, TOTAL
from ..sim.engine.state import SAVED, Array, Role, arrays_of
from ..sim.maze.layout import COLUMN_STEP, ROW_STEP, Maze, open_ways
from ..sim.maze.run import MazeRun
from ..sim.maze.scoreboard import CUT, LENGTH, RECENT_TRIALS, RETURN, TRAIL
from .files import to_text
from .formats.detection import parse_text
from .opened import Choices
from .save_archive import copy_fields, fill, read_array, read_bytes

# Format 1 did not store these.
DEFAULTS: dict[str, dict[str, Any]] = {
    "maze": {
        "seed": 0, "learner": "td", "discount_rate": 1, "slip": 0, "step_reward": -1, "reward_noise": 0,
    },
    "world": {
        "seed": 0, "learner": "linear", "columns": 24, "rows": 20, "critters": 16, "plants": 60, "poison": 0,
        "rocks": 24, "touch_cells": 6, "textures": 4, "start_energy": 70, "max_energy": 200, "step_cost": -0.1,
        "move_cost": -0.1, "turn_cost": -0.1, "bump_cost": -1, "eat_good": 5, "eat_bad": -5, "initial_weight": 0,
        "ripe_at_edges": False, "fertile_share": 0.9,
    },
    "groups": {"critters": 8},
    "predators": {"count": 0, "eat_critter": 20, "start_energy": 200, "max_energy": 400},
    "fertile": {"radius": 3},
    "td": {"learning_rate": 0.1},
    "q": {"learning_rate": 0.5, "epsilon": 0.1, "initial_value": 0},
    "linear": {"learning_rate": 0.05, "discount_rate": 0.8, "exploitation_rate": 0.01},
    "replay": {
        "learning_rate": 0.04, "discount_rate": 0.8, "exploitation_rate": 0.005, "replays": 32, "memory": 512,
        "settling_age": 0,
    },
    "deep": {
        "learning_rate": 0.03, "discount_rate": 0.8, "exploitation_rate": 0.003, "hidden_units": 16,
        "replays": 0, "memory": 1, "settling_age": 0,
    },
}  # fmt: skip

# A team's arrays that have kept their shape: the name now, and the name then.
_TEAM_ARRAYS = {
    "rng": "minds.streams", "last_x": "minds.last_x", "learned_x": "minds.learned_x", "weights": "weights",
}  # fmt: skip
_LEARNERS_ARRAYS = {
    "replay": {name: name for name in ("states", "actions", "rewards", "stored")},
    "deep": {"weights": "network.into_hidden", "output_weights": "network.into_actions", "noted_hidden": "hidden"},
}


def updated_settings(stored: dict[str, Any]) -> dict[str, Any]:
    """Return the settings in today's terms.

    `deep` had no replay buffer, so `replays` and `memory` must not reach it.
    """
    for table in stored.get("groups") or [stored]:
        if (table.get("learner") or stored.get("learner")) == "deep":
            table |= {key: DEFAULTS["deep"][key] for key in ("replays", "memory")}
    return stored


def read_mazes(archive: zipfile.ZipFile, header: dict[str, Any]) -> list[Maze]:
    return [parse_text(to_text(read_bytes(archive, "maze.txt")), Choices()).finish()] if "slots" in header else []


def fill_run(archive: zipfile.ZipFile, header: dict[str, Any], run: MazeRun | WorldRun) -> None:
    """Load the save's state into `run`, a fresh run of the same level."""
    with np.errstate(all="ignore"):  # a damaged save is refused afterwards
        if isinstance(run, MazeRun):
            _fill_scoreboard(archive, run)
            _fill_history(archive, run)
            _fill_robot(archive, run, header["slots"] + 1)
            return
        for name in ("grid", "occupant", "history.buckets", "history.clock"):
            fill(archive, f"world.{name}", arrays_of(run.world)[name])
        copy_fields(read_array(archive, "world.bodies", run.world.bodies.shape), run.world.bodies)
        fill(archive, "world.stream", run.world.rng)
        for number, (team, brains) in enumerate(zip(run.teams, run.state.brains, strict=True)):
            _fill_team(archive, f"brains.{number}", brains, team.settings.learner)


def _fill_team(archive: zipfile.ZipFile, prefix: str, brains: Brains, learner: str) -> None:
    arrays = arrays_of(brains, (*SAVED, Role.NOTE))
    for name, old_name in (_TEAM_ARRAYS | _LEARNERS_ARRAYS.get(learner, {})).items():
        if name in arrays:
            fill(archive, f"{prefix}.{old_name}", arrays[name])
    copy_fields(read_array(archive, f"{prefix}.minds.alarm", (1,))[0], brains.divergence)
    notes = read_array(archive, f"{prefix}.minds.notes", brains.age.shape)
    copy_fields(notes, brains.notes)
    brains.age[:], brains.last_u[:], brains.notes["learned_u"] = notes["age"], notes["action"], notes["learned_action"]
    rates = {"γ": "discount_rate", "η": "learning_rate"}
    renamed = {"max Q": "best", "old Q": "predicted"}
    for place, symbol in enumerate(brains.symbols()):
        number = getattr(brains, rates[symbol]) if symbol in rates else notes[renamed.get(symbol, symbol)]
        brains.notes["numbers"][:, place] = number


def _fill_scoreboard(archive: zipfile.ZipFile, run: MazeRun) -> None:
    maze, scoreboard, score, proof = run.maze, run.state.scoreboard, run.score, run.proof
    old = read_array(archive, "course.score", (1,))[0]
    here, end = (int(old["row"]), int(old["column"])), (int(old["end_row"]), int(old["end_column"]))
    if not (maze.contains(here) and maze.contains(end)):
        raise ValueError("the robot is outside the maze")
    fill(archive, "course.visits", scoreboard.visits.reshape(maze.exits.shape))
    copy_fields(old, score)
    score.state, score.end_state, score.reached = maze.state_of(here), maze.state_of(end), maze.goals[end]
    score.earned = -score.length
    proof.trial, proof.step, proof.length = old["proved_trial"], old["proved_step"], old["proved_length"]
    proof.is_possible, proof.is_clean_trial = old["optimistic"], old["clean_trial"]

    # The trail was the directions of the last steps, so walk back along them.
    directions = read_array(archive, "course.trail", (TRAIL,)).tolist()
    state, length = (score.state, score.length) if score.length else (score.end_state, score.end_length)
    for back in range(1, min(length, TRAIL) + 1):
        direction = directions[(score.steps - back) % TRAIL]
        state -= ROW_STEP[direction] * maze.columns + COLUMN_STEP[direction]
        scoreboard.trail[(length - back) % TRAIL] = state
    if score.steps:
        run.learner.note.action = run.grid.note.direction = directions[(score.steps - 1) % TRAIL]


def _fill_history(archive: zipfile.ZipFile, run: MazeRun) -> None:
    """Rebuild the history from the trials' lengths.

    Format 1 kept nothing else. Every step paid −1, and a trial as long as the limit was cut short.
    """
    scoreboard, history = run.state.scoreboard, run.state.scoreboard.history
    fill(archive, "course.lengths.clock", history.clock)
    if not (history.is_consistent() and history.samples == run.trials):
        raise ValueError("its history is impossible")
    history.buckets[:, LENGTH] = read_array(archive, "course.lengths.buckets", (BUCKETS, 1, 3))[:, 0]
    history.buckets[:, RETURN] = -history.buckets[:, LENGTH][:, [HIGH, LOW, TOTAL]]

    # The limit may have been changed in mid-run. These are the values that it is known to have had.
    limits = [run.level.step_limit, max(10_000, 4 * run.maze.exits.size)]
    if run.trials and not run.score.reached:
        limits.append(run.score.last_length)
    low, high, total = (history.series(LENGTH, statistic) for statistic in (LOW, HIGH, TOTAL))
    counts = np.diff(history.edges())
    # Where trials have been merged, count as many as can have been that long if all the others were the shortest.
    longest_trials = np.where(low == high, counts, (total - counts * low) // (high - low))
    cut = np.where(np.isin(high, limits), longest_trials, 0)
    history.series(CUT)[:] = cut
    run.score.cut_trials = cut.sum()

    latest = np.arange(max(0, run.trials - RECENT_TRIALS), run.trials)
    scoreboard.recent_returns[latest % RECENT_TRIALS] = np.where(low == high, -low, np.nan)[latest // history.stride]


def _fill_robot(archive: zipfile.ZipFile, run: MazeRun, slots: int) -> None:
    name, learner, table = run.level.settings.learner, run.learner, run.table
    keys = read_array(archive, "robot.table.keys", (slots,))
    values = read_array(archive, "robot.table.values", (slots,) if name == "td" else (slots, 4))
    note = read_array(archive, "robot.note", (1,))[0]
    before, after, ahead, rate = note["before"], note["after"], note["ahead"], note["rate"]
    learner.note.options = note["seen"]
    arrays = arrays_of(learner)
    if table is None:
        fill(archive, "robot.stream", arrays["rng"])
        arrays["q"][:] = _q_table(run, keys, values)
        learner.note.numbers = before, rate, -1, 1, ahead
        return
    table.keys[:] = keys
    copy_fields(read_array(archive, "robot.table.counts", (1,))[0], table.counts)
    if name == "td":
        table.values[:] = values
        learner.note.numbers = after, rate, ahead, 1 - rate, before
    else:
        table.values[:], arrays["ways"][:], arrays["gathered"][:], arrays["settled"][:] = values.T
        copy_fields(read_array(archive, "robot.plan", (1,))[0], arrays["plan"])
        learner.note.numbers = after, ahead


def _q_table(run: MazeRun, keys: Array, values: Array) -> Array:
    """Build a Q-table from the hash table that `q` used, which had no values for moves into walls.

    Such a move gets the value that bumping would teach, one step worse than the best, so the policy is kept.
    """
    rows, columns = np.indices(run.maze.exits.shape).reshape(2, -1)
    wanted, by_key = run.level.k * rows + columns + 1, np.argsort(keys)
    slots = by_key[np.searchsorted(keys[by_key], wanted).clip(max=len(keys) - 1)]
    q = np.where((keys[slots] == wanted)[:, None], values[slots], 0)
    is_open = open_ways(run.maze.exits.ravel())
    best = np.where(is_open, q, -np.inf).max(axis=1, keepdims=True)
    return np.where(is_open, q, np.where(np.isfinite(best), best - 1, 0))
