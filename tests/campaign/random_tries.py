"""Tries made at random, from the same choices that a level offers the player."""

import numpy as np

from game.errors import InputError
from game.lab.campaign.level_settings import slider_keys, stops
from game.lab.campaign.manual_play import CritterLife, Walk
from game.lab.campaign.referee import judge
from game.lab.campaign.solution import Solution, built, places_for
from game.sim.critters.things import ACTIONS, THING_NAMES
from game.sim.level import MazeLevel


def random_verdict(level, rng):
    if level.settings.challenge.walk:
        attempt = (Walk if isinstance(level, MazeLevel) else CritterLife)(level, int(rng.integers(10**6)))
        while not attempt.is_over:
            attempt.step(int(rng.integers(attempt.ACTIONS)))
        return attempt.verdict()
    while True:
        solution = Solution(settings=_settings(level, rng), pieces=_pieces(level, rng))
        try:
            built(level, solution)
        except InputError:  # as when blocks leave no way to the flag
            continue
        return judge(level, solution)


def _settings(level, rng):
    """Put each slider at any stop, pick any number of cells to feel, and set from 1 to 6 wires."""
    allowed = level.settings.challenge.allow
    settings = {key: _one_of(stops(level, level, key), rng) for key in slider_keys(level)}
    if "felt_cells" in allowed:
        settings["felt_cells"] = (1 + rng.choice(18, rng.integers(1, 19), replace=False)).tolist()
    if "wiring" in allowed:
        wiring = level.settings.model_dump(mode="json")["wiring"]
        for _ in range(rng.integers(1, 7)):
            rows = wiring.setdefault(str(1 + _one_of(level.settings.felt, rng)), {})
            row = rows.setdefault(_one_of(THING_NAMES[: level.settings.textures], rng), [0] * ACTIONS)
            row[rng.integers(ACTIONS)] = int(rng.integers(-9, 10))
        settings["wiring"] = wiring
    return settings


def _pieces(level, rng):
    """Place from one piece to as many as the level allows."""
    challenge, pieces = level.settings.challenge, {}
    for _ in range(rng.integers(1, challenge.most_pieces + 1) if challenge.pieces else 0):
        word = _one_of(challenge.pieces, rng)
        pieces[tuple(_one_of(np.argwhere(places_for(level, word)).tolist(), rng))] = word
    return [(*cell, word) for cell, word in pieces.items()]


def _one_of(values, rng):
    return values[rng.integers(len(values))]
