"""Above the board: the measures so far against their bounds, the progress, the seeds and the stars."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from pygame import FRect

from ...sim.challenge import Challenge
from ...sim.goal_measures import measure
from ..toolkit import theme, widgets
from ..toolkit.actions import Call, NoAction
from ..toolkit.pen import Pen
from .figures import draw_stars, figure, limit

HEIGHT = 74
NUMBER_WIDTH, LEAST_BAR, STARS_WIDTH, DOT_PITCH, GAP = 52, 112, 72, 19, 20


class Seeds(NamedTuple):
    title: str
    meet_goal: tuple[bool | None, ...]  # None before there is anything to tell
    shown: int
    show: Callable[[int], object]


class Score(NamedTuple):
    measured: Mapping[str, float | None]
    status: str
    share_done: float
    stars: int  # the best so far
    seeds: Seeds | None = None


def draw_score(pen: Pen, rect: FRect, challenge: Challenge, score: Score) -> None:
    """Where the card is narrow, the measures and the progress come first."""
    inside = widgets.card(pen, rect)
    left, right = inside.x, inside.right
    seeds_width = max(DOT_PITCH * len(score.seeds.meet_goal), pen.measure(score.seeds.title, 12)) if score.seeds else 0
    for place, key in enumerate(challenge.measured[:3]):
        if place < 2 or right - left > LEAST_BAR + 150:
            left = _draw_measure(pen, FRect(left, inside.y, 0, inside.h), challenge, key, score.measured.get(key)) + GAP
    if right - left > LEAST_BAR + seeds_width + STARS_WIDTH + 2 * GAP:
        draw_stars(pen, (right - STARS_WIDTH / 2, inside.centery), score.stars, 22)
        pen.hot(FRect(right - STARS_WIDTH, inside.y, STARS_WIDTH, inside.h), NoAction.TIP, "Your best so far")
        right -= STARS_WIDTH + GAP
    if score.seeds and right - left > LEAST_BAR + seeds_width + GAP:
        right -= seeds_width
        _draw_seeds(pen, FRect(right, inside.y, seeds_width, inside.h), score.seeds)
        right -= GAP
    status = score.status
    for part in (", ", " of "):  # its ends are left off until it fits
        if pen.measure(status, 12) > right - left:
            status = status.partition(part)[0]
    pen.text(status, (left, inside.y + 11), 12, theme.MUTED, width=right - left)
    bar = FRect(left, inside.y + 33, right - left, 10)
    pen.box(bar, theme.CONTROL, 5)
    if score.share_done:
        pen.box(FRect(bar.topleft, (max(bar.h, bar.w * min(1, score.share_done)), bar.h)), theme.ACCENT, 5)


def _draw_measure(pen: Pen, place: FRect, challenge: Challenge, key: str, value: float | None) -> float:
    """Returns where it ends."""
    goals = [bound for bound in challenge.bounds if bound.key == key]
    stars = [bound for bound in challenge.star_bounds if bound.key == key]
    label = pen.text(measure(key).label, (place.x, place.y + 11), 12, theme.MUTED)
    meets_all = all(bound.is_met_by(value) for bound in goals + stars) and bool(goals + stars)
    number = figure(value, goals + stars)
    written = pen.text(number, (place.x, place.y + 38), 23, theme.GOOD if meets_all else theme.TEXT, face="bold")
    x = place.x + max(NUMBER_WIDTH, written.w + 8)
    right, rows = label.right, [*goals[:1], *stars]
    for row, bound in enumerate(rows):
        y = place.y + 38 + 15 * (row - (len(rows) - 1) / 2)
        colour = theme.GOOD if bound.is_met_by(value) else theme.MUTED
        if row < len(rows) - len(stars):
            end = pen.text(f"goal {limit(bound)}", (x, y), 12, colour).right
        else:
            pen.icon("star", (x + 6, y), 12, theme.ACCENT if bound.is_met_by(value) else theme.FAINT)
            end = pen.text(limit(bound), (x + 16, y), 12, colour).right
        right = max(right, end)
    return max(right, written.right)


def _draw_seeds(pen: Pen, place: FRect, seeds: Seeds) -> None:
    pen.text(seeds.title, (place.x, place.y + 11), 12, theme.MUTED)
    for number, meets_goal in enumerate(seeds.meet_goal):
        centre = place.x + 8 + DOT_PITCH * number, place.y + 38
        tip = "Each is run with other dice, and their mean counts. Green meets the goal. Click one to watch it."
        pen.hot(FRect(centre[0] - 9, centre[1] - 11, DOT_PITCH, 22), Call(seeds.show, number), tip)
        pen.dot(centre, 6, theme.FAINT if meets_goal is None else theme.GOOD if meets_goal else theme.BAD)
        if number == seeds.shown:
            pen.dot(centre, 9, theme.TEXT, ring=1.5)
