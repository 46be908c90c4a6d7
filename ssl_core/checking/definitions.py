"""The algorithm in a script, without the code that only tries it out. Nothing here runs any of it."""

import ast
import warnings
from types import CodeType

from ssl_core.own.choosing import named_like, outermost
from ssl_core.own.source import globals_in

DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def definitions_only(code: str, against: str) -> str:
    """The other lines are left blank, so that these keep their numbers."""
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(code).body
    definitions = {each.name: each for each in statements if isinstance(each, DEFINITIONS)}
    takers = {
        name: used_by(each) for name, each in definitions.items() if isinstance(each, ast.ClassDef) or each.args.args
    }
    outer = outermost(takers)
    needed = {"*", *(named_like(against, outer) or outer)}
    # A demo may give its result the name of the function that it calls.
    possible = [each for each in statements if not (isinstance(each, ast.Assign) and _hides(each, set(definitions)))]
    kept: list[ast.stmt] = []
    while more := [each for each in possible if each not in kept and needed & bound_by(each)]:
        kept += more
        needed = needed.union(*map(used_by, more))
    lines = code.split("\n")
    made = [""] * len(lines)
    for each in (each for each in statements if each in kept):
        first = min(part.lineno for part in [each, *getattr(each, "decorator_list", ())]) - 1
        if isinstance(each, ast.Import):
            each.names = [alias for alias in each.names if _imported(alias) in needed]
        if hasattr(each, "body"):
            made[first : each.end_lineno] = lines[first : each.end_lineno]
        else:  # It may share its line with a demo.
            made[first] = "; ".join(filter(None, [made[first], ast.unparse(each)]))
    return "\n".join(made)


def _hides(assignment: ast.Assign, names: set[str]) -> bool:
    return not any(isinstance(each, ast.Attribute) for each in assignment.targets) and bool(
        bound_by(assignment) & names
    )


def _imported(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def bound_by(statement: ast.stmt) -> set[str]:
    """The names that it defines or changes, unless it is a loop or a call, as a demo is."""
    match statement:
        case ast.FunctionDef() | ast.ClassDef():
            return {statement.name}
        case ast.ImportFrom(module="__future__"):
            return {"*"}
        case ast.Import() | ast.ImportFrom():
            return set(map(_imported, statement.names))
        case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            return {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}
        case ast.Try() | ast.If():
            imports = (node for node in statement.body if isinstance(node, ast.Import | ast.ImportFrom))
            return {name for node in imports for name in bound_by(node)}
    return set()


def used_by(statement: ast.stmt) -> set[str]:
    return globals_in(compiled(ast.Module([statement], [])))


def compiled(code: str | ast.Module) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        return compile(code, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
