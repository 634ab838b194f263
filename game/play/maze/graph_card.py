"""What the graph shows: steps or returns, of the runs on the screen or of many seeds."""

import numpy as np
from pygame import FRect

from ...lab.pacing import Pacer
from ...render.maze.graph import Curve, Graph, Measure, curve_of, draw_graph
from ...render.toolkit import theme
from ...render.toolkit.actions import Call
from ...render.toolkit.pen import Pen
from ...render.toolkit.widgets import Button, amount
from ...sim.maze.run import MazeRun
from ..common.race import COLOURS, Race
from .exact import is_solved
from .results import result_of_runs, result_of_seeds
from .seeds import SEEDS, SeedStudy, length_for, margin
from .session import MazeSession


def usual_measure(run: MazeRun) -> Measure:
    """Steps, where the return would say no more: it is minus the steps, or the same whenever the robot arrives."""
    level = run.now
    only_the_goal_pays = level.settings.step_reward == 0 and level.has_ends and not level.kinds
    return Measure.STEPS if level.is_plain or only_the_goal_pays else Measure.REWARD


def best_possible(run: MazeRun, measure: Measure) -> float | None:
    """None where a trial cannot be measured against it: a return is not discounted, and a best value may be."""
    if not is_solved(run):
        return None
    if measure is Measure.STEPS:
        return run.answers.shortest or None
    return run.answers.best_value if run.now.settings.discount_rate == 1 else None


class GraphCard:
    def __init__(self, session: MazeSession, race: Race) -> None:
        self.session, self.race = session, race
        self.study: SeedStudy | None = None
        self.shows_seeds = False
        self._chosen: Measure | None = None
        self._pacer = Pacer()

    @property
    def measure(self) -> Measure:
        return self._chosen or usual_measure(self.session.run)

    @property
    def is_simple(self) -> bool:
        """One robot counting steps in a plain maze has one line to show, and nothing to choose."""
        run = self.session.run
        return run.learner.COUNTS_STEPS and run.now.is_plain and not self.session.rival

    @property
    def has_seeds(self) -> bool:
        """A user's own learner is not run out of sight, as it may print, or share the global dice."""
        return not (self.is_simple or self.session.run.own_learner)

    @property
    def look(self) -> object:
        study = self.study and (self.study, self.study.seeds, self.study.problem)
        return self.measure, study, [is_solved(run) for run in self.session.runs]

    def choose(self, measure: Measure) -> None:
        self._chosen = measure

    def toggle_seeds(self) -> None:
        self.shows_seeds = not self.shows_seeds
        self.race.controls.worker.do("Getting the seeds ready", _load_statistics)

    def update(self, budget: float) -> float:
        """Work on the seeds for some of a frame's time. Returns the time that is left."""
        runs = self.session.runs
        if not (self.shows_seeds and self.has_seeds):
            self.study = None
            return budget
        levels, trials = [run.level for run in runs], length_for(max(run.trials for run in runs))
        study = self.study
        # While the run goes on, a study is finished before a longer one takes its place.
        if study is None or study.levels != levels or (study.is_done and study.trials < trials):
            study = self.study = SeedStudy(levels, trials)
        if study.is_done:
            return budget
        self._pacer.spend(budget / 2, study.advance)
        return budget / 2

    def draw(self, pen: Pen, rect: FRect) -> None:
        runs, measure, study = self.session.runs, self.measure, self.study
        names = self.race.names if self.session.rival else [""]
        has_other_ends = any(kind.ends for kind in runs[0].now.kinds.values())  # so a short trial may be a bad one
        title = "Steps in each trial" if has_other_ends else "Steps to goal, per trial"
        title = title if measure is Measure.STEPS else "Return of each trial"
        curves = [self._curve(side, name) for side, name in enumerate(names)]
        graph = Graph(title, measure, curves, buttons=self._buttons(), best_name=self._best_name())
        if study:
            count = f"{study.seeds}" if study.is_done else f"{study.seeds} of {SEEDS}"
            empty = study.problem or "Running the level again, with other seeds."
            graph = graph._replace(aside=f"mean of {count} fresh runs", band_name="95% interval", empty=empty)
        else:
            empty = "Trials begin once the values have settled." if self.session.run.is_sweeping else graph.empty
            graph = graph._replace(aside=self._aside(), step_limit=runs[0].level.step_limit, empty=empty)
        if self.session.rival:
            by = Measure.REWARD if has_other_ends else measure
            result = result_of_seeds(study, names, by) if study else result_of_runs(runs, names, by)
            graph = graph._replace(footnote=result)
        draw_graph(pen, rect, graph)

    def _curve(self, side: int, name: str) -> Curve:
        run, measure = self.session.runs[side], self.measure
        colour = COLOURS[side] if self.session.rival else theme.LINE
        study = self.study
        curve = study.curve(side, measure, name, colour) if study else curve_of(run, measure, name, colour)
        return curve._replace(best=best_possible(run, measure))

    def _best_name(self) -> str:
        """Where there is chance, a lucky trial can beat the best return; and an earlier grid had its own best."""
        runs = self.session.runs
        name = "shortest"
        if self.measure is Measure.REWARD:
            has_chance = any(run.now.settings.slip or run.now.settings.reward_noise for run in runs)
            name = "best on average" if has_chance else "best possible"
        return f"{name} now" if runs[0].stage else name

    def _aside(self) -> str:
        run, is_steps = self.session.run, self.measure is Measure.STEPS
        parts = ["log scale"] if is_steps else []
        if run.trials and not self.session.rival:
            last = f"{run.score.last_length:,}" if is_steps else amount(run.state.scoreboard.latest_returns(1)[0])
            parts.insert(0, f"last: {last}" if run.score.reached else "last: cut short")
        return "   ".join(parts)

    def _buttons(self) -> list[Button]:
        if self.is_simple:
            return []
        measures = {"Steps": Measure.STEPS, "Return": Measure.REWARD}
        row = [Button(label, Call(self.choose, each), each is self.measure) for label, each in measures.items()]
        if self.has_seeds:
            tip = f"One run is noise. Show the mean of {SEEDS} runs from the start, with the present settings."
            row.append(Button("Many seeds", Call(self.toggle_seeds), self.study is not None, tip))
        return row


def _load_statistics() -> None:
    margin(np.eye(2))
