"""Read and describe levels, going on past bad ones."""

import argparse
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from . import BAD_INPUT, options

if TYPE_CHECKING:
    from ..levels.opened import Opened


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help=options.LEVEL_HELP)
    options.add_choices(parser, learner=False)


def execute(args: argparse.Namespace) -> int:
    status = 0
    for name in args.files:
        args.level = name
        try:
            fields, description = _describe(options.open_from(args))
        except InputError as error:
            status, fields, description = BAD_INPUT, {"error": str(error)}, ""
            options.remark(f"critterlab: {error}")
        if args.json:
            options.print_json({"file": args.level} | fields)
        elif description:
            print(options.printable(f"{args.level}: {description}"))
    return status


def _describe(opened: "Opened") -> tuple[dict[str, Any], str]:
    from ..lab.campaign.solution import check_offers
    from ..levels.opened import describe_ends, ends_as_json
    from ..sim.level import MazeLevel
    from ..sim.maze.answers import Answers

    level, challenge = opened.level, opened.level.settings.challenge
    rows, columns = level.shape
    fields: dict[str, Any] = {"rows": rows, "columns": columns}
    if isinstance(level, MazeLevel):
        shortest = Answers(level).shortest
        fields |= {"shortest": shortest, **ends_as_json(level)}
        words = [f"a {'maze' if level.is_plain else 'grid'} of {rows} × {columns} cells"]
        if shortest is not None:
            words.append(f"shortest path {shortest:,}")
        elif level.maze.goals.any():
            words.append("no goal can be reached")
        words.append(describe_ends(level))
    else:
        words = [f"a world of {rows} × {columns} cells", f"{level.settings.critter_count:,} critters"]
        if challenge and not level.settings.life and challenge.at_least.get("alive", 0) > level.settings.critter_count:
            options.remark(f"{opened.path}: its goal asks for more critters alive than it starts with.")
    if opened.saved_run:
        words.append(f"saved at step {opened.saved_run.steps:,}")
    if challenge:
        check_offers(level)
        words.append(f"goal: {challenge.describe()}")
    return fields, ", ".join(words)
