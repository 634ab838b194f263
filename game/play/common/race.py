"""Racing a run against a changed copy of itself: setting up the copy, naming the sides, and choosing which goes on."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pygame import FRect

from ...errors import InputError
from ...lab.campaign.level_settings import value_of
from ...lab.starting import has_effect
from ...levels.validation import with_settings
from ...render.toolkit import bars, dialogs
from ...render.toolkit.actions import Call
from ...render.toolkit.pen import Pen
from . import sliders
from .board import AnyRunBoard
from .popups import Dialog

NOT_IN_A_COPY = ("learner", "seed", "initial_weight")  # one has its own list, and the others act only at the start


class Race:
    def __init__(self, board: AnyRunBoard, keys: tuple[str, ...]) -> None:
        self.board, self.session, self.popups = board, board.session, board.popups
        self.keys = [key for key in keys if key not in NOT_IN_A_COPY]
        self._cached: tuple[int, list[list[str]]] = -1, []  # at a revision of the session

    @property
    def _differences(self) -> list[list[str]]:
        """For each side, all that sets it apart from the other."""
        if self._cached[0] != self.session.revision:
            (ours, theirs), is_own = (run.level for run in self.session.runs), self.session.has_own_learner
            left, right = sliders.differences(ours, theirs, is_own), sliders.differences(theirs, ours, is_own)
            sides = [left or ["this run"], right or ["the copy" if left else "an unchanged copy"]]
            self._cached = self.session.revision, sides
        return self._cached[1]

    @property
    def names(self) -> list[str]:
        """A short name for each side, for graphs and buttons. A run with no rival has an empty name."""
        return [parts[0] for parts in self._differences] if self.session.rival else [""]

    def toggle(self) -> None:
        if self.session.rival:
            self.end_then(lambda: None)
        else:
            self.popups.dialog = RaceDialog(self)

    def start(self, changes: dict[str, Any]) -> None:
        self.popups.dialog, self.session.clock.paused, self.board.editor.is_open = None, False, False
        self.board.change_run("Forking the run", partial(self.session.start_race, changes))

    def end_then(self, go_on: Callable[[], object]) -> None:
        """Call `go_on`. If there is a race, first ask which side to keep."""
        if not self.session.rival:
            go_on()
            return

        def keep(keep_copy: bool) -> None:
            self.session.end_race(keep_copy)
            go_on()

        places = ("top", "bottom") if self.board.is_stacked else ("left", "right")
        lines = [f"{place.title()}: {', '.join(self._differences[side])}." for side, place in enumerate(places)]
        answers = {f"Keep the {place}": partial(keep, side == 1) for side, place in enumerate(places)}
        self.popups.ask("Which side goes on?", "\n".join([*lines, "Z brings the other side back later."]), answers)

    def draw_heading(self, pen: Pen, strip: FRect, side: int) -> None:
        differences, learner = self._differences[side], sliders.learner_of(self.session.runs[side].level)
        summary = learner.SUMMARY if differences[0] == learner.TITLE else ""
        keep = Call(self.session.end_race, side == 1)
        bars.draw_race_heading(pen, strip, side, differences, summary, self.board.status(side), keep)


class RaceDialog(Dialog):
    """Asks what the copy should do differently."""

    def __init__(self, race: Race) -> None:
        self.race, self.session = race, race.session
        self.level = self.rival = self.session.level
        self.changes: dict[str, Any] = {}
        self.problem = ""
        can_choose = has_effect(self.level, "learner", self.session.has_own_learner)
        self.learners = sliders.learner_choices(self.level, partial(self._change, "learner")) if can_choose else []

    def draw(self, pen: Pen) -> None:
        keys = [key for key in self.race.keys if has_effect(self.rival, key, self.session.has_own_learner)]
        row = [sliders.slider(self.rival, self.level, key, value_of(self.rival, key), self.drag) for key in keys]
        row, start = [slider._replace(restarts=False) for slider in row], Call(self.race.start, dict(self.changes))
        dialogs.draw_race_dialog(pen, self.learners, sliders.learner_of(self.rival).TITLE, row, start, self.problem)

    def drag(self, key: str, share: float, _released: bool) -> None:
        self._change(key, sliders.value_at(self.rival, self.level, key, share))

    def _change(self, key: str, value: object) -> None:
        changes = self.changes | {key: value}
        # Another learner has other defaults, so with one even an unchanged value must be passed on.
        if value == value_of(self.level, key) and "learner" not in changes:
            del changes[key]
        try:
            self.rival = self.session.checked(with_settings(self.level, changes))
            self.changes, self.problem = changes, ""
        except InputError as error:
            self.problem = str(error)
