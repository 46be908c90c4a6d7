"""The algorithm in a notebook or a script, without the code that only tries it out. Nothing here runs any of it."""

import ast
import dis
import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import CodeType

from ssl_core.own.choosing import is_demo, named_like, outermost
from ssl_core.text import InputError

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_WRAPS_PYTHON = re.compile(r"\s*%%(time|timeit|capture|writefile|prun)\b.*")
_MAGIC = re.compile(r"^([ \t]*)(?:%time +(.*)|(?:\w+ *= *)?(?:%[a-z]|![^=]).*|[\w.]+\?\??|\?.*|pip install .*)$", re.M)


def script_of(path: Path, against: str) -> str:
    """A notebook's definitions, with the imports and constants that they use."""
    try:
        cells = [
            "".join(cell["source"]) * (cell["cell_type"] == "code") for cell in json.loads(path.read_bytes())["cells"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError("{file} is not a Jupyter notebook.", file=path.name) from None
    sound, broken = [], {}
    for number, cell in enumerate(cells, 1):
        if isinstance(code := _python_in(cell), str):
            sound.append(code)
        else:
            broken |= dict.fromkeys(re.findall(r"^(?:def|class) +(\w+)", cell, re.M), (number, code))
    script = re.sub(r"\n{4,}", "\n\n\n", definitions_only("\n\n".join(sound), against)).strip() + "\n"
    # An unfinished cell matters only if it may be the algorithm, or a part of it.
    statements = ast.parse(script).body
    defined, used = ({name for each in statements for name in names(each)} for names in (_bound, _used))
    is_found = bool(named_like(against, [each.name for each in statements if isinstance(each, _DEFINITIONS)]))
    for name, (number, error) in broken.items():
        if name not in defined and (
            name in used or not is_demo(name) and (not is_found or named_like(against, [name]))
        ):
            place = {"file": path.name, "cell": number, "line": error.lineno or 1}
            raise InputError("{file}, cell {cell:d}, line {line:d}: SyntaxError: {why}", why=error.msg, **place)
    return script


def _python_in(cell: str) -> str | SyntaxError:
    cell = re.sub(r"\r\n?", "\n", cell)
    if cell.lstrip().startswith("%%"):
        cell = _WRAPS_PYTHON.sub("", cell, count=1) if _WRAPS_PYTHON.match(cell) else ""
    for text in (cell, _MAGIC.sub(lambda magic: magic[1] + (magic[2] or "pass"), cell)):
        try:
            _compiled(text)
            return text
        except SyntaxError as error:
            failure = error
    return failure


def definitions_only(code: str, against: str) -> str:
    """The other lines are left blank, so that these keep their numbers."""
    with warnings.catch_warnings(action="ignore"):
        statements = ast.parse(code).body
    definitions = {each.name: each for each in statements if isinstance(each, _DEFINITIONS)}
    takers = {
        name: _used(each) for name, each in definitions.items() if isinstance(each, ast.ClassDef) or each.args.args
    }
    outer = outermost(takers)
    needed = {"*", *(named_like(against, outer) or outer)}
    # A demo may give its result the name of the function that it calls.
    possible = [each for each in statements if not (isinstance(each, ast.Assign) and _hides(each, set(definitions)))]
    kept: list[ast.stmt] = []
    while more := [each for each in possible if each not in kept and needed & _bound(each)]:
        kept += more
        needed = needed.union(*map(_used, more))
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
    return not any(isinstance(each, ast.Attribute) for each in assignment.targets) and bool(_bound(assignment) & names)


def _imported(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _bound(statement: ast.stmt) -> set[str]:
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
            return {name for node in imports for name in _bound(node)}
    return set()


def _used(statement: ast.stmt) -> set[str]:
    def within(code: CodeType) -> Iterator[str]:
        yield from (each.argval for each in dis.get_instructions(code) if each.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
        yield from (name for each in code.co_consts if isinstance(each, CodeType) for name in within(each))

    return set(within(_compiled(ast.Module([statement], []))))


def _compiled(code: str | ast.Module) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        return compile(code, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
