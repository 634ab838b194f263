"""Sprites and lettering, drawn at the exact size they are shown and then kept."""

import io
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pygame

from ... import folders
from . import fonts
from .theme import TEXT, Colour


def css(colour: Colour) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour)


@lru_cache(maxsize=2048)
def vector(shapes: str, width: int, height: int) -> pygame.Surface:
    """SVG shapes in pixel coordinates, with smooth edges."""
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{max(1, width)}" height="{max(1, height)}">{shapes}</svg>'
    drawn = pygame.image.load(io.BytesIO(svg.encode()), "shape.svg")
    return drawn.convert(_with_alpha())  # the byte order that blits fastest


@cache
def _with_alpha() -> pygame.Surface:
    return pygame.Surface((1, 1), pygame.SRCALPHA)


@cache
def _shapes_of(name: str) -> str:
    svg = (folders.ASSETS / f"{name}.svg").read_text(encoding="utf-8")
    return svg[svg.index(">") + 1 : svg.rindex("<")]


@lru_cache(maxsize=2048)
def sprite(name: str, size: int, colour: Colour = TEXT, angle: int = 0, opacity: float = 1) -> pygame.Surface:
    """A picture from assets/, turned clockwise by `angle` degrees."""
    shapes = _shapes_of(name).replace("currentColor", css(colour))
    turned = f'<g transform="scale({size / 100}) rotate({angle} 50 50)">{shapes}</g>'
    if opacity == 1:
        return vector(turned, size, size)
    faded = vector(turned, size, size).copy()
    faded.set_alpha(round(255 * opacity))
    return faded


@lru_cache(maxsize=2048)
def rounded(width: int, height: int, radius: float, colour: Colour, stroke: float = 0) -> pygame.Surface:
    paint = f'fill="none" stroke="{css(colour)}" stroke-width="{stroke}"' if stroke else f'fill="{css(colour)}"'
    radius = max(0, min(radius, width / 2, height / 2) - stroke / 2)
    size = f'width="{width - stroke}" height="{height - stroke}"'
    return vector(f'<rect x="{stroke / 2}" y="{stroke / 2}" {size} rx="{radius}" {paint}/>', width, height)


def wash(size: int, colour: Colour, opacity: float) -> pygame.Surface:
    """A square that tints what is under it."""
    return vector(f'<rect width="{size}" height="{size}" fill="{css(colour)}" opacity="{opacity}"/>', size, size)


@lru_cache(maxsize=4096)
def lettering(text: str, face: str, pixels: int, colour: Colour) -> pygame.Surface:
    return fonts.render(text, face, pixels, colour)


def plain(text: str) -> str:
    """One line that a font can draw, whatever a level's author wrote."""
    text = text[:600]
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


@lru_cache(maxsize=1024)
def shortened(text: str, face: str, pixels: int, width: int) -> str:
    if fonts.width(text, face, pixels) <= width:
        return text
    fits, too_long = 0, len(text)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if fonts.width(text[:middle] + "…", face, pixels) <= width:
            fits = middle
        else:
            too_long = middle
    return text[:fits].rstrip() + "…" if fits else ""


@lru_cache(maxsize=256)
def wrapped(text: str, face: str, pixels: int, width: int) -> tuple[str, ...]:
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
    """(..., 3) colours as 32-bit pixels."""
    return (np.asarray(colours, np.uint32) << np.array([16, 8, 0], np.uint32)).sum(axis=-1, dtype=np.uint32)


def picture(pixels: Any) -> pygame.Surface:
    """A surface from (rows, columns) of packed pixels."""
    surface = pygame.Surface(pixels.shape[::-1], 0, 32)
    pygame.surfarray.pixels2d(surface).T[:] = pixels
    return surface
