"""Who is winning a race, in a sentence."""

from collections.abc import Sequence

import numpy as np

from ...render.maze.graph import Measure
from ...render.toolkit.widgets import amount
from ...sim.maze.run import MazeRun
from ...sim.maze.scoreboard import CUT, LENGTH
from .seeds import SeedStudy, margin

RECENT, FEWEST = 100, 3  # trials


def result_of_runs(runs: Sequence[MazeRun], names: Sequence[str], measure: Measure) -> str:
    """By who proved the shortest path first, if both can, or else by their latest trials."""
    proofs = sorted((int(run.proof.step), side) for side, run in enumerate(runs) if run.proved)
    if proofs and all(run.learner.COUNTS_STEPS for run in runs):
        (step, side), *later = proofs
        if later and later[0][0] == step:
            return f"A tie: both proved the shortest path by step {step:,}."
        other = f"{names[1 - side]} took until step {later[0][0]:,}" if later else "the other has not yet"
        return f"Winner: {names[side]}. It proved the shortest path by step {step:,}; {other}."
    count = min(RECENT, *(run.trials for run in runs))
    if count < FEWEST:
        return f"No result yet: each side needs {FEWEST} trials."
    means, cuts = zip(*(_latest(run, measure, count) for run in runs), strict=True)
    return _sentence(names, means, measure, "in recent trials of this one run", any(cuts), is_clear=True)


def _latest(run: MazeRun, measure: Measure, count: int) -> tuple[float, bool]:
    """The mean of about the last `count` trials, and whether any was cut short.

    The trial under way counts once it is longer than those were, or a robot that is stuck would keep its old lead.
    """
    history = run.state.scoreboard.history
    edges = history.edges()
    first = int(np.searchsorted(edges, run.trials - count, "right")) - 1
    total, trials = history.series(measure.value)[first:].sum(), run.trials - edges[first]
    if run.score.length > history.series(LENGTH)[first:].sum() / trials:
        total += run.score.length if measure is Measure.STEPS else run.score.earned
        trials += 1
    return float(total / trials), bool(history.series(CUT)[first:].any())


def result_of_seeds(study: SeedStudy, names: Sequence[str], measure: Measure) -> str:
    """Over all the trials, so that learning sooner counts. The sides share seeds, so they are compared in pairs."""
    if study.seeds < FEWEST:
        return "No result yet."
    ours, theirs = (study.results(side, measure.value).mean(axis=1) for side in (0, 1))
    is_clear = bool(abs((ours - theirs).mean()) > margin(ours - theirs))
    has_cuts = any(study.results(side, CUT).any() for side in (0, 1))
    over = f"over {study.trials:,} trials and {study.seeds} seeds"
    return _sentence(names, (ours.mean(), theirs.mean()), measure, over, has_cuts, is_clear)


def _sentence(
    names: Sequence[str], means: Sequence[float], measure: Measure, over: str, has_cuts: bool, is_clear: bool
) -> str:
    side = int(np.argmin(means) if measure is Measure.STEPS else np.argmax(means))
    best, other = amount(means[side]), amount(means[1 - side])
    verdict = f"Ahead: {names[side]}" if is_clear and best != other else "Too close to call"
    figures = f"{best} steps a trial" if measure is Measure.STEPS else f"a mean return of {best}"
    return f"{verdict}, with {figures} against {other}, {over}{', some cut short' if has_cuts else ''}."
