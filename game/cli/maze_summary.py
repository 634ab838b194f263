"""A maze's summary, in sentences."""

from ..levels.opened import describe_ends
from ..sim.maze.run import MazeRun
from ..sim.simulation import Summary


def describe_maze(run: MazeRun, summary: Summary) -> list[str]:
    return [_maze(run, summary), f"{describe_ends(run.now).capitalize()}.", _trials(summary), *_learning(run, summary)]


def _maze(run: MazeRun, summary: Summary) -> str:
    size, shortest = f"{summary['rows']} × {summary['columns']} cells", summary["shortest"]
    if not run.now.is_plain:
        return f"a grid of {size}."
    if shortest is None:
        return f"a maze of {size}, with no path to a goal."
    return f"a maze of {size}, whose shortest path is {shortest:,} steps."


def _trials(summary: Summary) -> str:
    sentences = [f"{summary['trials']:,} trials, {summary['steps']:,} steps in all."]
    if summary["reached"]:
        sentences.append(f"The last trial took {summary['last_trial_steps']:,}.")
    elif summary["trials"]:
        sentences.append(f"The last trial did not arrive: it was cut short after {summary['last_trial_steps']:,}.")
    if summary["cut_trials"]:
        sentences.append(f"Trials cut short by step_limit: {summary['cut_trials']:,}.")
    return " ".join(sentences)


def _learning(run: MazeRun, summary: Summary) -> list[str]:
    lines = []
    if run.learner.COUNTS_STEPS:
        proved = f"proved the shortest path in trial {run.proof.trial:,}"
        lines.append(f"The robot {proved if summary['proved'] else 'has not proved a shortest path'}.")
    if summary["table_used"] is not None:
        lines.append(
            f"Its table has {summary['table_used']:,} of {summary['capacity']:,} slots in use; "
            f"collisions cost {summary['extra_probes']:,} extra probes."
        )
    if run.learner.COUNTS_STEPS and run.now.is_plain:
        return lines
    if summary["mean_return"] is not None:
        lines.append(f"The trials that ended had a mean return of {summary['mean_return']:,.6g}.")
    greedy, best = summary["greedy_value"], summary["best_value"]
    ours = "may never end a trial, so it has no value" if greedy is None else f"is worth {greedy:,.6g} at the start"
    lines.append(f"Its greedy policy {ours}; the best is {'unbounded' if best is None else f'worth {best:,.6g}'}.")
    return lines
