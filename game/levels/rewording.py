"""Change the words of a user's own `grid` that an edit touched, and the tables that go with them."""

import re
from typing import Any

import tomlkit
from tomlkit.items import AoT, Null, Table, Whitespace

from ..errors import InputError
from ..sim.level import MazeLevel
from ..sim.maze.layout import Maze
from .formats import word_grid
from .formats.symbol_grid import Line
from .validation import fold_key
from .writing import change_table

_WORD_AND_GAP = re.compile(r"(\S+)(\s*)")


def reword(file: list[str], lines: list[Line], before: Maze, after: Maze, marks_all: bool) -> None:
    """`lines` are the grid's, in `file`. With `marks_all`, a start or goal that it left unmarked is written too."""
    rows = zip(word_grid.draw(before).splitlines(), word_grid.draw(after).splitlines(), strict=True)
    for line, (old, new) in zip((line for line in lines if line.text.strip()), rows, strict=False):
        text, growth = line.text[: len(line.text) - len(line.text.lstrip())], 0
        for (own, gap), was, now in zip(_WORD_AND_GAP.findall(line.text), old.split(), new.split(), strict=False):
            is_mark = marks_all and own.upper() != now and bool({own.upper(), now} & {"S", "G"})
            word = now if was != now or is_mark else own
            growth += len(word) - len(own)
            if growth and gap and not gap.strip(" "):  # the spaces give or take, to keep the columns straight
                spaces = max(1, len(gap) - growth)
                gap, growth = " " * spaces, growth + spaces - len(gap)
            text += word + gap
        file[line.number - 1] = text + file[line.number - 1][len(line.text) :]


def put_cells(document: tomlkit.TOMLDocument, cells: dict[str, Any]) -> None:
    """Add the kinds that it lacks, and take away those that are gone."""
    key = _spelling(document, "cells")
    own: Any = document.get(key, {})
    for word in [word for word in own if word not in cells]:
        _check_has_no_comment(own[word])
        del own[word]
    if new := {word: kind for word, kind in cells.items() if word not in own}:
        if key not in document:
            document[key] = tomlkit.table(is_super_table=True)
        tables: Any = document[key]
        for word, kind in new.items():
            tables[word] = kind


def put_changes(document: tomlkit.TOMLDocument, before: MazeLevel, after: MazeLevel) -> None:
    """The same for the [[changes]], which are known by their steps."""
    key = _spelling(document, "changes")
    if key not in document:
        document[key] = tomlkit.aot()
    tables = document[key]
    if not isinstance(tables, AoT):
        raise InputError("the changes are not written as [[changes]]")
    for place in reversed(range(len(before.later_mazes))):
        if before.settings.changes[place] not in after.settings.changes:
            _check_has_no_comment(tables[place])
            del tables[place]
    for place, (change, maze) in enumerate(zip(after.settings.changes, after.later_mazes, strict=True)):
        if change not in before.settings.changes:
            tables.insert(place, change_table(change.step, maze))


def _spelling(document: tomlkit.TOMLDocument, name: str) -> str:
    return next((key for key in document if fold_key(key) == name), name)


def _check_has_no_comment(table: object) -> None:
    if isinstance(table, Table):
        items = [table, *(item for _, item in table.value.body if not isinstance(item, Whitespace | Null))]
        if any(item.trivia.comment for item in items):
            raise InputError("removing the table would remove its comment")
