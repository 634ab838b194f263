"""Do a parameter sweep: run every combination of settings and seeds. Run it again to continue where it stopped."""

import argparse
import math
from collections import Counter
from contextlib import nullcontext, suppress
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Column, Table

from ..errors import InputError
from ..lab.own_code.learners import OwnLearner, names_a_file
from ..lab.runs import TRIALS_WITHOUT_PROOF
from ..lab.sweeps import outcomes, plots, workers
from ..lab.sweeps.outcomes import Outcome, label_of, shown_with
from ..lab.sweeps.plan import Sweep, check_settings, parse_vary
from ..lab.sweeps.results import OK, Measures, ResultsFile, lock_file
from ..levels.catalogue import is_bundled
from ..levels.files import check_writable
from . import FAILED, INTERRUPTED, options
from .progress import progress_bar, stop_signals


def _range(text: str) -> tuple[float, float]:
    with suppress(ValueError):
        low, high = map(float, text.split(","))
        if -1e300 < low < high < 1e300:
            return low, high
    raise argparse.ArgumentTypeError(f"{text!r} is not LOW,HIGH, such as 0,50")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", help="a level file, a bundled level such as cliff or safe, or gym:ID")
    add("--vary", action="append", default=[], metavar="KEY=A,B,C|A..B", help="the values to try for a setting")
    add("--seeds", type=options.whole(1), default=1, metavar="N", help="runs for each combination (default: 1)")
    add("--out", type=Path, metavar="FILE.csv", help="write a row for each run")
    add("--overwrite", action="store_true", help="replace another experiment's CSV or plot")
    add("--no-run", action="store_true", help="only summarise the rows that are already in --out")
    options.add_length(parser)
    usual_measures = "alive, steps, last_trial_steps or mean_return"
    add("--measure", metavar="FIELD", help=f"the column to average (default: {usual_measures})")
    add("--plot", type=Path, metavar="FILE", help="plot the outcomes to a .png, .svg or .pdf")
    add("--curves", action="store_true", help="record learning curves, and plot those")
    add("--range", type=_range, metavar="LOW,HIGH", help="the values that the plot shows, such as --range=-100,0")
    add("--jobs", type=options.whole(1, 1024), metavar="N", help="runs at a time (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    options.add_choices(parser)


def execute(args: argparse.Namespace) -> int:
    """Check the options, do the missing runs, and report on all of them."""
    opened, vary = options.open_from(args), dict(map(parse_vary, args.vary))
    if opened.saved_run:
        raise InputError(f"{args.level} is a save, and every run of a sweep starts afresh: name a level")
    if len(vary) < len(args.vary):
        raise InputError("a key is varied twice: list all of its values in one --vary")
    own_learner = options.own_learner_from(args)
    varied = {name: OwnLearner.read(name) for name in vary.get("learner", ()) if names_a_file(name)}
    sweep = Sweep(
        opened.level, vary, args.seeds, args.trials, args.steps, own_learner, args.curves, varied, args.measure
    )
    if not args.no_run:
        check_settings(sweep, options.choices_from(args).settings)
        if args.out:
            check_writable(args.out)
    elif not (args.out and args.out.is_file()):
        raise InputError("--no-run summarises a CSV that exists: name it with --out")
    if args.plot and args.out and args.out.resolve() == args.plot.resolve():
        raise InputError("--out and --plot name the same file: give each its own")
    measures = Measures.of(sweep)
    results = ResultsFile(args.out, sweep, measures)
    measure = outcomes.choose_measure(sweep, measures, args.measure)
    if args.plot and args.curves and args.measure and args.measure not in measures.curve_columns:
        raise InputError(f"{args.measure} has no learning curve: use {', '.join(measures.curve_columns)}")

    with stop_signals(), lock_file(args.out, options.remark) if args.out and not args.no_run else nullcontext():
        try:
            results.read(level_may_differ=args.no_run and bool(opened.path and is_bundled(opened.path)))
        except InputError as error:
            if args.no_run or not args.overwrite:
                advice = "" if args.no_run else ". Choose another --out, or add --overwrite"
                raise InputError(f"{args.out}: {error}{advice}") from None
        if args.plot:
            plots.check_can_save(args.plot, results, args.overwrite)
        if args.no_run:
            _check_can_summarise(args, results)
            if not (args.measure or any(measure in row for _, row in results.found())):
                measure = "last_trial_steps"  # the level was a plain maze then, and has rewards now
        elif not _run_the_rest(args, results):
            return INTERRUPTED

        found = outcomes.outcomes(sweep, results.found(), measure)
        if args.json:
            for outcome in found:
                options.print_json(outcome.fields(sweep, measure))
        else:
            _print_table(sweep, found, measure)
        _explain_problems(sweep, found)
        if args.plot:
            _plot(args, opened.title, results, found, measure)
    return 0 if any(each.problems.total() < len(each.rows) for each in found) else FAILED


def _check_can_summarise(args: argparse.Namespace, results: ResultsFile) -> None:
    rows, total = [row for _, row in results.found()], len(results.cases)
    if not rows:
        raise InputError(f"{args.out} has none of this sweep's runs")
    if len({row.get("version") for row in rows}) > 1:
        raise InputError(f"{args.out} mixes rows from different versions of the code: leave out --no-run")
    if rows[0].get("version") != results.version:
        options.remark(f"These rows are from another version of {_code_named(results)}.")
    if rows[0]["setup"] != results.setup:
        options.remark(
            f"They do not match this command: {args.level} has changed since, or they were made with another level, "
            "length or learner. They are shown as they are."
        )
    if len(rows) < total:
        options.remark(f"{args.out} has only {len(rows):,} of the {total:,} runs.")


def _run_the_rest(args: argparse.Namespace, results: ResultsFile) -> bool:
    """Do the runs that have no row yet. Return False if the user interrupts them."""
    results.drop_old_rows()
    cases, total = results.missing(), len(results.cases)
    if done := total - len(cases):
        options.remark(f"{args.out} already has {done:,} of the {total:,} runs.")
    if not cases:
        return True

    starting = workers.local_workers(results.sweep, args.jobs)
    if args.scheduler:
        starting = workers.cluster_workers(args.scheduler, args.jobs, options.remark)
    try:
        with starting as pool, progress_bar() as show:
            if results.has_old_rows:
                options.remark(
                    f"{args.out} has rows from another version of {_code_named(results)}, so they are run again. "
                    f"The file as it was is now {results.keep_a_copy()}."
                )
            elif results.has_other_text:
                options.remark(f"{args.out} holds more than runs. The file as it was is now {results.keep_a_copy()}.")
            with results.adding():
                for case, row in workers.run_cases(results.sweep, cases, pool):
                    results.add(case, row)
                    done += 1
                    show(done / total, f"{done:,} of {total:,} runs")
    except KeyboardInterrupt:
        options.remark("Stopped.")
        return False
    finally:
        if args.out and 0 < done < total:
            options.remark(f"{done:,} of {total:,} runs are in {args.out}; the same command goes on from there.")
    return True


def _code_named(results: ResultsFile) -> str:
    return "Critter Lab, or of your learner" if results.sweep.varied_learners else "Critter Lab"


def _plot(args: argparse.Namespace, title: str, results: ResultsFile, found: list[Outcome], measure: str) -> None:
    if args.curves:
        measure = results.measures.with_a_curve(measure)
        if not results.has_curves(shown_with(measure)):
            raise InputError(f"{args.out} lacks the learning curves for this plot: leave out --no-run or --curves")
        figure = plots.curve_figure(title, results.sweep, found, measure, results.measures)
    else:
        figure = plots.outcome_figure(title, results.sweep, found, measure)
    if args.range:
        figure.axes[0].set_ylim(*args.range)
    plots.check_can_save(args.plot, results, args.overwrite)  # another file may have appeared during the sweep
    plots.save(figure, args.plot, results)


def _print_table(sweep: Sweep, found: list[Outcome], measure: str) -> None:
    companions = shown_with(measure)[1:]
    headings = [*sweep.vary, "runs", label_of(measure), "± (95%)", *companions]
    # A narrow terminal may break a heading between its words, but not hide the end of a name.
    columns = [Column(heading, justify="right", min_width=max(map(len, heading.split()))) for heading in headings]
    table = Table(*columns, box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False)
    for outcome in found:
        mean, margin = outcome.estimates[measure]
        table.add_row(
            *map(options.printable, outcome.values),
            f"{len(outcome.rows):,}",
            outcome.why_no_mean or _figure(mean),
            _figure(margin),
            *(_figure(outcome.estimates[name].mean) for name in companions),
        )
    Console(markup=False, highlight=False, emoji=False).print(table, crop=False)


def _explain_problems(sweep: Sweep, found: list[Outcome]) -> None:
    rows = [row for outcome in found for row in outcome.rows]
    problems = sum((outcome.problems for outcome in found), Counter[str]())
    if failures := [row for row in rows if row["status"] != OK]:
        options.remark(f"{len(failures):,} of {len(rows):,} runs did not end well. The first: {failures[0]['note']}")
    if problems[outcomes.NO_ARRIVAL]:
        options.remark(
            f"{problems[outcomes.NO_ARRIVAL]:,} of {len(rows):,} runs did not arrive in their last trial. "
            "To compare how often they arrive, add --measure reached."
        )
    if problems[outcomes.GAVE_UP]:
        options.remark("A trial that gives up is shorter than its way to the goal. To compare, raise step_limit.")
    unproved = sum(row["status"] == OK and row.get("proved") == "False" for row in rows)
    if sweep.runs_to_proof and (problems[outcomes.NO_PROOF] or unproved == len(rows)):
        options.remark(
            f"{unproved:,} of {len(rows):,} runs could not prove a path, and ran {TRIALS_WITHOUT_PROOF:,} trials "
            "instead. To choose one length for all runs, add --trials N."
        )


def _figure(value: float) -> str:
    if math.isnan(value):
        return ""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
