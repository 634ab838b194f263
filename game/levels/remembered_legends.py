"""Store the legend that the player chose in the window for each file, so that the game asks only once."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from .. import folders
from ..errors import InputError
from .files import blaming, new_file, replacing
from .formats.legend import UnknownSymbols, check_legend
from .loading import open_level
from .opened import Choices, Opened

VERSION = 1
LOCK_SECONDS = 3


def _store() -> Path:
    return folders.user_data() / "legends.json"


def _read() -> dict[str, Any] | None:
    """Return the stored legends, or None if their file is damaged."""
    try:
        stored = json.loads(_store().read_bytes())
    except FileNotFoundError:
        return {"version": VERSION, "files": {}}
    except (ValueError, RecursionError):
        return None
    if not (isinstance(stored, dict) and isinstance(stored.get("version"), int)):
        return None
    return stored if stored["version"] > VERSION or isinstance(stored.get("files"), dict) else None


def with_remembered_legend(path: Path, choices: Choices) -> Choices:
    """Add the file's stored legend to `choices`, unless they have a legend already."""
    try:
        stored = _read()
        if choices.legend or not stored or stored["version"] > VERSION:
            return choices
        legend = check_legend(stored["files"].get(str(path.resolve()), {}))
        return replace(choices, legend=legend) if legend else choices
    except (OSError, InputError):
        return choices


def open_remembering(path: Path, choices: Choices) -> tuple[Opened, Choices]:
    """Open a level with its stored legend, and also return the choices used.

    A legend that no longer fits is ignored.
    """
    remembered = with_remembered_legend(path, choices)
    try:
        return open_level(path, remembered), remembered
    except InputError as error:
        if remembered is choices or isinstance(error, UnknownSymbols):
            raise
    return open_level(path, choices), choices


def remember(path: Path, legend: Mapping[str, str]) -> str:
    """Store a legend, and return a warning for the player or "". A lock keeps two games from undoing each other."""
    store, remark = _store(), ""
    try:
        with blaming(store):
            store.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(store.with_name(".legends.lock"), timeout=LOCK_SECONDS):
                if (stored := _read()) is None:
                    with new_file(store.parent, "legends-damaged", ".json") as kept:
                        store.replace(kept)
                    remark = f"Your file of legends was damaged, so it starts afresh. The old one is {kept}."
                    stored = {"version": VERSION, "files": {}}
                if stored["version"] > VERSION:
                    raise InputError("a newer version of the game wrote it")
                stored["files"][str(path.resolve())] = dict(legend)
                with replacing(store) as draft:
                    draft.write_text(json.dumps(stored, indent=2), encoding="utf-8")
    except InputError as error:
        return f"This legend could not be remembered: {error}"
    return remark
