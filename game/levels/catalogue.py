"""The levels on offer: the campaign's chapters, a teacher's folders, the sandboxes, and the player's own."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .. import folders
from ..errors import InputError
from .files import prefix_errors
from .loading import bundled

SAVE_SUFFIX = ".critterlab"
LEVEL_SUFFIXES = (
    *(".maze", ".toml", SAVE_SUFFIX, ".txt", ".maz", ".num", ".map", ".lay"),
    *(".csv", ".tsv", ".json", ".npy", ".png", ".bmp", ".gif"),
)
MAX_CHAPTER_LEVELS = 200


class Chapter(NamedTuple):
    """An ordered list of levels: a part of the campaign, or a teacher's folder."""

    title: str
    summary: str
    icon: str
    levels: tuple[Path, ...]
    number: int | None = None  # in the campaign
    ending: str = ""  # shown when its last level is won
    is_exercises: bool = False  # it is beside the main path, and its levels start with a prediction

    def number_of(self, path: Path) -> str:
        place = self.levels.index(path) + 1
        return f"{self.number}.{place}" if self.number else str(place)


# Each chapter's title, summary, icon, levels and ending. The main path comes first.
_CAMPAIGN = (
    ("A critter's brain", "Be one, then wire one", "critter", "be_a_critter first_wires wired sick",
     "You have built a brain from a few wires, and repaired another. But you had to find every weight yourself. "
     "Next you will meet someone who learns alone, from rewards."),
    ("Rewards", "The robot does what pays", "robot", "blindfold headwind incentives leak",
     "The robot never did what you wanted. It did what paid, and you learned to make those the same thing. "
     "But how does it find out what pays?"),
    ("Values and risk", "How the robot learns", "flag", "fool thin_ice rails",
     "The robot learns by correcting its guesses, one step at a time. That works in a small maze, where it can "
     "visit every cell. The critters' world is much larger."),
    ("Critters that learn", "Tables, networks and children", "plant", "too_much picky born_knowing garden",
     "A learner needs the right senses, the right brain, a good start and a kind world. You have now given "
     "critters all four."),
    ("Your own critter", "Raise it, and test it", "star", "raise_one tournament",
     "You raised a critter that can look after itself. Save it, and give the file to a friend: dropping it on their "
     "window starts a match. The exercises and the sandboxes have more to explore."),
    ("Exercises", "Predict, then try", "spark",
     "ripples twins crowded patience optimist edge planning two_exits numb farsighted toadstools hasty blowup "
     "replay hidden hunted mutants boom_and_bust",
     "That was the last exercise. In the sandboxes you can change every setting, and test predictions of your own."),
)  # fmt: skip
FIRST_SANDBOXES = ("cs200", "safe")


def campaign() -> list[Chapter]:
    known = bundled()
    return [
        Chapter(title, summary, icon, tuple(known[name] for name in names.split()), n, ending, n == len(_CAMPAIGN))
        for n, (title, summary, icon, names, ending) in enumerate(_CAMPAIGN, 1)
    ]


def levels_in(folder: Path) -> list[Path]:
    """Return a folder's level files, sorted by name. Numbers sort by value, so 2 comes before 10."""
    with prefix_errors(folder):
        levels = sorted(filter(_is_level, folder.iterdir()))
    return sorted(levels, key=lambda path: re.sub("[0-9]+", lambda digits: digits[0].zfill(18), path.stem.casefold()))


def read_chapter(folder: Path) -> Chapter:
    """Make a chapter of a folder's levels."""
    levels = levels_in(folder.resolve())
    if not 0 < len(levels) <= MAX_CHAPTER_LEVELS:
        problem = f"a chapter is a folder of 1 to {MAX_CHAPTER_LEVELS} levels, and this has {len(levels):,}"
        raise InputError(f"{folder}: {problem}")
    return Chapter(folder.resolve().name, "Your own chapter", "star", tuple(levels))


def _is_level(path: Path) -> bool:
    is_note = path.stem.casefold() in ("readme", "license", "licence", "notes") or path.name.startswith(".")
    return path.suffix.lower() in LEVEL_SUFFIXES and not is_note and path.is_file()


def sandboxes() -> list[Path]:
    """Return the bundled levels that are not in the campaign."""
    known, in_campaign = bundled(), {path for chapter in campaign() for path in chapter.levels}
    return [known[name] for name in dict.fromkeys([*FIRST_SANDBOXES, *known]) if known[name] not in in_campaign]


def own_levels() -> list[Path]:
    """Return the levels and saves in the player's data folder, newest first."""
    own = [path for folder in ("levels", "saves") for path in (folders.user_data() / folder).glob("[!.]*")]
    return sorted(own, key=lambda path: version_of(path) or (0, 0), reverse=True)


def is_bundled(path: Path) -> bool:
    return path.resolve().parent in (folders.MAZES, folders.WORLDS)


def progress_key(path: Path) -> str:
    """Return the key under which the player's progress on a level is stored."""
    return path.stem if is_bundled(path) else str(path.resolve())


def portable_name(path: Path) -> str:
    """Return the name that a solution uses for its level. It is the same on every computer."""
    return path.stem if is_bundled(path) else f"{path.resolve().parent.name}/{path.stem}"


def named_level(name: str, chapters: Sequence[Chapter] = ()) -> Path:
    """Find a level by its portable name. A download may have added to the chapter's name, as in "week3 (1)"."""
    folder, _, stem = name.casefold().rpartition("/")
    if not folder and stem in bundled():
        return bundled()[stem]
    found = [path for chapter in chapters for path in chapter.levels if path.stem.casefold() == stem]
    if folder:
        alike = [path for path in found if re.match(rf"{re.escape(path.parent.name.casefold())}\b", folder)]
        found = [path for path in alike if path.parent.name.casefold() == folder] or alike
    if len(found) != 1:
        raise InputError(f"{'no level is' if not found else 'several levels are'} named {name!r}")
    return found[0]


def chapter_with(path: Path, chapters: Sequence[Chapter]) -> Chapter | None:
    return next((chapter for chapter in chapters if path in chapter.levels), None)


def next_after(path: Path, chapters: Sequence[Chapter]) -> Path | None:
    """Return the next level, if any. The main path continues across chapters. Exercises and folders do not."""
    chapter = chapter_with(path, chapters)
    if not chapter:
        return None
    main_path = [each for each in chapters if each.number and not each.is_exercises]
    series = main_path if chapter in main_path else [chapter]
    levels = [level for each in series for level in each.levels]
    return next(iter(levels[levels.index(path) + 1 :]), None)


def ending_after(path: Path, chapters: Sequence[Chapter]) -> str:
    """Return the ending of the chapter whose last level this is, or ""."""
    return next((chapter.ending for chapter in chapters if chapter.levels[-1] == path), "")


def version_of(path: Path | None) -> tuple[int, int] | None:
    """Return a file's modification time and size, or None if there is no such file."""
    with suppress(OSError):
        if path and path.is_file():
            status = path.stat()
            return status.st_mtime_ns, status.st_size
    return None
