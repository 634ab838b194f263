"""Run every combination of settings and seeds. Run it again to go on where it stopped."""

import argparse
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from . import FAILED, INTERRUPTED, options
from .progress import progress_bar, starting_up
from .signals import stop_signals

if TYPE_CHECKING:
    from ..lab.sweeps.outcomes import Outcome
    from ..lab.sweeps.plan import Sweep
    from ..lab.sweeps.results import Results


def _range(text: str) -> tuple[float, float]:
    with suppress(ValueError):
        low, high = map(float, text.split(","))
        if -1e300 < low < high < 1e300:
            return low, high
    raise argparse.ArgumentTypeError(f"{text!r} is not LOW,HIGH, such as 0,50")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("level", metavar="LEVEL", help="a maze file, a world file, or a bundled level such as cs200 or safe")
    add("--vary", action="append", default=[], metavar="KEY=A,B,C|A..B", help="a setting's values; repeatable")
    add("--seeds", type=options.whole(1), default=1, metavar="N", help="runs of each, from --seed up (default: 1)")
    add("--out", type=Path, metavar="FILE.csv", help="write a row for each run")
    add("--overwrite", action="store_true", help="replace another experiment's CSV or plot")
    add("--no-run", action="store_true", help="only sum up the rows that are already in --out")
    options.add_length(parser)
    add(
        "--measure",
        metavar="FIELD",
        help="the column to sum up (default: alive, steps, last_trial_steps or mean_return)",
    )
    add("--plot", type=Path, metavar="FILE", help="plot the outcomes to a .png, .svg or .pdf")
    add("--curves", action="store_true", help="record learning curves, and plot those")
    add("--range", type=_range, metavar="LOW,HIGH", help="the values that the plot shows, such as --range=-100,0")
    add("--jobs", type=options.whole(1, 1024), metavar="N", help="runs at a time (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    options.add_choices(parser)


def execute(args: argparse.Namespace) -> int:
    with starting_up():
        from ..lab.sweeps.outcomes import choose_measure, outcomes
        from ..lab.sweeps.results import Results, sole_writer
        from ..lab.sweeps.rows import Measures
        from . import sweep_report

        sweep, title, version = _sweep_from(args)
        measures = Measures.of(sweep)
    measure = choose_measure(sweep, measures, args.measure)
    if args.plot and args.curves and args.measure and args.measure not in measures.curve_columns:
        raise InputError(f"{args.measure} has no learning curve: use {', '.join(measures.curve_columns)}")

    writes_csv = args.out and not args.no_run
    with stop_signals(), sole_writer(args.out, options.remark) if writes_csv else nullcontext():
        results = Results(args.out, sweep, measures, version)
        _read(args, results)
        if args.no_run:
            _check_can_sum_up(args, results)
        elif not _run_the_rest(args, results):
            return INTERRUPTED

        found = outcomes(sweep, results.found(), measure)
        if args.json:
            sweep_report.print_json(sweep, found, measure)
        else:
            sweep_report.print_table(sweep, found, measure)
        sweep_report.explain_problems(sweep, found)
        has_a_good_run = any(each.problems.total() < len(each.rows) for each in found)
        if args.plot:
            _plot(args, title, results, found, measure)
    return 0 if has_a_good_run else FAILED


def _sweep_from(args: argparse.Namespace) -> tuple["Sweep", str, str]:
    """The sweep that was asked for, checked; its level's title; and the version of its code."""
    from ..lab.own_code.learners import OwnLearner, names_a_file
    from ..lab.sweeps.editions import earlier_edition
    from ..lab.sweeps.plan import Sweep, check_sweep, parse_vary
    from ..lab.sweeps.plot_file import check_can_plot
    from ..lab.sweeps.versions import load_version
    from ..levels.files import check_writable

    opened, vary = options.open_from(args), dict(map(parse_vary, args.vary))
    if opened.saved_run:
        raise InputError(f"{args.level} is a save, and every run of a sweep starts afresh: name a level")
    if len(vary) < len(args.vary):
        raise InputError("a key is varied twice: list all of its values in one --vary")
    own_learner = options.own_learner_from(args)
    varied = {name: OwnLearner.read(name) for name in vary.get("learner", ()) if names_a_file(name)}
    sweep = Sweep(opened.level, vary, args.seeds, args.trials, args.steps, own_learner, args.curves, varied)
    title = opened.title
    if args.out and (earlier := earlier_edition(sweep, opened.path, options.choices_from(args), args.out)):
        sweep, edition = earlier
        title = sweep.level.settings.title or title
        options.remark(
            f"{args.out} is of {opened.name} as it was in version {edition}, so that level is used. "
            "For today's, choose another --out."
        )
    version = load_version(sweep)  # first, so that it sees what the user's code imports
    check_sweep(sweep, options.choices_from(args).settings)

    if args.no_run and not (args.out and args.out.is_file()):
        raise InputError("--no-run sums up a CSV that exists: name it with --out")
    if args.out and not args.no_run:
        check_writable(args.out)
    if args.plot:
        check_can_plot(args.plot)
        if args.out and args.out.resolve() == args.plot.resolve():
            raise InputError("--out and --plot name the same file: give each its own")
    return sweep, title, version


def _read(args: argparse.Namespace, results: "Results") -> None:
    """Take in the rows so far, and make sure that nobody else's files are in the way."""
    from ..lab.sweeps.plot_file import check_is_ours

    try:
        results.read()
    except InputError as error:
        if args.no_run:
            raise InputError(f"{args.out}: {error}") from None
        if not args.overwrite:
            raise InputError(f"{args.out}: {error}. Choose another --out, or add --overwrite") from None
    if args.plot and not args.overwrite:
        check_is_ours(args.plot, results)


def _check_can_sum_up(args: argparse.Namespace, results: "Results") -> None:
    found, total = results.found(), len(results.cases)
    if not found:
        raise InputError(f"{args.out} has none of this sweep's runs")
    versions = {row.get("version") for _, row in found}
    if len(versions) > 1:
        raise InputError(f"{args.out} mixes rows from different versions of the code: leave out --no-run")
    if versions != {results.version}:
        options.remark(f"These rows are from another version of {_code_named(results.sweep)}.")
    if len(found) < total:
        options.remark(f"{args.out} has only {len(found):,} of the {total:,} runs.")


def _run_the_rest(args: argparse.Namespace, results: "Results") -> bool:
    """False if it was interrupted."""
    from ..lab.sweeps.workers import cluster_workers, local_workers, run_cases

    is_outdated = results.drop_other_versions()
    cases, total = results.missing(), len(results.cases)
    if len(cases) < total:
        options.remark(f"{args.out} already has {total - len(cases):,} of the {total:,} runs.")
    if not cases:
        return True

    if args.scheduler:
        pool = cluster_workers(args.scheduler, args.jobs, options.remark)
    else:
        pool = local_workers(results.sweep, args.jobs)
    done = total - len(cases)
    try:
        with pool as workers, progress_bar() as show:
            if is_outdated:
                options.remark(
                    f"{args.out} has rows from another version of {_code_named(results.sweep)}, so they are run again. "
                    f"The file as it was is now {results.keep_a_copy()}."
                )
            elif results.has_other_text:
                options.remark(f"{args.out} holds more than runs. The file as it was is now {results.keep_a_copy()}.")
            with results.adding():
                for case, row in run_cases(results.sweep, results.version, cases, workers):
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


def _code_named(sweep: "Sweep") -> str:
    if sweep.varied_learners:
        return "Critter Lab, or of your learner"
    return "Critter Lab, or of a file that your learner imports" if sweep.own_learner else "Critter Lab"


def _plot(args: argparse.Namespace, title: str, results: "Results", found: list["Outcome"], measure: str) -> None:
    from ..lab.sweeps import plot_file, plots
    from ..lab.sweeps.outcomes import with_companions

    if args.curves:
        curve_measure = results.measures.with_a_curve(measure)
        if not results.has_curves(with_companions(curve_measure)):
            raise InputError(f"{args.out} lacks the learning curves for this plot: leave out --no-run or --curves")
        figure = plots.curve_figure(title, results.sweep, found, curve_measure, results.measures)
    else:
        figure = plots.outcome_figure(title, results.sweep, found, measure)
    if args.range:
        figure.axes[0].set_ylim(*args.range)
    if not args.overwrite:
        plot_file.check_is_ours(args.plot, results)  # another may have been made while this sweep ran
    plot_file.save(figure, args.plot, results)
