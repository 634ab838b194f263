"""What each call in a user's code becomes: their own function compiled, a stand-in, or a call back to Python."""

import heapq
import inspect
import operator
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np
from numba import types

from ..learner_file import LearnerFile
from . import attributes, dice, kinds, sequences, tables  # noqa: F401
from .boxing import Held, holder_at, in_python
from .by_example import by_example
from .converting import converting, solidly
from .kinds import Dice, Kind, Object, Unusable, describe
from .layout import DICE, Layout, is_users, record_class
from .outside import Outside, Reading
from .packing import dice_addresses
from .plans import Plan, Refusal, builtin, kept, native, whole
from .site import Site, Wish
from .stand_ins import STAND_INS, reordered
from .translating import Translator

# These change nothing but arrays and dice, which Python shares with compiled code. So Python can do them for it.
_LIBRARIES = {"numpy", "math", "statistics", "scipy", "copy", "time"}
_BUILTINS = sorted, round, str, repr, format, max, min, sum, any, all, abs, pow, int, float, dict, ord, chr, hash
_NOT_TRIED = re.compile(
    "save|load|tofile|dump|set_|seterr|sleep|resize|empty"
)  # trying one would do harm, or tell nothing
_DTYPES = {float: np.float64, int: np.int64, bool: np.bool_} | {each: each for each in (np.float64, np.int64, np.bool_)}
_ADVICE = {
    "isinstance": "compiled code knows one kind for each variable, so take the test out",
    "getattr": "set the attribute in __init__, and read it directly",
    "open": "print what you would write",
    "deque": "use a list",
    "empty": "use np.zeros",
    "empty_like": "use np.zeros_like",
}


class Calls:
    """For one attempt at compiling a learner."""

    def __init__(self, file: LearnerFile, layout: Layout) -> None:
        self.file, self.layout = file, layout
        self.wishes: list[Wish] = []
        self.readings: list[Reading] = []
        self.assigned: set[str] = set()  # the attributes that compiled code sets
        self.constants: list[Any] = []  # machine code has their addresses
        self._translations: dict[FunctionType, Any] = {}
        self._under_way: list[FunctionType] = []

    def translation(self, function: Any, is_entry: bool = False) -> Callable[..., Any]:
        if function not in self._translations:
            outside, code = Outside(function, self.file, self.readings), function.__code__
            given = outside.definition.args
            if given.vararg or given.kwarg:
                raise Refusal(
                    f"*args cannot be compiled: name the parameters of {code.co_name}, or take its decorator off",
                    outside.line_of(given.vararg or given.kwarg),
                )
            site = Site(self.layout, self.wishes, code.co_qualname)
            translator = Translator(self, outside, site, {*code.co_varnames, *code.co_cellvars})
            parameters = [each.arg for each in (*given.posonlyargs, *given.args, *given.kwonlyargs)]
            self._translations[function] = translator.translate(parameters, outside.definition.body, is_entry)
        return self._translations[function]

    def translated(self, function: Callable[..., Any], *given: Kind) -> Plan:
        try:
            return native(function, *given)
        except Exception as error:
            lines = re.findall(r'File "<translated>", line (\d+)', str(error))
            raise Refusal.within(error, _in_plain_words(str(error)), int(lines[0]) if lines else 0) from None

    def users_function(self, function: Any, keywords: tuple[str, ...], *given: Kind) -> Plan:
        if not isinstance(function, FunctionType):
            raise Refusal("a function with this decorator cannot be compiled: take the decorator off")
        if function in self._under_way:
            raise Refusal(
                "a function that calls itself cannot be compiled: use a loop, and a list of what is left to do"
            )
        places = [_Place(place) for place in range(len(given))]
        count = len(given) - len(keywords)
        try:
            bound = inspect.signature(function, follow_wrapped=False).bind(
                *places[:count], **dict(zip(keywords, places[count:], strict=True))
            )
        except TypeError as error:
            raise Refusal(f"TypeError: {function.__name__}() {error}", self._line_of(function)) from None
        bound.apply_defaults()
        translation = self.translation(function)
        sources = [
            each if isinstance(each, _Place) else self.constant(each, name) for name, each in bound.arguments.items()
        ]
        self._under_way.append(function)
        try:
            plan = self.translated(
                translation, *(given[each] if isinstance(each, _Place) else each.result for each in sources)
            )
        finally:
            self._under_way.pop()

        def emit(context: Any, builder: Any, *values: Any) -> Any:
            args = [values[each] if isinstance(each, _Place) else each.emit(context, builder) for each in sources]
            return plan.emit(context, builder, *(context.get_dummy_value() if arg is None else arg for arg in args))

        return Plan(plan.result, emit)

    def _line_of(self, function: FunctionType) -> int:
        return function.__code__.co_firstlineno if function.__code__.co_filename in self.file.own_files() else 0

    def constant(self, value: Any, name: str) -> Plan:
        """Something of the file's or of a class's. Compiled code cannot change it."""
        if isinstance(value, type) and value in _DTYPES:
            return Plan(
                types.NumberClass(getattr(types, _DTYPES[value].__name__.replace("bool", "boolean"))), lambda *_: None
            )
        kind = self.layout.settled(self.layout.kind_of(value, is_shared=True))
        if isinstance(value, type) or isinstance(kind, Object):
            raise Refusal(
                f"{name} cannot be used here in compiled code: use float, int or bool, and keep objects on self"
            )
        if isinstance(kind, Unusable):
            raise Refusal(f"{name} is {kind.name}")
        if kinds.is_number(kind):
            return Plan(
                kind,
                lambda context, _: context.get_constant(kind, value.item() if isinstance(value, np.generic) else value),
            )
        if kind == kinds.NONE:
            return Plan(kind, lambda *_: None)
        self.constants.append(held := Held([value], types.List(kind)))
        first = builtin(operator.getitem, held.kind, kinds.INT)

        def emit(context: Any, builder: Any) -> Any:
            holder = holder_at(context, builder, held.kind, whole(held.address))
            result = first.emit(context, builder, holder, whole(0))
            context.nrt.decref(builder, held.kind, holder)
            return result

        self.constants.append(value)
        return Plan(kind, emit)

    def function(self, function: Any, name: str, site: Site, *given: Kind) -> Plan:
        owner = getattr(function, "__self__", None)
        if type(owner) in DICE:  # such as `random.choice`
            return self._on_constant(owner, function.__name__, site, *given)
        function = getattr(function, "py_func", function)  # it was meant for numba already
        if plan := _stand_in(function, site.keywords, given):
            return plan
        if function is heapq.heappush:
            site.require(given[0], given[0].dtype, 1, given[1], types.List(given[1]))
            return converting(builtin(function, given[0], given[0].dtype), given, [given[0], given[0].dtype])
        if function is print:
            return in_python(_with_keywords(print, site.keywords), kinds.NONE, *given)
        if isinstance(function, type) and issubclass(function, tuple) and hasattr(function, "_fields"):
            return _named_tuple(function, site.keywords, given)
        library = (
            "numpy" if isinstance(function, np.ufunc) else str(getattr(function, "__module__", "")).partition(".")[0]
        )
        short_name = name.rpartition(".")[2]
        if (library in _LIBRARIES and not _NOT_TRIED.match(short_name)) or function in _BUILTINS:
            return by_example(_with_keywords(function, site.keywords), site.constants, *given)
        if hasattr(function, "__module__") and is_users(function) and not isinstance(function, type):
            return self.users_function(function, site.keywords, *given)
        if function in STAND_INS:
            listed = " and ".join(map(describe, given))
            raise Refusal(f"{name}() cannot be compiled for {listed}: if it needs an int, write int(...)")
        making = "make objects only in __init__, and use a tuple or a namedtuple here"
        advice = _ADVICE.get(
            short_name, making if isinstance(function, type) and is_users(function) else "write it out with a loop"
        )
        raise Refusal(f"{name}() cannot be compiled: {advice}")

    def _on_constant(self, owner: Any, name: str, site: Site, *given: Kind) -> Plan:
        self.constants.append(owner)
        kind, addresses = DICE[type(owner)], list(map(whole, dice_addresses(owner)))
        site = replace(site, constants={place + 1: value for place, value in site.constants.items()})
        plan = self.method(name, None, site, kind, *given)
        return Plan(
            plan.result,
            lambda context, builder, *values: plan.emit(
                context, builder, context.make_tuple(builder, kind, addresses), *values
            ),
        )

    def method(self, name: str, after: str | None, site: Site, *given: Kind) -> Plan:
        """`after` is the class whose `super()` is meant."""
        return solidly(partial(self._method, name, after, site), 1)(*given)

    def _method(self, name: str, after: str | None, site: Site, owner: Kind, *given: Kind) -> Plan:
        if isinstance(owner, Object):
            return self._users_method(name, after, site, owner, *given)
        if name == "__getitem__":
            return sequences.get_item(site, owner, *given)
        if kinds.is_table(owner) and name == "copy":
            return by_example(_method_named(name), {}, owner)
        if kinds.is_table(owner):
            return tables.table_method(site, name, owner, *given)
        if kinds.is_list(owner) or kinds.is_tuple(owner):
            return sequences.list_method(site, name, owner, *given)
        family = owner.name if isinstance(owner, Dice) else "array" if kinds.is_array(owner) else ""
        if plan := _stand_in(f"{family}.{name}", site.keywords, (owner, *given)):
            return plan
        if kinds.is_number(owner) and name == "item":
            return Plan(owner, lambda context, builder, value: value)
        if _NOT_TRIED.match(name) or not (family or owner == kinds.TEXT):
            raise Refusal(f"the {name}() of {describe(owner)} cannot be compiled: write it out with a loop")
        return by_example(_with_keywords(_method_named(name), site.keywords), site.constants, owner, *given)

    def _member(self, owner: Kind, name: str, after: str | None = None) -> Any:
        classes = self.layout.classes[owner.label].__mro__
        first = [each.__qualname__ for each in classes].index(after) + 1 if after else 0
        return next((vars(each)[name] for each in classes[first:] if name in vars(each)), None)

    def _users_method(self, name: str, after: str | None, site: Site, owner: Kind, *given: Kind) -> Plan:
        member = self._member(owner, name, after)
        if member is None or name in self.layout.attributes[owner.label]:
            raise Refusal(
                f"{name} holds {describe(attributes.kind_of_attribute(site, owner, name))}, which cannot be called"
            )
        if isinstance(member, staticmethod):
            return reordered(
                self.users_function(member.__func__, site.keywords, *given), list(range(1, len(given) + 1))
            )
        return self.users_function(member, site.keywords, owner, *given)

    def attribute(self, site: Site, name: str, owner: Kind) -> Plan:
        if isinstance(owner, Object) and isinstance(member := self._member(owner, name), property):
            return self.users_function(member.fget, (), owner)
        return attributes.get_attribute(site, name, owner)

    def set_attribute(self, site: Site, name: str, owner: Kind, value: Kind) -> Plan:
        if isinstance(owner, Object) and isinstance(member := self._member(owner, name), property):
            return self.users_function(member.fset, (), owner, value)
        self.assigned.add(name)
        return attributes.set_attribute(site, name, owner, value)


class _Place(int):
    """Among the arguments that are given."""


def _in_plain_words(complaint: str) -> str:
    """numba's own, which are about the little that is not left to operations."""
    name = re.search(r"'([A-Za-z]\w*)", complaint)
    variable = name[1] if name else "a variable"
    if "not defined" in complaint or "referenced before" in complaint:
        return f"UnboundLocalError: {variable} is used before it is set"
    if "unify" in complaint:
        what = "this function returns" if "return type" in complaint else f"{variable} holds"
        return f"{what} different kinds of value at different times, such as a list and a number: keep to one kind"
    return "this cannot be compiled: say it in simpler steps, one to a line"


def _stand_in(original: Any, keywords: tuple[str, ...], given: tuple[Kind, ...]) -> Plan | None:
    solids = tuple(map(kinds.solid, given))
    for stand_in in STAND_INS.get(original, ()):
        if (order := stand_in.order(solids, keywords)) is not None:
            return converting(reordered(stand_in.plan(*(solids[place] for place in order)), order), given, solids)
    return None


def _with_keywords(function: Callable[..., Any], keywords: tuple[str, ...]) -> Callable[..., Any]:
    count = len(keywords)
    return (
        (lambda *args: function(*args[:-count], **dict(zip(keywords, args[-count:], strict=True))))
        if count
        else function
    )


def _method_named(name: str) -> Callable[..., Any]:
    return lambda owner, *args, **keywords: getattr(owner, name)(*args, **keywords)


def _named_tuple(cls: Any, keywords: tuple[str, ...], given: tuple[Kind, ...]) -> Plan:
    order = list(_with_keywords(cls, keywords)(*map(_Place, range(len(given)))))
    if not all(isinstance(place, _Place) for place in order):
        raise Refusal("give this named tuple all of its parts")
    kind = types.BaseTuple.from_types([given[place] for place in order], record_class(cls.__name__, cls._fields))
    return reordered(
        Plan(
            kind,
            lambda context, builder, *parts: kept(context, builder, kind, context.make_tuple(builder, kind, parts)),
        ),
        order,
    )
