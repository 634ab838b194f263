"""When the window may stop drawing: nothing is being worked on, and the picture has stopped changing.

The picture itself is compared, so an animation needs no code of its own to be played to its end.
"""

import zlib

import pygame

CHECK_SECONDS = 0.4


class Resting:
    def __init__(self) -> None:
        self.is_resting = False
        self._checksum: int | None = None
        self._unchecked_seconds = 0.0

    def wake(self) -> None:
        self.is_resting, self._checksum, self._unchecked_seconds = False, None, 0.0

    def note_frame(self, surface: pygame.Surface, seconds: float) -> None:
        self._unchecked_seconds += seconds
        if self._unchecked_seconds >= CHECK_SECONDS:
            checksum = zlib.crc32(surface.get_buffer().raw)
            self.is_resting, self._checksum, self._unchecked_seconds = checksum == self._checksum, checksum, 0.0
