"""Read a task's `transitions`. Each line is one outcome: state, action, next state, probability and reward."""

import re
from functools import lru_cache

import numpy as np

from ...errors import InputError
from ...sim.settings.common import HUGE
from ...sim.tasks.task import OUTCOME, Task

COLUMNS = "state, action, next state, probability, reward, and optionally the reward's standard deviation"
_HEADING = re.compile(r"(?i)\W*(state|s|from)\W+(action|a)\W.*\b(reward|r)\b.*")


def read(text: str, first_line: int) -> Task:
    """Read the table. States and actions are numbered in the order in which they first appear."""
    states: dict[str, int] = {}
    actions: dict[str, int] = {}
    rows: list[tuple[int, int, int, bool, float, float, float]] = []
    for number, line in enumerate(text.split("\n"), first_line):
        words = _words_in(line)
        if not words or (not rows and _HEADING.fullmatch(line) and _number(words[-1]) is None):
            continue
        if len(words) not in (5, 6):
            raise InputError(f"line {number}: it has {len(words)} items. Write {COLUMNS}, with no spaces in a name")
        state, action, next_state = (
            states.setdefault(words[0], len(states)),
            actions.setdefault(words[1], len(actions)),
            states.setdefault(words[2], len(states)),
        )
        chance = _checked(words[3], 0, 1, f"line {number}: the probability")
        reward = _checked(words[4], -HUGE, HUGE, f"line {number}: the reward")
        noise = _checked(words[5], 0, HUGE, f"line {number}: the standard deviation") if len(words) == 6 else 0
        rows.append((state, action, next_state, False, chance, reward, noise))
    if not rows:
        raise InputError(f"line {first_line}: transitions is empty. Write a line for each outcome: {COLUMNS}")
    _check_letter_case("states", states)
    _check_letter_case("actions", actions)
    outcomes = np.array(rows, OUTCOME)
    outcomes["done"] = ~np.isin(outcomes["next_state"], outcomes["state"])
    in_order = outcomes[np.lexsort((outcomes["action"], outcomes["state"]))]
    return Task(tuple(states), tuple(actions), in_order, text=text)


def _words_in(line: str) -> list[str]:
    """Split a line at spaces or tabs, or else at commas or semicolons. A # begins a comment."""
    line = re.sub(r"(^|\s)#.*", "", line) if "#" in line else line
    words = line.split()
    if len(words) < 5 or words[0].endswith((",", ";")):
        return (
            [word.strip() for word in line.split(";" if ";" in line else ",") if word.strip()]
            if re.search("[,;]", line)
            else words
        )
    return words


@lru_cache(1024)  # a long table repeats a few numbers
def _number(word: str) -> float | None:
    """Read a number such as 0.5, 0,5 or 1/3."""
    top, slash, bottom = word.replace("−", "-").partition("/")
    if not re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", top):  # 1,000 could be a thousand or one
        top = top.replace(",", ".")
    try:
        return float(top) / (float(bottom) if slash else 1)
    except (ValueError, ZeroDivisionError):
        return None


def _checked(word: str, low: float, high: float, name: str) -> float:
    value = _number(word)
    if value is None or not low <= value <= high:
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {word[:40]!r}")
    return value


def _check_letter_case(kind: str, names: dict[str, int]) -> None:
    """Refuse names such as Warm and warm. A slip of the keyboard would otherwise make a new terminal state."""
    seen: dict[str, str] = {}
    for name in names:
        if seen.setdefault(name.casefold(), name) != name:
            raise InputError(
                f"the {kind} {seen[name.casefold()]!r} and {name!r} differ only in letter case: use one spelling"
            )
