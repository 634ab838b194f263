"""Read and write the members of a save's zip. An array is read only after its shape has been checked."""

import zipfile
from typing import IO, Any

import numpy as np

from ..sim.engine.state import Array
from .files import read_limited

HEADER = "critterlab.json"
_CHUNK = 2**22
_LARGEST_RECORD = 1024


def read_bytes(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as stream:
        return read_limited(stream)  # type: ignore[arg-type]


def write_array(archive: zipfile.ZipFile, name: str, array: Array) -> None:
    member = zipfile.ZipInfo(f"{name}.npy")
    if array.nbytes < _CHUNK or array.dtype.kind != "f":  # large arrays of weights are slow to squeeze, for nothing
        member.compress_type = zipfile.ZIP_DEFLATED
    with archive.open(member, "w", force_zip64=True) as stream:
        np.lib.format.write_array(stream, array, version=(1, 0), allow_pickle=False)


def fits(archive: zipfile.ZipFile, name: str, array: Array) -> bool:
    """Return whether the zip has a member of that name, with the array's shape and type."""
    if f"{name}.npy" not in archive.namelist():
        return False
    with archive.open(f"{name}.npy") as stream:
        shape, dtype = _read_header(stream)
    return shape == array.shape and dtype.descr == array.dtype.descr


def fill(archive: zipfile.ZipFile, name: str, array: Array) -> None:
    """Read a member into an array, a little at a time, so that a large one is not held twice."""
    if not fits(archive, name, array):
        raise ValueError(f"{name} is missing, or has the wrong shape or type")
    with archive.open(f"{name}.npy") as stream:
        _read_header(stream)
        target = array.reshape(-1).view(np.uint8)
        for offset in range(0, len(target), _CHUNK):
            part = target[offset : offset + _CHUNK]
            part[:] = np.frombuffer(stream.read(len(part)), np.uint8).reshape(part.shape)
        if stream.read(1):
            raise ValueError(f"{name} is too long")


def read_array(archive: zipfile.ZipFile, name: str, shape: tuple[int, ...]) -> Array:
    """Read a member of a known shape, whatever type of numbers it holds."""
    with archive.open(f"{name}.npy") as stream:
        _, dtype = _read_header(stream)
    if dtype.hasobject or dtype.itemsize > _LARGEST_RECORD:
        raise ValueError(f"{name} has the wrong shape or type")
    array = np.zeros(shape, dtype)
    fill(archive, name, array)
    return array


def copy_fields(source: Any, target: Any) -> None:
    """Copy the fields that two arrays of records have in common."""
    for name in set(source.dtype.names) & set(target.dtype.names):
        target[name] = source[name]


def _read_header(stream: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    np.lib.format.read_magic(stream)
    shape, by_columns, dtype = np.lib.format.read_array_header_1_0(stream)
    if by_columns:
        raise ValueError("an array is stored by columns")
    return shape, dtype
