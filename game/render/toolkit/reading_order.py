"""Which way each part of a line is read: Unicode's bidirectional rules, as far as a title needs them.

Each character gets a level. Even levels run left to right and odd ones right to left, and a higher level is
nested in a lower: a number in an Arabic phrase in an English line has level 2.
"""

import re
import unicodedata
from itertools import groupby
from typing import TypeVar

T = TypeVar("T")

_LEFT, _RIGHT, _NUMBER, _NEUTRAL = "L", "R", "1", " "
_KINDS = {"L": _LEFT, "R": _RIGHT, "AL": _RIGHT}
_OPENERS = {")": "(", "]": "[", "}": "{"}


def levels(text: str) -> list[int]:
    kinds = _kinds(text)
    line = next((kind for kind in kinds if kind in (_LEFT, _RIGHT)), _LEFT)  # the first letter decides

    # A number belongs to the words before it.
    last_letter = line
    for index, kind in enumerate(kinds):
        if kind in (_LEFT, _RIGHT):
            last_letter = kind
        elif kind == _NUMBER and last_letter == _LEFT:
            kinds[index] = _LEFT

    # Spaces and punctuation go with their neighbours if those agree, and otherwise with the line.
    padded = line + "".join(kinds).replace(_NUMBER, _RIGHT) + line
    for gap in re.finditer(f"{_NEUTRAL}+", padded):
        before, after = padded[gap.start() - 1], padded[gap.end()]
        kinds[gap.start() - 1 : gap.end() - 1] = [before if before == after else line] * len(gap[0])

    for index, character in enumerate(text):
        if character in _OPENERS and (opened := text.rfind(_OPENERS[character], 0, index)) >= 0:
            kinds[index] = kinds[opened]

    level_of = {_LEFT: 0 if line == _LEFT else 2, _RIGHT: 1, _NUMBER: 2}
    return [level_of[kind] for kind in kinds]


def _kinds(text: str) -> list[str]:
    kinds: list[str] = []
    for character in text:
        category = unicodedata.bidirectional(character)
        is_accent = category == "NSM" and len(kinds) > 0
        kinds.append(kinds[-1] if is_accent else _KINDS.get(category, _NEUTRAL))
    for number in re.finditer(r"\d+([.,:/\u066b\u066c]\d+)*", text):
        kinds[number.start() : number.end()] = [_NUMBER] * len(number[0])
    return kinds


def left_to_right(parts: list[tuple[int, T]]) -> list[T]:
    """Put (level, part) pairs, given in the order they are read, in the order they stand on the screen."""
    for level in (2, 1):
        turned: list[tuple[int, T]] = []
        for is_nested, group in groupby(parts, key=lambda pair: pair[0] >= level):
            stretch = list(group)
            turned.extend(reversed(stretch) if is_nested else stretch)
        parts = turned
    return [part for _, part in parts]
