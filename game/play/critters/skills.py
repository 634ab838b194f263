"""Detect what the critters have learned, for the feed, by asking one at a time what it would do beside each thing."""

from collections import deque

import numpy as np

from ...render.critters.inspection import ALL_CELLS, best_action, think
from ...render.critters.life_stories import News
from ...render.toolkit import theme
from ...sim.critters.chronicle import name_of
from ...sim.critters.run import WorldRun
from ...sim.critters.things import CRITTER, EMPTY, MOVE, POISON, ROCK, TEXTURE_OF
from ...sim.learners.linear import Linear

WATCHED, KEPT = 64, 32  # critters, and pieces of news
LOOKED_AT = 256  # rows and columns, to see whether the world has such a thing at all
LONGEST_GAP = 200  # steps between two frames
FRONT, SIDES = 0, (1, 5)  # the action that turns to a cell beside it has that cell's number
CLEAR_SHARE = 0.25  # of a thing's reward. A smaller change in Q may be only luck


def skills_of(run: WorldRun, animal: int) -> set[str]:
    """Find a critter's skills, by showing it one thing at a time. Each name follows the words "learned to"."""
    settings, food = run.level.settings, run.world.food()
    q_alone = think(run, animal, (EMPTY,) * ALL_CELLS).q

    def responds(thing: int, cell: int, reward: float) -> bool:
        """Say whether the critter goes for a thing that pays, or keeps away from one that costs."""
        thought = think(run, animal, tuple(thing if place == cell else EMPTY for place in range(ALL_CELLS)))
        action = MOVE if cell == FRONT else cell
        is_clear = reward != 0 and (thought.q[action] - q_alone[action]) / reward > CLEAR_SHARE
        return bool(is_clear and (best_action(thought) == action) == (reward > 0))

    sides = [cell for cell in SIDES if cell in settings.felt]
    has_plain_food = settings.eat_good > 0 and not (settings.ripe_at_edges or run.world.rules.flip_every)
    has_rocks, has_poison = (run.world.grid[:LOOKED_AT, :LOOKED_AT] == thing for thing in (ROCK, POISON))
    knows_poison = has_poison.any() and TEXTURE_OF[settings.textures][POISON] == POISON
    skills = {
        "eat": has_plain_food and responds(food, FRONT, settings.eat_good),
        "turn to a plant": has_plain_food and sides and all(responds(food, cell, settings.eat_good) for cell in sides),
        "keep off rocks": has_rocks.any() and settings.bump_cost < 0 and responds(ROCK, FRONT, settings.bump_cost),
        "leave poison alone": has_plain_food and knows_poison and responds(POISON, FRONT, -abs(settings.eat_bad)),
    }
    return {skill for skill, has_it in skills.items() if has_it}


class SkillWatcher:
    """Collects news of skills. Each is dated when it is noticed, which may be some steps after it was learned."""

    def __init__(self) -> None:
        self.news: deque[News] = deque(maxlen=KEPT)
        self._known: dict[int, tuple[int, set[str]]] = {}  # by slot: its critter's number, and its skills so far
        self._step, self._turn = -1, 0

    def watch(self, run: WorldRun) -> None:
        """Test one critter, once a frame. A user's own learner is left out, since a test would run its code."""
        if run.steps < self._step:  # it has been rewound
            self.news, self._known = deque((news for news in self.news if news.step <= run.steps), KEPT), {}
        if run.steps > self._step + LONGEST_GAP:  # after a jump, the step at which a skill was learned is unknown
            self._known = {}
        has_moved, self._step = run.steps != self._step, run.steps
        bodies = run.world.bodies[:WATCHED]
        slots = np.flatnonzero(bodies["alive"] & (bodies["kind"] == CRITTER)).tolist()
        numbers = run.world.chronicle.stories["number"]
        untested = [slot for slot in slots if slot not in self._known]
        if not (untested or (slots and has_moved)):
            return
        self._turn += 1
        slot = untested[0] if untested else slots[self._turn % len(slots)]
        number = int(numbers[slot])
        skills = skills_of(run, slot) if isinstance(run.locate(slot)[1], Linear) else set()
        last_number, known = self._known.get(slot, (None, skills))
        if last_number != number:  # what it has when it is first seen may be inborn
            known = skills
        for skill in sorted(skills - known):
            self.news.append(News(run.steps, f"{name_of(number)} has learned to {skill}", theme.GOOD))
        self._known[slot] = number, known | skills
