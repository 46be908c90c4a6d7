"""Matches the user's names for settings, such as `Cl`, to ours, such as `c_labeled`."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from typing import Any


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


def our_names(ours: Sequence[str], spellings: Mapping[str, Sequence[str]], theirs: Sequence[str]) -> dict[str, str]:
    """For each of our names that the user has, theirs. The same name wins over another spelling."""
    by_plain = {_plain(name): name for name in reversed(theirs)}
    found = {
        name: next((by_plain[word] for word in (_plain(name), *spellings.get(name, ())) if word in by_plain), None)
        for name in dict.fromkeys([*ours, *spellings])
    }
    return {name: theirs for name, theirs in found.items() if theirs}


def constants(source: str) -> dict[str, Any]:
    """The first positive number that the source gives to each name, as in `Cl, Cu = 1, 0.01` or `SVC(C=10)`."""
    found: dict[str, Any] = {}
    for name, value in (pair for node in ast.walk(ast.parse(source)) for pair in _bindings(node)):
        if isinstance(value, ast.Constant) and isinstance(value.value, int | float) and value.value > 0:
            found.setdefault(name, value.value)
    return found


def numbers(source: str) -> list[float]:
    """All the positive ones that it spells out. Any of them may be a setting that has no name."""
    values = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
    return list(dict.fromkeys(float(value) for value in values if isinstance(value, int | float) and value > 0))


def _bindings(node: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.keyword(arg=str(name)):
            yield name, node.value
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
            yield from (
                (name.id, value) for name, value in zip(names, values, strict=False) if isinstance(name, ast.Name)
            )
        case ast.arguments():
            yield from zip([arg.arg for arg in reversed(node.args)], reversed(node.defaults), strict=False)
