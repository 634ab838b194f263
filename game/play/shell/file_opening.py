"""Opens a file in the window: asks what its symbols stand for if need be, and then says how it was read."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pygame

from ...errors import InputError
from ...levels import catalogue
from ...levels.formats.legend import ROLES, Legend, Reading, UnknownSymbols
from ...levels.loading import open_level
from ...levels.opened import Choices, Opened, describe_ends
from ...levels.remembered_legends import open_remembering, remember
from ...render.file_dialogs import Symbols, draw_legend_dialog
from ...render.toolkit.actions import Call
from ...render.toolkit.notices import Notice
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, Pager
from ...sim.level import MazeLevel
from ..common.popups import Dialog, Popups
from ..common.session import LaunchOptions
from ..common.worker import Worker
from .keyboard import is_enter

MOST_RINGS = 8  # a symbol this rare gets a ring on each cell, since its cells may be too small to see
Start = Callable[[str, LaunchOptions, Opened], object]


class FileOpening:
    def __init__(self, popups: Popups, worker: Worker, start: Start) -> None:
        self.popups, self.worker, self.start = popups, worker, start
        self._swapped: tuple[Choices, Choices] | None = None  # before the last swap, and after it

    def open(self, path: Path) -> None:
        self.popups.dialog = None
        self._reopen(path, LaunchOptions())

    def _reopen(self, path: Path, options: LaunchOptions) -> None:
        label = "Opening the level" if catalogue.is_bundled(path) else f"Opening {path.name}"
        self.read(label, path, options, partial(self.start, label))

    def read(
        self, label: str, path: Path, options: LaunchOptions, then: Callable[[LaunchOptions, Opened], object]
    ) -> None:
        """Read the file in the background and pass it to `then`, or else ask about its unknown symbols."""

        def work() -> Callable[[], object]:
            try:
                opened, choices = open_remembering(path, options.choices)
            except UnknownSymbols as question:
                return partial(self.ask, path, options, question.reading)
            return partial(then, options._replace(choices=choices), opened)

        self.worker.do(label, work, operator.call)  # what `work` returns is called on the window's thread

    def ask(self, path: Path, options: LaunchOptions, reading: Reading) -> None:
        self.popups.dialog = LegendDialog(path.name, reading, partial(self._try_legend, path, options))

    def _try_legend(self, path: Path, options: LaunchOptions, legend: Legend) -> None:
        """Open the file with a legend. If that makes no maze, the dialog stays open and says why."""
        label, dialog = f"Opening {path.name}", self.popups.dialog
        options = options._replace(choices=replace(self._unswapped(options.choices), legend=legend))

        def work() -> Opened | InputError:
            try:
                return open_level(path, options.choices)
            except InputError as error:
                return error

        def finish(found: Opened | InputError) -> None:
            if isinstance(found, Opened):
                self.popups.dialog = None
                if remark := remember(path, legend):
                    self.popups.say(remark)
                self.start(label, options, found)
            elif isinstance(found, UnknownSymbols):  # the file has changed meanwhile
                self.ask(path, options, found.reading)
            elif isinstance(dialog, LegendDialog):
                dialog.problem = f"That makes no maze: {str(found).removeprefix(f'{path}: ')}"

        self.worker.do(label, work, finish)

    def _unswapped(self, choices: Choices) -> Choices:
        return self._swapped[0] if self._swapped and self._swapped[1] is choices else choices

    def _swap(self, path: Path, options: LaunchOptions, level: MazeLevel) -> None:
        """Swap the start with the first goal. Swapping again brings all the goals back."""
        choices = self._unswapped(options.choices)
        if choices is options.choices:
            row, column = level.maze.goal_cells[0].tolist()
            choices = replace(choices, start=(row, column), goals=[level.maze.start])
            self._swapped = options.choices, choices
        self._reopen(path, options._replace(choices=choices))

    def notice(self, opened: Opened, options: LaunchOptions) -> Notice | None:
        """Return the notice on how a file was read. A bundled level, a save or a challenge shows only notes."""
        level, path = opened.level, opened.path
        is_own_file = path and not (catalogue.is_bundled(path) or opened.saved_run or level.settings.challenge)
        if not (path and is_own_file and isinstance(level, MazeLevel)):
            return Notice(opened.title, "\n".join(opened.notes)) if opened.notes else None
        buttons = []
        if opened.reading:
            buttons.append(Button("Change symbols…", Call(self.ask, path, options, opened.reading)))
        if level.maze.goals.any():
            buttons.append(Button("Swap start and goal", Call(self._swap, path, options, level)))
        ends = f"{describe_ends(level).capitalize()} (row, column)."
        return Notice(opened.title, "\n".join([ends, *opened.notes]), tuple(buttons))


class LegendDialog(Dialog):
    """Lets the player choose what each symbol of a maze file stands for."""

    def __init__(self, name: str, reading: Reading, use: Callable[[Legend], object]) -> None:
        grid, self.use = reading.grid, use
        self.roles, self.asked = dict(reading.roles), sorted(reading.unknown)
        places = {}
        for symbol in self.asked + sorted(set(reading.having(*ROLES)) & set(grid.counts)):
            is_rare = grid.counts[symbol] <= MOST_RINGS
            places[symbol] = np.argwhere(grid.where([symbol])).tolist() if is_rare else [[*grid.first_place(symbol)]]
        self.symbols, self.pager, self.problem = Symbols(name, grid, places, self.roles), Pager(), ""

    @property
    def undecided(self) -> list[str]:
        return [symbol for symbol in self.asked if symbol not in self.roles]

    def choose(self, symbol: str, role: str) -> None:
        self.roles[symbol], self.problem = role, ""

    def accept(self) -> None:
        if self.undecided:
            self.problem = f"First choose a role for {' and '.join(self.undecided)}."
        else:
            self.use({symbol: self.roles[symbol] for symbol in self.symbols.places})

    def handle(self, event: pygame.Event) -> bool:
        if is_enter(event):
            self.accept()
        return is_enter(event)

    def draw(self, pen: Pen) -> None:
        go = Button("Open", Call(self.accept), not self.undecided, "Enter")
        draw_legend_dialog(pen, self.symbols, self.pager, self.choose, go, self.problem)
