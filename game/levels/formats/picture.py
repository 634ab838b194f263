"""Mazes kept as PNG, BMP or GIF pictures, at any whole number of pixels to a cell."""

import io
import re
import struct
import warnings

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...sim.limits import MAX_COLOURS, MAX_PIXELS
from .symbol_grid import DARK, LIGHT, Grid, SymbolGrid, border_gaps, check_size, fills_border

MAGIC = re.compile(rb"\x89PNG|GIF8[79]a|BM....\0\0\0\0|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
_FORMATS = "PNG", "BMP", "GIF"
DARKEST_LIGHT, LIGHTEST_DARK = 200, 96  # for each of red, green and blue
_ADVICE = "Draw the maze in plain squares of one size, and save it as a PNG"


def read(data: bytes) -> SymbolGrid:
    """Return a picture's cells as a grid of `dark`, `light` and colour symbols."""
    pixels, notes = SymbolGrid.of_array(_decode(data), _symbol_for), []
    if inside := _inside_margin(~pixels.where([LIGHT])):
        pixels = pixels.part(*inside)
        notes.append("The light margin round the picture was left out.")
    side = _cell_side(pixels.cells)
    check_size(*pixels.cells[::side, ::side].shape)
    if side > 1:
        notes.append(f"A cell is {side} × {side} pixels.")
    return SymbolGrid(pixels.cells[::side, ::side], pixels.symbols, notes=notes)


def _decode(data: bytes) -> NDArray[np.uint32]:
    """Return each pixel's colour on a white background, as the number 0xRRGGBBAA."""
    from PIL import Image, ImageOps  # it is slow to import

    if data.startswith((b"\xff\xd8", b"RIFF")):
        raise InputError(f"this is a JPEG or WebP, which is for photographs and blurs a maze's cells. {_ADVICE}")
    too_large = f"the picture is larger than the limit of {MAX_PIXELS:,} pixels"
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=_FORMATS) as file:
            if file.width * file.height > MAX_PIXELS:
                raise InputError(too_large)
            if getattr(file, "is_animated", False):
                raise InputError("the picture is an animation: save just the frame that shows the maze")
            image = ImageOps.exif_transpose(file)
            if image.mode.startswith("I"):  # Pillow would clip 16-bit greys to 8 bits instead of scaling them
                greys = np.asarray(image)
                greys = np.where(greys == file.info.get("transparency"), 255, greys >> 8)
                image = Image.fromarray(greys.astype(np.uint8))
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    except Image.DecompressionBombError:
        raise InputError(too_large) from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, struct.error):
        raise InputError("the picture is damaged or cut short") from None
    if not image.getcolors(MAX_COLOURS):
        raise InputError(f"with over {MAX_COLOURS} colours, this is a photograph or a smoothed picture. {_ADVICE}")
    return np.asarray(image).view(">u4")[..., 0]


def _symbol_for(colour: int) -> str:
    red, green, blue, _ = colour.to_bytes(4)
    if min(red, green, blue) >= DARKEST_LIGHT:
        return LIGHT
    return DARK if max(red, green, blue) <= LIGHTEST_DARK else f"#{red:02x}{green:02x}{blue:02x}"


def _inside_margin(is_drawn: Grid) -> tuple[slice, slice] | None:
    """Return the maze's area if there is a margin outside its closed border, which the robot could walk around."""
    rows, columns = np.flatnonzero(is_drawn.any(axis=1)), np.flatnonzero(is_drawn.any(axis=0))
    if not rows.size:
        return None
    inside = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
    maze = is_drawn[inside]
    is_closed = fills_border(maze) and len(border_gaps(~maze)) <= 4 and maze.mean() < 0.8
    has_margin = maze.shape[0] < is_drawn.shape[0] and maze.shape[1] < is_drawn.shape[1]
    return inside if has_margin and is_closed else None


def _cell_side(pixels: NDArray[np.int32]) -> int:
    """Return the largest cell size, in pixels, that leaves every cell one colour."""
    heights, widths = _bands(pixels), _bands(pixels.T)
    side = int(np.gcd.reduce([*heights, *widths]))
    has_no_single_cell = min(*heights, *widths) > side or any(len(b) > 3 and min(b) > side for b in (heights, widths))
    if has_no_single_cell or (_alternate(heights) and _alternate(widths)):
        thin, thick = sorted({*heights, *widths})[:2]
        raise InputError(f"the picture's cells are uneven: some are {thin} pixels across, and some {thick}. {_ADVICE}")
    return side


def _bands(pixels: NDArray[np.int32]) -> list[int]:
    """Return the height of each run of identical rows."""
    edges = np.flatnonzero((pixels[1:] != pixels[:-1]).any(axis=1)) + 1
    return np.diff([0, *edges, len(pixels)]).tolist()


def _alternate(bands: list[int]) -> bool:
    """Return whether the bands go thin, thick, thin, thick, as the lines and passages of a drawn maze do."""
    thin, thick = sorted([bands[2:-1:2], bands[1:-1:2]], key=lambda each: min(each, default=0))
    return len(bands) >= 7 and max(thin) < min(thick) and max(thick) < 1.5 * min(thick)
