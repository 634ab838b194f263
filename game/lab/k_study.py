"""The maze exercise's question: what does k do to the last trial, and to the slots used?"""

from ..sim.level import MazeLevel
from ..sim.maze.layout import Maze
from ..sim.maze.run import MazeRun
from ..sim.settings import MazeSettings


class KStudy:
    """It runs a little at a time, so that a window can show it as it goes."""

    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.results: dict[int, tuple[int, int]] = {}  # k: steps in the last trial, slots used
        self.run = self._start(KS[0])

    def _start(self, k: int) -> MazeRun:
        return MazeRun(MazeLevel(MazeSettings(k=k, step_limit=STEP_LIMIT), self.maze))

    @property
    def is_done(self) -> bool:
        return len(self.results) == len(KS)

    def advance(self, steps: int) -> bool:
        """Take some steps. Returns False once the study is done."""
        if not self.is_done:
            self.run.advance(steps, TRIALS)
            if self.run.trials == TRIALS or self.run.halt:
                assert self.run.table is not None
                self.results[self.run.level.k] = int(self.run.score.last_length), self.run.table.used
                self.run = self._start(self.run.level.k + 1)
        return not self.is_done


TRIALS = 1000
STEP_LIMIT = 10_000
KS = range(5, 21)
