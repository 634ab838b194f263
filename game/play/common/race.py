"""Racing a run against a changed copy of itself: choosing the change, and choosing which side goes on."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pygame import FRect

from ...lab.starting import has_effect
from ...levels.validation import with_settings
from ...render.toolkit import notices, theme, widgets
from ...render.toolkit.actions import Call
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button
from ...sim.level import Level
from . import sliders
from .controls import Controls
from .popups import Dialog

COLOURS = theme.LINE, theme.ACCENT
ONLY_AT_THE_START = ("seed", "initial_weight")  # settings that would change nothing in a copy


class Race:
    def __init__(self, controls: Controls, keys: tuple[str, ...]) -> None:
        self.controls, self.session, self.popups = controls, controls.session, controls.popups
        self.keys = ["learner", *(key for key in keys if key not in ("learner", *ONLY_AT_THE_START))]
        self.names = "", ""

    def toggle(self) -> None:
        if self.session.rival:
            self.end_then(lambda: None)
        else:
            self.popups.dialog = RaceDialog(self)

    def start(self, changes: dict[str, Any], names: tuple[str, str]) -> None:
        def work() -> None:
            self.session.start_race(changes)
            self.controls.warm_up()

        self.popups.dialog, self.names, self.session.clock.paused = None, names, False
        self.controls.worker.do("Forking the run", work)

    def end_then(self, go_on: Callable[[], object]) -> None:
        """Go on at once if there is no race. Otherwise, first ask which side to keep."""
        if not self.session.rival:
            go_on()
            return

        def keep(keep_copy: bool) -> None:
            self.session.end_race(keep_copy)
            go_on()

        text = f"Left: {self.names[0]}.\nRight: {self.names[1]}.\nZ brings the other side back later."
        answers = {"Keep the left": partial(keep, False), "Keep the right": partial(keep, True)}
        self.popups.ask("Which side goes on?", text, answers)

    def draw_heading(self, pen: Pen, strip: FRect, side: int, status: str) -> None:
        label = f"Keep {self.names[side]}"
        if pen.measure(label, 12.5) > strip.w / 4:
            label = "Keep this one"
        keep = Button(label, Call(self.session.end_race, side == 1), tip="End the race, and go on with this side")
        right = widgets.buttons(pen, strip.midright, [keep], 26, 12.5, leftwards=True) - 10
        right = pen.text(status, (right, strip.centery), 13, theme.MUTED, "midright").x - 12
        pen.text(self.names[side], strip.midleft, 15, COLOURS[side], face="bold", width=right - strip.x)


class RaceDialog(Dialog):
    def __init__(self, race: Race) -> None:
        self.race, self.level, self.rival = race, race.session.level, race.session.level
        self.changes: dict[str, Any] = {}

    def draw(self, pen: Pen) -> None:
        has_own_learner = bool(self.race.session.options.own_learner)
        keys = [key for key in self.race.keys if has_effect(self.rival, key, has_own_learner)]
        inside = notices.dialog_frame(pen, (640, 370), "Race")
        story = "The run forks here, with the same state and the same dice. What should the copy do differently?"
        pen.paragraph(story, FRect(inside.topleft, (inside.w, 42)), 14, theme.MUTED)
        row = [sliders.slider(self.rival, self.level, key, sliders.current(self.rival, key), self.drag) for key in keys]
        hovered = widgets.sliders(pen, inside.move(0, 50), [slider._replace(restarts=False) for slider in row])
        note = hovered.meaning if hovered else "A copy with a different kind of memory starts with it empty."
        pen.paragraph(note, FRect(inside.x, inside.bottom - 84, inside.w, 40), 13, theme.MUTED)
        names = self._name(self.level) or "this run", self._name(self.rival) or "an unchanged copy"
        go = Button("Start the race", Call(self.race.start, dict(self.changes), names), True)
        widgets.buttons(pen, (inside.right, inside.bottom - 16), [go], leftwards=True)

    def _name(self, level: Level) -> str:
        parts = []
        for key in filter(level.settings.uses, self.changes):
            value = sliders.spelled(sliders.current(level, key))
            parts.append(value if key == "learner" else f"{sliders.label(key)} {value}")
        return ", ".join(parts)

    def drag(self, key: str, share: float, _released: bool) -> None:
        changes = self.changes | {key: sliders.value_at(self.rival, self.level, key, share)}
        # Another learner has other defaults, so with one even an unchanged value must be passed on.
        if changes[key] == sliders.current(self.level, key) and (key == "learner" or "learner" not in changes):
            del changes[key]
        self.rival, self.changes = with_settings(self.level, changes), changes
