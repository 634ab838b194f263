"""A plot's file. It carries the name of its experiment, so that only the same one replaces it unasked."""

import re
from pathlib import Path
from typing import Any

from ...errors import InputError, optional
from ...levels.files import blaming, check_writable, replacing
from .results import Results

# For each format, a field of its metadata that is stored as plain text.
_TEXT_FIELDS = {".png": "Description", ".svg": "Description", ".pdf": "Subject"}


def check_can_plot(path: Path) -> None:
    if path.suffix.lower() not in _TEXT_FIELDS:
        raise InputError(f"cannot plot to {path}: end its name with {', '.join(_TEXT_FIELDS)}")
    check_writable(path)
    optional("matplotlib.figure", "plot")


def check_is_ours(path: Path, results: Results) -> None:
    """A plot is ours to renew if it has our setup, and we have its first and last runs."""
    if not path.exists():
        return
    with blaming(path):
        label = re.search(rb"critterlab-sweep-(\w+)-(\w+)-(\w+)-end", path.read_bytes())
    if label:
        setup, *ends = (part.decode() for part in label.groups())
        if setup == results.setup and all(name in results.cases or name in results.rows for name in ends):
            return
    raise InputError(f"{path} is not this sweep's plot: choose another --plot, or add --overwrite")


def save(figure: Any, path: Path, results: Results) -> None:
    names = list(results.cases)
    label = f"critterlab-sweep-{results.setup}-{names[0]}-{names[-1]}-end"
    suffix = path.suffix.lower()
    with replacing(path) as draft:
        figure.savefig(draft, format=suffix[1:], metadata={_TEXT_FIELDS[suffix]: label})
