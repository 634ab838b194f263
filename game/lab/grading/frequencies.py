"""A statistical test of random choices: did each event happen about as often as it should?"""

import math
from collections import Counter, defaultdict

# A right learner strays past the margin less than once in e²⁰ ≈ 500 million counts (Freedman's inequality).
RARITY = 20


class Frequencies:
    def __init__(self) -> None:
        self.chances: dict[str, list[float]] = defaultdict(list)
        self.happened: Counter[str] = Counter()

    def add(self, event: str, chance: float, happened: bool) -> None:
        self.chances[event].append(chance)
        self.happened[event] += happened

    def outlier(self, allow_more: bool = False) -> tuple[str, str] | None:
        """Describe the first count that is too far out to be luck: what was expected, and what happened."""
        for event, chances in self.chances.items():
            expected, count = sum(chances), self.happened[event]
            variance = sum(max(0, chance * (1 - chance)) for chance in chances)
            margin = math.sqrt(2 * RARITY * variance) + 2 * RARITY / 3
            if count < expected - margin or (count > expected + margin and not allow_more):
                times = f"{expected:,.0f} times{' or more' * allow_more} in {len(chances):,}"
                return f"takes {event} about {times}", f"took it {count:,} times"
        return None
