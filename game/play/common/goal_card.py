"""The card with a level's brief, its goal, and how the run has fared against it."""

from ...levels import catalogue
from ...render.toolkit import theme
from ...render.toolkit.actions import Command
from ...render.toolkit.notices import Notice
from ...render.toolkit.widgets import Button
from .session import AnySession


def onward_button(session: AnySession) -> Button:
    if catalogue.next_after(session.opened.path):
        return Button("Next level", Command.NEXT_LEVEL, True)
    return Button("Levels", Command.LEVELS, True)


def goal_card(session: AnySession) -> Notice:
    challenge, verdict, brief = session.opened.level.settings.challenge, session.verdict, session.opened.brief
    if not challenge or challenge.walk:
        return Notice("About this level", brief, colour=theme.TEXT)
    if why := session.why_goal_is_off:
        again = Button("Start again", Command.RESET)
        return Notice("The goal is off", f"{why[0].upper()}{why[1:]}.", (again,), theme.MUTED)
    if verdict and verdict.won:
        return Notice("Goal reached", challenge.lesson, (onward_button(session),), theme.GOOD)
    goal = f"Goal: {challenge.describe()}."
    if verdict:
        advice = "Move a slider below to try again." if challenge.allow else ""
        again = Button("Try again", Command.RESET, True)
        return Notice("Not this time", f"{goal} {verdict.reason} {advice}", (again,), theme.BAD)
    jump = Button("Jump to the result", Command.JUMP, tip="J")
    if session.run.steps or not session.clock.paused:
        return Notice("Under way", goal, (jump,))
    return Notice("Your task", f"{brief}\n{goal}", (jump, Button("Watch", Command.PAUSE, True)))
