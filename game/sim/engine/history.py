"""A record of measurements over time that stays the same size however long the run."""

from typing import Self

import numpy as np

from .hints import index
from .kernels import kernel
from .state import Array, Struct

BUCKETS = 1024
LOW, HIGH, TOTAL = range(3)


class History(Struct):
    """When the buckets fill, neighbours merge. Each keeps its extremes, so no spike is lost."""

    buckets: Array  # (BUCKETS, channels, 3): the lowest, highest and total of the samples in each
    clock: Array  # [samples so far, log2 of the samples in a bucket]

    @classmethod
    def empty(cls, channels: int) -> Self:
        bucket = np.full((1, channels, 3), (np.inf, -np.inf, 0))
        buckets = bucket.repeat(BUCKETS, axis=0)
        return cls(buckets=buckets, clock=np.zeros(2, np.int64))

    @kernel
    def record(self, channel: int, value: float) -> None:
        """Give one channel's value for the present sample."""
        bucket = self.buckets[index(self.clock[0] >> self.clock[1]), index(channel)]
        bucket[LOW] = min(bucket[LOW], value)
        bucket[HIGH] = max(bucket[HIGH], value)
        bucket[TOTAL] += value

    @kernel
    def next_sample(self) -> None:
        self.clock[0] += 1
        if self.clock[0] >> self.clock[1] == BUCKETS:
            self.clock[1] += 1
            for merged in range(BUCKETS):
                for channel in range(self.buckets.shape[1]):
                    low, high, total = np.inf, -np.inf, 0.0
                    for old in range(2 * merged, min(2 * merged + 2, BUCKETS)):
                        low = min(low, self.buckets[old, channel, LOW])
                        high = max(high, self.buckets[old, channel, HIGH])
                        total += self.buckets[old, channel, TOTAL]
                    bucket = self.buckets[merged, channel]
                    bucket[LOW], bucket[HIGH], bucket[TOTAL] = low, high, total

    @property
    def samples(self) -> int:
        return int(self.clock[0])

    @property
    def stride(self) -> int:
        """Samples in a bucket."""
        return 1 << int(self.clock[1])

    def edges(self) -> Array:
        """Bucket i holds the samples from edges[i] up to edges[i + 1]."""
        return np.append(np.arange(0, self.samples, self.stride), self.samples)

    def series(self, channel: int, statistic: int = TOTAL) -> Array:
        return self.buckets[: len(self.edges()) - 1, channel, statistic]

    def means(self, totals: Array) -> tuple[Array, Array]:
        """Return the end of each bucket, and the mean that its total makes."""
        edges = self.edges()
        return edges[1:], totals / np.diff(edges)

    def is_consistent(self) -> bool:
        samples, doublings = self.clock.tolist()
        return 0 <= doublings < 50 and 0 <= samples >> doublings < BUCKETS
