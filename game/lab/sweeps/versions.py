"""Tell whether two runs came from the same code: the game's, and the files that a user's learner imports."""

import ast
import importlib
import site
import sys
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ... import version
from ...errors import InputError
from ...sim.level import Level
from ...sim.start import start
from ..own_code.learners import OwnLearner
from .plan import Sweep, short_hash

_lock = threading.Lock()
_loaded_version = ""  # of the code that this process last loaded
_loaded_files: set[Path] = set()


def load_version(sweep: Sweep) -> str:
    """Load the learner's files as they are now, and name the code that this process will run."""
    global _loaded_version, _loaded_files
    # A cluster's worker outlives a sweep, and would go on using the files as they were.
    for name, file in _modules().items() if _loaded_files else ():
        if file in _loaded_files:
            del sys.modules[name]
    importlib.invalidate_caches()
    _loaded_files = {file for learner in sweep.own_learners for file in _imported_files(learner, sweep.level)}
    hashes = sorted(version.hash_of_sources([file]) for file in _loaded_files)  # paths differ between machines
    hashes += [short_hash("f", learner.source) for _, learner in sorted(sweep.varied_learners.items())]
    _loaded_version = short_hash("v", (version.code_version(), hashes))
    return _loaded_version


def require_version(sweep: Sweep, wanted: str) -> None:
    with _lock:
        if _loaded_version != wanted and load_version(sweep) != wanted:
            raise InputError("it has another version of Critter Lab, or of a file that your learner imports")


def _imported_files(learner: OwnLearner, level: Level) -> set[Path]:
    """The user's own files. Installed libraries are left out."""
    # Starting a run shows what is imported at once, however that is done.
    before = _modules()
    with suppress(InputError):  # each run will report it
        start(level, replace(learner))
    found = {file for name, file in _modules().items() if name not in before and _is_users(file)}

    # Reading the code shows what a function may import later.
    folder = Path(learner.path).resolve().parent
    unread = [*found, *_files_named_in(learner.source, folder)]
    found = set()
    while unread:
        file = unread.pop()
        if file not in found:
            found.add(file)
            unread += _files_named_in(file.read_bytes(), file.parent)
    return found


def _files_named_in(source: str | bytes, folder: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return
    for node in ast.walk(tree):
        folders = [Path(entry) for entry in sys.path]
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
            if node.level:
                folders = [folder.joinpath(*[".."] * (node.level - 1))]
        else:
            continue
        for name in names:
            yield from _files_of(name, folders)


def _files_of(dotted_name: str, folders: list[Path]) -> Iterator[Path]:
    """Importing `a.b` runs both `a` and `b`."""
    for place in folders:
        for part in dotted_name.split("."):
            place = place / part
            for file in (place.with_name(f"{part}.py"), place / "__init__.py"):
                if _is_users(file := file.resolve()):
                    yield file


def _modules() -> dict[str, Path]:
    files = {name: getattr(module, "__dict__", {}).get("__file__") for name, module in list(sys.modules.items())}
    # The learner's own file is not read from the disk: its text travels with the sweep.
    return {name: Path(file).resolve() for name, file in files.items() if file and name != "own_learner"}


def _is_users(file: Path) -> bool:
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    folders = [Path(version.__file__).parent, *map(Path, libraries)]
    return file.is_file() and not any(file.is_relative_to(folder.resolve()) for folder in folders)
