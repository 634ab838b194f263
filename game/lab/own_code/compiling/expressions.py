"""Rewrites the expressions of a user's function as calls to operations."""

import ast
import operator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from . import kinds, operators, sequences, tables
from .boxing import in_python
from .comprehensions import Comprehensions
from .converting import solidly
from .kinds import Blank
from .outside import NOTHING
from .plans import Plan, builtin, raise_if, unchanged
from .rewriting import ADVICE, Done, variable, written_out
from .stand_ins import reordered

SIGNS: dict[type, Any] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow, ast.MatMult: operator.matmul,
    ast.LShift: operator.lshift, ast.RShift: operator.rshift, ast.BitAnd: operator.and_, ast.BitOr: operator.or_,
    ast.BitXor: operator.xor, ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge, ast.USub: operator.neg, ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}  # fmt: skip


class Expressions(Comprehensions):
    def test(self, node: ast.expr) -> ast.expr:
        """A comparison with None stays as it is, so that numba can drop a branch that is never taken."""
        match node:
            case ast.BoolOp(op=sign, values=parts):
                return ast.BoolOp(sign, [self.test(part) for part in parts])
            case ast.UnaryOp(op=ast.Not(), operand=part):
                return ast.UnaryOp(ast.Not(), self.test(part))
            case ast.Compare(ops=[ast.Is() | ast.IsNot()]) | ast.Constant():
                return self.rewrite(node)
        return self.operation(operators.truth.plan, node)

    def rewrite(self, node: ast.expr) -> ast.expr:
        if isinstance(node, Done):
            return node.code
        if getattr(node, "lineno", 0) > 1:  # what is made up here has no line, or the first
            self.line = self.outside.line_of(node)
        if (value := written_out(node)) is not NOTHING:
            return ast.Constant(value)
        if (value := self.outside.find(node, self.variables)) is not NOTHING:
            return self.operation(partial(self.calls.constant, value, ast.unparse(node)))
        method = getattr(self, f"rewrite_{type(node).__name__.lower()}", None)
        return (
            method(node)
            if method
            else self.refuse(ADVICE.get(type(node), "this cannot be compiled: say it more simply"))
        )

    def rewrite_name(self, node: ast.Name) -> ast.expr:
        if node.id not in self.unsure:
            return variable(node.id)

        def plan(kind: kinds.Kind, _: kinds.Kind) -> Plan:
            def emit(context: Any, builder: Any, value: Any, is_set: Any) -> Any:
                raise_if(context, builder, builder.not_(is_set), UnboundLocalError, f"{node.id} has not been set")
                return unchanged(kind).emit(context, builder, value)

            return Plan(kind, emit)

        return self.operation(plan, Done(variable(node.id)), Done(variable(f"_has_{node.id}")))

    def rewrite_attribute(self, node: ast.Attribute) -> ast.expr:
        return self.at_site(self.calls.attribute, node.value, first=self.outside.mangled(node.attr))

    def rewrite_subscript(self, node: ast.Subscript) -> ast.expr:
        return self.at_site(sequences.get_item, node.value, node.slice)

    def rewrite_slice(self, node: ast.Slice) -> ast.expr:
        ends = [part or ast.Constant(None) for part in (node.lower, node.upper)]
        return self.operation(solidly(partial(builtin, slice)), *ends, *([node.step] if node.step else []))

    def rewrite_tuple(self, node: ast.Tuple) -> ast.expr:
        return ast.Tuple([self.rewrite(part) for part in node.elts], ast.Load())

    def rewrite_list(self, node: ast.List) -> ast.expr:
        if not node.elts:
            return self.blank(Blank(kinds.LIST))
        return self.operation(partial(sequences.list_of, self.site_for(*node.elts)), *node.elts)

    def rewrite_dict(self, node: ast.Dict) -> ast.expr:
        if not node.keys:
            return self.blank(Blank(kinds.DICT))
        keys = [key or self.refuse(ADVICE[ast.Starred]) for key in node.keys]
        pairs: list[ast.expr] = [
            ast.Tuple([key, value], ast.Load()) for key, value in zip(keys, node.values, strict=True)
        ]
        return self.operation(partial(tables.table_of, kinds.DICT), ast.List(pairs, ast.Load()))

    def rewrite_binop(self, node: ast.BinOp) -> ast.expr:
        return self.binary(type(node.op), node.left, node.right)

    def binary(self, sign: type, left: ast.expr, right: ast.expr) -> ast.expr:
        if sign in (ast.Is, ast.IsNot) or (sign in (ast.Eq, ast.NotEq) and written_out(right) is None):
            if not isinstance(written_out(right), bool | None):
                self.refuse("is can be compiled only with None: use ==")
            if written_out(right) is None:
                same = ast.Is() if sign in (ast.Is, ast.Eq) else ast.IsNot()
                return ast.Compare(self.rewrite(left), [same], [ast.Constant(None)])
            self.refuse("`is True` differs between Python's bools and NumPy's: leave it out, or use ==")
        if sign in (ast.In, ast.NotIn):
            items = ast.Tuple(right.elts, ast.Load()) if isinstance(right, ast.List | ast.Set) and right.elts else right
            contains = solidly(partial(sequences.contains, self.site_for(items, left)), 1)
            found = self.operation(lambda value, holder: reordered(contains(holder, value), [1, 0]), left, items)
            return found if sign is ast.In else ast.UnaryOp(ast.Not(), found)
        return self.operation(partial(operators.binary, self.site_for(left, right), SIGNS[sign]), left, right)

    def rewrite_compare(self, node: ast.Compare) -> ast.expr:
        if any(isinstance(each, ast.Call) for middle in node.comparators[:-1] for each in ast.walk(middle)):
            self.refuse("a call cannot be compiled in the middle of a < b < c: put its result in a variable first")
        sides = pairwise([node.left, *node.comparators])
        parts = [self.binary(type(sign), *pair) for sign, pair in zip(node.ops, sides, strict=True)]
        return ast.BoolOp(ast.And(), parts) if len(parts) > 1 else parts[0]

    def rewrite_unaryop(self, node: ast.UnaryOp) -> ast.expr:
        if isinstance(node.op, ast.Not):
            return self.test(node)
        return self.operation(solidly(partial(operators.unary, SIGNS[type(node.op)])), node.operand)

    def rewrite_boolop(self, node: ast.BoolOp) -> ast.expr:
        return ast.BoolOp(node.op, [self.rewrite(part) for part in node.values])

    def rewrite_ifexp(self, node: ast.IfExp) -> ast.expr:
        return ast.IfExp(self.test(node.test), self.rewrite(node.body), self.rewrite(node.orelse))

    def rewrite_joinedstr(self, node: ast.JoinedStr) -> ast.expr:
        parts: list[ast.expr] = []

        def form_of(text: ast.expr | None) -> str:
            if isinstance(text, ast.FormattedValue):
                parts.append(text.value)
                conversion = f"!{chr(text.conversion)}" if text.conversion > 0 else ""
                return f"{{{conversion}:{form_of(text.format_spec)}}}"
            if isinstance(text, ast.Constant):
                return str(text.value).replace("{", "{{").replace("}", "}}")
            return "".join(map(form_of, getattr(text, "values", ())))

        return self.operation(partial(in_python, form_of(node).format, kinds.TEXT), *parts)

    def rewrite_call(self, node: ast.Call) -> ast.expr:
        keywords = {each.arg or self.refuse(ADVICE[ast.Starred]): each.value for each in node.keywords}
        function = self.outside.find(node.func, self.variables)
        if special := self.special_call(function, node.args, keywords):
            return special
        args = [*node.args, *keywords.values()]
        if function is not NOTHING:
            planner = partial(self.calls.function, function, ast.unparse(node.func))
        elif isinstance(node.func, ast.Attribute):
            owner, after = node.func.value, None
            if isinstance(owner, ast.Call) and ast.unparse(owner.func) == "super":
                owner, after = variable(self.outside.first_parameter), self.outside.class_name
            args, planner = [owner, *args], partial(self.calls.method, self.outside.mangled(node.func.attr), after)
        else:
            self.refuse("a function in a variable cannot be compiled: call it by its own name")
        site = replace(self.site_for(*args), keywords=tuple(keywords))
        return self.operation(partial(planner, site), *args, what=f"{ast.unparse(node.func)}()")
