"""A task inside a save. Its whole table is stored, so the save opens without Gymnasium."""

import json
import zipfile
from typing import Any

import numpy as np

from ..sim.engine.state import within
from ..sim.limits import MAX_MODEL_SIZE
from ..sim.settings.common import HUGE
from ..sim.tasks.task import OUTCOME, Task
from .gym_tasks import source_for_pictures
from .save_archive import fill, read_array, read_bytes, write_array

NAMES = "task.names.json"
COLUMNS = OUTCOME.names or ()


def write_task(archive: zipfile.ZipFile, task: Task) -> dict[str, Any]:
    """Write the task's members, and return its entry for the header."""
    archive.writestr(NAMES, json.dumps([task.states, task.actions], ensure_ascii=False))
    for column in COLUMNS:
        write_array(archive, f"task.{column}", task.table[column].copy())
    if task.start_chances is not None:
        write_array(archive, "task.starts", task.start_chances)
    return {"outcomes": len(task.table), "time_limit": task.time_limit, "gym_id": task.source and task.source.gym_id}


def read_task(archive: zipfile.ZipFile, about: dict[str, Any]) -> Task:
    """Read a task, and raise a ValueError unless compiled code can safely take steps in it."""
    states, actions = (tuple(map(str, names)) for names in json.loads(read_bytes(archive, NAMES)))
    if not 0 < about["outcomes"] <= MAX_MODEL_SIZE:
        raise ValueError("the size of its table is impossible")
    rows, starts = np.zeros(about["outcomes"], OUTCOME), None
    for column in COLUMNS:
        rows[column] = read_array(archive, f"task.{column}", rows.shape)
    entered = rows["next_state"][~rows["done"]]
    if "task.starts.npy" in archive.namelist():
        fill(archive, "task.starts", starts := np.zeros(len(states)))
        entered = np.append(entered, np.flatnonzero(starts))
    is_sound = (
        within([rows["state"], rows["next_state"]], 0, len(states) - 1)
        and within(rows["action"], 0, len(actions) - 1)
        and within(np.diff(rows["state"].astype(np.int64) * len(actions) + rows["action"]), 0, np.inf)
        and within(rows["chance"], 0, 1)
        and within([rows["reward"], rows["noise"]], -HUGE, HUGE)
        and np.isin(entered, rows["state"]).all()
        and (starts is None or (within(starts, 0, 1) and abs(starts.sum() - 1) < 1e-6))
    )
    if not is_sound:
        raise ValueError("its table of transitions is impossible")
    time_limit = max(1, int(about["time_limit"])) if about["time_limit"] else None
    return Task(
        states,
        actions,
        rows,
        starts,
        time_limit,
        source_for_pictures(str(about["gym_id"])) if about["gym_id"] else None,
    )
