"""Print a sweep's outcomes."""

import math
from collections import Counter

from rich import box
from rich.console import Console
from rich.table import Column, Table

from ..lab.runs import TRIALS_WITHOUT_PROOF
from ..lab.sweeps.outcomes import GAVE_UP, NO_ARRIVAL, NO_PROOF, Outcome, label_of, with_companions
from ..lab.sweeps.plan import Sweep
from ..lab.sweeps.rows import OK
from . import options


def print_json(sweep: Sweep, outcomes: list[Outcome], measure: str) -> None:
    for outcome in outcomes:
        options.print_json(outcome.fields(sweep, measure))


def print_table(sweep: Sweep, outcomes: list[Outcome], measure: str) -> None:
    companions = with_companions(measure)[1:]
    headings = [*sweep.vary, "runs", label_of(measure), "± (95%)", *companions]
    # A narrow terminal may break a heading between its words, but not hide the end of a name.
    columns = [Column(heading, justify="right", min_width=max(map(len, heading.split()))) for heading in headings]
    table = Table(*columns, box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False)
    for outcome in outcomes:
        mean, margin = outcome.estimates[measure]
        table.add_row(
            *map(options.printable, outcome.values),
            f"{len(outcome.rows):,}",
            outcome.why_no_mean or _figure(mean),
            _figure(margin),
            *(_figure(outcome.estimates[name].mean) for name in companions),
        )
    Console(markup=False, highlight=False, emoji=False).print(table, crop=False)


def explain_problems(sweep: Sweep, outcomes: list[Outcome]) -> None:
    rows = [row for outcome in outcomes for row in outcome.rows]
    problems = sum((outcome.problems for outcome in outcomes), Counter[str]())
    if failures := [row for row in rows if row["status"] != OK]:
        options.remark(f"{len(failures):,} of {len(rows):,} runs did not end well. The first: {failures[0]['note']}")
    if problems[NO_ARRIVAL]:
        options.remark(
            f"{problems[NO_ARRIVAL]:,} of {len(rows):,} runs did not arrive in their last trial. "
            "To compare how often they arrive, add --measure reached."
        )
    if problems[GAVE_UP]:
        options.remark("A trial that gives up is shorter than its way to the goal. To compare, raise step_limit.")
    unproved = sum(row["status"] == OK and row.get("proved") == "False" for row in rows)
    if sweep.runs_to_proof and (problems[NO_PROOF] or unproved == len(rows)):
        options.remark(
            f"{unproved:,} of {len(rows):,} runs could not prove a path, and ran {TRIALS_WITHOUT_PROOF:,} trials "
            "instead. To choose one length for all runs, add --trials N."
        )


def _figure(value: float) -> str:
    if math.isnan(value):
        return ""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
