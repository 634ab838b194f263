"""Pausing, stepping, rewinding, the speed and starting again: the same for the maze and the world."""

from collections.abc import Callable
from typing import Any

from ...lab.runs import Finish
from ...render.toolkit.actions import Command, Commands
from .popups import Popups
from .session import SPEEDS, AnySession
from .worker import Worker


class Controls:
    def __init__(self, session: AnySession, popups: Popups, worker: Worker, warm_up: Callable[[], None]) -> None:
        """`warm_up` gets the scene ready for a new run."""
        self.session, self.popups, self.worker, self.warm_up = session, popups, worker, warm_up
        self.clock = session.clock

    def commands(self) -> Commands:
        return {
            Command.PAUSE: self.pause,
            Command.STEP: self.session.step,
            Command.BACK: self.back,
            Command.SLOWER: lambda: self.clock.set_notch(self.clock.notch - 1),
            Command.FASTER: lambda: self.clock.set_notch(self.clock.notch + 1),
            Command.JUMP: self.jump,
            Command.RESET: lambda: self.restart(self.session.tweaks()),
        }

    def restart(self, tweaks: dict[str, Any]) -> None:
        def work() -> None:
            self.session.restart(tweaks)
            self.warm_up()

        self.popups.close_notice()
        self.worker.do("Starting again", work)

    def pause(self) -> None:
        self.clock.paused, self.session.jumping_to = not self.clock.paused, None

    def back(self) -> None:
        steps, timeline = self.session.run.steps, self.session.timeline
        if steps and not timeline.snapshots:
            self.popups.say(f"This run cannot be rewound: {timeline.why_no_snapshots}.")
        elif 0 < steps <= self.session.span()[0]:
            self.popups.say("This is as far back as the run is remembered.")
        self.session.seek(steps - 1)

    def drag_rewind(self, share: float, _released: bool) -> None:
        first, last = self.session.span()
        self.session.seek(first + round(share * (last - first)))

    def drag_speed(self, share: float, _released: bool) -> None:
        self.clock.set_notch(round(share * (len(SPEEDS) - 1)))

    def jump(self) -> None:
        """As far as `run` would go."""
        self.session.jumping_to = Finish.after(self.session.run)
        self.popups.close_notice()
