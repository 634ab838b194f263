"""Draw a sweep's outcomes, or its learning curves, as a matplotlib figure, and save it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError, optional
from ...levels.files import atomic_write, check_writable, prefix_errors
from ...sim.engine.state import Array
from ...sim.level import WorldLevel
from ..runs import TRIALS_WITHOUT_PROOF, WORLD_STEPS
from .outcomes import Outcome, any_proved, label_of, shown_with
from .plan import Sweep
from .results import CURVE_POINTS, Measures, ResultsFile, parse_curve

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000")
_STYLES = [{"color": colour, "linestyle": dashes} for dashes in ("-", "--", ":", "-.") for colour in _COLOURS]
_MOST_TICKS = 21
# For each file format, a metadata field that is stored as plain text. It holds a label that names the experiment.
_LABEL_FIELDS = {".png": "Description", ".svg": "Description", ".pdf": "Subject"}


def outcome_figure(title: str, sweep: Sweep, outcomes: list[Outcome], measure: str) -> Any:
    """Plot the means against the first varied setting, with a line for each combination of the others."""
    keys, measures = list(sweep.vary), shown_with(measure)
    across = sweep.vary[keys[0]] if keys else [""]
    place_of = {value: place for place, value in enumerate(across)}
    lines: dict[tuple[str, ...], list[Outcome]] = {}
    for outcome in outcomes:
        lines.setdefault(outcome.values[1:], []).append(outcome)
    problems = list(dict.fromkeys(problem for outcome in outcomes for problem in outcome.problems))
    heights = [3] * len(measures) + ([1] if problems else [])

    with _figure(f"{title}, {_length(sweep, outcomes)}", heights) as (figure, panels):
        for number, (others, line) in enumerate(lines.items()):
            style = _STYLES[number % len(_STYLES)]
            places = np.array([place_of[outcome.values[0]] if keys else 0 for outcome in line])
            for panel, name in zip(panels, measures, strict=False):
                means, margins = zip(*(outcome.estimates[name] for outcome in line), strict=True)
                panel.errorbar(places, means, margins, marker="o", capsize=3, label=_name(keys[1:], others), **style)
            if problems:
                shares = [100 * outcome.problems.total() / len(outcome.rows) for outcome in line]
                width = 0.5 / len(lines)
                panels[-1].bar(places - 0.25 + width * (number + 0.5), shares, width, color=style["color"])

        for panel, name in zip(panels, measures, strict=False):
            panel.set_ylabel(label_of(name) + ("\nmean and 95% interval" if sweep.seeds > 1 else ""))
            if not any(outcome.estimates[name].mean < 0 for outcome in outcomes):
                panel.set_ylim(0, 1.05 * max(0, panel.get_ylim()[1]) or 1)
        if problems:
            panels[-1].set(ylim=(0, 100), ylabel="% of runs")
            panels[-1].set_title(f"No mean where runs {' or '.join(problems)}", loc="left", fontsize="medium")
        every = 1 + len(across) // _MOST_TICKS
        panels[-1].set_xticks(range(0, len(across), every), across[::every])
        panels[-1].set(xlim=(-0.5, len(across) - 0.5), xlabel=keys[0] if keys else "")
    return figure


def curve_figure(title: str, sweep: Sweep, outcomes: list[Outcome], measure: str, measures: Measures) -> Any:
    """Plot each combination's mean learning curve, with a band for the middle half of its runs."""
    names = shown_with(measure)
    with _figure(f"{title}, {_length(sweep, outcomes)}", [3] * len(names)) as (figure, panels):
        for panel, name in zip(panels, names, strict=True):
            has_gaps = False
            for outcome, style in zip(outcomes, cycle(_STYLES)):
                times, values = _curves_of(outcome, measures.curve_columns[name])
                label = _name(list(sweep.vary), outcome.values)
                if outcome.problems:
                    label = f"{label}\n({outcome.why_no_mean})".strip()
                means = values.mean(axis=0)  # NaN, and so a gap, wherever any run has no value
                has_gaps |= bool(np.isnan(means).any())
                panel.plot(times, means, marker=".", markersize=3, label=label, **style)
                low, high = np.percentile(values, (25, 75), axis=0).reshape(2, -1)
                panel.fill_between(times, low, high, color=style["color"], alpha=0.15, linewidth=0)
            panel.set_ylabel(label_of(name) + ("\nmean, and middle half of runs" if sweep.seeds > 1 else ""))
            if has_gaps:
                cause = "a run had no critters left" if isinstance(sweep.level, WorldLevel) else "a trial was cut short"
                panel.set_title(f"No line where {cause}", loc="right", fontsize="small")
        panels[-1].set_xlabel(measures.curve_axes[measure])
        panels[-1].set_xlim(left=0)
    return figure


def _curves_of(outcome: Outcome, column: str) -> tuple[Array, Array]:
    """Return the times that every run reached, and a row of values for each run. Both are empty if a run failed."""
    curves = [] if outcome.failed else [parse_curve(row[column]) for row in outcome.rows]
    if not curves or any(curve.size == 0 for curve in curves):
        return np.zeros(0), np.zeros((1, 0))
    times = min((curve[0] for curve in curves), key=max)
    if any(not np.array_equal(curve[0], times) for curve in curves):  # no one run's times suit the others
        times = np.linspace(max(curve[0, 0] for curve in curves), times[-1], CURVE_POINTS)
    return times, np.array([np.interp(times, *curve) for curve in curves])


@contextmanager
def _figure(title: str, heights: list[int]) -> Iterator[tuple[Any, list[Any]]]:
    """Yield a new figure and its panels from top to bottom, and then add the title and the legend."""
    # A title with $ in it is still plain text.
    with optional("matplotlib", "plot").rc_context({"text.parse_math": False}):
        size = (8, max(5, 0.85 * sum(heights)))
        figure = optional("matplotlib.figure", "plot").Figure(figsize=size, dpi=150, layout="constrained")
        panels = list(figure.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)[:, 0])
        yield figure, panels
        figure.suptitle(title, x=0.02, horizontalalignment="left", fontweight="bold")
        for panel in panels:
            panel.spines[["top", "right"]].set_visible(False)
            panel.grid(alpha=0.25)
        handles, labels = panels[0].get_legend_handles_labels()
        if labels:
            figure.legend(handles, labels, loc="outside right center", frameon=False)


def _length(sweep: Sweep, outcomes: list[Outcome]) -> str:
    if sweep.trials is not None:
        return f"{sweep.trials:,} trials"
    if sweep.steps is not None or isinstance(sweep.level, WorldLevel):
        return f"{WORLD_STEPS if sweep.steps is None else sweep.steps:,} steps"
    return "to the proof" if any(any_proved(each.rows) for each in outcomes) else f"{TRIALS_WITHOUT_PROOF:,} trials"


def _name(keys: list[str], values: tuple[str, ...]) -> str:
    return ", ".join(f"{key} = {value}" for key, value in zip(keys, values, strict=True))


def check_can_save(path: Path, results: ResultsFile, overwrite: bool) -> None:
    """Refuse a file that cannot be written, or one that is not an earlier plot of the same experiment.

    An earlier plot has the same setup, and its first and last runs are among this sweep's.
    """
    if path.suffix.lower() not in _LABEL_FIELDS:
        raise InputError(f"cannot plot to {path}: end its name with {', '.join(_LABEL_FIELDS)}")
    check_writable(path)
    optional("matplotlib.figure", "plot")
    if overwrite or not path.exists():
        return
    with prefix_errors(path):
        label = re.search(rf"critterlab-sweep-{results.setup}-(\w+)-(\w+)-end", path.read_text("latin-1"))
    if not (label and {*label.groups()} <= {*results.cases, *results.rows}):
        raise InputError(f"{path} is not this sweep's plot: choose another --plot, or add --overwrite")


def save(figure: Any, path: Path, results: ResultsFile) -> None:
    """Write the figure, with the label that `check_can_save` looks for."""
    names, suffix = list(results.cases), path.suffix.lower()
    label = f"critterlab-sweep-{results.setup}-{names[0]}-{names[-1]}-end"
    with atomic_write(path) as draft:
        figure.savefig(draft, format=suffix[1:], metadata={_LABEL_FIELDS[suffix]: label})
