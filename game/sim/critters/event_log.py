"""Who each animal is, how each died, and the latest events. Every world keeps one, with births or without."""

from typing import Any, Self

import numpy as np

from ..engine.hints import index
from ..engine.kernels import kernel
from ..engine.state import Array, Note, Struct, records, within
from .things import CRITTER

NOBODY = -1
CAUSES = ("unknown", "starved", "poisoned", "eaten", "old_age", "diverged")
UNKNOWN, STARVED, POISONING, EATEN, OLD_AGE, DIVERGED = range(len(CAUSES))
# The kinds of event besides a death. An event's `amount` is a count of meals, a generation, or a team's size.
BIRTH, MEALS, GENERATION, FULL, ARRIVAL = EVENTS = range(5)
DEATHS_KEPT, EVENTS_KEPT = 1024, 8


class EventLog(Struct):
    identities: Array  # for each slot, a record of the animal that has it, or had it last
    deaths: Array  # how many critters have died of each cause
    death_log: Note  # a ring of the latest deaths
    events: Note  # (kinds, EVENTS_KEPT): a ring for each kind, so that common events do not push out rare ones
    written: Note  # how many have gone into each ring of events, and lastly into the graves

    @classmethod
    def of_founders(cls, slots: int, founders: Array) -> Self:
        identities = records(
            slots,
            number="i8",  # its own, in order of birth. A slot is used again, but a number never is
            parent="i8",
            family="i8",  # the number of the founder that it comes from
            generation="i8",
            born_at="i8",
        )
        identities["number"] = identities["parent"] = identities["family"] = NOBODY
        identities["number"][founders] = identities["family"][founders] = np.arange(len(founders))
        numbers = dict.fromkeys(("step", "number", "killer", "age", "meals"), "i8")
        events = records(len(EVENTS) * EVENTS_KEPT, step="i8", number="i8", other="i8", amount="i8")
        return cls(
            identities=identities,
            deaths=np.zeros(len(CAUSES), np.int64),
            death_log=records(DEATHS_KEPT, **numbers, row="i2", column="i2", kind="u1", cause="u1"),
            events=events.reshape(len(EVENTS), EVENTS_KEPT),
            written=np.zeros(len(EVENTS) + 1, np.int64),
        )

    @kernel
    def report(self, kind: int, step: int, number: int, other: int, amount: int) -> None:
        event = self.events[kind, index(self.written[kind] % EVENTS_KEPT)]
        event.step, event.number, event.other, event.amount = step, number, other, amount
        self.written[kind] += 1

    @kernel
    def report_death(self, animal: int, body: Any, killer: int) -> None:
        identity, death = self.identities[animal], self.death_log[index(self.written[-1] % DEATHS_KEPT)]
        death.step, death.number, death.killer = body.died_at, identity.number, killer
        death.age, death.meals, death.cause = body.died_at - identity.born_at, body.meals, body.cause
        death.row, death.column, death.kind = body.row, body.column, body.kind
        self.written[-1] += 1
        if body.kind == CRITTER:
            self.deaths[body.cause] += 1

    def latest_events(self, kind: int) -> Array:
        """Return the latest events of one kind, oldest first."""
        return _in_order(self.events[kind], int(self.written[kind]))

    def latest_deaths(self) -> Array:
        return _in_order(self.death_log, int(self.written[-1]))

    def is_consistent(self) -> bool:
        counts = self.deaths, self.written, self.identities["generation"], self.identities["born_at"]
        return (
            all(within(each, 0, 2**60) for each in counts)
            and all(within(self.identities[name], NOBODY, 2**60) for name in ("number", "parent", "family"))
            and within(self.death_log["cause"], 0, len(CAUSES) - 1)
        )


def _in_order(ring: Array, written: int) -> Array:
    return ring[np.arange(max(0, written - len(ring)), written) % len(ring)]


_STARTS = ("p", "b", "t", "d", "k", "g", "m", "n", "f", "v", "s", "z", "l", "r", "j", "w", "br", "fl", "sn")
_VOWELS = ("i", "o", "u", "e", "a")
# Chosen so that no combination is a rude word.
_ENDS = ("lu", "bi", "va", "ra", "ndy", "la", "mo", "ffy", "sha", "dle", "bo", "lin", "mble")
_SHORT_NAMES = len(_STARTS) * len(_VOWELS) * len(_ENDS)


def name_of(number: int) -> str:
    """Make an animal's name from its number. When the names run out, they repeat as Pilu 2, Pilu 3 and so on."""
    # The three lengths share no factor, so every combination comes up once in a round.
    name = "".join(parts[number % len(parts)] for parts in (_STARTS, _VOWELS, _ENDS)).capitalize()
    rounds = number // _SHORT_NAMES
    return f"{name} {rounds + 1}" if rounds else name
