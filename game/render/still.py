"""Makes pictures and short animations of a run's board, for notebooks and environments, without a window."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image

from ..errors import InputError
from ..levels.files import atomic_write
from ..sim.critters.run import WorldRun
from ..sim.maze.answers import QUICKLY_SOLVED
from ..sim.maze.run import MazeRun
from ..sim.simulation import Simulation
from ..sim.tasks.run import TaskRun
from .critters.hex_board import world_camera
from .critters.world_overlays import draw_animals, draw_meadow
from .maze import actors
from .maze.overlays import MAZE_OVERLAYS, draw_knowledge
from .task.board import draw_task
from .toolkit import theme
from .toolkit.camera import Camera
from .toolkit.pen import Pen


def still(
    run: Simulation[Any], size: tuple[int, int], overlays: Sequence[str] = ("values", "arrows")
) -> NDArray[np.uint8]:
    """Draw the board, and return it as (height, width, 3) bytes of red, green and blue."""
    surface = pygame.Surface(size, 0, 32)
    surface.fill(theme.CARD)
    pen, port = Pen(surface), surface.get_rect().inflate(-8, -8)
    if isinstance(run, MazeRun):
        if run.maze.exits.size <= QUICKLY_SOLVED:
            _ = run.answers.value_span  # which fixes the colour scale
        view = Camera(run.maze.columns, run.maze.rows).view(port)
        shown = [overlay for overlay in MAZE_OVERLAYS if overlay in overlays]
        draw_knowledge(pen, view, run, shown, None)
        actors.draw_run(pen, view, run, shown, phase=1)
    elif isinstance(run, TaskRun):
        draw_task(pen, pygame.FRect(port), run)
    elif isinstance(run, WorldRun):
        view = world_camera(*run.world.grid.shape).view(port)
        draw_meadow(pen, view, run)
        draw_animals(pen, view, run)
    return np.ascontiguousarray(pygame.surfarray.array3d(surface).swapaxes(0, 1))


WIDEST, TALLEST, SHORTEST = 720, 480, 120
MOST_FRAMES, FRAME_MILLISECONDS = 300, 120


def _picture(run: Simulation[Any]) -> Image.Image:
    rows, columns = (TALLEST, WIDEST) if isinstance(run, TaskRun) else run.level.shape
    cell = min(WIDEST / columns, TALLEST / rows)
    size = max(SHORTEST, round(cell * columns)), max(SHORTEST, round(cell * rows))
    return Image.fromarray(still(run, size, ("values", "arrows", "trail")))


def png_of(run: Simulation[Any]) -> bytes:
    file = io.BytesIO()
    _picture(run).save(file, "PNG")
    return file.getvalue()


@dataclass(frozen=True, repr=False)
class Animation:
    gif: bytes

    @classmethod
    def of(cls, run: Simulation[Any], steps: int, frames: int) -> Self:
        """Advance the run by `steps`, and record about `frames` pictures on the way."""
        if not (steps >= 1 and 1 <= frames <= MOST_FRAMES):
            raise InputError(f"an animation needs at least one step, and from 1 to {MOST_FRAMES} frames")
        frames, first_step, pictures = min(frames, steps), run.steps, [_picture(run)]
        for frame in range(1, frames + 1):
            run.advance(first_step + steps * frame // frames - run.steps)
            pictures.append(_picture(run))
        file = io.BytesIO()
        pictures[0].save(file, "GIF", save_all=True, append_images=pictures[1:], duration=FRAME_MILLISECONDS, loop=0)
        return cls(file.getvalue())

    def save(self, path: str | Path) -> None:
        with atomic_write(Path(path)) as draft:
            draft.write_bytes(self.gif)

    def _repr_html_(self) -> str:
        return f'<img alt="A run, step by step" src="data:image/gif;base64,{base64.b64encode(self.gif).decode()}">'
