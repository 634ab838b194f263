"""Read and describe levels, continuing past bad ones."""

import argparse
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..lab.campaign.solution import check_offers
from ..levels.catalogue import levels_in
from ..levels.loading import bundled
from ..levels.opened import Opened, describe_ends, ends_as_json
from ..sim.level import MazeLevel, TaskLevel
from ..sim.maze.answers import GridAnswers
from . import BAD_INPUT, options


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="FILE", help=f"{options.LEVEL_HELP}; or a folder of levels")
    options.add_choices(parser, learner=False)


def execute(args: argparse.Namespace) -> int:
    status = 0
    for name in (file for given in args.paths for file in _files_in(given)):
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


def _files_in(name: str) -> list[str]:
    """Return the level files in a folder. Any other name, or a folder with no levels, is left for opening to judge."""
    with suppress(InputError):
        if name not in bundled() and (paths := levels_in(Path(name))):
            return list(map(str, paths))
    return [name]


def _describe(opened: Opened) -> tuple[dict[str, Any], str]:
    """Return the level's fields for --json, and its description in words."""
    level, challenge = opened.level, opened.level.settings.challenge
    fields: dict[str, Any] = {"rows": level.shape[0], "columns": level.shape[-1]}
    words = [level.description]
    if isinstance(level, TaskLevel):
        fields = {"states": len(level.task.states), "actions": len(level.task.actions)}
        terminal = [name for name, stands in zip(level.task.states, level.can_stand, strict=True) if not stands]
        words += [f"terminal: {' '.join(terminal[:8])}{' …' * (len(terminal) > 8)}"] * bool(terminal)
        words += ["with no table of transitions"] * (not level.has_model)
    elif isinstance(level, MazeLevel):
        shortest = GridAnswers(level).shortest
        fields |= {"shortest": shortest, **ends_as_json(level)}
        if shortest is not None:
            words.append(f"shortest path {shortest:,}")
        elif level.maze.goals.any():
            words.append("no goal can be reached")
        words.append(describe_ends(level))
    else:
        words.append(f"{level.settings.critter_count:,} critters")
        if challenge and not level.settings.life and challenge.at_least.get("alive", 0) > level.settings.critter_count:
            options.remark(f"{opened.path}: its goal asks for more critters alive than it starts with.")
    if opened.saved_run:
        words.append(f"saved at step {opened.saved_run.steps:,}")
    if challenge:
        check_offers(level)
        words.append(f"goal: {challenge.describe()}")
    return fields, ", ".join(words)
