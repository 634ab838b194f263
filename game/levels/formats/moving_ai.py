"""MovingAI's benchmark maps: a header with the height and the width, then a character for each cell."""

import re

from ...errors import InputError
from .characters import Line, check_size
from .symbol_grid import SymbolGrid


def read(lines: list[Line]) -> SymbolGrid | None:
    filled = [Line(number, text.strip()) for number, text in lines if text.strip()]
    size = {}
    for place, line in enumerate(filled[:100]):
        if match := re.fullmatch(r"(height|width)\s+([0-9]{1,9})", line.text.lower()):
            size[match[1]] = int(match[2])
        elif len(size) == 2 and line.text.lower() == "map":
            return _body(line, filled[place + 1 :], size["height"], size["width"])
    return None


def _body(heading: Line, rest: list[Line], height: int, width: int) -> SymbolGrid:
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
