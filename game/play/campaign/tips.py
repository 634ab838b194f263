"""What the game tells the player: verdicts, why a run stopped, and first-run hints."""

from typing import Any

from game.lab.referee import judge
from game.levels import catalogue
from game.play.campaign.profile import Profile
from game.play.common.goal_card import onward
from game.play.common.worker import Stage
from game.play.maze.walk import WalkScene
from game.play.shell.shortcuts import MAZE, WORLD
from game.play.shell.workspace import Desk
from game.render.toolkit import theme
from game.render.toolkit.bars import Notice
from game.render.toolkit.widgets import Button

# name: where it shows, its text, and its button, which runs commands
HINTS = {
    "values": (
        MAZE,
        "Each number is the robot's guess at the steps to the flag. V hides and shows them.",
        Button("Speed it up", ("hinted", "values", "faster", "faster", "faster"), True),
    ),
    "critters": (
        MAZE,
        "Tab shows critters that learn to eat, each with its own neural network.",
        Button("Show me", ("hinted", "critters", "switch"), True),
    ),
    "click": (
        WORLD,
        "Click a critter to see what it feels, and what it has learned.",
        Button("Pick one", ("hinted", "click", "next"), True),
    ),
    "levels": (
        WORLD,
        "Your turn: in the campaign, each learner has one thing wrong for you to put right.",
        Button("Levels", ("hinted", "levels", "levels"), True),
    ),
}
# Seconds after the last hint, or after the level opens.
HINT_DELAYS = {"values": 3, "critters": 12, "click": 2, "levels": 25}


class Coach:
    def __init__(self, desk: Desk, stage: Stage, profile: Profile) -> None:
        self.desk, self.stage, self.profile = desk, stage, profile
        self._told: dict[str, Any] = {}  # what has been said already, so that it is said once
        self._quiet_seconds = 0.0

    def _is_news(self, topic: str, value: Any) -> bool:
        topic = f"{self.desk.kind} {topic}"
        is_new, self._told[topic] = self._told.get(topic) != value, value
        return bool(is_new and value)

    def update(self, seconds: float) -> None:
        scene, session = self.desk.scene, self.desk.scene.session
        self._quiet_seconds += seconds
        if self._is_news("session", session):
            self._quiet_seconds = 0
        if self.profile.trouble:
            self.stage.say(self.profile.trouble)
            self.profile.trouble = ""
        if getattr(scene, "focus", None):
            self.on_seen("click")
        if self.desk.kind == WORLD:
            self.on_seen("critters")
        if isinstance(scene, WalkScene):
            if self._is_news("walk", scene.has_arrived):
                self._end_walk(scene)
            return
        again = Button("Start again", ("command", "reset"), True)
        if self._is_news("halt", session.halt):
            self.stage.notice = Notice("The run has stopped", session.halt or "", (again,), theme.BAD)
        if self._is_news("verdict", session.verdict) and session.verdict and session.challenge:
            session.clock.paused, session.rushing_to = True, None
            scene.bring_forward("settings", "brief")
            if session.verdict.won:
                self._record_win()
            if session.rival:
                verdicts = session.verdict, judge(session.challenge, session.rival.run)
                fates = ("Still going." if each is None else each.reason or "Goal reached." for each in verdicts)
                self.stage.say("Left: {} Right: {}".format(*fates))
        if self.desk.kind == MAZE and not scene.editor.is_drawing:
            run = scene.run
            trial, length = run.score.proved_trial, run.score.proved_length
            if self._is_news("proof", run.proved) and not (session.challenge or session.rival):
                self.stage.say(f"Proved in trial {trial:,}: no path is shorter than {length:,} steps.")
            if self._is_news("doubt", not run.own_learner and run.why_no_proof()) and not (
                session.challenge or session.halt
            ):
                self.stage.say(run.why_no_proof())

    def _record_win(self) -> None:
        if path := self.desk.scene.session.opened.path:
            self.profile.won.add(catalogue.progress_key(path))
            self.profile.save()

    def _end_walk(self, scene: WalkScene) -> None:
        text = f"You took {scene.steps:,} steps, and the robot's first trial {scene.record:,}. "
        text += f"The shortest path is {scene.maze.shortest:,}. "
        challenge, won = scene.session.opened.level.settings.challenge, scene.steps < scene.record
        if won and challenge and challenge.walk and not scene.session.why_goal_is_off:
            self.stage.notice = Notice("Goal reached", text + challenge.lesson, (onward(scene.session),), theme.GOOD)
            self._record_win()
        else:
            again = Button("Again", ("command", "reset"), True)
            self.stage.notice = Notice("You beat the robot" if won else "The robot was no slower", text, (again,))

    def hint(self) -> tuple[str, str, Button] | None:
        scene = self.desk.scene
        if scene.session.design.settings.challenge or scene.editor.is_open or scene.session.rival:
            return None
        for name, (where, text, button) in HINTS.items():
            if where == scene.KIND and name not in self.profile.hints_seen:
                return (name, text, button) if self._quiet_seconds > HINT_DELAYS[name] else None
        return None

    def on_seen(self, name: str) -> None:
        if name not in self.profile.hints_seen:
            self._quiet_seconds = 0
            self.profile.hints_seen.add(name)
            self.profile.save()
