"""Tell a grid's rows from the titles, sizes, rules and comments around them."""

import itertools
import re
from collections import Counter

from .sketch import Line, NoMaze

SAMPLE = 200  # characters of a line are enough to tell what it is
_FAMILIAR = set("#█._ SAGEBTF^sagebtf")
_WORD = re.compile(r"[^\W\d_]{3,}")
_NEVER_A_ROW = re.compile(r"""\s*(?:[`"'\[\](){};,]+\s*$|[A-Za-z][\w. -]*+=\s*[\w"'\[({.-]|\[+\w+\]+\s*$)""")
_NUMBERS = re.compile(r"\d{1,4}(?:[\s,;x×]+\d{1,4})*[\s,;]*")
_COMMENT_LINE = re.compile(r"\s*(?:#|//)[^#]*")
_COMMENT_AFTER_DIGITS = re.compile(r"(?<=[\d,;])\s++(?:#|//)\s*+[A-Za-z]{3}.*")
# As in  m = [1 0 1;  and  m = """####
_OPENING = re.compile(r"""^[A-Za-z][\w ]*+=\s*+(?:[\[{]|\"\"\"|''')\\?""")
_CLOSINGS = ('"""', "'''", "];", "};")
# A cell among others with spaces between: one character, a number, or a word such as True.
CELL = re.compile(r"\S|[-+−]?(?:0|[1-9]\d*)?(?:\.\d*)?(?<=\d)\.?(?:e[-+]?\d+)?|(?!(.)\1)[A-Za-z][a-z]{2,}|TRUE|FALSE")


def find(lines: list[Line]) -> list[Line]:
    """From the grid's first row to its last; none if there is no grid."""
    filled = [Line(number, _without_code(text)) for number, text in lines if text.strip()]
    filled = [line for line in filled if line.text.strip()]
    samples = [line.text[:SAMPLE] for line in filled]
    is_text = [_is_text(samples, place) for place in range(len(samples))]
    likely = [sample for sample, text in zip(samples, is_text, strict=True) if not text]
    if not (main := _main_symbols(likely)):
        return []
    typical = _typical(likely, main)
    rows = [place for place, sample in enumerate(samples) if _is_row(sample, is_text[place], typical, main)]
    if not rows:
        return []

    grid = []
    for place in range(rows[0], rows[-1] + 1):
        sample = samples[place]
        if not is_text[place] or _is_row(sample, True, typical, main) or _has_shape_of(sample, typical):
            grid.append(filled[place])
        elif not _COMMENT_LINE.fullmatch(sample):
            raise NoMaze(f"line {filled[place].number} is text in the middle of the grid: keep one maze to a file")
    return sorted(grid + _rows_of_spaces(lines, grid))


def _without_code(text: str) -> str:
    text = _OPENING.sub("", text)
    if text.rstrip().endswith(_CLOSINGS):
        text = text.rstrip().rstrip("\"']};")
    return _COMMENT_AFTER_DIGITS.sub("", text) if " #" in text or "//" in text else text


def _is_text(samples: list[str], place: int) -> bool:
    """Whether it has a word in it. A row of letters, such as SFFH, is told by the like row beside it."""
    sample = samples[place]
    if _NEVER_A_ROW.match(sample):
        return True
    if not any(len(set(word.lower())) > 2 for word in _WORD.findall(sample)):
        return False
    if len(samples) == 1:
        return not (sample.strip().isalpha() and set(sample.strip().upper()) <= set("SFHG"))
    letters = set(filter(str.isalpha, sample))
    beside = samples[max(0, place - 1) : place] + samples[place + 1 : place + 2]
    has_twin = any(
        _has_shape_of(sample, other) and letters & set(other) and _repeats(sample, other) for other in beside
    )
    return not has_twin


def _repeats(one: str, other: str) -> bool:
    """Whether two lines are made of a few symbols, or a few words, used over and over."""
    words = _words(one) + _words(other)
    letters = set(filter(str.isalpha, one + other))
    has_few_letters = len(letters) <= 6 and "".join(letters) in ("".join(letters).lower(), "".join(letters).upper())
    is_one_word = len(words) == 2 and one.strip()[1:] != one.strip()[1:].lower()
    return has_few_letters or is_one_word or (len(words) > 2 and 3 * len(set(words)) <= 2 * len(words))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def _main_symbols(samples: list[str]) -> set[str]:
    """Those in more than half as many lines as the most widespread one."""
    lines_with = Counter(symbol for sample in samples for symbol in set(sample) if symbol not in " \t,;")
    most = max(lines_with.values(), default=0)
    return {symbol for symbol, lines in lines_with.items() if 2 * lines > most}


def _typical(samples: list[str], main: set[str]) -> str:
    """A line of the length that most of the grid has."""
    rows = [sample for sample in samples if main & set(sample)]
    weights: Counter[int] = Counter()
    for row in rows:
        weights[len(row.rstrip())] += len(row.strip())
    length = weights.most_common(1)[0][0]
    usual = [row for row in rows if len(row.rstrip()) == length]
    return usual[len(usual) // 2]


def _has_shape_of(line: str, other: str) -> bool:
    if min(len(line), len(other)) == SAMPLE:
        return True
    for separator in "\t;,":
        if separator in other.strip():
            return line.count(separator) == other.count(separator)
    words = other.split()
    has_as_many_cells = len(line.split()) == len(words) > 1 and all(map(CELL.fullmatch, words + line.split()))
    return has_as_many_cells or len(line.rstrip()) == len(other.rstrip()) or len(line.strip()) == len(other.strip())


def _is_row(line: str, is_text: bool, typical: str, main: set[str]) -> bool:
    """Whether a line could be a grid's first row or its last."""
    cells = [symbol for symbol in line.strip() if symbol not in "\t,;"]
    symbols, has_shape = set(cells) - {" "}, _has_shape_of(line, typical)
    is_mostly_main = 2 * sum(symbol in main for symbol in cells) >= max(len(cells), 4)
    if is_text:
        is_border = has_shape and is_mostly_main and not line.strip().startswith("# ")
        return is_border and not _NEVER_A_ROW.match(line) and not any(map(str.isalnum, main))
    if _NUMBERS.fullmatch(line.strip()) and _is_sizes(line, typical, main):
        return False
    if has_shape:
        is_rule = len(symbols) == 1 and symbols <= set("-=~*") - main and len(_words(line)) == 1
        return not is_rule
    if symbols <= main | _FAMILIAR and not re.search(
        "[A-Za-z]{3}", "".join(c for c in line if c not in main or c in "#.")
    ):
        return bool(symbols - set("._")) or 3 * len(cells) > 2 * len(typical.strip())
    spaces = cells.count(" ") if " " in typical.strip() and len(typical.split()) > 2 else 0
    return is_mostly_main or (
        2 * (sum(symbol in main for symbol in cells) + spaces) > len(cells) > 6 and bool(main & symbols)
    )


def _is_sizes(line: str, typical: str, main: set[str]) -> bool:
    """Whether a line of numbers gives the grid's size, or a place in it."""
    numbers = re.findall(r"\d+", line)
    if not any(map(str.isdigit, main)):
        return len(numbers) <= 3 or not _has_shape_of(line, typical)
    if len(_words(typical)) == 1:  # a digit for each cell
        return len(numbers) > 1 or len(numbers[0]) < len(typical.strip()) - 1
    if len(numbers) >= len(_words(typical)):
        return False
    return len(numbers) <= 2 or (len(numbers) < len(_words(typical)) - 1 and not set(numbers) <= main)


def _rows_of_spaces(lines: list[Line], grid: list[Line]) -> list[Line]:
    """A line of spaces is a row of floor if it is as long as the rows on both sides, and spaces are floor."""
    lengths = {number: len(text) for number, text in grid if "#" in text or "  " in text.strip()}
    return [
        line
        for line in lines
        if line.text.isspace() and lengths.get(line.number - 1) == lengths.get(line.number + 1) == len(line.text)
    ]


def remarks_on_breaks(rows: list[Line]) -> list[str]:
    """Lines left out between rows may part two mazes, unless the whole grid is double spaced."""
    breaks = [(above, below) for above, below in itertools.pairwise(rows) if below.number > above.number + 1]
    if not breaks or len(breaks) == len(rows) - 1:
        return []
    for above, below in breaks:
        symbols = set(above.text + below.text) - set(" \t,;")
        is_spaced_alike = above.text.split() == below.text.split() or " " not in above.text.strip() + below.text.strip()
        if len(symbols) == 1 and not symbols & set("._0F") and is_spaced_alike:
            raise NoMaze(f"line {below.number} seems to begin a second maze: keep one to a file")
    return [f"Line {breaks[0][0].number + 1} is not a row, so the rows above and below it were joined."]
