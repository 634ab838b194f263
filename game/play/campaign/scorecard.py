"""What surrounds the board in every scored level: the goal, the stars, the tries, and the brief or the result."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from pygame import FRect

from ...lab.campaign.hints import hint_for
from ...lab.campaign.level_settings import challenge_of
from ...lab.campaign.measures import MOST_STARS, Verdict
from ...lab.campaign.solution import Solution
from ...levels import catalogue
from ...render.campaign import level_screen, scores
from ...render.campaign.level_screen import Message
from ...render.toolkit.actions import BRIEF, Action, Call, Command, Commands
from ...render.toolkit.layout import GAP, Draw, Panel, Placed, cut, stack
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, cut_top
from ...sim.level import Level
from ..common.session import AnySession
from .progress import Progress

NUMBERS_WIDTH = 460
TITLES = ("Not this time", "Goal reached", "Two stars", "Perfect")
SANDBOX = Button("Sandbox", Command.SANDBOX, tip="E: every panel, the editor and races, with no goal")


class LevelOpener(Protocol):
    def open(self, path: Path) -> None: ...

    def open_as_sandbox(self, level: Level) -> None: ...


class Scorecard:
    has_stars = True

    def __init__(self, session: AnySession, level: Level, progress: Progress, opener: LevelOpener) -> None:
        """`level` is as its file has it, without the command line's settings."""
        assert session.opened.path
        self.session, self.path, self.level, self.challenge = session, session.opened.path, level, challenge_of(level)
        self.progress, self.opener = progress, opener
        self._full_path = self.path.resolve()  # once, since the buttons are made in every frame
        self.title = f"{progress.number_of(self.path)}  {session.opened.title}".strip()
        self.restore_try: Callable[[int], object] | None = None  # called with the number of a try that is clicked
        self.last_curve: scores.Curve = ()
        self.message: Message | None = None  # the card in the middle
        self.message_seconds = 0.0
        self._read_tries()
        if not self.tries and session.opened.brief:
            self.toggle_brief()

    def _read_tries(self) -> None:
        self.tries, self.best_stars = self.progress.tries(self.path), self.progress.stars(self.path)
        best, self.hint = self.progress.best(self.path, self.challenge), ""
        self.best_try = self.tries.index(best) + 1 if best else 0
        if self.tries:
            self._choose_hint(self.tries[-1].solution, Verdict(self.tries[-1].stars, "", self.tries[-1].measures))

    def _choose_hint(self, solution: Solution | None, verdict: Verdict) -> None:
        failures = sum(each.stars < MOST_STARS for each in self.tries)
        self.hint = hint_for(self.level, solution, verdict, failures) if self.best_stars < MOST_STARS else ""

    # Messages.

    @property
    def result(self) -> Message | None:
        return self.message if self.message and self.message.stars is not None else None

    def show(self, message: Message | None) -> None:
        self.message, self.message_seconds = message, 0

    def toggle_brief(self) -> None:
        paragraphs = [self.session.opened.brief, f"Goal: {self.challenge.sentence}", self.hint and f"Hint: {self.hint}"]
        buttons = *[SANDBOX] * bool(self.tries), Button("Got it", Command.CLOSE, True, "Enter")
        brief = Message(self.session.opened.title, "\n\n".join(filter(None, paragraphs)), buttons)
        self.show(None if self.message == brief else brief)

    def record(self, solution: Solution | None, verdict: Verdict) -> Message:
        """Keep a try, and return its result. The lesson gives the answer away, so it waits for three stars."""
        is_new_best = self.progress.record(self.path, self.level, solution, verdict)
        self._read_tries()
        self._choose_hint(solution, verdict)
        is_perfect = verdict.stars == MOST_STARS
        advice = "\n\n".join(filter(None, [verdict.reason, self.hint and f"Hint: {self.hint}"]))
        text = self.challenge.lesson if is_perfect else advice
        buttons = [Button("Try again", Command.RESET, not is_perfect, "R")]
        if verdict.won:
            buttons.append(self._next_button()._replace(lit=is_perfect))
        return Message(
            f"{TITLES[verdict.stars]}{': a new best' if is_new_best else ''}", text, tuple(buttons), verdict.stars
        )

    def _next_button(self) -> Button:
        """Make the button that leads on: to the next level, by way of a lesson not yet shown and a chapter's ending."""
        path, chapters = self._full_path, self.progress.chapters
        following, chapter = catalogue.next_after(path, chapters), catalogue.chapter_with(path, chapters)
        button = Button("Next level", Call(self.opener.open, following)) if following else Button("Map", Command.LEVELS)
        if chapter and (ending := catalogue.ending_after(path, chapters)):
            message = Message(f"The end of “{chapter.title}”", ending, (button._replace(lit=True),))
            button = Button("Go on", Call(self.show, message))
        if self.challenge.lesson and self.best_stars < MOST_STARS:
            message = Message("What this level shows", self.challenge.lesson, (button._replace(lit=True),))
            button = Button("Go on", Call(self.show, message))
        return button

    def default_action(self, main: Button) -> Action | None:
        """Return the action of the one button that is highlighted."""
        return next((each.action for each in self.message.buttons if each.lit), None) if self.message else main.action

    def sound(self, of_board: str, step: object) -> tuple[str, object]:
        if self.result:
            return "win" if self.result.stars else "loss", (len(self.tries), step)
        return of_board, step

    def commands(self, as_built: Level) -> Commands:
        return {BRIEF: self.toggle_brief, Command.SANDBOX: partial(self.opener.open_as_sandbox, as_built)}

    # Panels.

    def graphs(self, curve: scores.Curve, length: int) -> list[Panel]:
        """Make a graph for each measure that changes during a try, with the goal's first."""
        draw, keys = scores.draw_score_graph, scores.graphed(self.challenge)
        return [Panel(key, 150, 1, Draw(draw, self.challenge, key, length, curve, self.last_curve)) for key in keys]

    def lay_out(
        self,
        pen: Pen,
        body: FRect,
        score: scores.Score,
        tools: Sequence[Panel],
        buttons: Sequence[Button],
        timeline: Panel | None = None,
        numbers: Sequence[Panel] = (),
    ) -> tuple[Placed, FRect]:
        """Place the cards around the board. The last of the `buttons` is the large one."""
        width = min(322, max(296, body.w * 0.23))
        room, column = (
            FRect(body.topleft, (body.w - width - GAP, body.h)),
            FRect(body.right - width, body.y, width, body.h),
        )
        has_sound = self.progress.profile.sound["levels"]
        heading = Panel("heading", 0, 0, Draw(level_screen.draw_heading, self.title, self.challenge, score, has_sound))
        placed = [(heading, cut_top(room, level_screen.HEADING_HEIGHT))]
        cut_top(room, GAP)
        placed = [*self._column(pen, column, score, tools, buttons), *placed]
        if timeline:
            placed.append((timeline, cut(room, level_screen.TIMELINE_HEIGHT)))
        if numbers and not (self.message and room.w < NUMBERS_WIDTH + GAP + level_screen.MESSAGE_WIDTH):
            names = [panel.name for panel in reversed(numbers)]
            placed += stack(FRect(room.topleft, (NUMBERS_WIDTH, room.h)), list(numbers), names)
            room = FRect(room.x + NUMBERS_WIDTH + GAP, room.y, room.w - NUMBERS_WIDTH - GAP, room.h)
        if message := self.message:
            width, seconds = (
                min(room.w, level_screen.MESSAGE_WIDTH),
                min(self.message_seconds, level_screen.LAST_SECONDS),
            )
            rect = FRect(0, 0, width, min(room.h, level_screen.message_height(pen, width, message)))
            panel = Panel("message", 0, 0, Draw(level_screen.draw_message, message, seconds))
            placed.insert(0, (panel, rect.move_to(centerx=room.centerx, top=room.y + (room.h - rect.h) * 0.12)))
        return placed, room

    def _column(
        self, pen: Pen, column: FRect, score: scores.Score, tools: Sequence[Panel], buttons: Sequence[Button]
    ) -> Placed:
        *row, main = buttons
        row += [self._next_button()] if self.best_stars else []
        draw = Draw(level_screen.draw_buttons, row, main._replace(lit=main.lit and not self.message))
        foot = Panel("buttons", 0, 0, draw), cut(column, level_screen.BUTTONS_HEIGHT)
        height = scores.stars_height(pen, column.w, self.challenge, score)
        stars = Panel("stars", height, 0, Draw(scores.draw_star_limits, self.challenge, score))
        title, text = ("Hint", self.hint) if self.hint else ("The story", self.session.opened.brief)
        note = Panel(
            "note", level_screen.note_height(pen, column.w, text), 0.01, Draw(level_screen.draw_note, title, text)
        )
        listed = [(each.stars, each.measures) for each in self.tries]
        tries = Panel("tries", scores.TRIES_HEIGHT, 0, Draw(scores.draw_tries, listed, self.best_try, self.restore_try))
        has_note = self.hint or (text and not any(tool.grow for tool in tools))
        wanted = ["note"] * bool(has_note) + ["tries"] * (len(self.tries) > bool(self.result))
        wanted += ["table", "stars", *(tool.name for tool in tools if tool.name != "table")]  # that is only a picture
        return [*stack(column, [*tools, note, tries, *[stars] * self.has_stars], wanted), foot]
