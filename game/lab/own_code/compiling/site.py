"""What an operation knows of its place in the user's code, and how it asks for a wider kind."""

from dataclasses import dataclass, field
from typing import Any

from . import kinds
from .converting import can_hold
from .kinds import Kind, Unusable, describe, join, unsettled
from .layout import Layout
from .plans import Refusal


@dataclass
class Site:
    layout: Layout  # as this attempt at compiling began with it
    wishes: list["Wish"]  # for the next attempt
    function: str
    names: frozenset[str] = frozenset()  # the variables and attributes in its first argument
    fresh: tuple[int, ...] = ()  # for each argument: see `can_hold`
    constants: dict[int, Any] = field(default_factory=dict)  # the arguments that are written out, by place
    keywords: tuple[str, ...] = ()  # those of the last arguments

    def require(self, holder: Kind, wanted: Kind, place: int, given: Kind, wider: Kind) -> None:
        """An argument is to go in a list or a dict. `wider` is a kind of holder that would surely take it."""
        if given != wanted:  # even if it fits, since the holder's kind may be only a guess
            self.wishes.append(Wish(self.function, self.names, holder, unsettled(wider)))
        if not can_hold(wanted, given, self.fresh[place]):
            advice = "make it with floats, such as 0.0" if kinds.is_number(given) else "keep to one kind of item"
            raise Refusal(f"{describe(given)} does not belong in {describe(holder)}: {advice}")


@dataclass(frozen=True)
class Wish:
    """That a kind of list or dict be wider, in the variables and attributes that have these names."""

    function: str
    names: frozenset[str]
    holder: Kind
    wider: Kind

    def grant(self, layout: Layout) -> bool:
        """Returns whether that changed anything."""

        def widened(kind: Kind) -> Kind:
            if layout.settled(kind) != self.holder:
                return kinds.rebuilt(kind, widened)
            joined = join(kind, self.wider)
            return kind if isinstance(layout.settled(joined), Unusable) else joined

        changes = [
            layout.widen(known, name, widened(known[name]))
            for known in (layout.variables[self.function], *layout.attributes.values())
            for name in self.names & known.keys()
        ]
        return any(changes)


@dataclass(frozen=True)
class AttributeWish(Wish):
    """That an object's attribute be wider. `function` is the object's class."""

    def grant(self, layout: Layout) -> bool:
        (name,) = self.names
        return layout.widen(layout.attributes[self.function], name, self.wider)
