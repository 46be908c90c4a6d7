"""A notebook as a script, without its magics and demo cells. Nothing here runs any of it."""

import ast
import json
import re
from pathlib import Path

from ssl_core.checking.definitions import DEFINITIONS, bound_by, compiled, definitions_only, used_by
from ssl_core.own.choosing import is_demo, named_like
from ssl_core.text import InputError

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
    sound = []
    broken: dict[str, tuple[int, SyntaxError]] = {}
    for number, cell in enumerate(cells, 1):
        if isinstance(code := _python_in(cell), str):
            sound.append(code)
        else:
            broken |= dict.fromkeys(re.findall(r"^(?:def|class) +(\w+)", cell, re.M), (number, code))
    script = re.sub(r"\n{4,}", "\n\n\n", definitions_only("\n\n".join(sound), against)).strip() + "\n"
    # An unfinished cell matters only if it may be the algorithm, or a part of it.
    statements = ast.parse(script).body
    defined, used = ({name for each in statements for name in names(each)} for names in (bound_by, used_by))
    is_found = bool(named_like(against, [each.name for each in statements if isinstance(each, DEFINITIONS)]))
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
            compiled(text)
            return text
        except SyntaxError as error:
            failure = error
    return failure
