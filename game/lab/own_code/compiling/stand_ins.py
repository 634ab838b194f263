"""The compiled forms of Python's and NumPy's functions, by what they stand in for."""

import inspect
from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from .kinds import Kind
from .plans import Operation, Plan, native

Function = TypeVar("Function", bound=Callable[..., Any])
Test = Callable[[Kind], bool]


class StandIn(NamedTuple):
    function: Callable[..., Any]
    tests: tuple[Test, ...]  # one for each argument

    def order(self, given: tuple[Kind, ...], keywords: tuple[str, ...]) -> list[int] | None:
        """Where each of its arguments is among those given. None if they do not suit it."""
        places = list(range(len(given)))
        by_place, by_name = places[: len(given) - len(keywords)], places[len(given) - len(keywords) :]
        function = getattr(self.function, "named_like", self.function)
        try:
            order = inspect.signature(function).bind(*by_place, **dict(zip(keywords, by_name, strict=True))).args
        except TypeError:
            return None
        suits = len(order) == len(self.tests) and all(
            test(given[place]) for test, place in zip(self.tests, order, strict=True)
        )
        return list(order) if suits else None

    def plan(self, *given: Kind) -> Plan:
        return self.function.plan(*given) if isinstance(self.function, Operation) else native(self.function, *given)


STAND_INS: dict[Any, list[StandIn]] = defaultdict(list)  # by function, or by a method's name such as "array.max"


def instead_of(*originals: Any, given: tuple[Test, ...]) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        for original in originals:
            STAND_INS[original].append(StandIn(function, given))
        return function

    return register


def reordered(plan: Plan, order: list[int]) -> Plan:
    return Plan(
        plan.result, lambda context, builder, *values: plan.emit(context, builder, *(values[place] for place in order))
    )
