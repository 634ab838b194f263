"""A whole run in one file: a zip of a JSON header and NumPy arrays, with no pickle."""

from .reading import SAVE_MAGIC, about_save, load_run
from .writing import OtherSave, check_can_save, check_is_savable, save_run

__all__ = ["SAVE_MAGIC", "OtherSave", "about_save", "check_can_save", "check_is_savable", "load_run", "save_run"]
