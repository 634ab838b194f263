"""Identify a version of the game by hashing its code, since a checkout's version number seldom changes."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def hash_of_sources(paths: Iterable[Path]) -> str:
    """Hash the contents of files. Line ends are ignored, so a Windows checkout matches any other."""
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


@cache
def code_version() -> str:
    """Return a hash of the code that decides a run's results: the rules, and the code that starts and ends a run."""
    sources = [*(_PACKAGE / "sim").rglob("*.py"), *(_PACKAGE / "lab").rglob("*.py")]
    return hash_of_sources(sorted(sources, key=Path.as_posix))
