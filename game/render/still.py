"""A picture of a run's board alone, for notebooks and environments. It opens no window."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from ..sim.critters.run import WorldRun
from ..sim.maze.run import MazeRun
from ..sim.simulation import Simulation
from .critters.board import world_camera
from .critters.world_overlays import draw_animals, draw_meadow
from .maze import actors
from .maze.overlays import MAZE_OVERLAYS, draw_knowledge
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
        view = Camera(run.maze.columns, run.maze.rows).view(port)
        shown = [overlay for overlay in MAZE_OVERLAYS if overlay in overlays]
        draw_knowledge(pen, view, run, shown, None)
        actors.draw_run(pen, view, run, shown, phase=1)
    elif isinstance(run, WorldRun):
        view = world_camera(*run.world.grid.shape).view(port)
        draw_meadow(pen, view, run)
        draw_animals(pen, view, run)
    return np.ascontiguousarray(pygame.surfarray.array3d(surface).swapaxes(0, 1))
