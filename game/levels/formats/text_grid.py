"""Grids in plain text: find the rows among titles and comments, and split each row into cells."""

import csv
import itertools
import re
from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from .symbol_grid import SPACE, SPARE_LINES, Line, NoMazeError, SymbolGrid, bare, check_size, dedent

SAMPLE = 200  # characters of a line are enough to tell what it is
# A cell among others with spaces between: one character, a number, or a word such as True.
CELL = re.compile(r"\S|[-+−]?(?:0|[1-9]\d*)?(?:\.\d*)?(?<=\d)\.?(?:e[-+]?\d+)?|(?!(.)\1)[A-Za-z][a-z]{2,}|TRUE|FALSE")
_MARKS = set("SAGEBTF^sagebtf")
_FAMILIAR = _MARKS | set("#█._")
_WORD = re.compile(r"[^\W\d_]{3,}")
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
_COMMENT_LINE = re.compile(r"\s*(?:#|//)[^#]*")
_ROW_AND_COMMENT = re.compile(r"([^#/\d]*+\d[^#/]*+)(?<=\s)(?:#|//)\s*+[A-Za-z]{3}.*")
# As in  m = [1 0 1;  and  m = """####
_OPENING = re.compile(r"""^[A-Za-z][\w ]*+=\s*+(?:[\[{](?!.*[\]}])|\"\"\"|''')\\?""")
_CELL_HEADINGS = "x y", "row col", "row column", "n e s w", "north south", "up down", "top bottom", "left right"
_CLOSINGS = ('"""', "'''", "];", "};")


class Pattern(NamedTuple):
    """A description of the grid's typical row."""

    row: str  # a typical one
    symbols: set[str]  # those that many rows have


def find_rows(lines: list[Line]) -> list[Line]:
    """Return the grid's rows, or [] if there is no grid.

    Each line is compared with a typical row. A line that may be a row is kept, and the user is asked about its symbols.
    """
    filled = [Line(number, _without_code(text)) for number, text in lines if text.strip()]
    filled = [line for line in filled if line.text.strip()]
    samples = [line.text[:SAMPLE] for line in filled]
    is_code = [bool(_CODE.match(line.text)) for line in filled]
    is_text = [is_code[place] or _is_prose(samples, place) for place in range(len(samples))]
    if not (pattern := _pattern([sample for sample, text in zip(samples, is_text, strict=True) if not text])):
        return []

    numbers = {line.number for line in filled}
    is_apart = [not numbers & {line.number - 1, line.number + 1} for line in filled]
    is_double_spaced = 2 * sum(is_apart) > len(filled)
    usual = _FAMILIAR.union(" \t,;", *(sample for sample, apart in zip(samples, is_apart, strict=True) if not apart))

    def is_row(place: int) -> bool:
        is_title = is_apart[place] and not is_double_spaced and not set(samples[place].strip()) <= usual
        return not (is_code[place] or is_title) and _is_row(samples[place], is_text[place], pattern)

    places = range(len(filled))
    if (first := next(filter(is_row, places), None)) is None:
        return []
    grid = []
    for place in range(first, next(filter(is_row, reversed(places))) + 1):
        is_comment = is_text[place] and not is_row(place) and _COMMENT_LINE.fullmatch(samples[place])
        if is_comment:
            continue
        if is_text[place] and not (is_row(place) or _has_shape_of(samples[place], pattern.row)):
            raise NoMazeError(f"line {filled[place].number} is text in the middle of the grid: keep one maze to a file")
        grid.append(filled[place])
    return sorted(grid + _rows_of_spaces(lines, grid))


def _without_code(text: str) -> str:
    """Remove the code around a row, such as `m = [` before it or a comment after it."""
    text = _OPENING.sub("", text)
    if text.rstrip().endswith(_CLOSINGS):
        text = text.rstrip().rstrip("\"']};")
    commented = _ROW_AND_COMMENT.fullmatch(text) if " #" in text or "//" in text else None
    return commented[1].rstrip() if commented else text


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def _is_prose(samples: list[str], place: int) -> bool:
    """Return whether a line has a word in it, and is not a row of letters or words like its neighbour."""
    sample = samples[place]
    if not any(len(set(word.lower())) > 2 for word in _WORD.findall(sample)):
        return False
    if set(sample.strip().upper()) <= set("SFHG"):
        return False
    beside = samples[max(0, place - 1) : place] + samples[place + 1 : place + 2]
    return not any(_are_similar_rows(sample, other) for other in beside)


def _are_similar_rows(line: str, other: str) -> bool:
    if not _has_shape_of(line, other):
        return False
    words = _words(line) + _words(other)
    if len(words) > 2:
        return len(words) > 4 and 3 * len(set(words)) <= 2 * len(words)
    is_like_a_name = line.strip().istitle() and len(set(line) & set(other)) < 2
    return not is_like_a_name and any(symbol.isalpha() for symbol in set(line) & set(other))


def _pattern(samples: list[str]) -> Pattern | None:
    """Find the typical row. A line of dashes under a title counts only if there is nothing else."""
    telling = [sample for sample in samples if not _RULE.fullmatch(sample) and sample.strip(" \t,;")] or samples
    lines_with = Counter(symbol for sample in telling for symbol in set(sample) if symbol not in " \t,;")
    most = max(lines_with.values(), default=0)
    symbols = {symbol for symbol, lines in lines_with.items() if 2 * lines > most}
    if not (rows := [sample for sample in telling if symbols & set(sample)]):
        return None
    weights: Counter[int] = Counter()
    for row in rows:
        weights[len(row.rstrip())] += len(row.strip())
    length = weights.most_common(1)[0][0]
    usual = [row for row in rows if len(row.rstrip()) == length]
    return Pattern(usual[len(usual) // 2], symbols)


def _has_shape_of(line: str, other: str) -> bool:
    if min(len(line), len(other)) == SAMPLE:
        return True
    for separator in "\t;,":
        if separator in other.strip().removesuffix(";"):
            return line.count(separator) == other.count(separator)
    line, other = line.removesuffix(";"), other.removesuffix(";")  # as MATLAB ends a row
    words = other.split()
    has_as_many_cells = len(line.split()) == len(words) > 1 and all(map(CELL.fullmatch, words + line.split()))
    return has_as_many_cells or len(line.rstrip()) == len(other.rstrip()) or len(line.strip()) == len(other.strip())


def _is_row(line: str, is_prose: bool, pattern: Pattern) -> bool:
    """Return whether a line could be the grid's first or last row."""
    if _NUMBERS.fullmatch(line) and _is_sizes(line, pattern):
        return False
    if _has_shape_of(line, pattern.row):
        return _is_row_of_letters(line.strip(), pattern) if is_prose else _is_full_row(line.strip(), pattern)
    return _is_ragged_row(line.strip(), is_prose, pattern)


def _is_row_of_letters(text: str, pattern: Pattern) -> bool:
    """Return whether a line that looks like a word is a row, such as a cliff's SCCCCG, or ##EXIT##."""
    if " " not in text and len(_words(text)) == 1 == len(_words(pattern.row)):
        has_signs = any(not symbol.isalpha() for symbol in pattern.symbols & set(text))
        return has_signs or bool(re.search(r"(.)\1", text) and re.search("[SG]", text) and text.isupper())
    has_only_marks = set(text) <= pattern.symbols | _FAMILIAR | {" "} and text[-1] in pattern.symbols
    words = _words(text)
    is_mostly_cells = 2 * sum(set(word) <= pattern.symbols for word in words) >= len(words) > 3
    return has_only_marks or (is_mostly_cells and len(words) == len(_words(pattern.row)))


def _is_full_row(text: str, pattern: Pattern) -> bool:
    symbols = set(text) - set(" \t,;")
    if re.fullmatch(r"# \w\w+", text) and not symbols <= pattern.symbols | _FAMILIAR:
        return False  # a comment
    if symbols & pattern.symbols or symbols <= _FAMILIAR:
        return True
    has_as_many_words = len(_words(text)) == len(_words(pattern.row))
    return (has_as_many_words or " " not in text) and not _RULE.fullmatch(text)


def _is_ragged_row(text: str, is_prose: bool, pattern: Pattern) -> bool:
    cells = [symbol for symbol in text if symbol not in "\t,;"]
    symbols = set(cells) - {" "}
    rare_letters = "".join(symbol if symbol not in pattern.symbols else " " for symbol in text)
    if symbols <= pattern.symbols | _FAMILIAR and not _WORD.search(rare_letters):
        if symbols <= set("._"):  # it may be an ellipsis
            return bool(symbols & pattern.symbols) and 3 * len(cells) > 2 * len(pattern.row.strip())
        return bool(symbols & pattern.symbols or pattern.symbols & set("#█."))
    common = sum(symbol in pattern.symbols for symbol in cells)
    if len(pattern.row.split()) > 2:
        cells = [symbol for symbol in cells if symbol != " "]
    return not is_prose and 2 * common >= max(len(cells), 4)


def _is_sizes(line: str, pattern: Pattern) -> bool:
    """Return whether a line of numbers gives the grid's size, or a position in it."""
    numbers, columns = re.findall(r"\d+", line), len(_words(pattern.row))
    if not any(map(str.isdigit, pattern.symbols)):
        return len(numbers) <= 3 or not _has_shape_of(line, pattern.row)
    if columns == 1:  # a digit for each cell
        return len(numbers) > 1 or len(numbers[0]) < len(pattern.row.strip()) - 1
    is_unlike_cells = len(numbers) < columns - 1 and not set(numbers) <= pattern.symbols
    return len(numbers) < columns and (len(numbers) <= 2 or is_unlike_cells)


def _rows_of_spaces(lines: list[Line], grid: list[Line]) -> list[Line]:
    """Return the lines of spaces that are rows of floor.

    Such a line is as long as the rows on both sides, and those rows have no other floor symbol.
    """
    lengths = {number: len(text) for number, text in grid if not re.search(r"[0,;Ff]", text[:SAMPLE])}
    return [
        line
        for line in lines
        if line.text.isspace() and lengths.get(line.number - 1) == lengths.get(line.number + 1) == len(line.text)
    ]


def remarks_on_breaks(rows: list[Line]) -> list[str]:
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


_ONE_NUMBER = re.compile(r"\s*-?\d{1,2}\s*")


def split_cells(rows: list[Line], may_be_indented: bool = True) -> SymbolGrid:
    """Split rows into cells: at tabs, semicolons, commas or spaces, or else one character each."""
    check_size(len(rows), 0, SPARE_LINES)
    if sum(bool(_ONE_NUMBER.fullmatch(text)) for _, text in rows) > max(20, 0.8 * len(rows)):
        raise InputError("it has one number to a line, so its rows cannot be told apart: give each row a line")
    for separator in "\t;,":
        if _is_separator(separator, rows):
            return _table(rows, separator)
    flush = dedent(rows) if may_be_indented else rows
    has_words = _has_words(rows)
    if _has_spacer(flush) and not (has_words and _are_widely_spaced(rows)):
        grid = _characters(flush, step=2)
        if SPACE in grid.symbols:
            grid.notes.append("Every second character is a space, so those were taken for spacing, not floor.")
    elif has_words:
        grid = SymbolGrid.of_words((f"line {number}", text.rstrip(" ;").split()) for number, text in rows)
    else:
        grid = _characters(flush, step=1)
        floor, width = grid.where([SPACE, "."]), grid.cells.shape[1]
        if flush != rows and floor[:, 0].any():
            grid.notes.append("The spaces that begin every row were taken for indentation, not floor.")
        if sum(len(line.text) > width for line in flush) > 1 and floor[:, -1].any():
            grid.notes.append(f"Spaces after character {width} were not taken for floor.")
    grid.line_numbers = [row.number for row in rows]
    has_labels = _are_labels(grid, grid.cells[0]) or _are_labels(grid, grid.cells[:, 0])
    return _without_labels(grid) if has_labels else grid


def _is_separator(separator: str, rows: list[Line]) -> bool:
    """Return whether a character separates the cells. A comma may also be a symbol, as in ##,,#."""
    samples = [text.strip(" ")[:SAMPLE] for _, text in rows]
    if separator == "\t" and not any("\t" in sample.strip() for sample in samples):
        return False  # it is indentation
    if 2 * sum(separator in sample.rstrip(";") for sample in samples) <= len(rows):
        return False
    pieces = [bare(piece) for sample in samples[:50] for piece in sample.split(separator)]
    odd = [piece for piece in pieces if len(piece) > 1 and not any(map(str.isalnum, piece))]
    return 10 * len(odd) <= len(pieces)


def _has_spacer(rows: list[Line]) -> bool:
    between = set().union(*(text.rstrip()[1::2] for _, text in rows))
    return between in ({" "}, {"|"}, {":"}) and any(len(text.rstrip()) > 4 for _, text in rows)


def _are_widely_spaced(rows: list[Line]) -> bool:
    return all("  " in text.strip() for _, text in rows) and len({len(text.split()) for _, text in rows}) == 1


def _has_words(rows: list[Line]) -> bool:
    """Return whether spaces separate the cells, which they do only if another symbol can be floor."""
    lines = [text[:SAMPLE].split()[: -1 if len(text) > SAMPLE else None] for _, text in rows]
    words = {word.rstrip(";") for line in lines for word in line}
    has_floor = any(word in ("0", ".", "_") or len(set(word)) > 1 for word in words)
    return has_floor and all(len(line) > 1 for line in lines) and all(map(CELL.fullmatch, words))


def _characters(rows: list[Line], step: int) -> SymbolGrid:
    lines = [Line(number, text[::step]) for number, text in rows]
    if any("%" in text for _, text in lines):  # in Pac-Man, spaces after the last wall do not count
        lines = [Line(number, text.rstrip() or text) for number, text in lines]
    longest = max(lines, key=lambda line: len(line.text.rstrip()))
    width = len(longest.text.rstrip())
    grid = SymbolGrid.of_characters(lines, width)
    short = next((line for line in lines if len(line.text.rstrip()) < width), None)
    if short and {"0", "1"} <= set(grid.symbols):  # a drawing may be ragged, but a table of digits has lost a cell
        raise InputError(
            f"line {short.number} has {len(short.text.rstrip())} cells, but line {longest.number} has {width}: "
            "give every row as many"
        )
    return grid


def _table(rows: list[Line], separator: str) -> SymbolGrid:
    """Read a table as a spreadsheet saves it, with any empty rows and columns, headings and row numbers."""
    padding = separator + " ;"
    if len({text.rstrip(" ;").count(separator) for _, text in rows}) > 1 or separator == ";":
        trimmed = [Line(number, text.rstrip(padding)) for number, text in rows if text.strip(padding)]
        if len({text.count(separator) for _, text in trimmed}) == 1:  # only the separators at the ends differ
            rows = trimmed
    grid = SymbolGrid.of_words((f"line {number}", _split(text, separator)) for number, text in rows)
    grid.line_numbers = [row.number for row in rows]
    return _without_labels(grid)


def _without_labels(grid: SymbolGrid) -> SymbolGrid:
    """Remove a table's headings, its row numbers and its empty margins."""
    line_numbers = np.array(grid.line_numbers)
    blank, notes = grid.where([SPACE]), []
    used_rows, used_columns = np.count_nonzero(~blank, axis=1) > 0, np.flatnonzero(~blank.all(axis=0))
    if not used_columns.size:
        raise InputError("there is nothing in it but separators")
    left, right = int(used_columns[0]), int(used_columns[-1]) + 1
    top = int(used_rows.argmax())
    if _are_labels(grid, grid.cells[top, left:right]) and used_rows.sum() > 2:
        used_rows[top] = False
        notes.append(f"Line {line_numbers[top]} was taken for headings.")
    if _are_labels(grid, grid.cells[used_rows, left]) and right - left > 2:
        left += 1
        notes.append("The first column was taken for row numbers.")
    if blank[used_rows, left:right].any():  # blank cells are part of the maze, so an empty row within it is too
        first, last = np.flatnonzero(used_rows)[[0, -1]]
        used_rows[first:last] = True
        if (left, right) != (0, blank.shape[1]):
            notes.append("The empty columns at the side were not taken for floor.")
    if not used_rows.all() or (left, right) != (0, blank.shape[1]):
        grid = grid.part(used_rows, slice(left, right))
    grid.line_numbers, grid.notes = line_numbers[used_rows].tolist(), notes
    return grid


def _split(text: str, separator: str) -> list[str]:
    text = text if separator == ";" else text.rstrip(";")
    if '"' not in text:
        return text.split(separator)
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"a quoted cell cannot be read: {error}") from None


def _are_labels(grid: SymbolGrid, places: NDArray[np.int32]) -> bool:
    """Return whether a row or column counts 0, 1, 2, 3 or A, B, C, D, or has names that occur nowhere else."""
    labels = [grid.symbols[place] for place in places.tolist()]
    labels = labels[1:] if labels[0] == SPACE else labels  # the corner
    if len(labels) < 3 or len(set(labels)) < len(labels):
        return False
    counting = ([str(first + step) for step in range(len(labels))] for first in (0, 1))
    is_counting = (len(labels) > 3 and labels in counting) or "".join(labels[:4]).upper() in ("ABC", "ABCD")
    are_unique_names = all(label[0].isalpha() and grid.counts[label] == 1 for label in labels)
    return is_counting or (are_unique_names and len({*labels} - _MARKS) > 2 and not {"S", "G"} & {*labels})


def refuse_list_of_cells(lines: list[Line], rows: list[Line]) -> None:
    """Refuse a table with headings such as x and y. Each of its lines describes one cell, so it is not a grid."""
    above = [line for line in lines if line.number <= rows[0].number and line.text.strip(" \t,;")]
    for number, text in above[-2:]:
        headings = [bare(word).lower() for word in _words(text)]
        is_header = len(set(headings)) == len(headings) >= len(_words(rows[-1].text)) - 1  # (1, 1) is two words
        if (
            is_header
            and headings[:4] != [*"abcd"]
            and any(set(names.split()) <= set(headings) for names in _CELL_HEADINGS)
        ):
            raise InputError(
                f"line {number} has the headings of a list of cells, not of a grid. "
                "Two lists can be read: pyamaze's, headed exactly cell,E,W,N,S, and lines of `x y N E S W`"
            )


def read_moving_ai(lines: list[Line]) -> SymbolGrid | None:
    """Read a MovingAI benchmark map: a header with the height and the width, then a character for each cell."""
    filled = [Line(number, text.strip()) for number, text in lines if text.strip()]
    size = {}
    for place, line in enumerate(filled[:100]):
        if match := re.fullmatch(r"(height|width)\s+([0-9]{1,9})", line.text.lower()):
            size[match[1]] = int(match[2])
        elif len(size) == 2 and line.text.lower() == "map":
            return _moving_ai_rows(line, filled[place + 1 :], size["height"], size["width"])
    return None


def _moving_ai_rows(heading: Line, rest: list[Line], height: int, width: int) -> SymbolGrid:
    check_size(height, width)
    body, after = rest[:height], rest[height : height + 1]
    has_more_rows = any(len(text) == width and not text.upper().strip(".GS@OTW") for _, text in after)
    if not body or len(body) < height or has_more_rows:
        raise InputError(f"line {heading.number}: the map does not have the {height} rows that its height says")
    for row in body:
        if len(row.text) != width:
            raise InputError(f"line {row.number} has {len(row.text)} cells, but the width is {width}")
    grid = SymbolGrid.of_characters(body, width)
    grid.is_moving_ai = True
    return grid
