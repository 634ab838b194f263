"""Read and write files safely: within size limits, with errors that name the file, and never half written."""

import itertools
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from ..errors import InputError
from ..sim.limits import MAX_ARRAY_BYTES, MAX_LEVEL_BYTES
from .formats.lists import NPY_MAGIC


def read_limited(stream: BinaryIO) -> bytes:
    """Read a stream to its end, or raise an InputError if it is larger than a level may be."""
    data = stream.read(MAX_ARRAY_BYTES + 1)
    if len(data) > (MAX_ARRAY_BYTES if data.startswith(NPY_MAGIC) else MAX_LEVEL_BYTES):
        raise InputError(f"the file is larger than the limit of {MAX_LEVEL_BYTES // 2**20} MB for a level")
    return data


def to_text(data: bytes) -> str:
    """Decode a file, and make its line ends and spaces plain."""
    # A drawing looks like noise to the detector, so no amount of it may count against an encoding.
    # Left to itself, it would also take a short text in UTF-8 for Windows-1252.
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1000)
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError("this is not a text file in UTF-8, UTF-16 or Windows-1252, nor a picture, array, maze or save")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return re.sub("[\u200b\ufeff\x1a]", "", re.sub("[\xa0\u2007\u202f]", " ", text))


@contextmanager
def prefix_errors(source: object) -> Iterator[None]:
    """Put the name of `source` in front of any InputError or OSError, which becomes an InputError."""
    try:
        yield
    except InputError as error:
        error.args = (f"{source}: {error}",)  # the error keeps its class, which callers may test
        raise
    except OSError as error:
        raise InputError(f"{source}: {error.strerror or error}") from None


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """Yield a temporary file to write, which replaces `path` only once it is complete and on the disk."""
    with prefix_errors(f"cannot write {path}"):
        path = path.resolve()
        draft = path.with_name(f".{path.stem[:100]}.{os.getpid()}.draft{path.suffix}")
        try:
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            os.replace(draft, path)
        finally:
            with suppress(OSError):
                draft.unlink()


def check_writable(path: Path) -> None:
    """Raise an InputError if `path` cannot be written. Call it before long work. It changes nothing on the disk."""
    with prefix_errors(f"cannot write {path}"):
        if path.is_dir():
            raise InputError("it is a folder")
        if not os.access(path.resolve().parent, os.W_OK):
            raise InputError("its folder is missing or read-only")
        try:
            if path.is_file():
                path.open("r+b").close()
        except PermissionError:  # Windows reports both causes in the same way
            raise InputError("it is read-only, or open in another program such as Excel") from None


@contextmanager
def new_file(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    """Yield a new, numbered file in `folder`, so that nothing is overwritten. It is removed if the writing fails."""
    with prefix_errors(f"cannot write in {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        for number in itertools.count(1):
            path = folder / f"{re.sub(r'-[0-9]+$', '', stem)}-{number}{suffix}"
            with suppress(FileExistsError):
                path.touch(exist_ok=False)
                break
    try:
        yield path
    except BaseException:
        path.unlink(missing_ok=True)
        raise


def write_text(path: Path, text: str) -> None:
    """Replace a file with UTF-8 text, all at once."""
    with atomic_write(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
