"""A CSV belongs to the level that made it. Where a bundled level has been rewritten since, its old file is kept."""

from dataclasses import replace
from pathlib import Path

from ...errors import InputError
from ...levels.files import blaming, to_text
from ...levels.loading import bundled, open_level
from ...levels.opened import Choices
from . import format_1
from .plan import Sweep

_EARLIER = Path(__file__).with_name("earlier_levels")  # NAME-VERSION.toml, after the last version that had it


def earlier_edition(sweep: Sweep, level_path: Path | None, choices: Choices, csv: Path) -> tuple[Sweep, str] | None:
    """If the CSV is of this sweep on an earlier edition of its level: that sweep, and the edition's version."""
    if not (level_path and csv.is_file() and level_path.resolve() in bundled().values()):
        return None
    for path in sorted(_EARLIER.glob(f"{level_path.stem}-*.toml")):
        try:
            earlier = replace(sweep, level=open_level(path, choices).level)
            with blaming(csv):
                text = to_text(csv.read_bytes()).lower()
        except InputError:  # the choices do not fit that edition, or the file is no CSV
            continue
        if earlier.setup() in text or format_1.setup_of(earlier) in text:
            return earlier, path.stem.rpartition("-")[2]
    return None
