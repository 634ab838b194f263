"""Rewrites comprehensions, and the calls whose arguments are code, such as `max(..., key=...)`, as loops."""

import ast
from collections import Counter, defaultdict
from functools import partial
from typing import Any

from . import attributes, kinds, operators, sequences, tables
from .converting import solidly
from .growing import appended, no_items
from .kinds import Blank
from .plans import Operation
from .python_functions import PLACE_OF, add_up, finish_sum, sorted_by
from .rewriting import Done, Rewriter, variable, written_out
from .scopes import names_read_by, names_set_by

_EMPTIES = {list: kinds.LIST, dict: kinds.DICT, set: kinds.SET, Counter: kinds.COUNTER}
# A comprehension becomes a function of its own. These are its first lines, its innermost ones, and its last.
_GATHERINGS: dict[Any, tuple[str, str, str]] = {
    "keys": ("_all = _no_items()", "_all = _appended(_all, _present(_value))", ""),
    list: ("_all = _no_items()", "_all = _appended(_all, _value)", "return _all"),
    sum: ("_all, _lost = 0, 0.0", "_all, _lost = _add_up(_all, _lost, _value)", "return _finish_sum(_all, _lost)"),
    any: ("", "if _truth(_value): return True", "return False"),
    all: ("", "if not _truth(_value): return False", "return True"),
    next: ("", "return _value", "raise StopIteration"),
}
HELPERS = {
    "_add_up": Operation(solidly(add_up.plan)),
    "_finish_sum": finish_sum,
    "_truth": operators.truth,
    "_present": operators.present,
}
HELPERS |= {"_no_items": no_items, "_appended": appended}
HELPERS |= {
    "_sorted": sorted_by,
    "_item_at": sequences.item,
    "_place_of_max": PLACE_OF[max],
    "_place_of_min": PLACE_OF[min],
}


class Comprehensions(Rewriter):
    def rewrite_listcomp(
        self, node: Any, gathering: Any = list, last: str = "", more: ast.expr | None = None
    ) -> ast.expr:
        """`last` takes the place of the usual last line. It may use `_items`, and the value of `more` as `_more`."""
        first, innermost, usual_last = _GATHERINGS[gathering]
        body: list[Any] = [ast.Assign([ast.Name("_value", ast.Store())], node.elt), *_as_it_is(innermost)]
        for loop in reversed(node.generators):
            for test in reversed(loop.ifs):
                body = [ast.If(test, body, [])]
            body = [ast.For(loop.target, variable("_items") if loop is node.generators[0] else loop.iter, body, [])]
        own = {name for loop in node.generators for name in names_set_by(loop.target)}
        free = sorted((names_read_by(body[0]) - own - {"_value", "_items"}) & self.variables)
        function = self.lift(["_items", "_more", *free], [*_as_it_is(first), *body, *_as_it_is(last or usual_last)])
        args = node.generators[0].iter, more or ast.Constant(None), *map(variable, free)
        return self.operation(partial(self.calls.translated, function), *args)

    rewrite_generatorexp = rewrite_listcomp

    def rewrite_dictcomp(self, node: ast.DictComp) -> ast.expr:
        pairs = ast.ListComp(ast.Tuple([node.key, node.value], ast.Load()), node.generators)
        return self.operation(partial(tables.table_of, kinds.DICT), pairs)

    def set_of(self, items: ast.expr) -> ast.expr:
        pair = ast.Tuple([variable("_item"), ast.Constant(True)], ast.Load())
        return self.operation(partial(tables.table_of, kinds.SET), _each(pair, "_item", items))

    def rewrite_set(self, node: ast.Set) -> ast.expr:
        return self.set_of(ast.List(node.elts, ast.Load()))

    def rewrite_setcomp(self, node: ast.SetComp) -> ast.expr:
        return self.set_of(ast.ListComp(node.elt, node.generators))

    def special_call(self, function: Any, args: list[ast.expr], keywords: dict[str, ast.expr]) -> ast.expr | None:
        """A call whose arguments are code, and not just values."""
        if not isinstance(function, type) and getattr(function, "__module__", None) != "builtins":
            return None
        if function in _EMPTIES and not args and not keywords:
            return self.blank(Blank(_EMPTIES[function]))
        if function in (map, filter) and len(args) == 2:
            name, value = _applied(args[0])
            loop = ast.comprehension(ast.Name(name, ast.Store()), args[1], [value] if function is filter else [], 0)
            return self.rewrite_listcomp(ast.ListComp(value if function is map else variable(name), [loop]))
        if function is set and len(args) == 1:
            return self.set_of(args[0])
        if function is defaultdict and len(args) == 1:
            return self.blank(Blank(kinds.DEFAULTDICT, self.outside.factory(args[0], self.variables, self.line)))
        if function is hasattr and isinstance(name := written_out(args[-1]), str):
            return self.at_site(attributes.has_attribute, args[0], first=name)
        if function is sorted:
            keywords = {"key": ast.parse("lambda _item: _item", mode="eval").body} | keywords
        if function in (max, min, sorted) and "key" in keywords and len(args) == 1:
            return self.by_key(function, args[0], keywords)
        if args and isinstance(args[0], ast.GeneratorExp) and function in _GATHERINGS and not keywords:
            if len(args) == 1:
                return self.rewrite_listcomp(args[0], function)
            if function is next:
                return self.rewrite_listcomp(args[0], next, "return _more", args[1])
        return None

    def by_key(self, function: Any, items: ast.expr, keywords: dict[str, ast.expr]) -> ast.expr:
        """Work out the key of each item, and go by those."""
        key = keywords.pop("key")
        if keywords.keys() - {"reverse"}:
            self.refuse("default= cannot be compiled together with key=: test for an empty list first")
        name, value = _applied(key)
        keys = _each(value, name, Done(self.operation(sequences.indexable.plan, items)))
        if function is sorted:
            return self.rewrite_listcomp(
                keys, "keys", "return _sorted(_items, _all, _more)", keywords.get("reverse", ast.Constant(False))
            )
        return self.rewrite_listcomp(keys, "keys", f"return _item_at(_items, _place_of_{function.__name__}(_all))")


def _as_it_is(lines: str) -> list[Any]:
    return [Done(statement) for statement in ast.parse(lines).body]


def _applied(function: ast.expr) -> tuple[str, ast.expr]:
    """The name of its argument, and the code for its result."""
    if isinstance(function, ast.Lambda) and len(function.args.args) == 1:
        return function.args.args[0].arg, function.body
    return "_item", ast.Call(function, [variable("_item")], [])


def _each(value: ast.expr, name: str, items: ast.expr) -> ast.expr:
    return ast.ListComp(value, [ast.comprehension(ast.Name(name, ast.Store()), items, [], 0)])
