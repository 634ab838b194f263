"""Choose what a rival copy of the run does differently."""

from typing import Any

from pygame import FRect

from game.lab.starting import has_effect
from game.levels.validation import with_settings
from game.play.common import sliders
from game.play.common.session import Session
from game.play.shell.help import frame
from game.render.toolkit import theme, widgets
from game.render.toolkit.pen import Pen


class RaceDialog:
    def __init__(self, session: Session, keys: tuple[str, ...]) -> None:
        self.level = session.run.level
        fixed, self.has_own_learner = ("seed", "initial_weight"), bool(session.extras.own_learner)
        self.keys = sorted((key for key in keys if key not in fixed), key=lambda key: key != "learner")
        self.changes: dict[str, Any] = {}
        self.rival = self.level

    def draw(self, pen: Pen) -> None:
        keys = [key for key in self.keys if has_effect(self.rival, key, self.has_own_learner)]
        inside = frame(pen, (640, 370), "Race")
        story = "The run forks here, with the same state and the same dice. What should the copy do differently?"
        pen.paragraph(story, FRect(inside.topleft, (inside.w, 42)), 14, theme.MUTED)
        row = [sliders.slider(self.rival, self.level, key, "pick") for key in keys]
        hovered = widgets.sliders(pen, inside.move(0, 50), [slider._replace(restarts=False) for slider in row])
        note = "A copy with a different kind of memory starts with it empty."
        pen.paragraph(
            hovered.meaning if hovered else note, FRect(inside.x, inside.bottom - 84, inside.w, 40), 13, theme.MUTED
        )

        def name(level: Any) -> str:
            shown = (sliders.slider(level, level, key, "") for key in self.changes if level.settings.uses(key))
            return ", ".join(f"{slider.label} {slider.value}" for slider in shown)

        names = name(self.level) or "this run", name(self.rival) or "an unchanged copy"
        go = widgets.Button("Start the race", ("start_race", dict(self.changes), names), True)
        widgets.buttons(pen, (inside.right, inside.bottom - 16), [go], leftwards=True)

    def on_pick(self, key: str, share: float, _released: bool) -> None:
        changes = self.changes | {key: sliders.value_at(self.rival, self.level, key, share)}
        if changes[key] == sliders.current(self.level, key) and "learner" not in changes.keys() - {key}:
            del changes[key]
        self.rival, self.changes = with_settings(self.level, changes), changes
