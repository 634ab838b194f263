"""Which variables a piece of code reads, and which of them may not have been set by then."""

import ast

COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp


def names_set_by(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}


def names_read_by(node: ast.AST) -> set[str]:
    """Those from outside: not a comprehension's or a lambda's own."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    names = {name for child in ast.iter_child_nodes(node) for name in names_read_by(child)}
    if isinstance(node, COMPREHENSIONS):
        own = {name for loop in node.generators for name in names_set_by(loop.target)}
        return names - own | names_read_by(node.generators[0].iter)
    if isinstance(node, ast.AugAssign):
        return names | names_set_by(node.target)
    return names - {each.arg for each in node.args.args} if isinstance(node, ast.Lambda) else names


def perhaps_unset(body: list[ast.stmt], sure: set[str]) -> set[str]:
    """`sure` has the names that are set beforehand, and gains those that are surely set afterwards."""
    unsure: set[str] = set()
    for statement in body:
        if isinstance(statement, ast.If):
            if_so, if_not = set(sure), set(sure)
            unsure |= names_read_by(statement.test) - sure
            unsure |= perhaps_unset(statement.body, if_so) | perhaps_unset(statement.orelse, if_not)
            sure |= if_so & if_not
        elif isinstance(statement, ast.For):
            unsure |= names_read_by(statement.iter) - sure | perhaps_unset(statement.orelse, set(sure))
            unsure |= perhaps_unset(statement.body, sure | names_set_by(statement.target))
        elif isinstance(statement, ast.While):
            unsure |= names_read_by(statement.test) - sure
            unsure |= perhaps_unset(statement.body, set(sure)) | perhaps_unset(statement.orelse, set(sure))
        else:
            unsure |= names_read_by(statement) - sure
            if isinstance(statement, ast.Assign):
                sure.update(*map(names_set_by, statement.targets))
    return unsure
