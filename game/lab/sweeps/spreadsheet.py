"""Read a sweep's CSV as it comes back from a spreadsheet or from pandas, and write it plainly."""

import csv
import io
import re
from collections.abc import Iterable
from typing import NamedTuple

from ...errors import InputError
from .rows import Row

_ALWAYS_THERE = {"seed", "status", "setup"}
_LOWER_CASE = {"status", "setup", "version", "case"}
_LINES_BEFORE_HEADER = 100
# What spreadsheets in several languages, and R, write for these.
_WORDS = {
    **dict.fromkeys(("true", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro", "истина"), "True"),
    **dict.fromkeys(("false", "falsch", "faux", "falso", "onwaar", "ложь"), "False"),
    **dict.fromkeys(("na", "n/a", "#n/a", "nan", "null"), ""),
}


class Table(NamedTuple):
    columns: list[str]
    rows: list[Row]
    has_other_text: bool  # such as a title, or cells with no heading of their own


def read_table(text: str, known_columns: Iterable[str]) -> Table:
    """The known columns are put back as the sweep wrote them. Any others are the user's, and stay as they are."""
    lines = text.split("\n")
    header_line, delimiter = _find_header(lines)
    try:
        header, *records = csv.reader(
            io.StringIO("\n".join(lines[header_line:])), delimiter=delimiter, skipinitialspace=True
        )
    except csv.Error as error:
        raise InputError(f"it cannot be read as a CSV ({error})") from None
    if records and not text.endswith("\n") and len(records[-1]) < len(header):
        records.pop()  # the sweep was killed while writing it

    known = set(known_columns)
    named: dict[int, str] = {}
    for place, heading in enumerate(header):
        name = _plain_heading(heading) if _plain_heading(heading) in known else heading.strip()
        if name and name not in named.values() and not re.fullmatch(r"Unnamed: [\d.]+", name):
            named[place] = name
    has_other_text = any(line.strip(f"{delimiter} ") for line in lines[:header_line])
    rows = []
    for record in records:
        cells = dict(enumerate(cell.strip() for cell in record))
        # Before the first heading, there are only the row numbers that pandas adds.
        has_other_text |= any(cell for place, cell in cells.items() if place not in named and place > min(named))
        row = {name: cells.get(place, "") for place, name in named.items()}
        if any(row.values()):
            rows.append(row)

    # Seconds always have a fraction, so they show which mark this file uses for it.
    decimal_mark = "," if any(re.fullmatch(r"\d*,[\deE+-]+", row.get("seconds", "")) for row in rows) else "."
    for row in rows:
        for name in known & row.keys():
            row[name] = _plain_cell(row[name], decimal_mark)
        for name in _LOWER_CASE & row.keys():
            row[name] = row[name].lower()
    return Table(list(named.values()), rows, has_other_text)


def _find_header(lines: list[str]) -> tuple[int, str]:
    for number, line in enumerate(lines[:_LINES_BEFORE_HEADER]):
        for delimiter in ",;\t|":
            if {_plain_heading(name) for name in line.split(delimiter)} >= _ALWAYS_THERE:
                return number, delimiter
    raise InputError("it is not a sweep's CSV")


def _plain_heading(name: str) -> str:
    return name.strip(' "').lower().replace(" ", "_")


def _plain_cell(cell: str, decimal_mark: str) -> str:
    if cell.lower() in _WORDS:
        return _WORDS[cell.lower()]
    thousands_marks = "[. ']" if decimal_mark == "," else "[, ']"
    grouped = rf"[1-9]\d{{0,2}}({thousands_marks}\d{{3}})+"
    if re.fullmatch(rf"[-−]?({grouped}|\d*)([{decimal_mark}]\d+)?([eE][-+]?\d+)?", cell):
        return re.sub(thousands_marks, "", cell).replace(decimal_mark, ".").replace("−", "-")
    return cell


def csv_text(columns: list[str], rows: Iterable[Row], with_header: bool) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n", extrasaction="ignore")
    if with_header:
        writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
