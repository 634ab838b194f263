"""The player's own critter, which is kept in their data folder."""

from ... import folders
from ...levels.critter_file import tidy_name
from ...levels.files import prefix_errors, write_text

NAME_FILE = "critter-name.txt"


def own_critter_name() -> str:
    """Return the name that the player gave their critter, or "" until they have given one."""
    try:
        return tidy_name((folders.user_data() / NAME_FILE).read_text("utf-8-sig", "replace"))
    except OSError:
        return ""


def name_own_critter(name: str) -> None:
    with prefix_errors(folders.user_data()):
        folders.user_data().mkdir(parents=True, exist_ok=True)
    write_text(folders.user_data() / NAME_FILE, tidy_name(name))
