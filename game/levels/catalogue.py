"""The levels on offer: the campaign in its order, the other bundled ones, and the player's own."""

from contextlib import suppress
from pathlib import Path

from .. import folders
from .loading import bundled

SAVE_SUFFIX = ".critterlab"
LEVEL_SUFFIXES = (
    ".maze",
    ".toml",
    SAVE_SUFFIX,
    ".txt",
    ".maz",
    ".num",
    ".map",
    ".lay",
    ".csv",
    ".tsv",
    ".json",
    ".npy",
    ".png",
    ".bmp",
    ".gif",
)
CAMPAIGN = (
    *("cs200", "ripples", "optimist", "twins", "crowded", "patience", "blindfold", "planning"),
    *("safe", "hasty", "farsighted", "numb", "toadstools", "hunted", "blowup", "replay", "hidden"),
)


def levels_by_tab() -> dict[str, list[Path]]:
    known = bundled()
    paths = [known[name] for name in dict.fromkeys([*CAMPAIGN, *known]) if name in known]
    own = [path for folder in ("levels", "saves") for path in (folders.user_data() / folder).glob("[!.]*")]
    return {
        "Mazes": [path for path in paths if path.parent == folders.MAZES],
        "Worlds": [path for path in paths if path.parent == folders.WORLDS],
        "Yours": sorted(own, key=lambda path: version_of(path) or (0, 0), reverse=True),
    }


def is_bundled(path: Path) -> bool:
    return path.resolve().parent in (folders.MAZES, folders.WORLDS)


def progress_key(path: Path) -> str:
    return path.stem if is_bundled(path) else str(path.resolve())


def next_after(path: Path | None) -> Path | None:
    if path and progress_key(path) in CAMPAIGN[:-1]:
        return bundled()[CAMPAIGN[CAMPAIGN.index(path.stem) + 1]]
    return None


def version_of(path: Path | None) -> tuple[int, int] | None:
    """It changes when the file does. None if there is no such file."""
    with suppress(OSError):
        if path and path.is_file():
            status = path.stat()
            return status.st_mtime_ns, status.st_size
    return None
