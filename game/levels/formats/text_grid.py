"""Grids in plain text: find the rows among titles and comments, and split each row into cells."""

import csv
import itertools
import re
from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from .symbol_grid import SPACE, SPARE_LINES, Line, NoMazeError, SymbolGrid, check_size, dedent, unquoted

SAMPLE = 200  # characters of a line are enough to tell what it is
# A cell among others with spaces between: one character, a number, or a word such as True.
CELL = re.compile(r"\S|[-+−]?(?:0|[1-9]\d*)?(?:\.\d*)?(?<=\d)\.?(?:e[-+]?\d+)?|(?!(.)\1)[A-Za-z][a-z]{2,}|TRUE|FALSE")
_MARKS = set("SAGEBTF^sagebtf")
_FAMILIAR = _MARKS | set("#█._")
_LETTERS = re.compile(r"[^\W\d_]{3,}")
_ROW_OF_LETTERS = re.compile(r"(.)\1\1|^(?=.*[sg])[^aeiouy]{4,}$|^s[^aeiouy]g$")  # xsooog, sfhg, scg
_RECURRING = re.compile(r"\b([A-Za-z]{3,})\b(?=.*\b\1\b)")
_RULE = re.compile(r"\s*([-=~*.])\1+\s*")
_NUMBERS = re.compile(r"\s*\d{1,4}(?:[\s,;x×]+\d{1,4})*[\s,;]*")
_CODE = re.compile(
    r"""\s*+(?: [`"'\[\](){};]++[\s,]*+$       # a fence or a closing bracket
              | [A-Za-z][\w. -]*+=\s*+[\w"'\[({.-]  # key = value
              | \[++\w++\]++\s*+$                # [table]
              | \(\d++,\ ?\d++\)\s*+$            # a place
    )""",
    re.VERBOSE,
)
_OPENING = re.compile(r"""[A-Za-z][\w ]*+=\s*+(?:[\[{](?!.*[\]}])|"{3}|'{3})\\?""")  # as in MATLAB's  m = [1 0 1;
_ROW_AND_COMMENT = re.compile(r"([^#/\d]*+\d[^#/]*+)(?<=\s)(?:#|//)\s*+[A-Za-z]{3}")
_CELL_HEADINGS = "x y", "row col", "row column", "n e s w", "north south", "up down", "top bottom", "left right"


def find_rows(lines: list[Line]) -> list[Line]:
    """Return the grid's rows, or [] if there is no grid.

    Each line is compared with a typical row. A line that may be a row is kept, and the user is asked about its symbols.
    """
    filled = [Line(number, row) for number, text in lines if (row := _without_code(text)).strip()]
    samples = _samples(filled)
    typical, symbols = _typical_row(list(samples.values()))
    rows = {number for number, sample in samples.items() if symbols and _is_row(sample, typical, symbols)}
    first, last = min(rows, default=0), max(rows, default=0)
    grid = [line for line in filled if first <= line.number <= last]
    for line in [line for line in grid if line.number not in rows and _has_a_word(line.text[:SAMPLE])]:
        if re.fullmatch(r"\s*(?:#|//)[^#]*", line.text):  # a comment may stand between rows
            grid.remove(line)
        elif not _has_shape_of(line.text[:SAMPLE], typical):
            raise NoMazeError(f"line {line.number} is text in the middle of the grid: keep one maze to a file")
    return sorted(grid + _rows_of_spaces(lines, grid))


def _without_code(text: str) -> str:
    """Remove the code around a row: what opens or closes a matrix or a long string, or a comment after digits."""
    if text.rstrip().endswith(('"""', "'''", "];", "};")):
        text = text.rstrip().rstrip("\"']};")
    text = text[opening.end() :] if (opening := _OPENING.match(text)) else text
    return commented[1].rstrip() if (commented := _ROW_AND_COMMENT.match(text)) else text


def _samples(lines: list[Line]) -> dict[int, str]:
    """Return the start of each line that may be a row, by its number.

    A word that recurs within a line, such as True, is a cell, and is shortened to one symbol. Unless the file is
    double spaced, a line that stands apart and has new symbols is a title.
    """
    recurring = Counter(word for _, text in lines for word in _RECURRING.findall(text[:SAMPLE]) if _has_a_word(word))
    cell = re.compile("|".join(rf"\b{word}\b" for word, _ in recurring.most_common(4)) or "█")
    samples = {number: cell.sub("█", text[: 8 * SAMPLE])[:SAMPLE] for number, text in lines if not _CODE.match(text)}
    beside_others = [text for number, text in samples.items() if number - 1 in samples or number + 1 in samples]
    is_double_spaced, usual = 2 * len(beside_others) < len(samples), _FAMILIAR.union(" \t,;", *beside_others)
    return {number: text for number, text in samples.items() if is_double_spaced or set(text) <= usual}


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def _has_a_word(text: str) -> bool:
    """Return whether the text has a word: three or more different letters together, and not a row of cells."""
    return any(len(set(word)) > 2 and not _ROW_OF_LETTERS.search(word) for word in _LETTERS.findall(text.lower()))


def _typical_row(samples: list[str]) -> tuple[str, set[str]]:
    """Return a row of the commonest length, and the symbols that many rows have.

    Lines of words, and lines of dashes, count only if there is nothing else.
    """
    plain = [each for each in samples if 4 * sum(map(_has_a_word, _words(each))) < len(_words(each))]
    plain = [each for each in plain if not _RULE.fullmatch(each)] or plain or [each for each in samples if "█" in each]
    lines_with = Counter(symbol for sample in plain for symbol in set(sample) - set(" \t,;"))
    most = max(lines_with.values(), default=0)
    symbols = {symbol for symbol, count in lines_with.items() if 2 * count > most}
    rows = [sample for sample in plain if symbols & set(sample)]
    weights: Counter[int] = Counter()
    for row in rows:
        weights[len(row.rstrip())] += len(row.strip())
    return max(reversed(rows), key=lambda row: weights[len(row.rstrip())], default=""), symbols


def _has_shape_of(line: str, typical: str) -> bool:
    """Return whether a line has as many cells as the typical row."""
    if len(line) == len(typical):
        return True
    for separator in "\t;,":
        if separator in typical.lstrip().removesuffix(";"):
            return line.count(separator) == typical.count(separator)
    line, typical = line.removesuffix(";"), typical.removesuffix(";")  # as MATLAB ends a row
    words = typical.split()
    has_as_many_words = len(line.split()) == len(words) > 1 and all(map(CELL.fullmatch, words + line.split()))
    return has_as_many_words or len(line.rstrip()) == len(typical.rstrip()) or len(line.strip()) == len(typical.strip())


def _is_row(line: str, typical: str, symbols: set[str]) -> bool:
    """Return whether a line could be a row. One with the typical row's shape needs less evidence than a ragged one."""
    if _NUMBERS.fullmatch(line) and _is_sizes(line, typical, symbols):
        return False
    words, cells = _words(line), "".join(_words(line))
    shared = [cell for cell in cells if cell in symbols]
    rest = "".join(" " if symbol in symbols else symbol for symbol in line)
    is_familiar = set(cells) <= symbols | _FAMILIAR
    known_words = sum(word in _FAMILIAR or set(word) <= symbols for word in words)
    if 2 * known_words > len(words) > 3 or cells in ("S", "G", "P"):  # the rest of a row may be blank floor
        return True
    if _has_shape_of(line, typical):
        if not (_has_a_word(rest) or re.fullmatch(r"\s*# \w\w+\s*", line)):
            return bool(shared) or is_familiar or not _RULE.fullmatch(line)
        # A word among the cells, as in ##EXIT## or 0,start,1, is not a title.
        is_in_line = len(words) == len(_words(typical)) and (len(words) > 2 or " " not in line.strip())
        has_cells = known_words > 0 or (len(words) == 1 and any(not cell.isalpha() for cell in shared))
        return (is_in_line and has_cells) or (is_familiar and cells[-1] in symbols)
    is_long = 3 * len(line.strip()) > 2 * len(typical.strip())
    if set(cells) <= set("._"):  # it may be an ellipsis
        return bool(shared) and is_long
    if is_familiar and not _LETTERS.search(rest):
        return bool(shared or symbols & set("#█."))
    is_mostly_shared = 2 * len(shared) >= len(cells) and not _has_a_word(rest)
    return len(shared) > 1 and (is_mostly_shared or (is_long and not _has_a_word(line)))


def _is_sizes(line: str, typical: str, symbols: set[str]) -> bool:
    """Return whether a line of numbers gives the grid's size, or a position in it."""
    numbers, columns = re.findall(r"\d+", line), len(_words(typical))
    if {*numbers} <= symbols and (columns > 1 or " " not in line.strip()) and _has_shape_of(line, typical):
        return False
    if not any(map(str.isdigit, symbols)):
        return len(numbers) <= 3 or not _has_shape_of(line, typical)
    if columns == 1:  # a digit for each cell
        return len(numbers) > 1 or len(numbers[0]) < len(typical.strip()) - 1
    return len(numbers) < columns and (len(numbers) <= 2 or (len(numbers) < columns - 1 and not {*numbers} <= symbols))


def _rows_of_spaces(lines: list[Line], grid: list[Line]) -> list[Line]:
    """Return the lines of spaces that are rows of floor.

    Such a line is as long as the rows above and below it, and those rows have no other floor symbol.
    """
    by_number = {line.number: line for line in lines if line.text.isspace()}
    spaces = []
    for above, below in itertools.pairwise(grid):
        between = [by_number.get(number, Line(number, "")) for number in range(above.number + 1, below.number)]
        has_other_floor = re.search(r"[0,;Ff]", above.text[:SAMPLE] + below.text[:SAMPLE])
        if not has_other_floor and all(len(line.text) == len(above.text) for line in [*between, below]):
            spaces += between
    return spaces


def notes_on_breaks(rows: list[Line]) -> list[str]:
    """Return a note on any line skipped between two rows, or refuse a file that seems to hold two mazes."""
    breaks = [(above, below) for above, below in itertools.pairwise(rows) if below.number > above.number + 1]
    if not breaks or len(breaks) == len(rows) - 1:
        return []
    for above, below in breaks:
        symbols = set(above.text + below.text) - set(" \t,;")
        is_unbroken = above.text.split() == below.text.split() or " " not in above.text.strip() + below.text.strip()
        if len(symbols) == 1 and not symbols & set("._0F") and is_unbroken:
            raise NoMazeError(f"line {below.number} seems to begin a second maze: keep one to a file")
    return [f"Line {breaks[0][0].number + 1} is not a row, so the rows above and below it were joined."]


def split_cells(rows: list[Line], may_be_indented: bool) -> SymbolGrid:
    """Split rows into cells: at tabs, semicolons, commas or spaces, or else one character each."""
    check_size(len(rows), 0, SPARE_LINES)
    if sum(bool(re.fullmatch(r"-?\d{1,2}", text.strip())) for _, text in rows) > max(20, 0.8 * len(rows)):
        raise InputError("it has one number to a line, so its rows cannot be told apart: give each row a line")
    separator = next((each for each in "\t;," if _is_separator(each, rows)), None)
    if separator:
        grid = SymbolGrid.of_lines(_without_padding(rows, separator), lambda text: _split(text, separator))
    elif _has_spaced_cells(rows):
        grid = SymbolGrid.of_lines(rows, lambda text: text.rstrip(" ;").split())
    else:
        grid = _characters(dedent(rows) if may_be_indented else rows)
        if may_be_indented and rows[-1].text.startswith(" ") and grid.where([SPACE, "."])[:, 0].any():
            grid.notes.append("Any spaces that begin every row were taken for indentation, not floor.")
    has_labels = separator or _are_labels(grid, grid.cells[0]) or _are_labels(grid, grid.cells[:, 0])
    return _without_labels(grid) if has_labels else grid


def _is_separator(separator: str, rows: list[Line]) -> bool:
    """Return whether a character separates the cells. A comma may also be a symbol, as in ##,,#."""
    samples = [text.strip(" ")[:SAMPLE] for _, text in rows]
    if separator == "\t" and not any("\t" in sample.strip() for sample in samples):
        return False  # it is indentation
    if 2 * sum(separator in sample.rstrip(";") for sample in samples) <= len(rows):
        return False
    pieces = [unquoted(piece) for sample in samples[:50] for piece in sample.split(separator)]
    odd = [piece for piece in pieces if len(piece) > 1 and not any(map(str.isalnum, piece))]
    return 10 * len(odd) <= len(pieces)


def _has_spaced_cells(rows: list[Line]) -> bool:
    """Return whether spaces separate the cells, which they do only if another symbol can be floor."""
    lines = [text[:SAMPLE].split()[: -1 if len(text) > SAMPLE else None] for _, text in rows]
    words = {word.rstrip(";") for line in lines for word in line}
    has_floor = any(word in ("0", ".", "_") or len(set(word)) > 1 for word in words)
    is_ragged = len({len(text.split()) for _, text in rows}) > 1
    if is_ragged and _has_spacer(dedent(rows)):
        return False  # some of its cells are blank
    return has_floor and all(len(line) > 1 for line in lines) and all(map(CELL.fullmatch, words))


def _has_spacer(rows: list[Line]) -> bool:
    """Return whether every second character is the same space, bar or colon."""
    between = set().union(*(text.rstrip()[1::2] for _, text in rows))
    return between in ({" "}, {"|"}, {":"}) and any(len(text.rstrip()) > 4 for _, text in rows)


def _characters(rows: list[Line]) -> SymbolGrid:
    """Make a cell of each character, or of every second one if the others only space them out."""
    step = 2 if _has_spacer(rows) else 1
    lines = [Line(number, text[::step]) for number, text in rows]
    if any("%" in text for _, text in lines):  # in Pac-Man, spaces after the last wall do not count
        lines = [Line(number, text.rstrip() or text) for number, text in lines]
    width = max(len(text.rstrip()) for _, text in lines)
    grid = SymbolGrid.of_characters(lines, width)
    number, shortest = min(lines, key=lambda line: len(line.text.rstrip()))
    if len(shortest.rstrip()) < width and {"0", "1"} <= set(grid.symbols):  # only a drawing may be ragged
        raise InputError(f"line {number} has {len(shortest.rstrip())} cells, not {width}: give every row as many")
    if step == 2 and SPACE in grid.symbols:
        grid.notes.append("Every second character is a space, so those were taken for spacing, not floor.")
    if sum(len(text) > width for _, text in lines) > 1 and grid.where([SPACE, "."])[:, -1].any():
        grid.notes.append(f"Spaces after character {width} were not taken for floor.")
    return grid


def _without_padding(rows: list[Line], separator: str) -> list[Line]:
    """Remove the separators at the ends of a table's rows, if only those make the rows uneven."""
    padding = separator + " ;"
    is_uneven = len({text.rstrip(" ;").count(separator) for _, text in rows}) > 1 or separator == ";"
    trimmed = [Line(number, text.rstrip(padding)) for number, text in rows if text.strip(padding)]
    return trimmed if is_uneven and len({text.count(separator) for _, text in trimmed}) == 1 else rows


def _split(text: str, separator: str) -> list[str]:
    text = text if separator == ";" else text.rstrip(";")
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"a cell cannot be read: {error}") from None


def _without_labels(grid: SymbolGrid) -> SymbolGrid:
    """Remove a table's headings, its row numbers and its empty margins."""
    blank, notes = grid.where([SPACE]), []
    used_rows, used_columns = np.count_nonzero(~blank, axis=1) > 0, np.flatnonzero(~blank.all(axis=0))
    if not used_columns.size:
        raise InputError("there is nothing in it but separators")
    top, left, right = int(used_rows.argmax()), int(used_columns[0]), int(used_columns[-1]) + 1
    if _are_labels(grid, grid.cells[top, left:right]) and used_rows.sum() > 2:
        used_rows[top] = False
        notes.append(f"Line {grid.line_numbers[top]} was taken for headings.")
    if _are_labels(grid, grid.cells[used_rows, left]) and right - left > 2:
        left += 1
        notes.append("The first column was taken for row numbers.")
    if blank[used_rows, left:right].any():  # blank cells are part of the maze, so an empty row within it is too
        first, last = np.flatnonzero(used_rows)[[0, -1]]
        used_rows[first:last] = True
        if (left, right) != (0, blank.shape[1]):
            notes.append("The empty columns at the side were not taken for floor.")
    kept = grid.part(used_rows, slice(left, right))
    return SymbolGrid(kept.cells, kept.symbols, list(itertools.compress(grid.line_numbers, used_rows)), notes)


def _are_labels(grid: SymbolGrid, places: NDArray[np.int32]) -> bool:
    """Return whether a row or column counts 0, 1, 2, 3 or A, B, C, D, or has names that occur nowhere else."""
    labels = [grid.symbols[place] for place in places.tolist()]
    labels = labels[1:] if labels[0] == SPACE else labels  # the corner
    counting = ([str(first + step) for step in range(max(4, len(labels)))] for first in (0, 1))
    are_names = all(label[0].isalpha() and grid.counts[label] == 1 and label not in "SG" for label in labels)
    is_alphabet = "".join(labels[:4]).upper() in ("ABC", "ABCD") and len(set(labels)) == len(labels) > 2
    return labels in counting or is_alphabet or (are_names and len({*labels} - _MARKS) > 2)


def refuse_list_of_cells(lines: list[Line], rows: list[Line]) -> None:
    """Refuse a table with headings such as x and y. Each of its lines describes one cell, so it is not a grid."""
    above = [line for line in lines if line.number <= rows[0].number and line.text.strip(" \t,;")]
    for number, text in above[-2:]:
        headings = [unquoted(word).lower() for word in _words(text[:SAMPLE])]
        is_header = len(set(headings)) == len(headings) >= len(_words(rows[-1].text)) - 1  # (1, 1) is two words
        names_cells = any(set(names.split()) <= set(headings) for names in _CELL_HEADINGS)
        if is_header and names_cells and headings[:4] != [*"abcd"]:
            raise InputError(
                f"line {number} has the headings of a list of cells, not of a grid. "
                "Two lists can be read: pyamaze's, headed exactly cell,E,W,N,S, and lines of `x y N E S W`"
            )


def read_moving_ai(lines: list[Line]) -> SymbolGrid | None:
    """Read a MovingAI benchmark map: a header with the height and the width, then a character for each cell."""
    filled = [Line(number, text.strip()) for number, text in lines if text.strip()]
    top = next((place for place, line in enumerate(filled[:100]) if line.text.lower() == "map" and place > 1), 0)
    header = "\n".join(line.text.lower() for line in filled[:top])
    size = dict(re.findall(r"^(height|width)\s+([0-9]{1,9})$", header, re.MULTILINE))
    if len(size) < 2:
        return None
    height, width = int(size["height"]), int(size["width"])
    check_size(height, width)
    body, after = filled[top + 1 :][:height], filled[top + 1 + height :][:1]
    has_more_rows = any(len(text) == width and not text.upper().strip(".GS@OTW") for _, text in after)
    if has_more_rows or (grid := SymbolGrid.of_lines(body, list)).cells.shape != (height, width):
        raise InputError(f"line {filled[top].number}: the map is not {height} rows of {width}, as its header says")
    return replace(grid, is_moving_ai=True)
