"""Find the moments of a run that are worth a closer look, and what the character has to say about each.

A scout steps through a copy of the run, ahead of the screen. Every remark is made from that run's own numbers.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from ...sim.critters import event_log
from ...sim.critters.hexes import touched_cells
from ...sim.critters.run import WorldRun
from ...sim.critters.things import ATE, BUMPED, MOVE, PLANT, POISONED, REST, ROCK
from ...sim.maze.run import MazeRun
from ...sim.simulation import Simulation
from ..runs import Finish

MOST_STEPS, MOST_CRITTERS = 10_000, 24  # that are looked at
LOOP_STEPS = 12  # the fewest steps that count as a loop
_DEATHS = {
    event_log.STARVED: ("starved", "I ran out of energy."),
    event_log.POISONING: ("poisoned", "That bite has killed me."),
    event_log.EATEN: ("eaten", "A predator has caught me."),
    event_log.OLD_AGE: ("old age", "I have died of old age."),
}


class Moment(NamedTuple):
    step: int
    label: str  # on the timeline. A run has one moment with each label
    icon: str
    remark: str
    detail: str
    critter: int | None = None  # the slot of the one that speaks
    length: int = 2  # the steps that lead up to it


class Scout:
    def __init__(self, run: Simulation[Any], finish: Finish) -> None:
        """`run` must be a copy, at its start. Only a maze and a world have moments."""
        self.run, self.finish, self.moments = run, finish.or_sooner(Finish(steps=MOST_STEPS)), list[Moment]()
        self._finder = {MazeRun: _RobotMoments, WorldRun: _CritterMoments}.get(type(run), lambda _: None)(run)

    @property
    def is_done(self) -> bool:
        return not self._finder or bool(self.finish.is_reached(self.run) or self.run.halt)

    def work(self, seconds: float) -> None:
        deadline = perf_counter() + seconds
        while self._finder and not self.is_done and perf_counter() < deadline:
            self.finish.advance(self.run, 1)
            found = self._finder.after_step({moment.label for moment in self.moments})
            last = self.moments[-1].step if self.moments else 0
            self.moments += [moment for moment in found if moment.step > last][:1]  # a step has room for one remark


def _number(value: float) -> str:
    return f"{value:+.3g}".replace("-", "−") if value else "0"


def _steps(count: int) -> str:
    return f"{count:,} step{'' if count == 1 else 's'}"


def _period_of(states: Sequence[int]) -> int:
    """Return the length of the cycle that the last states have repeated at least three times, or 0."""
    for period in range(1, 9):
        recent = list(states)[-max(LOOP_STEPS, 3 * period) - 1 :]
        if len(recent) > max(LOOP_STEPS, 3 * period) and recent[period:] == recent[:-period]:
            return period
    return 0


class _RobotMoments:
    def __init__(self, run: MazeRun) -> None:
        self.run, self.trials = run, 0
        self.states = deque([int(run.score.state)], 25)  # of the trial under way
        self.earned = deque([0.0], LOOP_STEPS + 1)  # in that trial, up to each of its latest steps

    def after_step(self, known: set[str]) -> Iterator[Moment]:
        run, origin, has_ended = self.run, self.states[-1], self.run.trials > self.trials
        if not (has_ended or run.score.length):  # a solver has swept, and the robot has not moved
            return
        earned = float(run.state.scoreboard.latest_returns(1)[0] if has_ended else run.score.earned)
        reward, rule = earned - self.earned[-1], None
        if run.now.kinds and (landing := run.grid.landing(origin, int(run.grid.note.direction))) != origin:
            rule = run.now.kinds.get(run.maze.vocabulary[run.maze.words[run.maze.cell_of(landing)]])
        has_fallen = bool(rule and rule.takes_robot_away and rule.reward < 0 and not rule.on_leaving)
        if has_fallen and "first fall" not in known:
            yield Moment(run.steps, "first fall", "pit", "Ouch! I fell.", f"That step gave me {_number(reward)}.")
        if has_ended:
            yield from self._arrivals(known) if run.score.reached and not (rule and rule.reward <= 0) else ()
            self.trials = run.trials
            self.states.clear()
            self.earned.clear()
        elif rule and reward > 0 and "first prize" not in known:
            yield Moment(run.steps, "first prize", "coin", "Ooh, a prize!", f"That step gave me {_number(reward)}.")
        self.states.append(int(run.score.state))
        self.earned.append(float(run.score.earned))
        gain = self.earned[-1] - self.earned[0]
        label = "loop that pays" if gain > 0 else "loop"
        if label not in known and (period := _period_of(self.states)):
            remark = "I am stuck." if period == 1 else "I am going in circles."
            if gain > 0:
                remark = "This pays! Why would I ever leave?"
            detail = f"I keep repeating myself, and my last {LOOP_STEPS} steps gave me {_number(gain)}."
            yield Moment(run.steps, label, "restart", remark, detail, length=LOOP_STEPS - 2)

    def _arrivals(self, known: set[str]) -> Iterator[Moment]:
        run, length = self.run, int(self.run.score.last_length)
        if "first arrival" not in known:
            yield Moment(run.steps, "first arrival", "flag", "I made it!", f"This trip took me {_steps(length)}.")
        elif "shortest way" not in known and run.now.is_plain and length == run.maze.shortest:
            detail = f"This trip took me {_steps(length)}, and no way is shorter."
            yield Moment(run.steps, "shortest way", "star", "A perfect trip!", detail, length=min(length, LOOP_STEPS))


class _CritterMoments:
    """Meals and bumps are those of the first critter. A loop or a death may be that of any in its group."""

    def __init__(self, run: WorldRun) -> None:
        self.run, self.count = run, min(MOST_CRITTERS, run.teams[0].slots)
        self.poses: deque[Any] = deque(maxlen=6)  # a cycle of 1, 2, 3 or 6 steps repeats after six
        self.repeats = np.zeros(self.count, int)

    def after_step(self, known: set[str]) -> Iterator[Moment]:
        run, bodies = self.run, self.run.world.bodies[: self.count]
        for slot in np.flatnonzero(~bodies["alive"] & (bodies["died_at"] == run.steps))[:1].tolist():
            label, remark = _DEATHS.get(int(bodies[slot].cause), ("died", "I have died."))
            if label not in known:
                age = run.steps - int(run.world.log.identities[slot].born_at)
                detail = f"I lived for {_steps(age)}, and ate {int(bodies[slot].meals) or 'nothing'}"
                ending = "." if not bodies[slot].meals else " meal." if bodies[slot].meals == 1 else " meals."
                yield Moment(run.steps, label, "ghost", remark, detail + ending, slot, length=5)
        if self.count and bodies[0].alive and run.world.log.identities[0].number == 0:
            yield from (moment for moment in self._first_times(bodies[0]) if moment.label not in known)
        if "loop" not in known:
            pose = (bodies["row"].astype(int) << 20) + (bodies["column"].astype(int) << 3) + bodies["heading"]
            is_same = bodies["alive"] & (pose == self.poses[0]) if len(self.poses) == 6 else False
            self.repeats = (self.repeats + 1) * is_same
            self.poses.append(pose)
            for slot in np.flatnonzero(self.repeats >= LOOP_STEPS - 6)[:1].tolist():
                remark = "I am stuck." if len({each[slot] for each in self.poses}) == 1 else "I am going in circles."
                # It is shown just before this step, so that the screen has what the critter felt for it.
                yield Moment(run.steps - 1, "loop", "restart", remark, self._why(slot), slot, LOOP_STEPS - 4)

    def _first_times(self, body: Any) -> Iterator[Moment]:
        step, paid = self.run.steps, f"That gave me {_number(body.reward)}."
        if body.outcome == ATE and body.meals == 1:
            yield Moment(step, "first meal", "plant", "Yum! My first meal.", f"{paid} {self._why(0)}", 0)
        elif body.outcome == POISONED:
            yield Moment(step, "bad meal", "poison", "Ugh! That was bad for me.", f"{paid} {self._why(0)}", 0)
        elif body.outcome == BUMPED and self._thing_ahead(body) == ROCK:
            yield Moment(step, "first rock", "rock", "Ouch! A rock.", f"{paid} {self._why(0)}", 0)

    def _thing_ahead(self, body: Any) -> int:
        grid = self.run.world.grid
        return int(grid[touched_cells(int(body.row), int(body.column), int(body.heading), 1, grid.shape)[0]])

    def _why(self, slot: int) -> str:
        """Explain a critter's last action by the Q-values that it had then."""
        _, brains, critter = self.run.locate(slot)
        q, action = brains.notes[critter].q, int(self.run.world.bodies[slot].action)
        doing = {MOVE: "going forward", REST: "resting"}.get(action, "turning")
        if q.min() == q.max():
            return "Nothing told me what to do, so I guessed."
        if q[action] < q.max():
            return (
                f"I was only trying it: {doing} was not my favourite." if action in (MOVE, REST) else "I was guessing."
            )
        if np.count_nonzero(q == q.max()) > 1:
            return "My best choices were tied, so I guessed."
        felt = dict(zip(self.run.level.settings.felt, brains.last_x[critter].tolist(), strict=True))
        if action != MOVE and felt.get(0) == PLANT and brains.textures > 2:
            return f"I felt a plant in front, but my brain liked {doing} better."
        return f"My brain liked {doing} best."
