"""Describe the summary of a run in sentences, for the `run` command."""

from typing import Any

from ..levels.opened import describe_ends
from ..sim.critters.run import WorldRun
from ..sim.maze.run import MazeRun
from ..sim.simulation import Simulation, Summary


def describe(run: Simulation[Any], summary: Summary) -> list[str]:
    """Return the lines that describe a run. The first one follows the level's title."""
    if isinstance(run, WorldRun):
        return _world(run, summary)
    assert isinstance(run, MazeRun)
    size, shortest = f"{summary['rows']} × {summary['columns']} cells", summary["shortest"]
    path = "with no path to a goal" if shortest is None else f"whose shortest path is {shortest:,} steps"
    maze = f"a maze of {size}, {path}." if run.now.is_plain else f"a grid of {size}."
    return [maze, f"{describe_ends(run.now).capitalize()}.", _trials(summary), *_learning(run, summary)]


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
        lines.append(f"The trials had a mean return of {summary['mean_return']:,.6g}.")
    greedy, best = summary["greedy_value"], summary["best_value"]
    ours = "may never end a trial, so it has no value" if greedy is None else f"is worth {greedy:,.6g} at the start"
    lines.append(f"Its greedy policy {ours}; the best is {'unbounded' if best is None else f'worth {best:,.6g}'}.")
    return lines


def _world(run: WorldRun, summary: Summary) -> list[str]:
    settings, reward = run.level.settings, summary["mean_reward"]
    lines = [f"a world of {settings.rows} × {settings.columns} cells, whose critters have {summary['inputs']} inputs."]
    lines += _life(summary) if settings.life else _survivors(summary)
    if reward is not None:
        lines.append(f"They earned {reward:+.3f} a step while alive, over {summary['critter_steps']:,} critter steps.")
    early_deaths = summary["started"] - summary["alive"]
    if settings.life:
        early_deaths += summary["born"] - summary["deaths"]["old_age"]
    if reward is not None and early_deaths:
        dead = "those who died young" if settings.life else "the dead"
        lines.append(f"Counting {dead} as earning nothing, that is {summary['reward_per_starter']:+.3f}.")
    return lines


def _survivors(summary: Summary) -> list[str]:
    return [
        f"After {summary['steps']:,} steps, {summary['alive']:,} of {summary['started']:,} critters are alive.",
        *(f"  {team['name']}: {team['alive']:,} of {team['started']:,}" for team in summary.get("teams", ())),
    ]


def _life(summary: Summary) -> list[str]:
    lines = [
        f"After {summary['steps']:,} steps, {summary['alive']:,} critters are alive: "
        f"{summary['started']:,} started, and {summary['born']:,} were born.",
        *(f"  {team['name']}: {team['alive']:,} alive, {team['born']:,} born" for team in summary.get("teams", ())),
    ]
    if deaths := [f"{count:,} {cause.replace('_', ' ')}" for cause, count in summary["deaths"].items() if count]:
        lines.append(f"Deaths: {', '.join(deaths)}.")
    if summary["alive"]:
        genes = ", ".join(f"{gene} {median:.3g}" for gene, median in summary["genes"].items())
        lines.append(f"The living are of generation {summary['generation']:,.1f} on average. Median genes: {genes}.")
    if summary["newborn_appetite"] is not None:
        lines.append(f"Lately, newborns ate the plant in front of them {summary['newborn_appetite']:.0%} of the time.")
    if summary["full_steps"]:
        lines.append(
            f"The world was full for {summary['full_steps']:,} steps, and births had to wait: "
            "life.max_critters and predators.max_count make more room."
        )
    return lines
