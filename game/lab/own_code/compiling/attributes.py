"""Reading and setting the attributes of a user's objects, and the kinds of their methods' variables."""

from typing import Any

from numba.core import cgutils

from . import kinds
from .converting import can_hold, convert, converting
from .holders import fields_of
from .kinds import BOOL, NONE, Kind, Object, Unusable, describe, unsettled
from .plans import Plan, Refusal, kept, native, raise_if, unchanged
from .site import AttributeWish, Site

_OF_ARRAYS = {
    "shape": lambda array: array.shape,
    "size": lambda array: array.size,
    "ndim": lambda array: array.ndim,
    "T": lambda array: array.T,
}


def kind_of_attribute(site: Site, owner: Kind, name: str) -> Kind:
    if name in owner.attributes:
        return owner.attributes[name]
    known = site.layout.attributes[owner.label]
    if name in known:
        raise Refusal(f"{name} holds {site.layout.settled(known[name], (owner.label,)).name}")
    raise Refusal(f"AttributeError: {owner.label} has no attribute {name!r}. If it is a method, call it")


def get_attribute(site: Site, name: str, owner: Kind) -> Plan:
    if kinds.is_array(owner) and name in _OF_ARRAYS:
        return native(_OF_ARRAYS[name], owner)
    if name in getattr(owner, "fields", ()):
        place = owner.fields.index(name)
        return Plan(
            owner[place],
            lambda context, builder, parts: kept(context, builder, owner[place], builder.extract_value(parts, place)),
        )
    if not isinstance(owner, Object):
        raise Refusal(f"the {name} of {describe(owner)} cannot be compiled: work it out in __init__")
    kind = kind_of_attribute(site, owner, name)

    def emit(context: Any, builder: Any, value: Any) -> Any:
        fields = fields_of(context, builder, owner, value)
        is_unset = builder.not_(cgutils.as_bool_bit(builder, getattr(fields, f"has_{name}")))
        raise_if(context, builder, is_unset, AttributeError, f"{owner.label} has no attribute {name!r} yet")
        return kept(context, builder, kind, getattr(fields, f"its_{name}"))

    return Plan(kind, emit)


def has_attribute(site: Site, name: str, owner: Kind) -> Plan:
    if name not in site.layout.attributes[owner.label]:
        is_method = hasattr(site.layout.classes[owner.label], name)
        return Plan(BOOL, lambda context, *_: context.get_constant(BOOL, is_method))
    kind_of_attribute(site, owner, name)
    return Plan(BOOL, lambda context, builder, value: getattr(fields_of(context, builder, owner, value), f"has_{name}"))


def set_attribute(site: Site, name: str, owner: Kind, given: Kind) -> Plan:
    if not isinstance(owner, Object):
        raise Refusal(f"the {name} of {describe(owner)} cannot be set: keep it on self")
    if owner.label in site.layout.shared_classes:
        raise Refusal("this changes something that belongs to the file or the class: make it in __init__, on self")
    kind = owner.attributes.get(name)
    loses_none = kinds.solid(given) != given and kind is not None and kinds.solid(kind) == kind
    if kind != given:  # even if it fits, since the attribute's kind may be only a guess
        site.wishes.append(AttributeWish(owner.label, frozenset([name]), kind, unsettled(given)))
    if kind is None or loses_none or not can_hold(kind, given, site.fresh[1]):
        kind = kind_of_attribute(site, owner, name)
        raise Refusal(f"{name} holds {describe(kind)}, and here it is given {describe(given)}: keep to one kind")

    def emit(context: Any, builder: Any, value: Any, new: Any) -> None:
        converted = convert(context, builder, new, given, kind)
        fields = fields_of(context, builder, owner, value)
        old = getattr(fields, f"its_{name}")
        setattr(fields, f"its_{name}", converted)
        setattr(fields, f"has_{name}", context.get_constant(BOOL, True))
        context.nrt.decref(builder, kind, old)

    return Plan(NONE, emit)


def for_variable(site: Site, name: str, given: Kind) -> Plan:
    """A new list or dict takes the kind that its variable will need: `q = [0] * 7` may be for floats."""
    if not (kinds.is_list(given) or kinds.is_table(given) or isinstance(given, kinds.Blank)):
        return unchanged(given)
    known = site.layout.variables[site.function]
    known.setdefault(name, unsettled(given))
    kind = site.layout.settled(kinds.join(known[name], unsettled(given)))
    if isinstance(kind, Unusable) or not can_hold(kind, given, site.fresh[0]):
        kind = site.layout.settled(unsettled(given)) if isinstance(given, kinds.Blank) else given
    return converting(unchanged(kind), [given], [kind])
