"""Writes an edited level over its own file, if only the edits would change there, and otherwise as a copy."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from ... import folders
from ...errors import InputError
from ...levels import catalogue
from ...levels.files import blaming, new_file, read_limited, replacing, write_text
from ...levels.opened import Choices
from ...levels.validation import with_settings, without_added_learners
from ...levels.writing import Overwrite, is_bare_maze, level_text, with_edits
from ...sim.level import Level
from ..common.session import AnySession


def can_overwrite(session: AnySession) -> bool:
    path = session.opened.path
    return bool(path and not catalogue.is_bundled(path) and os.access(path, os.W_OK) and _edited_file(session))


def overwrite(session: AnySession) -> Path:
    """Write the level over its file. If the file has changed since `can_overwrite`, save a copy instead."""
    path, edited = session.opened.path, _edited_file(session)
    if not (path and edited):
        return save_copy(session)
    with replacing(path) as draft:
        draft.write_bytes(edited.data)
        shutil.copymode(path, draft)
    session.note_level_saved(path, edited.choices)
    return path


def save_copy(session: AnySession) -> Path:
    """Save the level in the player's folder, keeping the original file's comments where that is possible."""
    opened, level, folder = session.opened, _level_to_save(session), folders.user_data() / "levels"
    edited = _edited_file(session)
    if opened.path and edited and _adds_nothing(edited.choices):
        with new_file(folder, opened.name, opened.path.suffix) as path, replacing(path) as draft:
            draft.write_bytes(edited.data)
        session.note_level_saved(path, edited.choices)
    else:
        with new_file(folder, opened.name, ".maze" if is_bare_maze(level) else ".toml") as path:
            write_text(path, level_text(level, opened.toml))
        session.note_level_saved(path, Choices())
    return path


def _adds_nothing(choices: Choices) -> bool:
    """Whether the command line adds nothing that a file could hold. A user's own learner unsets `learner`."""
    return not (choices.start or choices.goals or choices.legend) and dict(choices.settings) in ({}, {"learner": None})


def _level_to_save(session: AnySession) -> Level:
    """Return the level with the sliders' values, unless those are the answer to its own challenge."""
    design = session.design
    return without_added_learners(design if design.settings.challenge else with_settings(design, session.tweaks()))


def _edited_file(session: AnySession) -> Overwrite | None:
    """Return the level's own file with the edits applied, or None if it cannot hold them."""
    opened = session.opened
    if not opened.path or opened.saved_run or not catalogue.version_of(opened.path):
        return None
    try:
        with blaming(opened.path), opened.path.open("rb") as file:
            data = read_limited(file)
    except InputError:
        return None
    is_toml = opened.path.suffix.lower() == ".toml"
    choices, before = replace(session.options.choices, learners=()), without_added_learners(opened.level)
    return with_edits(data, is_toml, choices, before, _level_to_save(session))
