"""Reads the title, description and picture of each level in a list, a few in each frame so as not to freeze it."""

from functools import lru_cache
from pathlib import Path
from time import perf_counter

from ...errors import InputError
from ...levels import catalogue
from ...levels.formats.legend import UnknownSymbols
from ...levels.loading import open_level
from ...levels.opened import Choices
from ...levels.remembered_legends import with_remembered_legend
from ...levels.saves import about_save
from ...render.level_browser import Preview, thumbnail
from ...render.toolkit.widgets import date_text

QUICK_BYTES, QUICK_CELLS = 100_000, 200_000  # a larger level would hold up the list, so it gets no picture
SECONDS_A_FRAME = 0.008


def describe_save(path: Path) -> tuple[str, str]:
    """Return a save's name, and a sentence on what it holds and when it was made."""
    try:
        about = about_save(path)
    except InputError as error:
        return path.stem, f"It cannot be opened: {error}."
    step = "" if about.steps is None else f", at step {about.steps:,}"
    return path.stem, f"{about.title or 'A run'}{step}. Saved on {date_text(about.when)}."


@lru_cache(maxsize=256)
def _preview(path: Path, size: int, legend: tuple[tuple[str, str], ...], _version: object) -> Preview:
    if path.suffix == catalogue.SAVE_SUFFIX:
        return Preview(*describe_save(path))
    try:
        if path.stat().st_size > QUICK_BYTES:
            return Preview(path.stem, "A large level.")
        opened = open_level(path, Choices(legend=dict(legend)))
    except UnknownSymbols:
        return Preview(path.stem, "Open it to say what its symbols stand for.")
    except (InputError, OSError) as error:
        return Preview(path.stem, str(error).removeprefix(f"{path}: "))
    level, challenge = opened.level, opened.level.settings.challenge
    rows, columns = level.shape
    is_secret = challenge and challenge.walk
    picture = thumbnail(level, size) if size and rows * columns <= QUICK_CELLS and not is_secret else None
    return Preview(opened.title, opened.brief, challenge, picture)


class Previews:
    def __init__(self) -> None:
        self._read: dict[tuple[Path, int], Preview] = {}
        self._seconds_left = SECONDS_A_FRAME

    def begin_frame(self) -> None:
        self._seconds_left = SECONDS_A_FRAME

    def of(self, path: Path, picture_size: int = 0) -> Preview:
        """Return a level's preview. If this frame's time is used up, that is only its file's name for now."""
        key = path, picture_size
        if key not in self._read and self._seconds_left > 0:
            began, legend = perf_counter(), tuple(with_remembered_legend(path, Choices()).legend.items())
            self._read[key] = _preview(path, picture_size, legend, catalogue.version_of(path))
            self._seconds_left -= perf_counter() - began
        return self._read.get(key, Preview(path.stem, ""))
