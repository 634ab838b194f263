"""A few soft sounds, synthesised with NumPy. Without a sound device the game stays silent."""

from functools import cached_property

import numpy as np
import pygame
from numpy.typing import NDArray

RATE, VOLUME, NOTE_SECONDS = 44_100, 0.12, 0.3
# For each sound: the seconds from one note to the next, and the notes, in semitones above middle C.
TUNES = {
    "meal": (0.06, (12, 19)),
    "bump": (0, (-10,)),
    "fall": (0.07, (7, 3, -2, -8)),
    "flag": (0.08, (7, 12, 16)),
    "win": (0.13, (0, 4, 7, 12, 16)),
    "loss": (0.2, (2, -1, -5)),
}


def synthesise(name: str) -> NDArray[np.int16]:
    """Return a sound's samples. Each note is a sine wave that rises quickly and fades away, like a small bell."""
    gap, notes = TUNES[name]
    time = np.arange(round(NOTE_SECONDS * RATE)) / RATE
    loudness = np.minimum(1, time / 0.008) * (1 - time / NOTE_SECONDS) ** 3
    samples = np.zeros(len(time) + round(gap * RATE) * len(notes))
    for place, note in enumerate(notes):
        frequency = 261.63 * 2 ** (note / 12)
        samples[round(gap * RATE) * place :][: len(time)] += loudness * np.sin(2 * np.pi * frequency * time)
    return (samples * VOLUME * 2**15).astype(np.int16)


class Speaker:
    def __init__(self) -> None:
        self._causes: dict[str, object] = {}  # of each sound, when it was last asked for

    @cached_property
    def _sounds(self) -> dict[str, pygame.mixer.Sound]:
        """The device is opened for the first sound, so a muted game never opens it."""
        try:
            pygame.mixer.init(RATE, -16, 1, allowedchanges=0)
        except pygame.error:
            return {}
        return {name: pygame.mixer.Sound(buffer=synthesise(name).tobytes()) for name in TUNES}

    def play(self, name: str, cause: object) -> None:
        """Play a sound, unless it has just been played for the same cause."""
        if name and self._causes.get(name) != cause and name in self._sounds:
            self._sounds[name].play()
        self._causes[name] = cause
