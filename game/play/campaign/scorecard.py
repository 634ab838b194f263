"""What surrounds the board in every scored level: the task, the score, the tries and the result."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from pygame import FRect

from ...lab.campaign.level_settings import challenge_of
from ...lab.campaign.measures import MOST_STARS, Verdict
from ...lab.campaign.solution import Solution
from ...levels import catalogue
from ...render.campaign import scores
from ...render.campaign.scores import Result
from ...render.toolkit.actions import BRIEF, Call, Command, Commands
from ...render.toolkit.bars import TopBar
from ...render.toolkit.layout import GAP, Draw, Panel, Placed, cut, main_and_column, stack
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ...sim.level import Level
from ..common.session import AnySession
from .progress import Progress

LEAST_BOTTOM_ROW, SHORT_BOTTOM_ROW, SHORT_BODY = 146, 124, 570
LEAST_FOR_TWO = 640  # the width in which the bottom row holds two panels
SANDBOX = Button("Sandbox", Command.SANDBOX, tip="E: every panel, the editor and races, with no goal")
RETRY = Button("Retry", Command.RESET, tip="R")


class LevelOpener(Protocol):
    def open(self, path: Path) -> None: ...

    def open_as_sandbox(self, level: Level) -> None: ...


class Scorecard:
    def __init__(self, session: AnySession, level: Level, progress: Progress, opener: LevelOpener) -> None:
        """`level` is as its file has it, without the command line's settings."""
        assert session.opened.path
        self.session, self.path, self.level, self.challenge = session, session.opened.path, level, challenge_of(level)
        self.progress, self.opener = progress, opener
        self.number = progress.number_of(self.path)
        self.next_level = catalogue.next_after(self.path.resolve(), progress.chapters)
        self.restore_try: Callable[[int], object] | None = None  # called with the number of a try that is clicked
        self.result: Result | None = None  # while its card is showing
        self.result_seconds = 0.0
        self.last_curve: scores.Curve = ()
        self.shows_task, self.shows_hint = True, False  # the task replaces the graphs, and a hint replaces the brief
        self.is_short = False  # as with large text. The task then goes in the side column, to leave the board room
        self._read_tries()

    def _read_tries(self) -> None:
        tries, best = self.progress.tries(self.path), self.progress.best(self.path, self.challenge)
        self.dots = [scores.Dot(n, each.stars, each.measures, each is best) for n, each in enumerate(tries, 1)]
        self.best_stars = self.progress.stars(self.path)
        self.as_shown = self.challenge if self.best_stars else self.challenge.before_a_win()

    @property
    def hint(self) -> str:
        """The latest hint. Each try short of three stars earns another, and a win skips to the last two."""
        hints, earned = self.challenge.hints, sum(dot.stars < MOST_STARS for dot in self.dots)
        if not (hints and earned) or self.best_stars == MOST_STARS:
            return ""
        return hints[min(max(earned, len(hints) - 1 if self.best_stars else 0), len(hints)) - 1]

    def record(self, solution: Solution | None, verdict: Verdict) -> Result:
        """Keep a try, and return its result. The lesson gives the answer away, so it waits for three stars."""
        is_new_best = self.progress.record(self.path, self.level, solution, verdict)
        self._read_tries()
        self.shows_hint, self.result_seconds = True, 0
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
        return Result(verdict, text, is_new_best, tuple(buttons))

    def explain(self) -> None:
        if self.result:
            self.result = self.result._replace(text=self.challenge.lesson, buttons=self.result.buttons[1:])

    def show_task_again(self) -> None:
        """Show the task in place of the graphs, but not over a card that the player may be working in."""
        self.shows_task |= not self.is_short

    def toggle_task(self) -> None:
        self.shows_task = not self.shows_task

    def toggle_hint(self) -> None:
        self.shows_hint = not self.shows_hint

    def commands(self, as_built: Level) -> Commands:
        commands: Commands = {BRIEF: self.toggle_task, Command.SANDBOX: partial(self.opener.open_as_sandbox, as_built)}
        if self.next_level and self.best_stars:
            commands[Command.NEXT_LEVEL] = partial(self.opener.open, self.next_level)
        return commands

    def top_bar(self, *buttons: Button) -> TopBar:
        question = re.split(r"(?<=[.?!]) ", self.session.opened.brief.strip())[-1]
        return TopBar(f"{self.number}  {self.session.opened.title}".strip(), question, buttons=(*buttons, RETRY))

    # Panels.

    def _task_panel(self, pen: Pen, width: float, *extra: Button) -> Panel:
        """Make the task's card. It is as high for the brief as for any hint, so that the board stays still."""
        label, text, buttons = "", self.session.opened.brief, [SANDBOX, *extra]
        texts = (label, text), ("Hint", max(self.challenge.hints, key=len, default=""))
        height = max(scores.task_height(pen, width, self.challenge.before_a_win(), *each) for each in texts)
        if self.hint:
            buttons.insert(0, Button("Show the brief" if self.shows_hint else "Show the hint", Call(self.toggle_hint)))
            label, text = ("Hint", self.hint) if self.shows_hint else (label, text)
        return Panel("task", height, 0.4, Draw(scores.draw_task, self.as_shown, label, text, buttons))

    def graphs(self, curve: scores.Curve, length: int) -> list[Panel]:
        """Make a graph for each measure that changes during a try, with the goal's first."""
        draw, keys = scores.draw_score_graph, scores.graphed(self.challenge)
        return [Panel(key, 0, 0, Draw(draw, self.as_shown, key, length, curve, self.last_curve)) for key in keys]

    def lay_out(
        self, pen: Pen, body: FRect, score: scores.Score, side: list[Panel], graphs: list[Panel], tools: list[Panel]
    ) -> tuple[Placed, FRect]:
        """Place the cards around the board.

        The side column has `side`, the tries and the `tools`. The result replaces `side`, unless that shows what has
        stopped the run. Under the board comes the task, or else one or two `graphs`.
        """
        (main, column), self.is_short = main_and_column(body), body.h < SHORT_BODY
        if self.result and self.session.blamed is None:
            seconds = min(self.result_seconds, scores.LAST_SECONDS)
            height = scores.result_height(pen, column.w, self.as_shown, self.result)
            side = [Panel("result", height, 0.4, Draw(scores.draw_result, self.as_shown, self.result, seconds))]
        elif self.is_short and self.shows_task:
            side = [self._task_panel(pen, column.w, Button("×", BRIEF, tip="B brings it back"))]
        now = {} if score.is_final else score.measured
        draw = Draw(scores.draw_tries, self.as_shown, self.dots, now, self.restore_try)
        tries = Panel("tries", scores.TRIES_HEIGHT, 0.6, draw)
        wanted = [panel.name for panel in (*reversed(side[1:]), tries, *side[:1], *tools)]
        placed = stack(column, [*side, tries, *tools], [*wanted, "task", "result"])
        placed += self._bottom_row(pen, main, graphs, None if any(each is tries for each, _ in placed) else tries)
        strip = FRect(main.topleft, (main.w, scores.STRIP_HEIGHT))
        placed.append((Panel("score", 0, 0, Draw(scores.draw_score, self.as_shown, score, self.best_stars)), strip))
        return placed, FRect(main.x, main.y + strip.h + GAP, main.w, main.h - strip.h - GAP)

    def _bottom_row(self, pen: Pen, main: FRect, graphs: list[Panel], tries: Panel | None) -> Placed:
        """Cut a row off `main` for the task or the graphs. `tries` is given if the side column had no room for it."""
        if self.is_short:
            row = cut(main, SHORT_BOTTOM_ROW)
        else:
            task = self._task_panel(pen, main.w)
            row = cut(main, min(max(LEAST_BOTTOM_ROW, task.least), main.h * 0.45))
            if self.shows_task:
                return [(task, row)]
        graph, *beside = (graphs[0], tries) if tries else graphs
        if not beside or row.w < LEAST_FOR_TWO:
            return [(tries if tries and self.result else graph, row)]
        left = FRect(row.topleft, (row.w * 0.4, row.h))
        return [(graph, left), (beside[0], FRect(left.right + GAP, row.y, row.w - left.w - GAP, row.h))]
