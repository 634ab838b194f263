"""Print every setting, with its range, default and meaning, as Markdown."""

import argparse
from typing import Any

from ..sim.challenge import Bounds, Challenge, Prediction
from ..sim.settings import (
    CellKind,
    Change,
    Fertile,
    Group,
    LifeSettings,
    MazeSettings,
    Predators,
    TaskSettings,
    WorldSettings,
)

INTRODUCTION = """\
# Settings

`python main.py settings` prints this page from the settings' own declarations.

`--set` beats the file, which beats the learner's own defaults. `--set KEY=default` unsets a key, and a table's
key is written like `predators.count` or `groups.0.learner`. A *live* setting can change in mid-run; any other
restarts the run."""


def configure(parser: argparse.ArgumentParser) -> None:
    """The command has no options."""


def execute(args: argparse.Namespace) -> int:
    tables: dict[str, Any] = {
        "A maze or grid": MazeSettings,
        "`[cells.X]`": CellKind,
        "`[[changes]]`": Change,
        "A task": TaskSettings,
        "A world": WorldSettings,
        "`[life]`": LifeSettings,
        "`[predators]`": Predators,
        "`[[groups]]`": Group,
        "`[[fertile]]`": Fertile,
        "`[challenge]`": Challenge,
        "`[challenge.stars]`": Bounds,
        "`[challenge.predict]`": Prediction,
    }
    print(INTRODUCTION)
    for title, table in tables.items():
        print(f"\n## {title}\n\n| Key | Range | Default | Live | Meaning |\n|---|---|---|---|---|")
        for key in table.model_fields:
            about = table.about(key)
            print(f"| `{key}` | {about.span} | {_default(table, key)} | {'yes' * about.live} | {about.meaning} |")
    return 0


def _default(table: Any, key: str) -> str:
    """Describe a setting's default, which may depend on the learner."""
    learners_by_default: dict[float, list[str]] = {}
    for name, learner in getattr(table, "LEARNERS", {}).items():
        if key in learner.DEFAULTS:
            learners_by_default.setdefault(learner.defaults()[key], []).append(name)
    if learners_by_default:
        return "; ".join(f"{default:g} for {', '.join(names)}" for default, names in learners_by_default.items())
    default = table.model_fields[key].default
    return str(default).lower() if isinstance(default, str | float | int) else ""
