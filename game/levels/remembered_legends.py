"""Store the legend that the player chose in the window for each file, so that the game asks only once."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from .. import folders
from ..errors import InputError
from . import critter_file
from .files import new_file, prefix_errors, write_text
from .formats.legend import UnknownSymbols, check_legend
from .loading import open_level
from .opened import Choices, Opened

STORE, VERSION = "legends.json", 1
LOCK_SECONDS = 3


def _read(store: Path) -> dict[str, Any]:
    """Return each file's legend. Raise a ValueError if the store is damaged, and an InputError if it is newer."""
    if not store.exists():
        return {}
    match json.loads(store.read_bytes()):
        case {"version": int(version)} if version > VERSION:
            raise InputError("a newer version of the game wrote it")
        case {"version": int(), "files": dict(files)}:
            return files
    raise ValueError("it has no version or no files")


def with_remembered_legend(path: Path, choices: Choices) -> Choices:
    """Add the file's stored legend to `choices`, unless they have a legend already."""
    with suppress(OSError, InputError, ValueError, RecursionError):
        if not choices.legend and (legend := _read(folders.user_data() / STORE).get(str(path.resolve()))):
            return replace(choices, legend=check_legend(legend))
    return choices


def open_remembering(path: Path, choices: Choices) -> tuple[Opened, Choices]:
    """Open a level with its stored legend, and also return the choices used.

    A legend that no longer fits is ignored. A critter's brain opens as a match.
    """
    if path.suffix.lower() == critter_file.SUFFIX:
        return critter_file.open_as_match(path), choices
    remembered = with_remembered_legend(path, choices)
    try:
        return open_level(path, remembered), remembered
    except InputError as error:
        if remembered is choices or isinstance(error, UnknownSymbols):
            raise
    return open_level(path, choices), choices


def remember(path: Path, legend: Mapping[str, str]) -> str:
    """Store a legend, and return a warning for the player or "". A lock keeps two games from undoing each other."""
    store, warning = folders.user_data() / STORE, ""
    try:
        with prefix_errors(store):
            store.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(store.with_name(".legends.lock"), timeout=LOCK_SECONDS):
                try:
                    files = _read(store)
                except (ValueError, RecursionError):
                    with new_file(store.parent, "legends-damaged", ".json") as kept:
                        store.replace(kept)
                    files, warning = {}, f"Your file of legends was damaged, and starts afresh. The old one is {kept}."
                files[str(path.resolve())] = dict(legend)
                write_text(store, json.dumps({"version": VERSION, "files": files}, indent=2))
    except InputError as error:
        return f"This legend could not be remembered: {error}"
    return warning
