"""Rank the brains in some .critter files, by the reward that they earn in the same meadows. None of them learns."""

import argparse
import math
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..lab.arena import Entrant, Standing, Tournament
from ..lab.grading.gradebook import check_can_replace, find_files, student_names, write_gradebook
from ..levels.critter_file import SUFFIX, read_critter
from . import FAILED, options
from .progress import compiling, progress_bar

COLUMNS = ["rank", "student", "name", "score", "margin", "why", "file"]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="a brain, or a folder with any number of them inside")
    add("--out", type=Path, metavar="FILE.csv", help="write a row for each file")
    add("--overwrite", action="store_true", help="replace a file that holds something else")
    add("--json", action="store_true", help="print one JSON object to a line")


def execute(args: argparse.Namespace) -> int:
    if args.out:
        check_can_replace(args.out, (",".join(COLUMNS) + "\n",), args.overwrite)
    groups = find_files(args.paths, SUFFIX)
    students = student_names(list(groups))
    rows: list[dict[str, Any]] = []
    entered: list[tuple[dict[str, Any], Entrant]] = []
    with compiling():
        for owner, files in groups.items():
            for file in files or [owner]:
                rows.append(row := dict.fromkeys(COLUMNS) | {"student": students[owner], "name": "", "file": str(file)})
                try:
                    if not files:
                        raise InputError(f"the folder has no {SUFFIX} file")
                    row["name"] = (critter := read_critter(file)).name
                    entered.append((row, Entrant.of(critter)))
                except InputError as error:
                    row["why"] = f"It cannot play: {str(error).removeprefix(f'{file}: ')}."
    tournament = Tournament([entrant for _, entrant in entered])
    with progress_bar() as show:
        for share in tournament.play():
            show(share, "playing the heats")
    standings = tournament.standings()
    for place, (row, _) in enumerate(entered):
        row |= standings[place]._asdict() | {"why": _close_calls(place, standings)}
    rows.sort(key=lambda row: (row["rank"] or math.inf, row["file"]))
    if args.out:
        write_gradebook(args.out, COLUMNS, rows)
    for row in rows:
        if args.json:
            options.print_json(row)
        else:
            result = "{rank:>4}  {score:7.1f} ± {margin:<4.1f}".format(**row) if row["rank"] else "   –".ljust(20)
            print(options.printable(f"{result}  {row['name']:<12}  {row['file']}  {row['why']}".rstrip()))
    return 0 if len(entered) == len(rows) else FAILED


def _close_calls(place: int, standings: list[Standing]) -> str:
    """Say which other ranks chance could have put on the other side of this one."""
    others = standings[:place] + standings[place + 1 :]
    ranks = sorted({other.rank for other in others if other.is_close_to(standings[place])})
    if not ranks:
        return ""
    span = f"rank {ranks[0]}" if len(ranks) == 1 else f"ranks {ranks[0]} to {ranks[-1]}"
    return f"Too close to call against {span}."
