"""Let a student's learner play a case, just as it would in the window, while a spy takes notes."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from ...sim.critters.run import WorldRun
from ...sim.level import Level, MazeLevel
from ...sim.maze.layout import Cell
from ...sim.start import start
from ..own_code.calls import LearnerError
from ..own_code.dice import put_dice_back
from ..own_code.learners import OwnLearner
from ..own_code.users_objects import UsersObjects
from .grades import Case, Difference, is_close
from .update_rules import Move, Numbers, Rates, Rule, Table

Entry = TypeVar("Entry")


def users_objects(run: Any) -> UsersObjects:
    learner: Any = run.state.brains[0] if isinstance(run, WorldRun) else run.learner
    return learner.user


class Spy(ABC, Generic[Entry]):
    """Takes the place of the student's object, and passes each call on. Each kind also knows how to judge its notes."""

    KIND: ClassVar[str]  # Robot, Agent or Brain

    def __init__(self, case: Case, user: UsersObjects) -> None:
        self.case, self.file, self.student = case, user.file, user.instances[0]
        self.entries: list[Entry] = []  # one for each update
        self.error: str | None = None  # what cut the case short

    @classmethod
    def watch(cls, learner: OwnLearner, case: Case) -> Self:
        """The file is loaded afresh, so that a global table does not carry over from another case."""
        run = start(case.level, replace(learner))
        user = users_objects(run)
        user.has_plain_loop = True
        spy = user.instances[0] = cls(case, user)
        try:
            run.advance(case.steps)
            spy.finish()
        except LearnerError as error:
            spy.error = str(error)
        finally:
            put_dice_back()
        return spy

    def finish(self) -> None:
        """Take a last look."""

    def has_learned(self) -> bool:
        return bool(self.entries)

    @classmethod
    @abstractmethod
    def cases(cls, level: Level, steps: int) -> list[Case]:
        """The level that was asked for comes first."""

    @classmethod
    def easier_cases(cls, asked: Case) -> Iterator[Case]:
        """The same level made easier, in case the run that was asked for calls for no update."""
        return iter(())

    @abstractmethod
    def check_start(self) -> Difference | None: ...

    @abstractmethod
    def check_updates(self, learner: str, spies: list[Self]) -> tuple[int, Difference | None]:
        """How many agree with that learner's, and the first that does not. A mistake must explain every case."""

    @classmethod
    @abstractmethod
    def check_choices(cls, learner: OwnLearner, spies: list[Self]) -> Difference | None: ...


MOST_STATES = 5000  # that are read at the start and at the end
STRAY = "one entry serving two states: keys that collide, a size hard-coded, or one list used for every row"
WRONG_STATE = "the wrong state: update the one that the robot leaves, and only that one"


class Miss(NamedTuple):
    place: int  # of the move among the notes
    state: Hashable
    action: int
    was: float
    got: float
    numbers: Numbers | None  # None if it should not have changed


class TableSpy(Spy[Move]):
    def __init__(self, case: Case, user: UsersObjects) -> None:
        super().__init__(case, user)
        assert isinstance(case.level, MazeLevel)
        self.maze, settings = case.level.maze, case.level.settings
        self.rates = Rates(*map(settings.value, ("learning_rate", "discount_rate", "epsilon")))
        cells = map(self.maze.cell_of, range(min(MOST_STATES, self.maze.exits.size)))
        self._states = [self.state_at(cell) for cell in cells if not self.maze.solid[cell]]
        self.first_table, self.last_table = self.read(self._states), Table()

    @abstractmethod
    def state_at(self, cell: Cell) -> Hashable: ...

    @abstractmethod
    def read(self, states: Iterable[Any]) -> Table: ...

    @abstractmethod
    def entry_name(self, state: Any, action: int) -> str: ...

    @abstractmethod
    def right_rule(self, learner: str) -> Rule: ...

    @abstractmethod
    def mistakes(self, learner: str) -> dict[str, Rule]:
        """The usual ones, by name."""

    @property
    def initial_value(self) -> float:
        return 0

    def finish(self) -> None:
        self.last_table = self.read(self._states)

    def has_learned(self) -> bool:
        return any(map(_changed_by, self.entries))

    def check_start(self) -> Difference | None:
        start = self.initial_value
        for state, numbers in self.first_table.items():
            for action, number in enumerate(numbers):
                if not is_close(number, start):
                    got = f"{self.entry_name(state, action)} is {number:.7g} before any learning"
                    mistake = "a mistake at the start" + (": use settings.initial_value" if start else "")
                    return Difference(f"every value starts at {start:g}", got, mistake, self.case)
        return None

    def first_miss(self, rule: Rule) -> Miss | None:
        table, rates = dict(self.first_table), self.rates._replace(**rule.fixed)
        for index, move in enumerate(self.entries):
            if miss := _unexpected(index, table, move.before, rule, {}):
                return miss
            table |= move.before
            updates = rule.updates(move, table, rates)
            if updates is not None and (miss := _unexpected(index, table, move.after, rule, updates)):
                return miss
            table |= move.after
        return _unexpected(len(self.entries) - 1, table, self.last_table, rule, {})

    def check_updates(self, learner: str, spies: list[Self]) -> tuple[int, Difference | None]:
        rule = self.right_rule(learner)
        miss = self.first_miss(rule)
        if miss is None:
            return sum(map(rule.count, self.entries)), None
        name, got = self.entry_name(miss.state, miss.action), f"{miss.got:.7g}"
        if miss.numbers:
            expected = f"{name} = {rule.formula.spelled(miss.numbers)} = {rule.formula.value(miss.numbers):.7g}"
        else:
            expected = f"{name} stays at {miss.was:.7g}"

        mistake: str | None
        for title, wrong in [*self.mistakes(learner).items(), *self._fixed_rates(rule, miss)]:
            if not any(spy.first_miss(wrong) for spy in spies):
                got, mistake = self._spell(wrong, miss) + got, title
                break
        else:
            mistake = self._misplaced(miss, spies)
        agreeing = sum(map(rule.count, self.entries[: max(0, miss.place)]))
        return agreeing, Difference(expected, f"{name} = {got}", mistake, self.case, miss.place + 1)

    def _fixed_rates(self, rule: Rule, miss: Miss) -> Iterator[tuple[str, Rule]]:
        """The α, and the γ, that would give the student's number."""
        if not miss.numbers:
            return
        for rate, setting in (("alpha", "learning_rate"), ("gamma", "discount_rate")):
            at_0, at_1 = (rule.formula.value(miss.numbers._replace(**{rate: end})) for end in (0, 1))
            guesses = [round((miss.got - at_0) / (at_1 - at_0), 3)] if at_0 != at_1 else []
            for guess in [*guesses, 0.9, 0.95, 0.99]:
                if 0 < guess < 1:
                    name = f"a hard-coded {guess:g}: use settings.{setting}"
                    yield name, replace(rule, fixed={rate: guess})

    def _spell(self, rule: Rule, miss: Miss) -> str:
        """The calculation by which a mistaken rule gets the student's number."""
        table = dict(self.first_table)
        for move in self.entries[: miss.place]:
            table |= move.before | move.after
        move = self.entries[miss.place]
        updates = rule.updates(move, table | move.before, self.rates._replace(**rule.fixed)) or {}
        for numbers in updates.get((miss.state, miss.action), ()):
            if _gives(rule, numbers, miss.got):
                return f"{rule.formula.spelled(numbers)} = "
        return ""

    def _misplaced(self, miss: Miss, spies: list[Self]) -> str | None:
        """Names a change in the wrong part of the table, if the rest of the notes bear it out."""
        if not self.entries:
            return None
        changes = [(move, changed) for move in self.entries if (changed := _changed_by(move))]
        has_moved = any(move.state != move.next_state for move, _ in changes)
        if has_moved and all(state == move.next_state for move, changed in changes for state, _ in changed):
            return WRONG_STATE
        if all(state == move.state for move, changed in changes for state, _ in changed):
            astray = sum(changed != {(move.state, move.action)} for move, changed in changes)
            if astray > len(changes) / 2:
                return "the wrong action: update the one that was taken, and only that one"
        if self._is_wiped_by(self.entries[miss.place]):
            return "a table that is wiped after each trial: make it once, in __init__"
        if not miss.numbers:
            return STRAY if self._was_stored_elsewhere(miss) else None
        rows = (row for spy in spies for move in spy.entries for row in move.after.values())
        if not any(spy.has_learned() for spy in spies) or all(number.is_integer() for row in rows for number in row):
            return "an update that is never stored, or a table of whole numbers"
        return None

    def _is_wiped_by(self, move: Move) -> bool:
        is_blank = all(number == self.initial_value for row in move.after.values() for number in row)
        return bool(move.trial and is_blank and any(map(_changed_by, move.trial)))

    def _was_stored_elsewhere(self, miss: Miss) -> bool:
        earlier = self.entries[: miss.place + 1]
        rows = (row for move in earlier for state, row in move.after.items() if state != miss.state)
        return miss.got != self.initial_value and any(miss.got in row for row in rows)


def _changed_by(move: Move) -> set[tuple[Hashable, int]]:
    return {
        (state, action)
        for state, numbers in move.before.items()
        for action, number in enumerate(numbers)
        if move.after[state][action] != number
    }


def _gives(rule: Rule, numbers: Numbers, got: float) -> bool:
    return is_close(rule.formula.value(numbers), got, abs(numbers.old) + abs(numbers.reward) + abs(numbers.ahead))


def _unexpected(index: int, table: Table, seen: Table, rule: Rule, updates: Any) -> Miss | None:
    """The first number in `seen` that is neither as `table` had it, nor as one of the updates makes it."""
    for (state, action), ways in updates.items():
        if not any(_gives(rule, numbers, seen[state][action]) for numbers in ways):
            return Miss(index, state, action, table[state][action], seen[state][action], ways[0])
    for state, numbers in seen.items():
        known = table.get(state, numbers)
        if known != numbers:
            for action, (was, got) in enumerate(zip(known, numbers, strict=True)):
                if was != got and (state, action) not in updates and not is_close(was, got):
                    return Miss(index, state, action, was, got, None)
    return None
