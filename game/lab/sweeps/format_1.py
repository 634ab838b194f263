"""The CSV of Critter Lab 0.1, which named neither its version nor its runs, and lacked some measures."""

import itertools
import math

from ...errors import InputError
from ...levels.validation import with_settings
from ...sim.level import MazeLevel
from .plan import Sweep, short_hash
from .rows import FAILED, Row, Table, number_in

VERSION = "0.1"


def is_format_1(table: Table) -> bool:
    return not {"version", "case"} & set(table.columns)


def setup_of(sweep: Sweep) -> str:
    return short_hash("s", sweep.in_common())


def migrated(table: Table, sweep: Sweep) -> Table:
    """As it would be written now. A table from another experiment is left as it is."""
    if _varied_keys(table, sweep) != set(sweep.vary):
        return table
    old_setup, setup = setup_of(sweep), sweep.setup()
    rows = []
    for row in table.rows:
        if row["setup"] == old_setup:
            case = tuple(row[key] or "none" for key in sweep.keys)  # pandas empties a cell that says None
            row = row | {"setup": setup, "version": VERSION, "case": sweep.case_id(case)}
            if isinstance(sweep.level, MazeLevel):
                row.pop("curve", None)  # it took a cut trial for a short one
            try:
                row |= _new_measures(row, sweep, dict(zip(sweep.keys, case, strict=True)))
            except (InputError, KeyError, ValueError):
                row["status"] = FAILED
        rows.append(row)
    return table._replace(rows=rows)


def _varied_keys(table: Table, sweep: Sweep) -> set[str]:
    def is_setting(column: str) -> bool:
        return column != "seed" and column.split(".")[0] in type(sweep.level.settings).model_fields

    # These are reported by every run. One that was varied stands at the front.
    also_measures = {"rows", "columns", "capacity"}
    leading = set(itertools.takewhile(is_setting, table.columns))
    return leading | (set(filter(is_setting, table.columns)) - also_measures)


def _new_measures(row: Row, sweep: Sweep, chosen: dict[str, str]) -> Row:
    level = with_settings(sweep.level, chosen)
    if isinstance(level, MazeLevel):
        length = number_in(row["last_trial_steps"])
        if math.isnan(length):
            return {}
        # A trial exactly as long as the limit may have arrived on its last step, but the row does not tell.
        return {"reached": str(length < level.step_limit or row["proved"] == "True")}
    if not row["mean_reward"]:
        return {}
    earned = number_in(row["mean_reward"]) * number_in(row["critter_steps"])
    return {"reward_per_starter": str(earned / (number_in(row["started"]) * number_in(row["steps"])))}
