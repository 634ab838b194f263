"""Find out who handed in which files, and write a class's results as a CSV gradebook."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError
from ...levels.files import check_writable, prefix_errors, write_text
from ..own_code.learners import OwnLearner
from ..sweeps.results import cell_text, csv_text

_SKIPPED_NAMES = re.compile(r"\..*|__pycache__|__MACOSX|site-packages|__init__\.py")
_GRADED = re.compile(r"def (learn|value_iteration|policy_iteration)")
_HELPER_NAMES = re.compile(r"util(s|ities)?|helpers?|common|conftest|setup|test_.*", re.IGNORECASE)


class Submission(NamedTuple):
    student: str
    file: Path  # or the student's folder, if it holds nothing to grade


def find_files(paths: Iterable[str | Path], suffix: str) -> dict[Path, list[Path]]:
    """Group files by the student's folder, which is directly inside a named one. Any other file is its own group."""
    groups: dict[Path, list[Path]] = {}
    seen: set[Path] = set()
    for path in map(Path, paths):
        with prefix_errors(path):
            inside = sorted(path.iterdir()) if path.is_dir() else []
            for entry in [each for each in inside if _is_wanted(each, suffix)] or [path]:
                files = {_absolute(file): file for file in (_walk(entry, suffix) if entry.is_dir() else [entry])}
                if not files or files.keys() - seen:
                    groups[_absolute(entry)] = [file for key, file in sorted(files.items()) if key not in seen]
                seen |= files.keys()
    if not seen:
        raise InputError(f"there is no {suffix} file in {', '.join(map(str, paths))}")
    return groups


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _is_wanted(path: Path, suffix: str) -> bool:
    return not _SKIPPED_NAMES.fullmatch(path.name) and (path.suffix.lower() == suffix or path.is_dir())


def _walk(top: Path, suffix: str) -> Iterator[Path]:
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if not _SKIPPED_NAMES.fullmatch(name)]
        yield from (Path(folder, name) for name in names if _is_wanted(Path(folder, name), suffix))


def original_of(file: Path) -> Path:
    """Return the file that a name such as `agent (1).py` or `agent - Copy.py` is a copy of."""
    return file.with_name(re.sub(r"(?i)(?<=\S)( ?\(\d+\)|( -)? copy)+$", "", file.stem) + file.suffix)


def files_in(paths: Iterable[str | Path]) -> list[Submission]:
    """Find the learners to grade, leaving out helpers and exact copies, and name the student of each."""
    groups = find_files(list(paths), ".py")
    sources = {file: "" for files in groups.values() for file in files}
    for file in sources:
        with suppress(InputError):  # grading the file will report it
            sources[file] = OwnLearner.read(file).source
    imports = {file: re.findall(r"(?m)^\s*(?:from|import) (.*)", text) for file, text in sources.items()}
    imported = {(file.parent, name) for file, lines in imports.items() for name in re.findall(r"\w+", " ".join(lines))}

    def is_graded(file: Path, group: list[Path]) -> bool:
        if _GRADED.search(sources[file]) or len(sources) == 1:
            return original_of(file) == file or sources.get(original_of(file)) != sources[file]
        is_script = "class " not in sources[file] and any(_GRADED.search(sources[other]) for other in group)
        return not (is_script or _HELPER_NAMES.fullmatch(file.stem) or (file.parent, file.stem) in imported)

    kept = {owner: [file for file in files if is_graded(file, files)] for owner, files in groups.items()}
    kept = {owner: files for owner, files in kept.items() if files or owner.is_dir()}
    if not kept:
        raise InputError("those files are all helpers: none of them has a learn method")
    names = student_names(list(kept))
    return [Submission(names[owner], file) for owner, files in kept.items() for file in files or [owner]]


def student_names(owners: list[Path]) -> dict[Path, str]:
    """Name each student's folder or file. A file that is alone in its folder takes the folder's name."""
    inside = Counter(folder for owner in owners for folder in owner.parents)
    places = [
        owner if owner.is_dir() else owner.parent if inside[owner.parent] == 1 < len(owners) else owner.with_suffix("")
        for owner in owners
    ]
    # Two with the same name are never merged: each is named by its whole path.
    uses = Counter(place.name for place in places)
    return {owner: each.name if uses[each.name] == 1 else str(each) for owner, each in zip(owners, places, strict=True)}


def check_can_replace(path: Path, beginnings: tuple[str, ...], overwrite: bool) -> None:
    """Refuse to replace anything but an earlier report, such as a class list or grades with a column added."""
    check_writable(path)
    with prefix_errors(path):
        held = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
    if held and not (overwrite or held.startswith(beginnings)):
        raise InputError(f"{path} holds something other than grades: choose another name, or add --overwrite")


def write_gradebook(path: Path, columns: list[str], rows: Iterable[dict[str, Any]]) -> None:
    """Write rows as CSV. Excel needs the byte order mark to read the file as UTF-8."""

    def cell(value: object) -> str:
        return cell_text("".join(each if each.isprintable() else " " for each in ("" if value is None else str(value))))

    cells = [{column: cell(row.get(column)) for column in columns} for row in rows]
    write_text(path, "\ufeff" + csv_text(columns, cells, with_header=True))
