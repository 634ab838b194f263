"""Draw the README's pictures again. From the project's root: python docs/pictures/renew.py"""

import itertools
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from game.lab.campaign.solution import Solution  # noqa: E402
from game.levels.loading import open_level  # noqa: E402
from game.play.common.session import LaunchOptions  # noqa: E402
from game.play.critters.world_board import Tab  # noqa: E402
from game.play.shell import recorder  # noqa: E402
from game.play.shell.app import App  # noqa: E402
from game.render.toolkit.actions import Command  # noqa: E402

FILM_SIZE, STILL_SIZE, FRAMES_A_SECOND = (1024, 640), (1440, 900), 20


def game(level, speed=None, is_scored=False):
    return App(open_level(level), LaunchOptions(is_scored=is_scored), speed, live=False)


def film(app, seconds):
    return recorder.frames(app, FILM_SIZE, round(seconds * FRAMES_A_SECOND), 1 / FRAMES_A_SECOND)


def robot():
    app = game("cs200")
    recorder.compose(app, ["values", "arrows", "trail", "table", "graph", "equation"], None)
    for speed, seconds in ((8, 1.5), (60, 1.5), (1200, 2.5)):
        app.scene.session.clock.speed = speed
        yield from film(app, seconds)


def critters():
    app = game("safe", speed=4)
    app.scene.session.timeline.advance(2400)
    app.scene.board.follow()
    app.scene.board.card.show(Tab.SENSES)
    yield from film(app, 6)


def still(app, name):
    frames = recorder.frames(app, STILL_SIZE, 40, 0)  # a list of levels fills in over several frames
    recorder.write(HERE / name, STILL_SIZE, itertools.islice(frames, 39, None))


def campaign_level():
    """A wired critter, at its first meal."""
    app = game("wired", is_scored=True)
    wiring = {
        "1": {"empty": [1, 0, 0, 0, 0, 0, 0], "plant": [5, 0, 0, 0, 0, 0, 0]},
        "2": {"rock": [0, -3, 0, 0, 0, 0, 0]},
    }
    app.scene.draft.change(Solution(settings={"wiring": wiring}))
    app.perform(Command.PAUSE)
    for _ in film(app, 30):
        if app.scene.attempt.moment:
            break
    app.scene.session.clock.phase = 1
    return app


def race():
    app = game("cliff")
    app.scene.session.start_race({"learner": "sarsa"})
    for timeline in app.scene.session.timelines:
        timeline.advance(12_005)
    app.scene.board.warm_up()
    return app


if __name__ == "__main__":
    recorder.write(HERE / "learning.gif", FILM_SIZE, itertools.chain(robot(), critters()))
    still(campaign_level(), "campaign.png")
    still(race(), "race.png")
