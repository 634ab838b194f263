"""Rewrites a user's function as one that numba can compile, statement by statement."""

import ast
from collections.abc import Callable
from functools import partial
from typing import Any

from . import attributes, kinds, loops, operators, sequences
from .boxing import in_python
from .comprehensions import HELPERS
from .converting import solidly
from .expressions import SIGNS, Expressions
from .outside import NOTHING
from .plans import Refusal
from .rewriting import ADVICE, Done, freshness, variable
from .scopes import names_set_by, perhaps_unset

Statements = list[ast.stmt]


def _assignment(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


class Translator(Expressions):
    def translate(self, parameters: list[str], body: Statements, is_entry: bool = False) -> Callable[..., Any]:
        self.unsure = perhaps_unset(body, set(parameters)) & self.variables - {"_value"}
        lines = [_assignment(f"_has_{name}", ast.Constant(False)) for name in sorted(self.unsure)]
        lines += [ast.Expr(self.operation(loops.begin_call))] if is_entry else []
        module = ast.parse(f"def translated({', '.join(parameters)}): pass")
        (function,) = module.body
        assert isinstance(function, ast.FunctionDef)
        function.body = lines + self.block(body)
        self.namespace |= HELPERS
        exec(compile(ast.fix_missing_locations(module), "<translated>", "exec"), self.namespace)
        return self.namespace["translated"]

    def lift(self, parameters: list[str], body: Statements) -> Callable[..., Any]:
        variables = {*parameters, *(name for statement in body for name in names_set_by(statement))}
        inner = Translator(self.calls, self.outside, self.site, variables)
        inner.line = self.line
        return inner.translate(parameters, body)

    def block(self, body: Statements) -> Statements:
        lines: Statements = []
        for statement in body:
            if hasattr(statement, "lineno"):
                self.line = self.outside.line_of(statement)
            line, made = self.line, self.statement(statement)
            for node in (node for each in made for node in ast.walk(each)):
                if not hasattr(node, "is_placed"):  # so that numba's own complaints have the user's line
                    vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0, is_placed=True)
            lines += made
        return lines

    def statement(self, node: Any) -> Statements:
        match node:
            case Done():
                return [node.code]
            case ast.Pass() | ast.Break() | ast.Continue():
                return [type(node)()]
            case ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                return [ast.Pass()]
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=items, attr="sort"), args=[]) as call):
                everything = ast.Subscript(items, ast.Slice(), ast.Store())
                return self.assign(everything, ast.Call(variable("sorted"), [items], call.keywords))
            case ast.Expr():
                return [ast.Expr(self.rewrite(node.value))]
            case ast.Return():
                return [ast.Return(node.value and self.rewrite(node.value))]
            case ast.Assign(targets=[target], value=value) | ast.AnnAssign(target=target, value=ast.expr() as value):
                return self.assign(target, value)
            case ast.Assign():  # the first target may change its kind, and the others then get the very same thing
                first, *others = node.targets
                return self.assign(first, node.value) + [
                    line for other in others for line in self.assign(other, _read(first))
                ]
            case ast.AugAssign():
                return self.update(node)
            case ast.If():
                return [ast.If(self.test(node.test), self.block(node.body), self.block(node.orelse))]
            case ast.While():
                return [ast.While(self.test(node.test), self.loop_body([], node.body), self.block(node.orelse))]
            case ast.For():
                items, item = self.operation(sequences.iterable.plan, node.iter), self.spare_name()
                body = self.loop_body(self.assign(node.target, Done(variable(item))), node.body)
                return [ast.For(ast.Name(item, ast.Store()), items, body, self.block(node.orelse))]
            case ast.Delete(targets=[ast.Subscript() as target]):
                return [ast.Expr(self.at_site(sequences.delete_item, target.value, target.slice))]
            case ast.Assert():
                failing = self.raising(AssertionError, [node.msg] if node.msg else [])
                return [ast.If(ast.UnaryOp(ast.Not(), self.test(node.test)), failing, [])]
            case ast.Raise(exc=ast.Call(func=error, args=args)) if (
                found := self.outside.find(error, self.variables)
            ) is not NOTHING:
                return self.raising(found, args)
            case ast.Raise(exc=ast.Name() as error) if (
                found := self.outside.find(error, self.variables)
            ) is not NOTHING:
                return self.raising(found, [])
            case ast.Import() | ast.ImportFrom():
                self.variables -= self.outside.carry_out(node)
                return [ast.Pass()]
        raise Refusal(ADVICE.get(type(node), "this cannot be compiled: say it more simply"), self.line)

    def loop_body(self, first: Statements, body: Statements) -> Statements:
        return [ast.Expr(self.operation(loops.go_round)), *first, *self.block(body)]

    def raising(self, error: type[BaseException], args: list[ast.expr]) -> Statements:
        def raise_it(*given: Any) -> None:
            raise error(*given)

        call = self.operation(partial(in_python, raise_it, kinds.NONE), *args)
        return [ast.Expr(call), ast.Raise(variable("RuntimeError"))]  # that only shows numba that nothing follows

    def kept(self, value: ast.expr, lines: Statements) -> ast.expr:
        """Work it out now, for use later."""
        if isinstance(value, ast.Constant):
            return value
        name = self.spare_name()
        lines.append(_assignment(name, self.rewrite(value)))
        return Done(variable(name), value)

    def assign(self, target: ast.expr, value: ast.expr) -> Statements:
        lines: Statements = []
        match target:
            case ast.Name(id=name):
                if freshness(value) and name != "_value":
                    value = Done(self.operation(partial(attributes.for_variable, self.site_for(value), name), value))
                lines.append(_assignment(name, self.rewrite(value)))
                lines += [_assignment(f"_has_{name}", ast.Constant(True))] if name in self.unsure else []
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                if isinstance(value, ast.Tuple) and len(value.elts) == len(targets):
                    parts = [self.kept(part, lines) for part in value.elts]
                else:
                    names = [self.spare_name() for _ in targets]
                    unpacked = self.operation(partial(sequences.unpacking, len(targets)), value)
                    lines.append(
                        ast.Assign([ast.Tuple([ast.Name(name, ast.Store()) for name in names], ast.Store())], unpacked)
                    )
                    parts = [Done(variable(name)) for name in names]
                for part_target, part in zip(targets, parts, strict=True):
                    lines += self.assign(part_target, part)
            case ast.Attribute() | ast.Subscript():
                if self.outside.find(target.value, self.variables) is not NOTHING:
                    self.refuse("this changes something that belongs to the file or the class: keep it on self")
                value = self.kept(value, lines)
                if isinstance(target, ast.Subscript):
                    lines.append(ast.Expr(self.at_site(sequences.set_item, target.value, target.slice, value)))
                else:
                    name = self.outside.mangled(target.attr)
                    lines.append(ast.Expr(self.at_site(self.calls.set_attribute, target.value, value, first=name)))
            case _:
                self.refuse(ADVICE[ast.Starred])
        return lines

    def update(self, node: ast.AugAssign) -> Statements:
        """`a[i] += b` works out `a` and `i` only once."""
        lines: Statements = []
        target = node.target
        site = self.site_for(target, node.value)
        if not isinstance(target, ast.Name) and self.outside.find(target.value, self.variables) is NOTHING:
            holder = self.kept(target.value, lines)
            if isinstance(target, ast.Subscript):
                target = ast.Subscript(holder, self.kept(target.slice, lines), ast.Store())
            else:
                target = ast.Attribute(holder, target.attr, ast.Store())
        new = self.operation(solidly(partial(operators.update, site, SIGNS[type(node.op)])), _read(target), node.value)
        return lines + self.assign(target, Done(new))


def _read(target: ast.expr) -> ast.expr:
    """What has been assigned to, as something to be read."""
    return variable(target.id) if isinstance(target, ast.Name) else target
