"""Racing a run against a changed copy of itself: naming the sides, and choosing which goes on."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pygame import FRect

from ...render.toolkit import theme, widgets
from ...render.toolkit.actions import Call, NoAction
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from .controls import Controls
from .differences import differences
from .race_dialog import RaceDialog

COLOURS = theme.LINE, theme.ACCENT
ONLY_AT_THE_START = ("seed", "initial_weight")  # settings that would change nothing in a copy


class Race:
    def __init__(self, controls: Controls, keys: tuple[str, ...], is_stacked: Callable[[], bool]) -> None:
        self.controls, self.session, self.popups = controls, controls.session, controls.popups
        self.keys = [key for key in keys if key not in ("learner", *ONLY_AT_THE_START)]
        self._is_stacked = is_stacked
        self._named: tuple[int, list[list[str]]] = -1, []  # at a revision of the session

    @property
    def _parts(self) -> list[list[str]]:
        """For each side, all that sets it apart from the other."""
        if self._named[0] != self.session.revision:
            ours, theirs = self.session.runs[0].level, self.session.runs[-1].level
            is_own = bool(self.session.options.own_learner)
            left, right = differences(ours, theirs, is_own), differences(theirs, ours, is_own)
            parts = [left or ["this run"], right or ["the copy" if left else "an unchanged copy"]]
            self._named = self.session.revision, parts
        return self._named[1]

    @property
    def names(self) -> list[str]:
        """Short ones, for graphs and buttons."""
        return [parts[0] for parts in self._parts]

    def toggle(self) -> None:
        if self.session.rival:
            self.end_then(lambda: None)
        else:
            self.popups.dialog = RaceDialog(self.session, self.keys, self.start)

    def start(self, changes: dict[str, Any]) -> None:
        def work() -> None:
            self.session.start_race(changes)
            self.controls.warm_up()

        self.popups.dialog, self.session.clock.paused = None, False
        self.controls.worker.do("Forking the run", work)

    def end_then(self, go_on: Callable[[], object]) -> None:
        """Go on at once if there is no race. Otherwise, first ask which side to keep."""
        if not self.session.rival:
            go_on()
            return

        def keep(keep_copy: bool) -> None:
            self.session.end_race(keep_copy)
            go_on()

        places = ("top", "bottom") if self._is_stacked() else ("left", "right")
        lines = [f"{place.title()}: {', '.join(parts)}." for place, parts in zip(places, self._parts, strict=True)]
        answers = {f"Keep the {place}": partial(keep, side == 1) for side, place in enumerate(places)}
        self.popups.ask("Which side goes on?", "\n".join([*lines, "Z brings the other side back later."]), answers)

    def draw_heading(self, pen: Pen, strip: FRect, side: int, status: str) -> None:
        """The side's name, and under it the other settings that differ, or else a line about its learner."""
        name, *others = self._parts[side]
        settings = self.session.runs[side].level.settings
        learner = settings.LEARNERS[settings.learner]
        label = f"Keep {name}" if pen.measure(f"Keep {name}", 12.5) < strip.w / 4 else "Keep this one"
        keep = Button(label, Call(self.session.end_race, side == 1), tip="End the race, and go on with this side")
        y = strip.y + 9
        right = widgets.buttons(pen, (strip.right, y), [keep], 22, 12.5, leftwards=True) - 10
        right = pen.text(status, (right, y), 12.5, theme.MUTED, "midright", width=strip.w * 0.4).x - 12
        pen.dot((strip.x + 5, y), 5, COLOURS[side])
        heading = pen.text(name, (strip.x + 16, y), 15, COLOURS[side], face="bold", width=right - strip.x - 16)
        at, width, detail = (strip.x + 16, y + 20), strip.w - 16, ", ".join(others)
        if detail:
            pen.hot(pen.text(detail, at, 12, width=width), NoAction.TIP, detail)
        elif name == learner.TITLE:
            pen.hot(heading, NoAction.TIP, learner.SUMMARY)
            if pen.measure(learner.SUMMARY, 12) <= width:
                pen.text(learner.SUMMARY, at, 12, theme.MUTED)
