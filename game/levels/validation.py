"""Check the settings that a user wrote. An error names the key, its line and the fix."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar, get_args

from pydantic import ValidationError

from ..errors import BadValue, InputError
from ..sim.critters.teams import check_memory
from ..sim.level import Level
from ..sim.schema import Table
from ..sim.settings import Group, MazeSettings, TaskSettings, WorldSettings
from ..sim.settings.common import Addition

AnySettings = TypeVar("AnySettings", MazeSettings, TaskSettings, WorldSettings)
SomeLevel = TypeVar("SomeLevel", bound=Level)
UNSET = ("none", "auto", "default")
_SYNONYMS = {
    **dict.fromkeys(("alpha", "eta"), "learning_rate"),
    **dict.fromkeys(("goal", "goals"), "challenge"),
    "gamma": "discount_rate", "name": "title", "description": "brief", "width": "columns", "height": "rows",
}  # fmt: skip
_NAMES = ("learner", "colour", "allow", "pays", "exits_pay", "inherit")  # values that are read in any letter case


def validate(
    model: type[AnySettings],
    given: Mapping[str, Any],
    overrides: Mapping[str, Any],
    text: str = "",
    implied: Mapping[str, Any] | None = None,
) -> AnySettings:
    """Merge and check settings.

    `overrides` has dotted keys, and beats `given`, which beats `implied`. `text` is the file, for line numbers.
    """
    try:
        merged = _fold_case(dict(implied or {})) | _fold_case(dict(given))  # a copy
    except RecursionError:
        raise InputError("the settings are nested far deeper than any setting goes") from None
    for dotted, value in overrides.items():
        _assign(model, merged, dotted, value)
    try:
        settings = model.model_validate(merged)
    except ValidationError as failure:
        error = failure.errors()[0]
        dotted = ".".join(map(str, error["loc"]))
        is_overridden = any(fold_key(key).startswith(dotted) for key in overrides)
        line = "" if is_overridden else line_of(error["loc"], text)
        # An error with no place comes from a check of several settings together.
        kind = BadValue if error["loc"] else InputError
        raise kind(line + _explain(model, error)) from None
    if isinstance(settings, WorldSettings):
        check_memory(settings)
    return settings


def with_settings(level: SomeLevel, overrides: Mapping[str, Any]) -> SomeLevel:
    """Return the level with some settings changed. A value of None resets a setting to its default."""
    return _validated(level, type(level.settings), overrides)


def with_added_learners(level: SomeLevel, files: Iterable[Addition]) -> SomeLevel:
    """Return the level with users' files among its learners. A setting that a file no longer declares is dropped."""
    return _validated(level, level.settings.with_learners(files), {})


def without_added_learners(level: SomeLevel) -> SomeLevel:
    """Return the level as a file can hold it: without users' files as learners, and without their settings."""
    model: Any = type(level.settings).__base__ if level.settings.ADDED else type(level.settings)
    return _validated(level, model, {} if level.settings.learner in model.LEARNERS else {"learner": None})


def _validated(level: SomeLevel, model: Any, overrides: Mapping[str, Any]) -> SomeLevel:
    """Return the level with those of its settings that `model` has, changed by `overrides`."""
    given = level.settings.model_dump(exclude_unset=True, mode="json", include=set(model.model_fields))
    return replace(level, settings=validate(model, given, overrides))


def with_live_settings(level: SomeLevel, overrides: Mapping[str, Any]) -> SomeLevel:
    """Return the level with some settings changed, refusing any that cannot change during a run."""
    changed = with_settings(level, overrides)
    if changed.settings.learner != level.settings.learner and "learner" not in map(fold_key, overrides):
        changed = with_settings(level, {**overrides, "learner": level.settings.learner})  # not the new default
    for key in type(level.settings).model_fields:
        if getattr(level.settings, key) != getattr(changed.settings, key) and not level.settings.about(key).live:
            raise InputError(f"{key} cannot change in the middle of a run: start the level again with it instead")
    return changed


def fold_key(key: str) -> str:
    """Return a key in lower case, with underscores.

    A grid's word, such as the C in `cells.C.reward`, keeps its case.
    """
    names = re.sub(r"[-\s]+", "_", key.strip().lower()).split(".")
    if names[0] == "cells" and len(names) > 1:
        names[1] = key.split(".")[1].strip()
    return ".".join(names)


def _fold_case(value: Any, key: str = "") -> Any:
    if isinstance(value, dict) and key == "cells":  # letter case counts in a grid's words
        return {word: _fold_case(kind) for word, kind in value.items()}
    if isinstance(value, dict) and key == "hints_on":  # its values are sentences, even under `learner`
        return {fold_key(name): hints for name, hints in value.items()}
    if isinstance(value, dict):
        folded: dict[str, Any] = {}
        for name, item in value.items():
            if (name := fold_key(name)) in folded:
                raise InputError(f"{name} is set twice: keep one")
            folded[name] = _fold_case(item, name)
        return folded
    if isinstance(value, list | tuple):
        return [_fold_case(item, key) for item in value]
    return fold_key(value) if key in _NAMES and isinstance(value, str) else value


def _assign(root: type[Table], table: Any, dotted: str, value: Any) -> None:
    """Set a dotted key, such as `groups.0.learner`, in nested tables and lists."""
    *parents, key = fold_key(dotted).split(".")
    for name in parents:
        if isinstance(table, list) and name.isdecimal() and int(name) < len(table):
            table = table[int(name)]
        elif isinstance(table, dict):
            if table.get(name) is None:
                table[name] = {}
            table = table[name]
    if not isinstance(table, dict):
        raise BadValue(f"there is no setting {dotted!r}: a table's key is written like predators.count")
    if value is None or (isinstance(value, str) and value.lower() in UNSET and key not in ("title", "brief")):
        table[key] = None  # left in only if it is no setting at all, which is then reported
        models: list[type[Table]] = [root, MazeSettings, WorldSettings, Group, *Table.__subclasses__()]
        if any(key in model.model_fields for model in models):
            del table[key]
    else:
        table[key] = _fold_case(value, key)


def _table_at(model: type[Table], path: tuple[Any, ...]) -> type[Table]:
    for name in path:
        if name in model.model_fields:
            kind = model.model_fields[name].annotation
            tables = (each for each in (kind, *get_args(kind)) if isinstance(each, type) and issubclass(each, Table))
            model = next(tables, model)
    return model


def _explain(model: type[Table], error: Any) -> str:
    """Turn one of pydantic's errors into a message for the user."""
    path, given = error["loc"], repr(error["input"])[:60]
    name = ".".join(map(str, path))
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    table, key = _table_at(model, path[:-1]), path[-1]
    if error["type"] == "extra_forbidden":
        return f"unknown setting {name!r}: {_suggest(model, table, key)}"
    if error["type"] == "missing":
        return f"{name} is missing"
    if key in table.model_fields and (about := table.about(key)).low is not None:
        kind = table.model_fields[key].annotation
        number = "a whole number" if int in (kind, *get_args(kind)) else "a number"
        return f"{name} must be {number} from {about.span}, not {given}"
    return f"{name} is {given}: {error['msg'][0].lower()}{error['msg'][1:]}"


def _suggest(model: type[Table], table: type[Table], key: str) -> str:
    if table is not model and key in model.model_fields:
        return f"{key} belongs at the top of the file, above the first [table]"
    if table is model:
        for other in (MazeSettings, WorldSettings, TaskSettings):
            if key in other.model_fields:
                return f"that is a {other.KIND}'s setting, and this level is not a {other.KIND}"
    close = [name for name in [_SYNONYMS.get(key)] if name in table.model_fields]
    close += difflib.get_close_matches(key[:100], table.model_fields, n=1)
    return f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(table.model_fields)}"


def line_of(path: tuple[Any, ...], text: str) -> str:
    """Return "line N: " for the place in a TOML file where a path of keys is set, or "" if it is not found."""
    position = None
    for name, after in zip(path, (*path[1:], None), strict=False):
        if isinstance(name, str):
            pattern = re.compile(rf"(?im)(?:^[ \t\[]*+|(?<=cells)\.|[{{,] *+)[\"']?{re.escape(name)}(?!\w)")
            for _ in range(after + 1 if isinstance(after, int) else 1):
                if match := pattern.search(text, position or 0):
                    position = match.end()
    return "" if position is None else f"line {text.count(chr(10), 0, position) + 1}: "
