"""Print every setting, with its range, default and meaning, as Markdown."""

import argparse
import statistics
from typing import Any

from ..sim.challenge import Challenge, Prediction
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

`python main.py settings` prints this page.

Write a setting in a level file, or give it with `--set KEY=VALUE`, which overrides the file. `--set KEY=default` unsets
it. A key inside a table is written like `predators.count` or `groups.0.learner`. A setting with a * is *live*: it can
change during a run. Changing any other restarts the run."""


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
        "`[challenge.predict]`": Prediction,
    }
    print(INTRODUCTION)
    listed = set()
    for title, table in tables.items():
        print(f"\n## {title}\n\n| Key | Range | Default | Meaning |\n|---|---|---|---|")
        shared = []
        for key in table.model_fields:
            about = table.about(key)
            if (key, about) in listed:
                shared.append(f"`{key}`")
            else:
                print(f"| `{key}`{'*' * about.live} | {about.span} | {_default(table, key)} | {about.meaning} |")
            listed.add((key, about))
        if shared:
            print(f"\nIt also has {', '.join(shared)}, as above.")
    return 0


def _default(table: Any, key: str) -> str:
    """Describe a setting's default, which may depend on the learner."""
    learners = getattr(table, "LEARNERS", {})
    defaults = {name: learner.defaults()[key] for name, learner in learners.items() if key in learner.DEFAULTS}
    if len(defaults) > 2:
        usual = statistics.mode(defaults.values())
        others = (f"{value:g} for {name}" for name, value in defaults.items() if value != usual)
        return "; ".join([f"{usual:g}", *others])
    if defaults:
        return "; ".join(f"{value:g} for {name}" for name, value in defaults.items())
    default = table.model_fields[key].default
    return str(default).lower() if isinstance(default, str | float | int) else ""
