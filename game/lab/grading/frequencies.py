"""Judge random choices: did each kind of thing happen about as often as it should have?"""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

# A right learner strays past the margin less than once in e²⁰ ≈ 500 million counts (Freedman's inequality).
RARITY = 20


@dataclass
class Count:
    tries: int = 0
    happened: int = 0
    expected: float = 0
    variance: float = 0

    @property
    def margin(self) -> float:
        return math.sqrt(2 * RARITY * self.variance) + 2 * RARITY / 3


class Oddity(NamedTuple):
    expected: str
    got: str


class Tally:
    def __init__(self) -> None:
        self.counts: dict[str, Count] = defaultdict(Count)

    def add(self, event: str, chance: float, happened: bool) -> None:
        count = self.counts[event]
        count.tries += 1
        count.happened += happened
        count.expected += chance
        count.variance += max(0, chance * (1 - chance))

    def oddity(self) -> Oddity | None:
        """The first event whose count is too far from what was expected to be luck."""
        for event, count in self.counts.items():
            if abs(count.happened - count.expected) > count.margin:
                expected = f"takes {event} about {count.expected:,.0f} times in {count.tries:,}"
                return Oddity(expected, f"took it {count.happened:,} times")
        return None

    def shortfall(self) -> Oddity | None:
        """The same, where each chance is only the least that would be right."""
        for event, count in self.counts.items():
            if count.expected - count.happened > count.margin:
                expected = f"takes {event} about {count.expected:,.0f} times or more in {count.tries:,}"
                return Oddity(expected, f"took it {count.happened:,} times")
        return None
