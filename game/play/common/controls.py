"""The actions that drive a scene's run and its camera, the same for the maze and the world."""

from typing import Any

from game.lab.referee import deadline
from game.lab.runs import Finish
from game.play.common.clock import SPEEDS
from game.play.common.race_dialog import RaceDialog
from game.play.common.scene import Scene
from game.render.toolkit.pen import Action


class Controls:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.session, self.stage = scene, scene.session, scene.stage

    def restart(self, tweaks: dict[str, Any]) -> None:
        def work() -> None:
            self.session.restart(tweaks)
            self.scene.warm_up()

        self.stage.notice = None
        self.stage.work("Starting again", work)

    def on_pause(self) -> None:
        self.session.clock.paused, self.session.rushing_to = not self.session.clock.paused, None

    def on_step(self) -> None:
        self.session.step()

    def on_back(self) -> None:
        if self.session.run.steps and self.session.run.steps <= self.session.span()[0]:
            self.stage.say("This is as far back as the run is remembered.")
        self.session.seek(self.session.run.steps - 1)

    def on_seek(self, share: float, _released: bool) -> None:
        first, last = self.session.span()
        self.session.seek(first + round(share * (last - first)))

    def on_slower(self) -> None:
        self.session.clock.set_notch(self.session.clock.notch - 1)

    def on_faster(self) -> None:
        self.session.clock.set_notch(self.session.clock.notch + 1)

    def on_speed(self, share: float, _released: bool) -> None:
        self.session.clock.set_notch(round(share * (len(SPEEDS) - 1)))

    def on_jump(self) -> None:
        """To the challenge's deadline; without one, as far as `run` would go."""
        challenge, self.stage.notice = None if self.session.verdict else self.session.challenge, None
        self.session.rushing_to = deadline(challenge) if challenge else Finish.after(self.session.run)

    def on_reset(self) -> None:
        self.restart(self.session.tweaks())

    def on_set(self, key: str, value: Any) -> None:
        if key not in self.scene.settings.keys:
            self.stage.say(f"{key} cannot be changed in this level.")
        elif self.session.run.level.settings.about(key).live and not self.session.has_lost:
            self.session.tweak({key: value})
        else:
            self.restart(self.session.tweaks() | {key: value})

    def on_restore(self) -> None:
        own, tweaks = self.session.design.settings, self.session.tweaks()
        if all(own.about(key).live for key in tweaks):
            self.session.tweak({key: getattr(own, key) for key in tweaks})
        else:
            self.restart({})

    def on_edit(self) -> None:
        if self.session.rival:
            self.scene.ask_which_side(("edit",))
        else:
            self.scene.editor.is_open = not self.scene.editor.is_open

    def on_race(self) -> None:
        if self.session.rival:
            self.scene.ask_which_side(None)
        else:
            self.stage.dialog = RaceDialog(self.session, self.scene.SLIDERS)

    def on_keep_side(self, side: int, then: Action | None) -> Action | None:
        self.stage.dialog = None
        self.session.end_race(keep_copy=side == 1)
        return then

    def on_start_race(self, settings: dict[str, Any], names: tuple[str, str]) -> None:
        def work() -> None:
            self.session.start_race(settings)
            self.scene.warm_up()

        self.stage.dialog, self.scene.editor.is_open, self.scene.race_names = None, False, names
        self.session.clock.paused = False
        self.stage.work("Forking the run", work)

    def on_zoom_in(self) -> None:
        self.scene.zoom(1.25)

    def on_zoom_out(self) -> None:
        self.scene.zoom(0.8)

    def on_fit(self) -> None:
        self.scene.camera.zoom = 1

    def on_left(self) -> None:
        self.scene.arrow(-1, 0)

    def on_right(self) -> None:
        self.scene.arrow(1, 0)

    def on_up(self) -> None:
        self.scene.arrow(0, -1)

    def on_down(self) -> None:
        self.scene.arrow(0, 1)
