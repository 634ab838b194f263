import os

import pygame
import pytest

from game.levels.loading import open_level
from game.levels.opened import Choices
from game.play.common.session import LaunchOptions
from game.play.shell import workspace
from game.play.shell.app import App
from game.render.critters.world_overlays import WORLD_OVERLAYS
from game.render.maze.overlays import MAZE_OVERLAYS
from game.render.toolkit import panel_cache
from game.render.toolkit.actions import Command, Slide

EVERY_KEY = [action.shortcut.keys[0] for action in (*Command, *MAZE_OVERLAYS, *WORLD_OVERLAYS)]


def slow_except(quick, cases):
    """Mark a test's cases as slow, apart from the quick ones. Most learners take seconds to compile."""
    marks = [() if case in quick else pytest.mark.slow for case in cases]
    values = [case if isinstance(case, tuple) else (case,) for case in cases]
    return [pytest.param(*case, marks=mark) for case, mark in zip(values, marks, strict=True)]


def rewrite(path, text):
    path.write_text(text)
    os.utime(path, ns=(0, path.stat().st_mtime_ns + 10**9))


def key_fields(name):
    """Return the fields of the event for a key such as "s" or "ctrl+shift+s"."""
    key = name.removeprefix("ctrl+").removeprefix("shift+")
    mod = (pygame.KMOD_LCTRL if "ctrl+" in name else 0) | (pygame.KMOD_LSHIFT if "shift+" in name else 0)
    return {"key": pygame.key.key_code(key), "mod": mod, "unicode": key if len(key) == 1 else "", "scancode": 0}


class Player:
    """Plays through pygame's own event queue, and reads the words on the screen."""

    def __init__(self, level, size=(1440, 900), own_learner=None, start=None, app=None, **settings):
        choices = Choices(settings, start)
        self.app = app or App(open_level(level, choices), LaunchOptions(choices, own_learner))
        self.app.worker.threaded = False
        self.resize(size)

    scene = property(lambda self: self.app.scene)
    board = property(lambda self: self.scene.board)
    session = property(lambda self: self.scene.session)
    run = property(lambda self: self.scene.run)
    texts = property(lambda self: [written.text for written in self.app.screen.pen.written])
    screen = property(lambda self: " ".join(self.texts))

    def resize(self, size):
        self.surface = pygame.Surface(size, 0, 32)
        self.frame()

    def frame(self, seconds=0.0, budget=5.0):
        for event in pygame.event.get():
            self.app.handle(event)
        self.app.update(seconds, budget)
        self.app.draw(self.surface)

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))
        self.frame()

    def press(self, *names):
        for name in names:
            fields = key_fields(name)
            pygame.event.post(pygame.Event(pygame.KEYDOWN, **fields))
            self.post(pygame.KEYUP, **fields)

    def hover(self, point):
        self.post(pygame.MOUSEMOTION, pos=tuple(point))

    def drag(self, *points, button=1):
        self.hover(points[0])
        self.post(pygame.MOUSEBUTTONDOWN, pos=tuple(points[0]), button=button)
        for point in points[1:]:
            self.hover(point)
        self.post(pygame.MOUSEBUTTONUP, pos=tuple(points[-1]), button=button)

    click = drag

    def pixels(self, point):
        return pygame.Vector2(point) * self.app.screen.pen.scale

    def click_on(self, text):
        (place, *_) = (written.rect for written in reversed(self.app.screen.pen.written) if written.text == text)
        self.click(self.pixels(place.center))

    def choose_learner(self, name):
        """Click a learner in the list that is open."""
        self.click_on(self.run.level.settings.LEARNERS[name].TITLE)

    def place_of(self, action):
        return next(hit.rect for hit in self.app.screen.pen.hits if hit.action == action)

    def slide(self, name, to):
        (rail,) = (
            hit.rect for hit in self.app.screen.pen.hits if isinstance(hit.action, Slide) and hit.action.name == name
        )
        self.click(self.pixels((rail.x + 8 + (rail.w - 16) * to, rail.centery)))

    def advance(self, steps):
        self.session.clock.speed, self.session.clock.paused = steps, False
        self.frame(1)
        self.session.clock.speed, self.session.clock.paused, self.session.clock.phase = 8, True, 1
        self.frame()

    def quit(self):
        self.post(pygame.QUIT)
        assert self.app.is_over
        return self.app.workspace.close()

    def cell(self, row, column):
        return self.scene.views[0].to_screen(column + 0.5, row + 0.5)


@pytest.fixture
def play(monkeypatch):
    # The cache is on. With its clock stopped, no panel waits for its turn, so only a stale one can differ.
    monkeypatch.setattr(panel_cache, "perf_counter", lambda: 0.0)
    monkeypatch.setattr(workspace, "own_critter_name", lambda: "Pilu")  # so that no level asks for a name
    pygame.display.init()
    pygame.display.set_mode((1, 1))  # the clipboard needs a window
    pygame.event.clear()
    return Player
