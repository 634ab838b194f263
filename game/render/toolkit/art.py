"""Makes sprites, shapes and text images at the exact size that they are shown, and caches them."""

import io
from bisect import bisect_right
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pygame

from ... import folders
from . import fonts
from .theme import TEXT, Colour

_FAST_FORMAT = pygame.Surface((1, 1), pygame.SRCALPHA)  # its byte order is the quickest to blit


def css(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


@lru_cache(maxsize=2048)
def vector(shapes: str, width: int, height: int) -> pygame.Surface:
    """Render SVG shapes, given in pixel coordinates, with smooth edges."""
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{max(1, width)}" height="{max(1, height)}">{shapes}</svg>'
    return pygame.image.load(io.BytesIO(svg.encode()), "shape.svg").convert(_FAST_FORMAT)


@cache
def _shapes_of(name: str) -> str:
    svg = (folders.ASSETS / f"{name}.svg").read_text(encoding="utf-8")
    return svg[svg.index(">") + 1 : svg.rindex("<")]


@lru_cache(maxsize=2048)
def sprite(name: str, size: int, colour: Colour = TEXT, angle: int = 0, opacity: float = 1) -> pygame.Surface:
    """Render an SVG file from assets/, turned clockwise by `angle` degrees."""
    shapes = _shapes_of(name).replace("currentColor", css(colour))
    image = vector(f'<g transform="scale({size / 100}) rotate({angle} 50 50)">{shapes}</g>', size, size).copy()
    image.set_alpha(round(255 * opacity))
    return image


@lru_cache(maxsize=2048)
def rounded(width: int, height: int, radius: float, colour: Colour, stroke: float = 0) -> pygame.Surface:
    """Render a rectangle with rounded corners: filled, or only its outline if `stroke` is given."""
    paint = f'fill="none" stroke="{css(colour)}" stroke-width="{stroke}"' if stroke else f'fill="{css(colour)}"'
    radius = max(0, min(radius, width / 2, height / 2) - stroke / 2)
    size = f'width="{width - stroke}" height="{height - stroke}"'
    return vector(f'<rect x="{stroke / 2}" y="{stroke / 2}" {size} rx="{radius}" {paint}/>', width, height)


def circle(size: int, colour: Colour, stroke: float = 0) -> pygame.Surface:
    return rounded(size, size, size / 2, colour, stroke)


@lru_cache(maxsize=4096)
def lettering(text: str, face: str, pixels: int, colour: Colour) -> pygame.Surface:
    return fonts.render(text, face, pixels, colour)


def plain(text: str) -> str:
    """Turn any text into one line that a font can draw."""
    text = text[:600]
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


@lru_cache(maxsize=1024)
def shortened(text: str, face: str, pixels: int, width: int) -> str:
    """Cut the text to fit `width`, ending it with an ellipsis."""
    if fonts.width(text, face, pixels) <= width:
        return text
    fits = bisect_right(range(1, len(text)), width, key=lambda length: fonts.width(text[:length] + "…", face, pixels))
    return text[:fits].rstrip() + "…" if fits else ""


@lru_cache(maxsize=256)
def wrapped(text: str, face: str, pixels: int, width: int) -> tuple[str, ...]:
    """Break the text into lines that fit `width`."""
    lines = []
    for paragraph in text[:4000].strip().split("\n"):
        line = ""
        for word in map(plain, paragraph.split()):
            if line and fonts.width(f"{line} {word}", face, pixels) > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}".lstrip()
            while len(line) > 2 and fonts.width(line, face, pixels) > width:  # a long path, or Japanese
                cut = max(1, len(shortened(line, face, pixels, width)) - 1)
                lines.append(line[:cut])
                line = line[cut:]
        lines.append(line)
    return tuple(lines)


def stamp(surface: pygame.Surface, image: pygame.Surface, centre: Any) -> None:
    surface.blit(image, image.get_rect(center=centre))


def packed(colours: Any) -> Any:
    """Pack an array of (red, green, blue) colours into 32-bit pixels."""
    return (np.asarray(colours, np.uint32) << np.array([16, 8, 0], np.uint32)).sum(axis=-1, dtype=np.uint32)


def paint_pixels(surface: pygame.Surface, pixels: Any, area: pygame.Rect) -> None:
    """Draw a (rows, columns) array of packed pixels, stretched to fill `area`."""
    image = pygame.Surface(pixels.shape[::-1], 0, 32)
    pygame.surfarray.pixels2d(image).T[:] = pixels
    surface.blit(pygame.transform.scale(image, area.size), area)
