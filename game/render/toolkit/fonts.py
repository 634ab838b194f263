"""Renders a line of text in any script. Characters that the game's own fonts lack come from installed fonts."""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import TypeVar

import pygame
import pygame.freetype

from .theme import Colour

_FACES = {"regular": "NotoSans-Regular.ttf", "bold": "NotoSans-Bold.ttf", "mono": "FiraCode-Regular.ttf"}
# Installed fonts that suit ours are tried first, and then all the others.
_PREFERRED = (
    *("notosansarabic", "notosanshebrew", "notosansmath", "notosanscjkjp", "dejavusans"),  # Linux
    *("segoeui", "segoeuisymbol", "yugothic", "microsoftyahei", "malgungothic"),  # Windows
    *("geezapro", "hiraginosans", "pingfangsc", "applesdgothicneo", "arialunicodems"),  # macOS
)
# Letters of these scripts join or change places, but only if the font is told the script's ISO 15924 code.
_SCRIPTS = {
    "ARABIC": "Arab",
    "BENGALI": "Beng",
    "DEVANAGARI": "Deva",
    "HEBREW": "Hebr",
    "TAMIL": "Taml",
    "TELUGU": "Telu",
    "THAI": "Thai",
}
# For each face, the file of the font that draws each character seen so far.
_font_files: dict[str, dict[str, str]] = {face: {} for face in _FACES}


def width(text: str, face: str, pixels: int) -> int:
    return sum(font.size(part)[0] for part, font in _runs(text, face, pixels))


def render(text: str, face: str, pixels: int, colour: Colour) -> pygame.Surface:
    own, runs = _own_font(face, pixels), _runs(text, face, pixels)
    if all(font is own for _, font in runs):
        return own.render(text, True, colour)

    # Every run stands on our own font's baseline. Taller scripts get the same margin above as below.
    images = [font.render(part, True, colour) for part, font in runs]
    tops = [own.get_ascent() - font.get_ascent() for _, font in runs]
    inked = [image.get_bounding_rect().move(0, top) for image, top in zip(images, tops, strict=True)]
    height = own.size(" ")[1]
    margin = max(max(0, -ink.top, ink.bottom - height) for ink in inked)
    line = pygame.Surface((sum(image.width for image in images), height + 2 * margin), pygame.SRCALPHA)
    left = 0
    for image, top in zip(images, tops, strict=True):
        line.blit(image, (left, top + margin))
        left += image.width
    return line


def _runs(text: str, face: str, pixels: int) -> list[tuple[str, pygame.font.Font]]:
    """Split the text into runs that share a font, a direction and a script, as they appear from left to right."""
    if text.isascii():
        return [(text, _own_font(face, pixels))]
    scripts = [_SCRIPTS.get(unicodedata.name(character, "").split(" ")[0]) for character in text]
    styles = zip(_files_for(text, face), bidi_levels(text), scripts, strict=True)
    runs, start = [], 0
    for (file, level, script), group in groupby(styles):
        end = start + len(list(group))
        runs.append((level, (text[start:end], _font(file, pixels, level % 2 == 1, script))))
        start = end
    return left_to_right(runs)


def _files_for(text: str, face: str) -> list[str]:
    """Choose a font file for each character. A character that no font has is drawn as a box."""
    known, own = _font_files[face], _own_file(face)
    if missing := set(text) - known.keys():
        known.update(dict.fromkeys(missing, own))
        missing -= _drawable(own, missing)
        # Listing the installed fonts can take seconds, so it waits for a character that needs one.
        for file in _installed_files(face == "bold") if missing else ():
            found = _drawable(file, missing)
            known.update(dict.fromkeys(found, file))
            missing -= found
            if not missing:
                break
    files: list[str] = []
    for character in text:
        is_accent = unicodedata.combining(character) and len(files) > 0  # it must stay in its letter's run
        files.append(files[-1] if is_accent else known[character])
    return files


def _drawable(file: str, characters: set[str]) -> set[str]:
    """Return the characters that a font has. Only pygame.freetype can tell, and not pygame.font."""
    pygame.freetype.init()
    try:
        font = pygame.freetype.Font(file, 12)
        return {each for each in characters if font.scalable and font.get_metrics(each)[0] is not None}
    except (OSError, pygame.error):
        return set()  # one damaged font must not stop the game


@cache
def _own_file(face: str) -> str:
    """Return the path of one of pygame_gui's fonts, without importing it, which would slow the start."""
    spec = find_spec("pygame_gui")
    assert spec is not None and spec.origin is not None
    return str(Path(spec.origin).parent / "data" / _FACES[face])


@cache
def _installed_files(bold: bool) -> list[str]:
    names = [name for name in pygame.font.get_fonts() if "lastresort" not in name]  # that one is all boxes
    names.sort(key=lambda name: ("sans" not in name, name))
    preferred = [name for name in _PREFERRED if name in names]
    files = [pygame.font.match_font(name, bold) for name in preferred + names]
    return [file for file in dict.fromkeys(files) if file]


def _own_font(face: str, pixels: int) -> pygame.font.Font:
    return _font(_own_file(face), pixels, False, None)


@lru_cache(maxsize=128)
def _font(file: str, pixels: int, right_to_left: bool, script: str | None) -> pygame.font.Font:
    pygame.font.init()
    # pygame.quit(), which Gymnasium's own environments call on closing, spoils every open font.
    pygame.register_quit(_font.cache_clear)
    font = pygame.font.Font(file, max(1, pixels))
    if right_to_left:
        font.set_direction(pygame.DIRECTION_RTL)
    if script:
        font.set_script(script)
    return font


T = TypeVar("T")

_LEFT, _RIGHT, _NUMBER, _NEUTRAL = "L", "R", "1", " "
_KINDS = {"L": _LEFT, "R": _RIGHT, "AL": _RIGHT}
_OPENERS = {")": "(", "]": "[", "}": "{"}


def bidi_levels(text: str) -> list[int]:
    """Give each character a level by Unicode's bidirectional rules, as far as a title needs them.

    Even levels run left to right and odd ones right to left. A higher level is nested in a lower one: a number in an
    Arabic phrase in an English line has level 2.
    """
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
