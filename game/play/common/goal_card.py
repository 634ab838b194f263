"""The card with a level's brief, its goal, and how the run has fared against it."""

from game.levels import catalogue
from game.play.common.session import Session
from game.render.toolkit import theme
from game.render.toolkit.bars import Notice
from game.render.toolkit.widgets import Button


def onward(session: Session) -> Button:
    following = catalogue.next_after(session.opened.path)
    return (
        Button("Next level", ("open", following), True) if following else Button("Levels", ("command", "levels"), True)
    )


def goal_card(session: Session) -> Notice:
    challenge, verdict, brief = session.challenge, session.verdict, session.opened.brief
    if not challenge:
        if not (written := session.opened.level.settings.challenge) or written.walk:
            return Notice("About this level", brief, colour=theme.TEXT)
        reason = f"{(why := session.why_goal_is_off or '')[:1].upper()}{why[1:]}."
        return Notice("The goal is off", reason, (Button("Start again", ("command", "reset")),), theme.MUTED)
    if verdict and verdict.won:
        return Notice("Goal reached", challenge.lesson, (onward(session),), theme.GOOD)
    goal = f"Goal: {challenge.describe()}."
    if verdict:
        advice = "Move a slider below to try again." * bool(challenge.allow)
        again = Button("Try again", ("command", "reset"), True)
        return Notice("Not this time", f"{goal} {verdict.reason} {advice}", (again,), theme.BAD)
    jump = Button("Jump to the result", ("command", "jump"), tip="J")
    if session.run.steps or not session.clock.paused:
        return Notice("Under way", goal, (jump,))
    return Notice("Your task", f"{brief}\n{goal}", (jump, Button("Watch", ("command", "pause"), True)))
