"""The interface between a world and its learners. One `Brains` holds a whole team's, a row for each critter."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ..engine.hints import index, prefetch_weights
from ..engine.kernels import kernel
from ..engine.state import SAVED, Array, Note, Record, Role, arrays_of, record, records, within
from ..engine.vectors import Vector, copy_into
from ..learner import Equation, Fields, Learner, SettingValues, Setup
from .things import ACTIONS, USUAL_CELLS

NONE = -1
MANY_CRITTERS, LOOK_AHEAD = 2000, 6  # for `prefetch_after`


@dataclass(frozen=True)
class TeamSetup(Setup):
    streams: Array  # a random stream for each critter
    unborn: int = 0  # how many of them, at the end, are only slots for children to come

    @property
    def critters(self) -> int:
        return len(self.streams)


class ForwardPass(NamedTuple):
    """What a critter makes of what it feels."""

    x: Array  # the texture of each touched cell
    hidden: Array | None  # the hidden layer's activity, if there is one
    q: Array
    chances: Array  # all 0 where they are not known


class Brains(Learner):
    """Every array but a `Scratch` must have a row for each critter. Births need no more of a learner than that."""

    # A step touches only its critter's rows and `Scratch`, so several can think at once. A subclass must say so anew.
    IS_THREAD_SAFE: ClassVar[bool] = False
    HAS_NETWORK: ClassVar[bool] = True  # False if its `Weights` are a table, which cannot be mutated

    textures: int
    rng: Array
    age: Array  # how many updates each has made
    last_x: Array  # (critters, touch_cells): the textures that it felt in its last step
    last_u: Array  # the action that it took then, or NONE
    divergence: Record  # the Q past which a network has diverged, and the first critter to pass it
    notes: Note  # what each worked out in its last step
    learned_x: Note  # the textures that its last update was about

    @classmethod
    def new_memory(cls, setup: TeamSetup) -> Fields:
        felt = setup.critters, setup["touch_cells"]
        divergence = record(limit=float, q=float, critter=int)
        divergence.critter = NONE
        vector, numbers = (float, (ACTIONS,)), (float, (len(cls.symbols()),))
        notes = records(setup.critters, q=vector, odds=vector, numbers=numbers, learned_u=int)
        notes["learned_u"] = NONE
        return {
            "rng": setup.streams,
            "age": np.zeros(setup.critters, np.int64),
            "last_x": np.zeros(felt, np.uint8),
            "last_u": np.full(setup.critters, NONE, np.int64),
            "divergence": divergence,
            "notes": notes,
            "learned_x": np.zeros(felt, np.uint8),
        }

    def step(self, critter: int, x: Array, reward: float) -> int:
        """Choose an action, and learn about the last one, which earned `reward`.

        `x` has the texture of each touched cell. A learner is told nothing else.
        """
        raise NotImplementedError

    @kernel
    def begin_life(self, child: int, parent: int, rules: Any) -> None:
        """React to a birth. Only a learner that keeps things outside its arrays needs to."""

    @kernel
    def active_input(self, cell: int, x: Array) -> int:
        """Return the index of the input that is 1 for a touched cell."""
        return index(cell * self.textures + int(x[cell]))

    @kernel
    def remember(self, critter: int, x: Array, u: int) -> None:
        self.notes[critter].learned_u = self.last_u[critter]
        self.last_u[critter] = u
        for cell in range(len(x)):
            self.learned_x[critter, cell] = self.last_x[critter, cell]
            self.last_x[critter, cell] = x[cell]

    @kernel
    def check_for_divergence(self, critter: int, q: float) -> None:
        """Note a Q-value that is past the limit. The critter with the lowest index is the one reported."""
        if not abs(q) <= self.divergence.limit and (
            self.divergence.critter == NONE or critter < self.divergence.critter
        ):
            self.divergence.critter, self.divergence.q = critter, q

    # For the compiler. These change nothing but the speed.

    @kernel
    def has_usual_sizes(self) -> bool:
        """Return whether the arrays have their default sizes, for which a faster copy of the code is compiled."""
        return self.last_x.shape[1] == USUAL_CELLS

    @kernel
    def prefetch_after(self, critter: int) -> None:
        """Start loading the network of a critter whose turn is coming, if the networks do not fit in the cache."""
        if len(self.age) > max(MANY_CRITTERS, critter + LOOK_AHEAD):
            prefetch_weights(self, critter + LOOK_AHEAD)

    # For the window.

    @kernel
    def note_choice(self, critter: int, q: Vector, odds: Vector) -> None:
        copy_into(self.notes[critter].q, q)
        copy_into(self.notes[critter].odds, odds)

    @kernel
    def note_numbers(self, critter: int, numbers: tuple[float, ...]) -> None:
        for place in range(len(numbers)):
            self.notes[critter].numbers[place] = numbers[place]

    def equations(self, critter: int) -> list[Equation]:
        """Return the equations of a critter's last update, with their numbers."""
        return self.equations_with(self.notes[critter].numbers)

    def last_forward_pass(self, critter: int) -> ForwardPass:
        note = self.notes[critter]
        return ForwardPass(self.last_x[critter], None, note.q, as_chances(note.odds))

    def forward_pass(self, critter: int, x: Array) -> ForwardPass:
        """Return the forward pass that a critter would make on `x` now. The run is not changed."""
        return ForwardPass(x, None, np.zeros(ACTIONS), np.zeros(ACTIONS))

    def layers(self, critter: int) -> list[Array]:
        """Return one critter's weight matrices, from the inputs on, each (from units, to units).

        With a hidden layer, each matrix ends in one more row: the biases.
        """
        return [weights[critter].reshape(-1, weights.shape[-1]) for weights in self.network().values()]

    # For the run.

    def templates(self, setup: TeamSetup) -> Self:
        """Brains of this kind that have never lived, for children's to be copied from."""
        return self.create(setup)

    def network(self) -> dict[str, Array]:
        return arrays_of(self, [Role.WEIGHTS])

    def has_network_like(self, other: "Brains") -> bool:
        """Return whether weights can pass between the two."""
        ours, theirs = ({name: array.shape[1:] for name, array in each.network().items()} for each in (self, other))
        return ours == theirs and (self.textures, self.last_x.shape[1]) == (other.textures, other.last_x.shape[1])

    def take_network(self, critters: Any, donor: "Brains", donors: Any) -> None:
        """Give some critters the weights and the ages of some of another team's."""
        trained = donor.network()
        for name, weights in self.network().items():
            weights[critters] = trained[name][donors]
        self.age[critters] = donor.age[donors]
        self.divergence.limit = max(self.divergence.limit, donor.divergence.limit)

    @classmethod
    def bytes_each(cls, settings: SettingValues, has_instincts: bool = False) -> int:
        """Return the bytes that one critter's network and memory take. Instincts are a second copy of the network."""
        setup = TeamSetup(settings, np.random.default_rng(0), np.zeros(1, np.uint64))
        sample = cls.create(setup)
        own = [array for name, array in arrays_of(sample, SAVED).items() if name not in Brains.TYPES]
        instincts = list(sample.network().values()) if has_instincts else []
        return sum(array.nbytes for array in own + instincts)

    def is_consistent(self) -> bool:
        return (
            super().is_consistent()
            and all(within(x, 0, self.textures - 1) for x in (self.last_x, self.learned_x))
            and all(within(u, NONE, ACTIONS - 1) for u in (self.last_u, self.notes["learned_u"]))
            and within(self.age, 0, 2**62)
            and NONE <= self.divergence.critter < len(self.age)
        )


def as_chances(odds: Array) -> Array:
    total = odds.sum()
    return odds / total if total > 0 else odds
