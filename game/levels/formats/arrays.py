"""NumPy's `.npy` files, and the arrays and lists that a program passes in place of a file."""

import io
import math
import tokenize
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ...errors import InputError
from .characters import check_size
from .symbol_grid import SymbolGrid

MAGIC = npy.MAGIC_PREFIX


def load(data: bytes) -> NDArray[Any]:
    """The header is checked first, so that no pickle is opened and nothing large is allocated."""
    file = io.BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers from Python 2
            read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
            shape, _, kind = read_header(file)
            if kind.hasobject:
                raise InputError("the array holds Python objects, which could run code: save it with dtype=int or str")
            _check(shape, kind)
            if math.prod(shape) * kind.itemsize > len(data) - file.tell():
                raise InputError("the array is cut short: save it again")
            array = np.load(io.BytesIO(data), allow_pickle=False)
            if kind.kind == "U":
                array.tobytes().decode("utf-32-be" if kind.byteorder == ">" else "utf-32-le")  # NumPy trusts it
            return array
    except (ValueError, TypeError, SyntaxError, OverflowError, tokenize.TokenError):
        raise InputError("this is a damaged .npy file: save it again with np.save") from None


def _check(shape: tuple[int, ...], kind: np.dtype[Any]) -> None:
    is_rows_of_text = len(shape) == 1 and kind.kind in "SU"
    if len(shape) != 2 and not is_rows_of_text:
        raise InputError(f"the array has the shape {shape}, but a maze has two dimensions: rows and columns")
    if kind.kind not in "biufSU":
        raise InputError(f"the array holds {kind}, but a maze's cells are numbers or letters")
    if min(shape) < 1:
        raise InputError("there is nothing in it")
    check_size(shape[0], shape[-1])


def read(rows: object) -> SymbolGrid | list[str]:
    """A grid, or its lines if each row is one piece of text."""
    if not isinstance(rows, Sequence) and hasattr(rows, "__array__"):
        array = np.asarray(rows)
        if array.dtype.hasobject or array.ndim == 1:
            rows = array.tolist()
        else:
            _check(array.shape, array.dtype)
            return SymbolGrid.of_array(array)
    if not isinstance(rows, Sequence) or isinstance(rows, str | bytes):
        raise InputError(f"a level is a name, a path, a list of rows or an array, not {type(rows).__name__}")
    if not rows:
        raise InputError("there is nothing in it")
    if all(isinstance(row, str | bytes) for row in rows):
        return [_text(row).rstrip("\r\n") for row in rows]
    return SymbolGrid.of_words((f"row {number}", _cells(number, row)) for number, row in enumerate(rows))


def _cells(number: int, row: object) -> list[str]:
    if not isinstance(row, Sequence | np.ndarray) or getattr(row, "ndim", 1) != 1:
        raise InputError(f"row {number} is {str(row)[:40]}, but each row must be a string or a list of cells")
    check_size(0, len(row))
    return list(_text(row)) if isinstance(row, str | bytes) else [_text(cell) for cell in row]


def _text(value: object) -> str:
    """Gymnasium keeps its maps as bytes."""
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)
