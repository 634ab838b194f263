"""A level that is scored: the board, with the task, the score, the tries and the result around it."""

import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from pygame import FRect

from ...lab.campaign.level_settings import challenge_of
from ...lab.campaign.measures import MOST_STARS, Verdict
from ...lab.campaign.solution import Solution
from ...render.campaign import result_card, scores
from ...render.campaign.result_card import Result
from ...render.campaign.scores import Curve, Dot, Score, Tries, draw_score_graph, graphed
from ...render.campaign.task_card import Task, draw_task, task_height
from ...render.toolkit import bars, notices
from ...render.toolkit.actions import Action, Call, Command, Commands, Overlay
from ...render.toolkit.layout import GAP, Panel, column_width, cut, stack
from ...render.toolkit.panel_cache import PanelCache
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ...sim.level import Level
from ...sim.simulation import Simulation
from ..common.run_scene import AnyRunScene
from ..common.scene import Scene
from .progress import Progress

LEAST_BOTTOM_ROW, SHORT_BOTTOM_ROW, SHORT_BODY = 146, 124, 570
LEAST_FOR_TWO = 640  # the width in which the bottom row holds two panels
SANDBOX = Button("Sandbox", Command.SANDBOX, tip="E: every panel, the editor and races, with no goal")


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
        self.is_short = False  # as with large text. The task then goes in the side column, for the board's sake
        self.shows_hint = False  # in place of the brief
        self.result_seconds = 0.0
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

    @property
    def main_explains_result(self) -> bool:
        """Then the result takes the board's place, and not theirs."""
        return False

    def control_panels(self) -> list[Panel]:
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
        self.as_shown = self.challenge if self.best_stars else self.challenge.before_a_win()

    @property
    def hint(self) -> str:
        """A further one comes with each try that falls short of three stars. A winner is past the first of them."""
        hints, earned = self.challenge.hints, sum(dot.stars < MOST_STARS for dot in self.tries.dots)
        if not (hints and earned) or self.best_stars == MOST_STARS:
            return ""
        if self.best_stars:
            earned = max(earned, len(hints) - 1)
        return hints[min(earned, len(hints)) - 1]

    def end_try(self, solution: Solution | None, verdict: Verdict) -> None:
        """The lesson gives the answer away, so short of three stars it waits to be asked for."""
        is_new_best = self.stage.progress.record(self.stage.path, self.stage.level, solution, verdict)
        self._note_tries()
        self.shows_hint = True
        text = "\n".join(filter(None, [verdict.reason, self.hint and f"Hint: {self.hint}"]))
        buttons = [Button("Try again", Command.RESET, verdict.stars < MOST_STARS, "R")]
        if verdict.won and text and self.challenge.lesson:
            buttons.insert(0, Button("Explain", Call(self.explain), tip="The lesson, which may give the answer away"))
        elif verdict.won:
            text = self.challenge.lesson
        if verdict.won and self.next_level:
            buttons.append(Button("Next level", Command.NEXT_LEVEL, verdict.stars == MOST_STARS, "Enter"))
        elif verdict.won:
            buttons.append(Button("All the levels", Command.LEVELS, verdict.stars == MOST_STARS, "L"))
        self.result, self.result_seconds = Result(verdict, text, is_new_best, tuple(buttons)), 0

    def bring_back_task(self) -> None:
        """In place of the graphs; but not over a card that the player may be working in."""
        if not self.is_short:
            self.overlays = [Overlay.BRIEF]

    def toggle_hint(self) -> None:
        self.shows_hint = not self.shows_hint

    def explain(self) -> None:
        if self.result:
            self.result = self.result._replace(text=self.challenge.lesson, buttons=self.result.buttons[1:])

    def _result_panel(self, pen: Pen, width: float, result: Result) -> Panel:
        seconds = min(self.result_seconds, result_card.LAST_SECONDS)
        draw = partial(result_card.draw_result, challenge=self.as_shown, result=result, seconds=seconds)
        height = result_card.result_height(pen, width, self.as_shown, result)
        return Panel("result", height, 0.4, draw, (result, seconds), follows_run=False)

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
        self.result_seconds += seconds

    def close_something(self) -> None:
        self.result = None

    def top_bar(self) -> bars.TopBar:
        opened = self.session.opened
        question = re.split(r"(?<=[.?!]) ", opened.brief.strip())[-1]
        return bars.TopBar(f"{self.number}  {opened.title}".strip(), question, buttons=self.buttons())

    def side_panels(self, pen: Pen, column: FRect) -> list[Panel]:
        plotted = self.tries if self.is_over else self.tries._replace(now=self.score().measured)
        draw_tries = partial(scores.draw_tries_card, challenge=self.as_shown, tries=plotted)
        tries = Panel("tries", scores.LEAST_HEIGHT, 0.6, draw_tries, (plotted, self.best_stars), follows_run=False)
        main = self.main_panels()
        if self.result and not self.main_explains_result:
            main = [self._result_panel(pen, column.w, self.result)]
        elif self.is_short and Overlay.BRIEF in self.overlays:
            main = [self._task_panel(pen, column.w, (Button("×", Overlay.BRIEF, tip="B brings it back"),))]
        return [*main, tries, *self.control_panels()]

    def _fill_side(self, pen: Pen, column: FRect) -> tuple[list[tuple[Panel, FRect]], Panel | None]:
        """Returns also the tries, if they have found no room."""
        panels = self.side_panels(pen, column)
        tries = next(panel for panel in panels if panel.name == "tries")
        place, names = panels.index(tries), [panel.name for panel in panels]
        main, controls = names[:place], names[place + 1 :]
        placed = stack(column, panels, [*reversed(main[1:]), tries.name, *main[:1], *controls, "task", "result"])
        return placed, None if any(panel is tries for panel, _ in placed) else tries

    def _task_panel(self, pen: Pen, width: float, extra: tuple[Button, ...] = ()) -> Panel:
        """It is as high for the brief as for any hint, so that the board stays still."""
        task = Task(self.session.opened.brief, is_hint=False, buttons=(SANDBOX, *extra))
        longest_hint = Task(max(self.challenge.hints, key=len, default=""), is_hint=True, buttons=())
        height = max(task_height(pen, width, self.challenge.before_a_win(), each) for each in (task, longest_hint))
        if self.hint:
            switch = Button("Show the brief" if self.shows_hint else "Show the hint", Call(self.toggle_hint))
            task = Task(self.hint if self.shows_hint else task.text, self.shows_hint, (switch, *task.buttons))
        draw = partial(draw_task, challenge=self.as_shown, task=task)
        return Panel("task", height, 0.4, draw, (task, self.best_stars), follows_run=False)

    def _bottom_row(self, pen: Pen, main: FRect, left_over: Panel | None) -> Sequence[tuple[Panel, FRect]]:
        """The task or the graphs, in the same room."""
        if self.is_short:
            row = cut(main, SHORT_BOTTOM_ROW)
        else:
            task = self._task_panel(pen, main.w)
            row = cut(main, min(max(LEAST_BOTTOM_ROW, task.least), main.h * 0.45))
            if Overlay.BRIEF in self.overlays:
                return [(task, row)]
        graph = self.score_graph(graphed(self.challenge)[0])
        beside = left_over or self.panel_beside_graph()
        if not beside or row.w < LEAST_FOR_TWO:
            return [(left_over if left_over and self.result else graph, row)]
        left = FRect(row.topleft, (row.w * 0.4, row.h))
        return [(graph, left), (beside, FRect(left.right + GAP, row.y, row.w - left.w - GAP, row.h))]

    def score_graph(self, key: str) -> Panel:
        now, length = self.curve()
        draw = partial(
            draw_score_graph, challenge=self.as_shown, key=key, length=length, now=now, before=self.last_curve
        )
        return Panel(
            f"graph of {key}", 0, 0, draw, (len(now), now[-1:], length, id(self.last_curve)), follows_run=False
        )

    def draw(self, cache: PanelCache, pen: Pen, body: FRect) -> None:
        width, self.is_short = column_width(body), body.h < SHORT_BODY
        main = FRect(body.topleft, (body.w - width - GAP, body.h))
        placed, left_over = self._fill_side(pen, FRect(body.right - width, body.y, width, body.h))
        placed += self._bottom_row(pen, main, left_over)
        placed += [(panel, cut(main, panel.least)) for panel in self.panels_below(main)]
        score = self.score()
        draw_score = partial(scores.draw_score, challenge=self.as_shown, score=score)
        placed.append((Panel("score", 0, 0, draw_score, score, False), FRect(main.topleft, (main.w, scores.HEIGHT))))
        board = FRect(main.x, main.y + scores.HEIGHT + GAP, main.w, main.h - scores.HEIGHT - GAP)
        self.draw_laid_out(cache, pen, placed, board)

    def draw_over(self, pen: Pen) -> None:
        self.draw_over_board(pen)
        if self.result and self.main_explains_result:
            panel = self._result_panel(pen, self.board.w, self.result)
            place = FRect(self.board.topleft, (self.board.w, max(self.board.h, panel.least)))
            notices.cover(pen, place)
            panel.draw(pen, place)

    def draw_over_board(self, pen: Pen) -> None:
        super().draw_over(pen)
