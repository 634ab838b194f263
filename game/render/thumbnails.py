"""A small picture of a level."""

import numpy as np
import pygame

from ..sim.critters.new_world import create_world
from ..sim.critters.teams import teams_of
from ..sim.level import Level, MazeLevel
from .critters import board as world_board
from .maze import actors
from .maze.terrain import draw_board, draw_coming_change
from .toolkit import theme
from .toolkit.camera import Camera


def thumbnail(level: Level, size: int) -> pygame.Surface:
    surface = pygame.Surface((size, size), 0, 32)
    surface.fill(theme.CARD)
    if isinstance(level, MazeLevel):
        view = Camera(level.maze.columns, level.maze.rows).view(surface.get_rect().inflate(-6, -6))
        draw_board(surface, view, level.stages[0], scale=size / 130)
        if level.later_mazes:
            draw_coming_change(surface, view, level.maze, level.later_mazes[0])
        actors.draw_flags(surface, view, level.maze, size / 130)
        actors.draw_robot(surface, view, [level.maze.start], None, 1, size / 130)
        return surface
    settings, teams = level.settings, teams_of(level.settings)
    world = create_world(settings, teams, np.random.default_rng(settings.seed))
    camera = world_board.world_camera(settings.rows, settings.columns)
    camera.zoom = max(camera.width, camera.height * camera.aspect) * max(16, size / 6) / size
    if len(living := world.bodies[world.bodies["alive"]]):
        camera.centre = world_board.grid_point(int(living[-1].row), int(living[-1].column))
    view = camera.view(surface.get_rect())
    world_board.draw_ground(surface, view, world, teams)
    world_board.draw_life(surface, view, world, teams, 1, 1)
    return surface
