"""Writes PNG, GIF and MP4 files. A file is replaced only by a whole one, and a failure is an InputError."""

import subprocess
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from ...errors import InputError, optional
from ...levels.files import atomic_write

_TRANSPARENT = 255  # the last of a GIF frame's 256 colours
_KEEP_LAST_FRAME = 1  # GIF's "disposal": draw each frame over the one before
_END_OF_GIF = b";"


def write_png(path: Path, picture: pygame.Surface) -> None:
    # pygame.image.save says nothing when the disk is full.
    image = Image.frombytes("RGB", picture.get_size(), pygame.image.tobytes(picture, "RGB"))
    with atomic_write(path) as draft:
        image.save(draft, "PNG")


def write_gif(path: Path, size: tuple[int, int], pictures: Iterable[pygame.Surface], per_second: int) -> None:
    """Write a GIF one frame at a time, because Pillow's `save_all` holds every frame in memory."""
    header, _ = GifImagePlugin.getheader(Image.new("P", size), info={"loop": 0})
    with atomic_write(path) as draft, draft.open("wb") as file:
        file.writelines(header)
        before = None
        for picture in pictures:
            pixels = np.frombuffer(pygame.image.tobytes(picture, "RGBX"), np.uint32).reshape(size[1], size[0])
            changed = np.ones(pixels.shape, bool) if before is None else pixels != before
            file.writelines(_gif_frame(pixels, changed, 1000 // per_second))
            before = pixels
        file.write(_END_OF_GIF)


def _gif_frame(pixels: NDArray[np.uint32], changed: NDArray[np.bool_], milliseconds: int) -> list[bytes]:
    """Encode only the pixels that changed, which keeps the file small and flat colours steady."""
    if not changed.any():
        changed[0, 0] = True  # a frame cannot be empty
    new_pixels = pixels[changed]
    strip = Image.frombytes("RGB", (len(new_pixels), 1), new_pixels.tobytes(), "raw", "RGBX")
    strip = strip.quantize(_TRANSPARENT, Image.Quantize.MEDIANCUT)
    colour_numbers = np.full(pixels.shape, _TRANSPARENT, np.uint8)
    colour_numbers[changed] = np.asarray(strip)[0]

    left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
    frame = Image.fromarray(colour_numbers[top:bottom, left:right])
    frame.putpalette(bytes(strip.getpalette() or ()).ljust(3 * 256, b"\0"))
    return GifImagePlugin.getdata(
        frame,
        (left, top),
        duration=milliseconds,
        transparency=_TRANSPARENT,
        disposal=_KEEP_LAST_FRAME,
        include_color_table=True,
    )


def find_ffmpeg() -> str:
    try:
        return optional("imageio_ffmpeg", "record").get_ffmpeg_exe()
    except RuntimeError as error:
        raise InputError(f"an MP4 needs ffmpeg: {error}") from None


def write_mp4(path: Path, size: tuple[int, int], pictures: Iterable[pygame.Surface], per_second: int) -> None:
    """Pipe the frames to ffmpeg directly, because imageio-ffmpeg's writer does not report a failure."""
    source = f"-f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {per_second} -i -"
    encoding = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -crf 15"  # H.264 needs even sides
    command = [find_ffmpeg(), "-y", "-v", "error", "-xerror", *source.split(), *encoding.split()]
    with atomic_write(path) as draft:
        # With Python's signals left as they are, a file that is too large gets a message and not a core dump.
        ffmpeg = subprocess.Popen(
            [*command, draft], stdin=subprocess.PIPE, stderr=subprocess.PIPE, restore_signals=False
        )
        assert ffmpeg.stdin is not None
        took_every_frame = True
        try:
            ffmpeg.stdin.writelines(pygame.image.tobytes(picture, "RGB") for picture in pictures)
        except BrokenPipeError:
            took_every_frame = False
        except BaseException:
            ffmpeg.kill()
            raise
        finally:
            complaints = ffmpeg.communicate()[1].decode(errors="replace").strip().splitlines()
        if ffmpeg.returncode or complaints or not took_every_frame:
            reason = complaints[0] if complaints else f"it stopped with status {ffmpeg.returncode}"
            raise InputError(f"ffmpeg failed: {reason}")
