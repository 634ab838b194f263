"""A run's summary, in sentences."""

from typing import Any

from ..sim.critters.run import WorldRun
from ..sim.maze.run import MazeRun
from ..sim.simulation import Simulation, Summary


def describe(run: Simulation[Any], summary: Summary) -> str:
    if isinstance(run, MazeRun):
        return "\n".join([_maze(run, summary), _trials(summary), *_learning(run, summary)])
    assert isinstance(run, WorldRun)
    return "\n".join(_world(run, summary))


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


def _world(run: WorldRun, summary: Summary) -> list[str]:
    settings, reward = run.level.settings, summary["mean_reward"]
    lines = [
        f"a world of {settings.rows} × {settings.columns} cells, whose critters have {summary['inputs']} inputs.",
        f"After {summary['steps']:,} steps, {summary['alive']:,} of {summary['started']:,} critters are alive.",
        *(f"  {team['name']}: {team['alive']:,} of {team['started']:,}" for team in summary.get("teams", ())),
    ]
    if reward is not None:
        lines.append(f"They earned {reward:+.3f} a step while alive, over {summary['critter_steps']:,} critter steps.")
    if reward is not None and summary["alive"] < summary["started"]:
        lines.append(f"Counting the dead as earning nothing, that is {summary['reward_per_starter']:+.3f}.")
    return lines
