"""Tips for a first visit. Each is shown until it has been followed or closed, and then never again."""

import os
from typing import NamedTuple

from ...render.toolkit.actions import Command
from ..common.scene import AnyScene
from ..critters.world_board import WorldScene
from ..maze.maze_board import MazeScene
from .progress import Profile


class Tip(NamedTuple):
    name: str  # as the profile stores it
    scene: type[AnyScene]
    delay: float  # seconds after the last tip, or after the level opens
    text: str
    button: str
    commands: tuple[Command, ...]


TIPS = (
    Tip(
        "values", MazeScene, 3,
        "Each number is the robot's guess at the steps to the flag. V hides and shows them.",
        "Speed it up", (Command.FASTER, Command.FASTER, Command.FASTER),
    ),
    Tip(
        "critters", MazeScene, 12,
        "Tab shows critters that learn to eat, each with its own neural network.",
        "Show me", (Command.SWITCH,),
    ),
    Tip(
        "click", WorldScene, 2,
        "Click a critter to see what it feels, and what it has learned.",
        "Pick one", (Command.NEXT_CRITTER,),
    ),
    Tip(
        "levels", WorldScene, 25,
        "Your turn: each level of the campaign is a puzzle for you to solve.",
        "Show me", (Command.LEVELS,),
    ),
)  # fmt: skip


class Tips:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._has_played = os.path.exists(profile.path) or bool(profile.trouble)  # a damaged file has been moved
        self._scene: AnyScene | None = None
        self._quiet_seconds = 0.0

    def claim_welcome(self) -> bool:
        """True once, and only for a player who has never had a progress file."""
        if self._has_played or "welcome" in self.profile.hints_seen:
            return False
        self.mark_seen("welcome")
        return True

    def update(self, scene: AnyScene, seconds: float) -> None:
        self._quiet_seconds = self._quiet_seconds + seconds if scene is self._scene else seconds
        self._scene = scene
        if isinstance(scene, WorldScene):  # the player has found these unaided
            self.mark_seen("critters")
            if scene.focus:
                self.mark_seen("click")

    def due(self, scene: AnyScene) -> Tip | None:
        if scene is not self._scene or scene.session.design.settings.challenge:
            return None
        if scene.is_editing or scene.session.rival:
            return None
        if isinstance(scene, MazeScene) and not scene.run.learner.COUNTS_STEPS:  # its tips are for the first maze
            return None
        for tip in TIPS:
            if isinstance(scene, tip.scene) and tip.name not in self.profile.hints_seen:
                return tip if self._quiet_seconds > tip.delay else None
        return None

    def mark_seen(self, name: str) -> None:
        if name not in self.profile.hints_seen:
            self._quiet_seconds = 0
            self.profile.hints_seen.add(name)
            self.profile.save()
