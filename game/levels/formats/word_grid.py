"""Grids with a word for each cell, such as `S . # +1`."""

import re
from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...sim.maze.layout import BLOCK, FLOOR, GOAL, LONE_FLOOR, START, Maze
from .parsed_maze import ParsedMaze
from .symbol_grid import check_size, index_words, numbered_lines


def read(text: str, first_line: int, defined: set[str]) -> ParsedMaze:
    """Read a grid of words. `s` and `g` mean `S` and `G`, unless they are among the level's own `defined` words."""
    lines = [line for line in numbered_lines(text.replace("−", "-"), first_line) if line.text.strip()]
    if not lines:
        raise InputError(f"line {first_line - 1}: the grid is empty: write a word for each cell, such as  S . . G")
    check_size(len(lines), len(lines[0].text.split()))
    indices, spellings = index_words((f"line {line.number}", line.text.split()) for line in lines)
    words = [word.upper() if word in {"s", "g"} - defined else word for word in spellings]
    return replace(ParsedMaze.of_words(indices, words), needs_goal=False)


def line_of_word(text: str, first_line: int, word: str) -> int:
    lines = text.replace("−", "-").split("\n")
    return first_line + next((number for number, line in enumerate(lines) if word in line.split()), 0)


def draw(maze: Maze) -> str:
    """Write a maze as a grid of words, in straight columns. It cannot show a wall between two floor cells."""
    vocabulary = [FLOOR if word == LONE_FLOOR else word for word in maze.vocabulary] + [BLOCK, GOAL, START]
    words = maze.words.copy()
    for cells, place in ((maze.solid, -3), (maze.goals, -2), (maze.start, -1)):
        words[cells] = len(vocabulary) + place
    widths = np.array([len(word) for word in vocabulary])[words].max(axis=0).tolist()
    rows = ([vocabulary[word].ljust(width) for word, width in zip(row, widths, strict=True)] for row in words.tolist())
    return "".join(" ".join(row).rstrip() + "\n" for row in rows)


def can_show(maze: Maze) -> bool:
    """Return whether a grid can show the maze: all its walls are whole cells, and its start is not also a goal."""
    has_only_blocks = np.array_equal(maze.exits, Maze.from_floor(~maze.solid, maze.start, maze.goals).exits)
    return has_only_blocks and not maze.goals[maze.start]


def with_edits(written: str, before: str, after: str) -> str:
    """Change the words of a user's grid that differ between `before` and `after`. The rest stays as it was typed."""
    if not len(written.split()) == len(before.split()) == len(after.split()):
        return after
    pairs = zip(before.split(), after.split(), strict=True)

    def edit(word_and_gap: re.Match[str]) -> str:
        old, new = next(pairs)
        if old == new:
            return word_and_gap[0]
        return new.ljust(len(word_and_gap[0]) - 1) + " " if word_and_gap[1] else new

    return re.sub(r"\S+( *)", edit, written)
