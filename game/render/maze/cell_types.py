"""Declares each type of special cell: how it is recognised, named, drawn and painted in the editor.

A level stores only each word's rule: a reward, and where the robot goes next. The type is worked out from the word and
its rule. To add a type, subclass `CellType` and list the subclass in `CELL_TYPES`.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from pygame import Vector2

from ...sim.level import MazeLevel
from ...sim.maze.cells import END, NOWHERE, Kind, number_in
from ...sim.maze.layout import START, Maze
from ..toolkit import art, theme
from ..toolkit.camera import ease
from ..toolkit.widgets import reward_text
from .marks import Tiles, along_arc, tag

COSTS, GAINS = (-100, -50, -20, -10, -5, -2, -1), (1, 2, 5, 10, 20, 50, 100)
JUMP_COLOURS = ((196, 160, 255), (110, 224, 236), (255, 150, 208), (255, 214, 130))


class Pose(NamedTuple):
    """A pose says where the robot is drawn at one moment of a step."""

    centre: Vector2
    size: float = 1
    spin: float = 0  # degrees, on top of its heading


def reward_colour(reward: float) -> theme.Colour:
    return theme.GOOD if reward > 0 else theme.BAD if reward < 0 else theme.MUTED


class CellType:
    """A subclass declares one type of cell. An instance stands for the cells that have one word in one maze."""

    NAME: str  # in the cell's tooltip
    ICON: str  # an SVG file in assets/, for the board and the editor
    ICON_COLOUR: theme.Colour = theme.TEXT  # in the editor
    EVENT = ""  # the caption for a step that ends here. With one, `pose` animates that step
    LABEL = 0.22, 0.85, 0.6  # the reward's largest size, its width and how far down it is, as shares of a cell
    SHOWS_ZERO = False  # whether a reward of 0 is written too

    TOOL: str  # the name of its tool in the editor
    HELP: str  # what the editor says about that tool
    WORD: str  # the tool writes this word, with a number after it if the level already uses the word
    THEN: str | None = None  # and this `then` in the word's [cells] table
    REWARD: float  # where the tool's slider starts
    REWARDS: tuple[float, ...] = (*COSTS, -0.5, 0, 0.5, *GAINS)  # and its stops

    def __init__(self, word: str, rule: Kind, maze: Maze) -> None:
        self.word, self.rule, self.maze = word, rule, maze

    def matches(self) -> bool:
        """Whether the word and its rule are of this type."""
        raise NotImplementedError

    def colour(self) -> theme.Colour:
        """Return the colour of the icon on the board."""
        return reward_colour(self.rule.reward)

    def ground(self, is_far: bool) -> theme.Colour | None:
        """Return the colour under the icon, or None for plain floor. From far out, only this colour is drawn.

        Close up, a cell where the robot can stand shows its value's colour instead.
        """
        return self.colour() if is_far else None

    def draw(self, tiles: Tiles, cells: Any) -> None:
        """Draw the visible cells of this type, which `cells` marks."""
        tiles.stamp(art.sprite(self.ICON, tiles.size, self.colour()), cells)

    def pose(self, here: Vector2, end: Vector2, share: float) -> Pose:
        """Place the robot `share` of the way through its event, from this cell to where the step ends."""
        return Pose(end)

    def draw_reward(self, tiles: Tiles, cells: Any) -> None:
        """Write the reward. Where the robot can stand, it goes in a corner, to leave room for the cell's value."""
        text, colour, size = reward_text(self.rule.reward), reward_colour(self.rule.reward), tiles.size
        if self.rule.can_be_stood_on:
            image, centre = tag(text, round(5 + size * 0.08), colour), Vector2(0.78, 0.86)
        else:
            largest, width, down = self.LABEL
            image = art.lettering(text, "bold", round(size * min(largest, width / len(text))), colour)
            centre = Vector2(0.5, down)
        tiles.stamp(image, cells, centre * size - Vector2(image.size) / 2)


class Exit(CellType):
    NAME, ICON, ICON_COLOUR = "an exit", "exit", theme.GOOD
    LABEL, SHOWS_ZERO = (0.3, 1.05, 0.5), True
    TOOL, HELP = "Exit", "An exit pays its reward, and ends the trial."
    WORD, THEN, REWARD = "", END, 1  # with no word, the tool writes the reward itself, such as +1

    def matches(self) -> bool:
        return self.rule.ends

    def ground(self, is_far: bool) -> theme.Colour | None:
        return self.colour() if is_far else theme.mix(theme.CARD, self.colour(), 0.22)


class Pit(CellType):
    NAME, ICON, EVENT = "a pit", "pit", "fell"
    TOOL, HELP = "Pit", "A fall into a pit ends the trial."
    WORD, THEN, REWARD, REWARDS = "H", END, -10, (*COSTS, 0)

    def matches(self) -> bool:
        return self.rule.ends and not self.rule.is_prize and number_in(self.word) is None

    def ground(self, is_far: bool) -> theme.Colour | None:
        return theme.CHASM if is_far else None

    def pose(self, here: Vector2, end: Vector2, share: float) -> Pose:
        return Pose(here, 1 - 0.55 * share, 200 * share)


class Cliff(CellType):
    NAME, ICON, EVENT = "a cliff", "cliff", "fell"
    TOOL, HELP = "Cliff", "A fall off a cliff sends the robot back to the start."
    WORD, THEN, REWARD, REWARDS = "C", START, -100, COSTS
    FALLING = 7 / 11  # the share of the event that the fall takes. Then the robot reappears at the start

    def matches(self) -> bool:
        rule = self.rule
        return rule.destination == self.maze.state_of(self.maze.start) and rule.reward < 0 and not rule.on_leaving

    def ground(self, is_far: bool) -> theme.Colour | None:
        return theme.CHASM

    def draw(self, tiles: Tiles, cells: Any) -> None:
        """Draw broken rock along each side that has ground beyond it."""
        around = np.pad(self.maze.where(self.word), 1, constant_values=True)
        sides = {90: around[1:-1, 2:], 270: around[1:-1, :-2], 180: around[2:, 1:-1], 0: around[:-2, 1:-1]}
        for angle, is_cliff in sides.items():
            tiles.stamp(art.sprite(self.ICON, tiles.size, angle=angle), cells & ~is_cliff[tiles.window])

    def pose(self, here: Vector2, end: Vector2, share: float) -> Pose:
        if share < self.FALLING:
            return Pose(here, 1 - 0.85 * share / self.FALLING, 270 * share / self.FALLING)
        return Pose(end, 0.3 + 0.7 * (share - self.FALLING) / (1 - self.FALLING))


class Jump(CellType):
    """The jump's tool asks for a second cell, which becomes the word's `then`."""

    NAME, ICON, ICON_COLOUR = "a jump", "jump", JUMP_COLOURS[0]
    EVENT, LABEL = "jumped", (0.22, 0.85, 0.5)
    TOOL, HELP = "Jump", "Drag from the jump to where it leads, or click one and then the other."
    WORD, REWARD = "A", 0

    def matches(self) -> bool:
        return self.rule.destination != NOWHERE and not Cliff(self.word, self.rule, self.maze).matches()

    def colour(self) -> theme.Colour:
        return JUMP_COLOURS[self.maze.vocabulary.index(self.word) % len(JUMP_COLOURS)]

    def pose(self, here: Vector2, end: Vector2, share: float) -> Pose:
        return Pose(along_arc(here, end, ease(share)), 1 + 0.35 * math.sin(math.pi * share))


class Pays(CellType):
    NAME, ICON = "a paying cell", "coin"
    TOOL, HELP = "Pays", "A paying cell pays each time that the robot enters it."
    WORD, REWARD = "P", -5

    def matches(self) -> bool:
        return not self.rule.takes_robot_away

    def draw(self, tiles: Tiles, cells: Any) -> None:
        if self.rule.reward == 0:  # a word that only marks some cells, as for a goal's route
            return
        size, side = tiles.size, round(tiles.size * 0.36)
        image = art.sprite(self.ICON if self.rule.reward > 0 else "thorns", side)
        tiles.stamp(image, cells, (round(size * 0.05), size - side - round(size * 0.04)))


# In the order of the editor's tools. Where several match, the last one wins, so a new type goes at the end.
CELL_TYPES: tuple[type[CellType], ...] = (Exit, Pit, Cliff, Jump, Pays)


def type_of(word: str, rule: Kind, maze: Maze) -> CellType:
    candidates = (each(word, rule, maze) for each in reversed(CELL_TYPES))
    return next(candidate for candidate in candidates if candidate.matches())


def types_in(level: MazeLevel) -> list[CellType]:
    return [type_of(word, rule, level.maze) for word, rule in level.kinds.items()]
