"""`run --challenge`: find the level and the solution, and describe the verdict."""

import argparse
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from . import options

if TYPE_CHECKING:
    from ..lab.campaign.measures import Verdict
    from ..lab.campaign.solution import Solution
    from ..levels.opened import Opened


def open_with_solution(args: argparse.Namespace) -> "tuple[Opened, Solution]":
    """Open the level unchanged, and read the solution. Options such as `--set` are added to the solution."""
    from ..lab.campaign.referee import solution_from
    from ..lab.campaign.solution import Solution, built, check_could_be_played, read_solution
    from ..lab.starting import idle_settings

    filed = read_solution(args.solution) if args.solution else Solution()
    args.level = args.level or _level_of(filed, args)
    has_own_learner = options.names_a_file(args)
    unchanged = {"set": None, "seed": None, "learner": args.learner if has_own_learner else None}
    opened = options.open_from(argparse.Namespace(**vars(args) | unchanged))
    try:
        if filed.level and filed.level.casefold().rpartition("/")[2] != opened.name.casefold():
            raise InputError(f"{args.solution} is a solution to {filed.level}")
        given = solution_from(opened, options.choices_from(args), has_own_learner, args.brains).settings
        check_could_be_played(opened.level, filed)
        solution = filed.but(settings=filed.settings | given)
        changed = built(opened.level, solution)
        if changed.settings.challenge and changed.settings.challenge.walk and not args.solution:
            raise InputError("it is played by hand, in the window. Give --solution to replay a try")
    except InputError as error:
        raise InputError(f"--challenge cannot judge this run of {args.level}: {error}") from None
    for note in idle_settings(changed, given, has_own_learner):
        options.remark(f"{args.level}: {note}")
    return opened, solution


def _level_of(solution: "Solution", args: argparse.Namespace) -> str:
    from ..levels.catalogue import named_level

    try:
        return str(named_level(solution.level))
    except InputError:
        about = f"is a solution to {solution.level}, which is not bundled" if solution.level else "names no level"
        raise InputError(f"{args.solution} {about}: give the level's file too") from None


def verdict_fields(verdict: "Verdict") -> dict[str, Any]:
    return {"won": verdict.won, "stars": verdict.stars, "measures": verdict.measures}


def describe_verdict(verdict: "Verdict") -> str:
    from ..sim.goal_measures import measure, rounded

    if not verdict.won:
        return f"The goal is missed. {verdict.reason}"
    figures = [measure(key).counting(rounded(value)) for key, value in verdict.measures.items() if value is not None]
    return f"The goal is reached. {verdict.stars} of 3 stars, with {' and '.join(figures)}."
