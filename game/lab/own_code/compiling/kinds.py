"""The kinds of value that compiled code can hold, as numba's types."""

from functools import reduce
from typing import Any

from numba import types
from numba.experimental import structref
from numba.extending import models, register_model

Kind = Any
INT, FLOAT, BOOL, NONE, TEXT = types.int64, types.float64, types.boolean, types.none, types.unicode_type
HELD = types.MemInfoPointer(types.voidptr)  # a Python object, which it keeps alive
UNKNOWN = types.Dummy("unknown")  # what is in a list that has only been seen empty
LIST, DICT, DEFAULTDICT, COUNTER, SET, CONSTANT = "list", "dict", "defaultdict", "Counter", "set", "shared dict"


class Unusable(types.Dummy):  # type: ignore[misc]
    """Its name says what the value is, and what to use instead."""


class Instance(types.Dummy):  # type: ignore[misc]
    """An object of the class with this name, whose attributes are not settled yet."""


class Blank(types.Dummy):  # type: ignore[misc]
    """Such as `[]`. It takes the kind of wherever it is put."""

    def __init__(self, flavour: str, factory: Any = None) -> None:
        self.flavour, self.factory = flavour, factory
        super().__init__(f"empty {flavour} {id(factory)}")

    def unify(self, _: Any, other: Kind) -> Kind:
        """numba asks this of a variable that holds both."""
        return other if self.flavour == LIST and is_list(other) else None


class Dice(types.Type):  # type: ignore[misc]
    """Its name is the class's. The state stays in the Python object, so both sides roll the same dice."""


@structref.register
class Table(types.StructRef):  # type: ignore[misc]
    """A dict or a set. Its keys and values are in the order in which they came, and `slots` is an index to them."""

    def __init__(self, flavour: str, key: Kind, value: Kind) -> None:
        self.flavour, self.key_kind, self.value_kind = flavour, key, value
        super().__init__(
            [("keys", types.List(key)), ("values", types.List(value)), ("factory", HELD), ("slots", INT[::1])]
        )
        self.name = f"{flavour}[{key}, {value}]"


@structref.register
class Object(types.StructRef):  # type: ignore[misc]
    """An instance of a user's class. Any attribute may be unset."""

    def __init__(self, label: str, attributes: dict[str, Kind]) -> None:
        self.label = label
        self.attributes = {name: kind for name, kind in attributes.items() if not isinstance(kind, Unusable)}
        fields = [("original", HELD)]
        for name, kind in self.attributes.items():
            fields += [(f"has_{name}", BOOL), (f"its_{name}", kind)]
        super().__init__(fields)
        self.name = f"{label}{self.attributes}"


register_model(Blank)(models.OpaqueModel)
register_model(Dice)(lambda manager, kind: models.StructModel(manager, kind, [("object", INT), ("bits", INT)]))


def is_number(kind: Kind) -> bool:
    return isinstance(kind, types.Integer | types.Float | types.Boolean)


def is_whole(kind: Kind) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)


def is_array(kind: Kind) -> bool:
    return isinstance(kind, types.Array)


def is_list(kind: Kind) -> bool:
    return isinstance(kind, types.List)


def is_tuple(kind: Kind) -> bool:
    return isinstance(kind, types.BaseTuple)


def is_table(kind: Kind) -> bool:
    return isinstance(kind, Table)


def is_range(kind: Kind) -> bool:
    return isinstance(kind, types.RangeType)


def is_sequence(kind: Kind) -> bool:
    """Its items have places, and are of one kind."""
    return is_list(kind) or is_array(kind) or is_range(kind) or isinstance(kind, types.UniTuple | types.NamedUniTuple)


def is_row(kind: Kind) -> bool:
    """Of numbers."""
    return is_sequence(kind) and is_number(kind.dtype) and getattr(kind, "ndim", 1) == 1


def is_anything(kind: Kind) -> bool:
    return True


def tuple_like(model: Kind, parts: list[Kind]) -> Kind:
    return types.BaseTuple.from_types(parts, getattr(model, "instance_class", None))


def rebuilt(kind: Kind, change: Any) -> Kind:
    """The same kind, with `change` applied to each kind directly inside it."""
    if is_list(kind):
        return types.List(change(kind.dtype))
    if is_tuple(kind):
        return tuple_like(kind, [change(part) for part in kind])
    if is_table(kind):
        return Table(kind.flavour, change(kind.key_kind), change(kind.value_kind))
    return types.Optional(change(kind.type)) if isinstance(kind, types.Optional) else kind


def parts_of(kind: Kind) -> list[Kind]:
    """The kind, and every kind inside it."""
    found = [kind]

    def note(part: Kind) -> Kind:
        found.extend(parts_of(part))
        return part

    rebuilt(kind, note)
    return found


def solid(kind: Kind) -> Kind:
    """Where None will not do."""
    if isinstance(kind, types.Optional):
        return solid(kind.type)
    return rebuilt(kind, solid) if is_tuple(kind) else kind


def unsettled(kind: Kind) -> Kind:
    """The kind of a value in compiled code, as it would have been observed."""
    if isinstance(kind, Blank):
        return types.List(UNKNOWN) if kind.flavour == LIST else Table(kind.flavour, UNKNOWN, UNKNOWN)
    if isinstance(kind, types.Integer):
        return INT
    if is_array(kind):
        return kind.copy(layout="A")
    return Instance(kind.label) if isinstance(kind, Object) else rebuilt(kind, unsettled)


def join(one: Kind, other: Kind) -> Kind:
    """The narrowest kind that holds both."""
    if one == other or other == UNKNOWN or isinstance(one, Unusable):
        return one
    if one == UNKNOWN or isinstance(other, Unusable):
        return other
    if any(each == NONE or isinstance(each, types.Optional) for each in (one, other)):
        inner = join_all([UNKNOWN if each == NONE else getattr(each, "type", each) for each in (one, other)])
        return inner if isinstance(inner, Unusable) else types.Optional(inner)
    if is_number(one) and is_number(other):
        return INT if is_whole(one) and is_whole(other) else FLOAT
    if is_list(one) and is_list(other):
        return types.List(join(one.dtype, other.dtype))
    if is_tuple(one) and is_tuple(other) and len(one) == len(other):
        return tuple_like(one, list(map(join, one, other)))
    if is_table(one) and is_table(other) and one.flavour == other.flavour:
        return Table(one.flavour, join(one.key_kind, other.key_kind), join(one.value_kind, other.value_kind))
    if is_array(one) and is_array(other) and (one.dtype, one.ndim) == (other.dtype, other.ndim):
        return one.copy(layout="A", readonly=not (one.mutable and other.mutable))
    return Unusable(f"both {describe(one)} and {describe(other)}: keep to one kind, and put unlike things in a tuple")


def join_all(kinds: Any) -> Kind:
    return reduce(join, kinds, UNKNOWN)


def describe(kind: Kind, many: bool = False) -> str:
    """In a student's words."""
    inside = ""
    if isinstance(kind, types.Optional):
        return f"{describe(kind.type, many)} or None"
    if is_number(kind):
        noun = "bool" if kind == BOOL else "int" if is_whole(kind) else "float"
    elif is_list(kind) or is_array(kind):
        noun, inside = "list" if is_list(kind) else f"{kind.ndim}-D array", f" of {describe(kind.dtype, True)}"
    elif is_tuple(kind):
        noun, inside = "tuple", f" of {len(kind)}"
    elif is_table(kind):
        noun, inside = kind.flavour, f" of {describe(kind.key_kind if kind.flavour == SET else kind.value_kind, True)}"
    elif kind == NONE:
        return "None"
    else:
        noun = {TEXT: "string", UNKNOWN: "thing"}.get(kind) or getattr(
            kind, "label", getattr(kind, "flavour", kind.name)
        )
    return f"{noun}s{inside}" if many else f"{'an' if noun[0] in 'aeiouAEIOU' else 'a'} {noun}{inside}"
