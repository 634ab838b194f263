"""Let a learner play a level without a window: by default to its proof, for 1,000 trials, or for 10,000 steps."""

import argparse
import signal
from pathlib import Path
from threading import Event
from typing import Any

from ..errors import InputError
from ..lab.campaign.referee import Referee, deadline, judge
from ..lab.campaign.solution import Solution
from ..lab.runs import Finish, play_out
from ..lab.starting import begin
from ..levels.critter_file import best_animal, best_critter, check_can_write, write_critter
from ..levels.opened import Opened, describe_ends, ends_as_json
from ..levels.saves import OtherSave, check_can_save, save_finished_run
from ..sim.critters.match import why_not_in_arena
from ..sim.critters.run import WorldRun
from ..sim.maze.run import MazeRun
from ..sim.maze.trial_run import AnyTrialRun, TrialRun
from ..sim.simulation import Simulation, Summary
from . import FAILED, INTERRUPTED, options
from .progress import compiling, progress_bar, stop_signals
from .solutions import describe_verdict, open_with_solution, verdict_fields


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("level", nargs="?", metavar="LEVEL", help=options.LEVEL_HELP)
    length = options.add_length(parser)
    length.add_argument("--challenge", action="store_true", help="run to the level's deadline, and judge its goal")
    add("--solution", type=Path, metavar="FILE", help="with --challenge, replay this solution")
    add("--save", type=Path, metavar="FILE", help="save the run at its end, or when it is stopped")
    add("--save-brain", type=Path, metavar="FILE.critter", help="save the best living critter's brain, for the arena")
    add("--overwrite", action="store_true", help="replace the save of another level, or of a longer run")
    options.add_choices(parser, brains=True)


def execute(args: argparse.Namespace) -> int:
    if args.solution and not args.challenge:
        raise InputError("--solution goes with --challenge")
    if not (args.level or args.solution):
        raise InputError(f"name a level to run: {options.LEVEL_HELP}")
    opened, solution = open_with_solution(args) if args.challenge else (options.open_from(args), None)
    if solution and opened.level.settings.challenge and opened.level.settings.challenge.walk:
        return _replay_by_hand(args, opened, solution)
    with compiling():
        referee = None
        if solution:
            referee = Referee(opened.level, solution, options.own_learner_from(args))
            run, finish = referee.runs[0], deadline(referee.challenge)
        else:
            run = begin(opened, options.own_learner_from(args), args.brains)
            finish = Finish.after(run, args.trials, args.steps)
        is_own_save = bool(args.save) and _check_save(args, opened, run, finish)
        if args.save_brain:
            check_can_write(best_critter(run), args.save_brain)
        run.warm_up()
    _remark_on_proof(run, is_default_length=args.trials is None and args.steps is None and not referee)

    # A signal lets the run stop between two steps. A user's own learner may be in an endless loop, so it stops at once.
    stopped = Event()
    on_stop = signal.default_int_handler if run.own_learner else lambda *_: stopped.set()
    with stop_signals(on_stop), progress_bar() as show:

        def keep_going() -> bool:
            if not stopped.is_set():
                show(finish.share_done(run), f"step {run.steps:,}")
            return not stopped.is_set()

        summary = play_out(run, finish, keep_going)
        if args.save and not run.halt:  # before any printing, since the terminal may have gone
            where_saved = save_finished_run(run, args.save, args.overwrite, is_own_save)
        verdict = referee.finish(keep_going) if referee else None
    if run.halt and not summary.get("diverged"):
        raise InputError(f"{args.level}: {run.halt}")

    if args.json:
        ends = ends_as_json(run.now) if isinstance(run, MazeRun) else {}
        options.print_json(summary | ends | (verdict_fields(verdict) if verdict else {}))
    else:
        print(options.printable(f"{opened.title}: " + "\n".join(_describe(run, summary))))
        if verdict:
            print(describe_verdict(verdict))
        print(f"Took {summary['seconds']:.3g} s. Digest {summary['digest']}.")
    if run.halt:
        options.remark(f"{run.halt} The run was not saved." if args.save or args.save_brain else run.halt)
        return FAILED
    if args.save:
        options.remark(where_saved)
    if args.save_brain and not _save_brain(run, args.save_brain):
        return FAILED
    if stopped.is_set():
        options.remark("Stopped before its end.")
        return INTERRUPTED
    return FAILED if verdict and not verdict.won else 0


def _save_brain(run: Simulation[Any], path: Path) -> bool:
    """Save the best critter, and return whether one was alive."""
    if isinstance(run, WorldRun) and best_animal(run) is None:
        options.remark("No critter of the first group is alive, so no brain was saved.")
        return False
    write_critter(critter := best_critter(run), path)
    options.remark(f"Saved {critter.name}'s brain as {path}.")
    if reason := why_not_in_arena(critter.felt_cells, critter.textures):
        options.remark(f"It cannot play in the arena: {reason}.")
    return True


def _replay_by_hand(args: argparse.Namespace, opened: Opened, solution: Solution) -> int:
    if args.save or args.save_brain or args.learner:
        raise InputError(f"{args.level} is played by hand, so it has no learner, and no run to save")
    verdict = judge(opened.level, solution)
    if args.json:
        options.print_json(verdict_fields(verdict))
    else:
        print(options.printable(f"{opened.title}: {describe_verdict(verdict)}"))
    return 0 if verdict.won else FAILED


def _check_save(args: argparse.Namespace, opened: Opened, run: Simulation[Any], finish: Finish) -> bool:
    """Refuse a bad --save before the run starts. Return whether the run was resumed from that file."""
    is_own = bool(opened.saved_run and opened.path and opened.path.resolve() == args.save.resolve())
    try:
        check_can_save(run, args.save, args.overwrite, is_own, finish.steps, finish.trials)
    except OtherSave as error:
        raise InputError(f"{error}: choose another --save, or add --overwrite") from None
    return is_own


def _remark_on_proof(run: Simulation[Any], is_default_length: bool) -> None:
    if not isinstance(run, MazeRun) or run.halt:
        return
    if run.now.is_plain and run.answers.shortest is None:
        options.remark("No goal can be reached from the start: open a wall, or move the start or the goal.")
    elif is_default_length and run.learner.COUNTS_STEPS and (reason := run.why_no_proof()):
        options.remark(f"{reason} With no proof to wait for, it runs 1,000 trials.")


def _describe(run: Simulation[Any], summary: Summary) -> list[str]:
    """Return the lines that describe a run. The first one follows the level's title."""
    if isinstance(run, WorldRun):
        return _world(run, summary)
    assert isinstance(run, TrialRun)
    if not isinstance(run, MazeRun):
        return [f"{run.level.description}.", _trials(summary), *_returns(run, summary)]
    shortest = summary["shortest"]
    path = ", with no path to a goal" if shortest is None else f", whose shortest path is {shortest:,} steps"
    maze = f"{run.now.description}{path * run.now.is_plain}."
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
    return lines if run.learner.COUNTS_STEPS and run.now.is_plain else lines + _returns(run, summary)


def _returns(run: AnyTrialRun, summary: Summary) -> list[str]:
    lines = []
    if summary["mean_return"] is not None:
        lines.append(f"The trials had a mean return of {summary['mean_return']:,.6g}.")
    if not run.has_exact_values:
        if run.level.has_model:
            return [*lines, "A level this large takes time to solve: `solve` gives its exact values."]
        return [*lines, "It has no table of transitions, so its exact values are not known."]
    greedy, best = summary["greedy_value"], summary["best_value"]
    ours = (
        "may never end a trial, so it has no value" if greedy is None else f"has a value of {greedy:,.6g} at the start"
    )
    lines.append(f"Its greedy policy {ours}; the optimal value is {'unbounded' if best is None else f'{best:,.6g}'}.")
    if summary["value_error"] is not None:
        lines.append(f"The root mean square error of its values is {summary['value_error']:,.4g}.")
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
