"""A save holds the defaults that it was made under, so that it goes on the same after a default has changed."""

from typing import Any, TypeVar

from ...sim.schema import Table
from ...sim.settings import Group, MazeSettings, Settings, WorldSettings
from ..validation import validate

Defaults = dict[str, dict[str, Any]]  # by the name of a table, or of a learner
AnySettings = TypeVar("AnySettings", MazeSettings, WorldSettings)


def defaults_of(settings: Settings) -> Defaults:
    tables = {table: _table_defaults(type(each)) for table, _, each in _tables(settings, {})}
    return tables | {name: learner.defaults() for name, learner in settings.LEARNERS.items()}


def settings_under(then: Defaults, model: type[AnySettings], stored: dict[str, Any]) -> AnySettings:
    """The stored settings, and the old default of each unset one whose default is different now."""
    for table, given, today in _tables(validate(model, stored, {}), stored):
        for key, default in _table_defaults(type(today)).items():
            if key not in given and then.get(table, {}).get(key, default) != default:
                given[key] = then[table][key]
    settings = validate(model, stored, {})
    for learner, given, overrides in _learners(settings, stored):
        for key, default in settings.LEARNERS[learner].defaults().items():
            place = given if key in overrides else stored
            is_inherited = stored.get(key) is not None and given is not stored.get("predators")
            if place.get(key) is None and not is_inherited and then.get(learner, {}).get(key, default) != default:
                place[key] = then[learner][key]
    return validate(model, stored, {})


def _table_defaults(table: type[Table]) -> dict[str, Any]:
    defaults = {key: field.default for key, field in table.model_fields.items()}
    return {key: default for key, default in defaults.items() if isinstance(default, int | float | str)}


def _tables(settings: Settings, stored: dict[str, Any]) -> list[tuple[str, dict[str, Any], Table]]:
    """Each table of a level: its name, what is stored of it, and what it comes to today."""
    tables: list[tuple[str, dict[str, Any], Table]] = [(settings.KIND, stored, settings)]
    for name in type(settings).model_fields:
        value = getattr(settings, name)
        if isinstance(value, Table):
            tables.append((name, stored.setdefault(name, {}), value))
        elif isinstance(value, tuple | dict):
            for place, item in value.items() if isinstance(value, dict) else enumerate(value):
                if isinstance(item, Table):
                    tables.append((name, stored[name][place] if name in stored else {}, item))
    return tables


def _learners(settings: Settings, stored: dict[str, Any]) -> list[tuple[str, dict[str, Any], set[str]]]:
    """Each learner that plays: its name, its own stored table, and the keys that can go in that."""
    if not isinstance(settings, WorldSettings):
        return [(settings.learner, stored, set())]
    rates = {"learning_rate", "discount_rate", "exploitation_rate"}
    groups = zip(settings.groups, stored.get("groups", []), strict=True)
    learners = [(group.learner or settings.learner, given, Group.LEARNING) for group, given in groups]
    learners = learners or [(settings.learner, stored, set())]
    if settings.predators.have_slots:
        learners.append(("linear", stored["predators"], rates))
    return learners
