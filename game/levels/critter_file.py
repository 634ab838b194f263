"""Read and write a `.critter` file: one critter's name, learner, senses and weights, as JSON. It holds no code."""

from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from ..errors import InputError
from ..sim.critters.brains import Brains, TeamSetup
from ..sim.critters.event_log import name_of
from ..sim.critters.match import STEPS, why_not_in_arena
from ..sim.critters.run import WorldRun
from ..sim.engine.state import within
from ..sim.level import WorldLevel
from ..sim.registry import CRITTER_LEARNERS
from ..sim.settings import WorldSettings
from ..sim.simulation import Simulation
from .files import check_writable, prefix_errors, to_text, write_text
from .opened import Opened
from .validation import validate

SUFFIX = ".critter"
MOST_BYTES, LONGEST_NAME, LARGEST_WEIGHT = 1_000_000, 20, 1e15
SIZES = ("hidden_units", "table_size")  # with the senses, these settings decide the shapes of the weights


def tidy_name(name: str) -> str:
    """Return a name as one short, printable line."""
    return "".join(filter(str.isprintable, " ".join(name.split())))[:LONGEST_NAME].strip()


class Critter(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    critter_format: Literal[1]
    name: str
    learner: str
    felt_cells: tuple[int, ...]
    textures: int
    sizes: dict[Literal["hidden_units", "table_size"], int]
    learned: dict[str, list[Any]]  # the learner's arrays of `Weights`, by name

    @field_validator("name")
    @classmethod
    def _name_is_tidy(cls, name: str) -> str:
        return tidy_name(name) or "Nameless"

    def brains(self) -> Brains:
        """Rebuild the brain, as a team of one. Raise an InputError unless compiled code can safely run on it."""
        given = self.model_dump(include={"learner", "felt_cells", "textures"}) | self.sizes | {"critters": 1}
        settings = validate(WorldSettings, given, {})
        brains = settings.learner_class.create(TeamSetup(settings, np.random.default_rng(0), np.zeros(1, np.uint64)))
        for name, weights in brains.network().items():
            try:
                learned = np.array(self.learned[name], float)
            except (KeyError, TypeError, ValueError, OverflowError):
                raise InputError(f"it is damaged: learned.{name} is not an array of numbers") from None
            if learned.shape != weights.shape[1:]:
                raise InputError(f"it is damaged: learned.{name} does not fit its learner and senses")
            if not within(learned, -LARGEST_WEIGHT, LARGEST_WEIGHT):
                raise InputError(f"it is damaged: learned.{name} has a number that is missing or far too large")
            weights[0] = learned
        if not brains.is_consistent():
            raise InputError("it is damaged: the parts of its brain do not agree")
        return brains


def best_animal(run: WorldRun) -> int | None:
    """Return the living critter of the first group that has earned the most, if any is alive."""
    bodies = run.world.bodies[: run.world.teams[1]]
    living = np.flatnonzero(bodies["alive"])
    return int(living[bodies["earned"][living].argmax()]) if len(living) else None


def best_critter(run: Simulation[Any]) -> Critter:
    """Copy the brain of the best living critter of the first group."""
    if not isinstance(run, WorldRun):
        raise InputError("only a world has critters, whose brains can be saved")
    settings, brains = run.teams[0].settings, run.state.brains[0]
    if type(brains) is not CRITTER_LEARNERS.get(settings.learner):
        raise InputError(f"a {SUFFIX} file holds no code, so it needs one of {', '.join(CRITTER_LEARNERS)}")
    if (animal := best_animal(run)) is None:
        raise InputError("no critter of the first group is alive, so there is no brain to save")
    return Critter(
        critter_format=1,
        name=name_of(run.world.log.identities[animal].number),
        learner=settings.learner,
        felt_cells=tuple(cell + 1 for cell in settings.felt),
        textures=settings.textures,
        sizes={key: settings.value(key) for key in SIZES if brains.reads(key)},  # type: ignore[misc]
        learned={name: weights[animal].tolist() for name, weights in brains.network().items()},
    )


def read_critter(path: Path) -> Critter:
    with prefix_errors(path):
        if path.exists() and not path.is_file():
            raise InputError("it is not a file")
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(f"it is larger than the limit of {MOST_BYTES:,} bytes for a {SUFFIX} file")
        try:
            critter = Critter.model_validate_json(to_text(data))
        except InputError:
            raise InputError(f"it is not a {SUFFIX} file: `run LEVEL --save-brain FILE{SUFFIX}` makes one") from None
        except ValidationError as failure:
            error = failure.errors()[0]
            cause = ": ".join([*map(str, error["loc"][:1]), error["msg"]])
            raise InputError(f"it is damaged, or is not a {SUFFIX} file of this version ({cause})") from None
        critter.brains()
    return critter


def check_can_write(critter: Critter, path: Path) -> None:
    """Refuse a brain that is too large, and a path that holds anything but an earlier brain."""
    check_writable(path)
    if path.suffix.lower() != SUFFIX:
        raise InputError(f"{path}: the name of a brain's file must end in {SUFFIX}")
    if len(critter.model_dump_json().encode()) >= MOST_BYTES:
        raise InputError(f"this brain is larger than the limit of {MOST_BYTES:,} bytes: lower table_size")
    if path.exists() and path.stat().st_size:
        try:
            read_critter(path)
        except InputError:
            raise InputError(f"{path} holds something other than a brain: choose another name") from None


def write_critter(critter: Critter, path: Path) -> None:
    check_can_write(critter, path)
    write_text(path, critter.model_dump_json() + "\n")


def open_as_match(path: Path) -> Opened:
    """Open a brain in the window, as a level in which it meets the player's critter."""
    critter = read_critter(path)
    if reason := why_not_in_arena(critter.felt_cells, critter.textures):
        raise InputError(f"{path}: {reason}")
    brief = f"{critter.name} has come to play. Each brain steers four critters, and nobody learns during the match."
    brief += " Drop more files on the window for a match of up to four."
    goal = {"goal": "Earn the most points.", "steps": STEPS, "at_least": {"rivals_beaten": 1}}
    settings = validate(WorldSettings, {"title": "A match", "brief": brief, "challenge": goal}, {})
    return Opened(WorldLevel(settings), path)
