"""Compiled code, kept on disk so that only the first start is slow.

numba's own cache will not do: it misses a change to a function in another file, and runs a damaged file.
This one takes its place through numba's private interface, which is why requirements.txt caps numba's version.
"""

import hashlib
import os
import pickle
import shutil
import sys
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, serialize

from ...folders import user_cache
from ...version import hash_of_sources
from .compile_errors import has_users_kernels

VERSIONS_KEPT = 6
_MARKER = "writable"  # in each version's folder. It is written at every start, so it also dates the last use
_CHECKSUM_BYTES = 32
_RULES = Path(__file__).resolve().parent.parent
_other_sources: dict[Path, str] = {}  # files outside the rules that have kernels, and a hash of each


def note_source(filename: str) -> None:
    """Note a file outside the rules that has kernels, so that a change to it means compiling again."""
    if filename.startswith(os.fspath(_RULES)):
        return
    path = Path(filename)
    try:
        _other_sources[path] = hash_of_sources([path])
    except OSError:  # such as a notebook's cell: there is no telling next time whether it is the same
        _other_sources[path] = os.urandom(8).hex()


@cache
def cache_folder() -> Path:
    """Return the cache's folder for this version of the rules and of the compiler."""
    rules = hash_of_sources(sorted(_RULES.rglob("*.py")))
    version = rules, __name__, numba.__version__, sys.implementation.cache_tag, numba.config.BOUNDSCHECK
    folder = user_cache() / _short_hash(version)
    with suppress(OSError):  # with nowhere to write, every start compiles
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARKER).write_bytes(b"")
        _remove_old_versions(folder.parent)
    return folder


def is_writable() -> bool:
    return os.access(cache_folder() / _MARKER, os.W_OK) and os.access(cache_folder(), os.W_OK)


def _remove_old_versions(root: Path) -> None:
    markers = root.glob("[0-9a-f]" * 16 + f"/{_MARKER}")  # never a folder of the user's own
    for marker in sorted(markers, key=os.path.getmtime, reverse=True)[VERSIONS_KEPT:]:
        shutil.rmtree(marker.parent, ignore_errors=True)


def _short_hash(key: object) -> str:
    """Short, since Windows allows a path 260 characters."""
    return hashlib.sha256(repr(key).encode()).hexdigest()[:16]


class CodeCache(caching.NullCache):  # type: ignore[misc]
    """A file for each function, set of argument types and processor. It starts with a checksum of the rest."""

    def __init__(self, function: Any) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"
        self._is_ours = function.__code__.co_filename.startswith(os.fspath(_RULES))

    def _calls_others(self, signature: Any) -> bool:
        """Return whether the code may call kernels from outside the rules."""
        return not self._is_ours or any(map(has_users_kernels, signature))

    def path(self, signature: Any, codegen: Any) -> Path:
        types, processor = [_describe(kind) for kind in signature], codegen.magic_tuple()
        key = self._name, types, processor, sorted(_other_sources.values()) if self._calls_others(signature) else []
        return cache_folder() / f"{_short_hash(key)}.code"

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Load compiled code. If its file is missing or damaged, return None, which makes numba compile."""
        try:
            stored = self.path(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(code).digest():
            return None
        # Setting up all of numba takes a third of a start. Only code that allocates, or that is not ours, may need it.
        if self._calls_others(signature) or b"NRT_" in code:
            context.refresh()
        return compiler.CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds addresses that are good only in this process
            return
        code, path = serialize.dumps(compiled._reduce()), self.path(signature, compiled.codegen)
        draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
        with suppress(OSError):
            try:
                draft.write_bytes(hashlib.sha256(code).digest() + code)
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)


def _describe(kind: Any) -> Any:
    """numba's own name for a named tuple leaves out its module."""
    if isinstance(kind, numba.types.BaseTuple):
        owner = getattr(kind, "instance_class", tuple)
        return owner.__module__, owner.__qualname__, [_describe(part) for part in kind.types]
    if hasattr(kind, "item"):
        return "batch", _describe(kind.item)
    return str(kind)
