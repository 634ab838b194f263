"""A level that is scored: the board, with the task, the score, the tries and the result around it."""

import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from pygame import FRect

from ...lab.campaign.building import challenge_of
from ...lab.campaign.solution import Solution
from ...lab.campaign.verdict import MOST_STARS, Verdict
from ...render.campaign import score_strip, tries_plot
from ...render.campaign.result_card import Result, draw_result
from ...render.campaign.score_graph import Curve, draw_score_graph
from ...render.campaign.score_strip import Score
from ...render.campaign.task_card import Task, draw_task, task_height
from ...render.campaign.tries_plot import Dot, Tries
from ...render.toolkit import bars
from ...render.toolkit.actions import Action, Command, Commands, Overlay
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ...sim.level import Level
from ...sim.simulation import Simulation
from ..common.layout import GAP, Panel, column_width, cut, stack
from ..common.run_scene import AnyRunScene
from ..common.scene import Scene
from .progress import Progress

LEAST_BOTTOM_ROW = 146


class LevelOpener(Protocol):
    def open(self, path: Path) -> None: ...

    def open_as_sandbox(self, level: Level) -> None: ...


class Stage(NamedTuple):
    """What a scored level is played on."""

    level: Level  # as its file has it
    path: Path
    sandbox: AnyRunScene  # the same level with no goal, which stands behind this scene
    progress: Progress
    levels: LevelOpener


class LevelScene(Scene[Simulation[Any]]):
    OVERLAYS: tuple[Overlay, ...] = (Overlay.BRIEF,)

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage.sandbox.session, stage.sandbox.popups, stage.sandbox.camera)
        self.stage, self.challenge = stage, challenge_of(stage.level)
        self.number = stage.progress.number_of(stage.path)
        self.next_level = stage.progress.next_after(stage.path)
        self.overlays = [Overlay.BRIEF]
        self.result: Result | None = None  # while its card is showing
        self.last_curve: Curve = ()
        self._result_room, self._result_seconds = FRect(), 0.0
        self._note_tries()

    # What each way of playing says for itself.

    @property
    @abstractmethod
    def is_over(self) -> bool:
        """Whether the try on the board has come to its end."""

    @abstractmethod
    def score(self) -> Score: ...

    @abstractmethod
    def curve(self) -> tuple[Curve, int]:
        """What has been measured so far in this try, and how far its graph should reach."""

    @abstractmethod
    def buttons(self) -> tuple[Button, ...]:
        """For the top bar."""

    @abstractmethod
    def retry(self) -> None: ...

    def main_panels(self) -> list[Panel]:
        """At the top of the side column."""
        return []

    def control_panels(self, pen: Pen, width: float) -> list[Panel]:
        """At its foot: those with which the player builds a solution."""
        return []

    def panel_beside_graph(self) -> Panel | None:
        return None

    def try_restorer(self) -> Callable[[int], object] | None:
        return None

    def level_as_built(self) -> Level:
        return self.stage.level

    # Tries.

    def _note_tries(self) -> None:
        progress, path = self.stage.progress, self.stage.path
        tries, best = progress.tries(path), progress.best(path, self.challenge)
        dots = [Dot(number, each.stars, each.measures, each is best) for number, each in enumerate(tries, 1)]
        self.tries = Tries(tuple(dots), self.try_restorer())
        self.best_stars = progress.stars(path)

    @property
    def hint(self) -> str:
        """A further one comes with each try that falls short of three stars."""
        hints, short = self.challenge.hints, sum(dot.stars < MOST_STARS for dot in self.tries.dots)
        return hints[min(short, len(hints)) - 1] if hints and short and self.best_stars < MOST_STARS else ""

    def end_try(self, solution: Solution | None, verdict: Verdict) -> None:
        is_new_best = self.stage.progress.record(self.stage.path, self.challenge, solution, verdict)
        self._note_tries()
        text = self.challenge.lesson if verdict.won else verdict.reason
        again = Button("Try again", Command.RESET, not verdict.won, "R")
        if not verdict.won:
            self.result = Result(verdict, f"{text}\nHint: {self.hint}" if self.hint else text, False, (again,))
        else:
            onward = Button("Next level", Command.NEXT_LEVEL, True, "Enter")
            if not self.next_level:
                onward = Button("All the levels", Command.LEVELS, True, "L")
            if verdict.stars < MOST_STARS:
                again = again._replace(label="Go for three stars")
            self.result = Result(verdict, text, is_new_best, (again, onward))
        self._result_seconds = 0

    # The scene.

    def commands(self) -> Commands:
        sandbox = partial(self.stage.levels.open_as_sandbox, self.level_as_built())
        own: Commands = {Command.RESET: self.retry, Command.SANDBOX: sandbox}
        if self.next_level and self.best_stars:
            own[Command.NEXT_LEVEL] = partial(self.stage.levels.open, self.next_level)
        return super().commands() | own

    def is_on(self, action: Action) -> bool:
        return action is Overlay.BRIEF and Overlay.BRIEF in self.overlays

    def update(self, seconds: float, budget: float) -> None:
        self._result_seconds += seconds

    def close_something(self) -> None:
        self.result = None

    def top_bar(self) -> bars.TopBar:
        opened = self.session.opened
        question = re.split(r"(?<=[.?!]) ", opened.brief.strip())[-1]
        return bars.TopBar(f"{self.number}  {opened.title}".strip(), question, buttons=self.buttons())

    def side_panels(self, pen: Pen, column: FRect) -> list[Panel]:
        plotted = self.tries if self.is_over else self.tries._replace(now=self.score().measured)
        draw_tries = partial(tries_plot.draw_tries_card, challenge=self.challenge, tries=plotted)
        tries = Panel("tries", tries_plot.LEAST_HEIGHT, 0.6, draw_tries, plotted, follows_run=False)
        return [*self.main_panels(), tries, *self.control_panels(pen, column.w)]

    def _fill_side(self, pen: Pen, column: FRect) -> tuple[list[tuple[Panel, FRect]], Panel | None]:
        """Returns also the tries, if they have found no room."""
        panels = self.side_panels(pen, column)
        tries = next(panel for panel in panels if panel.name == "tries")
        place, names = panels.index(tries), [panel.name for panel in panels]
        main, controls = names[:place], names[place + 1 :]
        placed = stack(column, panels, [*reversed(main[1:]), tries.name, *main[:1], *controls])
        return placed, None if any(panel is tries for panel, _ in placed) else tries

    def _bottom_row(self, pen: Pen, main: FRect, left_over: Panel | None) -> Sequence[tuple[Panel, FRect]]:
        """It is as high for the graph as for the task, so that the board stays still."""
        sandbox = Button(
            "Try it in a sandbox", Command.SANDBOX, tip="E: every panel, the editor and races, with no goal"
        )
        task = Task(self.session.opened.brief, self.hint, (sandbox,))
        row = cut(main, min(max(LEAST_BOTTOM_ROW, task_height(pen, main.w, self.challenge, task)), main.h * 0.45))
        if Overlay.BRIEF in self.overlays:
            return [(Panel("task", 0, 0, partial(draw_task, challenge=self.challenge, task=task), task, False), row)]
        now, length = self.curve()
        draw = partial(draw_score_graph, challenge=self.challenge, length=length, now=now, before=self.last_curve)
        graph = Panel("score graph", 0, 0, draw, (len(now), now[-1:], length, id(self.last_curve)), False)
        if not (beside := left_over or self.panel_beside_graph()):
            return [(graph, row)]
        left = FRect(row.topleft, (row.w * 0.4, row.h))
        return [(graph, left), (beside, FRect(left.right + GAP, row.y, row.w - left.w - GAP, row.h))]

    def draw(self, cache: PanelCache, pen: Pen, body: FRect) -> None:
        width = column_width(body)
        main = FRect(body.topleft, (body.w - width - GAP, body.h))
        placed, left_over = self._fill_side(pen, FRect(body.right - width, body.y, width, body.h))
        self._result_room = main.copy()
        placed += self._bottom_row(pen, main, left_over)
        placed += [(panel, cut(main, panel.least)) for panel in self.panels_below(main)]
        score = self.score()
        draw_score = partial(score_strip.draw_score, challenge=self.challenge, score=score)
        placed.append(
            (Panel("score", 0, 0, draw_score, score, False), FRect(main.topleft, (main.w, score_strip.HEIGHT)))
        )
        board = FRect(main.x, main.y + score_strip.HEIGHT + GAP, main.w, main.h - score_strip.HEIGHT - GAP)
        self.draw_laid_out(cache, pen, placed, board)

    def draw_over(self, pen: Pen) -> None:
        self.draw_over_board(pen)
        if self.result:
            draw_result(pen, self._result_room, self.challenge, self.result, self.tries, self._result_seconds)

    def draw_over_board(self, pen: Pen) -> None:
        super().draw_over(pen)
