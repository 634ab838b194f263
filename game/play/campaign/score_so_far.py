"""What the referee had measured by the point that the show has got to. It never tells what is still to come."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...lab.campaign import measures
from ...lab.campaign.measures import Measured, shortfalls
from ...lab.campaign.referee import Referee, Sample, progress_of
from ...render.campaign.scores import Curve, Seeds
from ...sim.goal_measures import is_known_beforehand
from ...sim.maze.run import MazeRun
from ...sim.simulation import Simulation
from .draft import Draft

COUNTS = {2: "Two", 3: "Three", 4: "Four", 5: "Five", 6: "Six", 7: "Seven", 8: "Eight", 9: "Nine"}


def curve_of(samples: list[Sample]) -> Curve:
    return [(sample.at, sample.together) for sample in samples]


@dataclass
class ScoreSoFar:
    draft: Draft
    referee: Referee | None
    shown: Simulation[Any]
    is_over: bool

    @property
    def at(self) -> int:
        return progress_of(self.draft.challenge, self.shown)

    @property
    def samples(self) -> list[Sample]:
        samples = self.referee.samples if self.referee else []
        return samples if self.is_over else samples[: bisect_right([each.at for each in samples], self.at)]

    def measured(self) -> Measured:
        if len(samples := self.samples) > 1:
            return samples[-1].together
        at_start = self.draft.known | measures.of_network(self.shown)
        return {key: at_start.get(key) for key in self.draft.challenge.measured if is_known_beforehand(key)}

    def seeds(self, shown: int, show: Callable[[int], object]) -> Seeds | None:
        challenge, samples = self.draft.challenge, self.samples
        if challenge.seeds == 1:
            return None
        title = f"{COUNTS[challenge.seeds]} {'robots' if isinstance(self.shown, MazeRun) else 'meadows'}"
        if len(samples) < 2:
            return Seeds(title, (None,) * challenge.seeds, shown, show)
        return Seeds(title, tuple(not shortfalls(challenge, each) for each in samples[-1].seeds), shown, show)

    def progress(self, pace: str) -> tuple[str, float]:
        """In words, ending in `pace` while it runs; and as a share."""
        challenge = self.draft.challenge
        if self.is_over and self.referee and not self.referee.verdict:
            return "Judging the others", round(self.referee.share_done, 2)
        words = f"{'Trial' if challenge.trials else 'Step'} {self.at:,} of {challenge.length:,}"
        if not self.is_over:
            return f"{words}, {pace}" if pace else words, self.at / challenge.length
        is_proved = isinstance(self.shown, MazeRun) and self.shown.proved
        return f"{words}, proved" if is_proved else words, 1
