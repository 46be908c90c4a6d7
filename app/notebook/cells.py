"""The window runs code only from a file, so a function from a notebook's cell is written into one."""

import ast
import inspect
import sys
import tempfile
import textwrap
from dataclasses import replace
from pathlib import Path
from types import CodeType
from typing import Any

from ssl_core.own.description import is_plain
from ssl_core.own.files import file_setup
from ssl_core.scenes.scene import Setup
from ssl_core.text import InputError


def in_a_file(setup: Setup, folder: Path) -> Setup:
    """A setup that a scene file can hold."""
    if setup.estimator is None:
        return setup
    function = getattr(setup.estimator, "function", None)
    if not inspect.isfunction(function):
        raise _cannot_take(setup.algorithm)
    written: dict[str, str] = {}
    _write(function.__name__, function, function.__module__, written)
    path = Path(tempfile.mkdtemp(dir=folder), "cell.py")
    path.write_text("\n".join(written.values()), encoding="utf-8")
    return replace(file_setup(f"{path}:{function.__name__}"), supervised=setup.supervised)


def _write(name: str, value: Any, notebook: str, written: dict[str, str]) -> None:
    """Add the code that defines `name`, after all that it uses."""
    if name in written:
        return
    home, own_name = getattr(value, "__module__", notebook), getattr(value, "__name__", "")
    if inspect.ismodule(value):
        written[name] = f"import {own_name} as {name}"
    elif is_plain(value):
        written[name] = f"{name} = {value!r}"
    elif home != notebook and getattr(sys.modules.get(home), own_name, None) is value:
        written[name] = f"from {home} import {own_name} as {name}"
    elif inspect.isfunction(value) and own_name == name and not value.__closure__:
        try:
            source = textwrap.dedent(inspect.getsource(value))
        except OSError:
            raise _cannot_take(name) from None
        written[name] = ""  # It may call itself.
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Name) and node.id in value.__globals__ and node.id not in _locals(value.__code__):
                _write(node.id, value.__globals__[node.id], notebook, written)
        del written[name]
        written[name] = f"\n\n{source}"
    else:
        raise _cannot_take(name)


def _locals(code: CodeType) -> set[str]:
    inner = (_locals(each) for each in code.co_consts if isinstance(each, CodeType))
    return {*code.co_varnames, *code.co_cellvars}.union(*inner)


def _cannot_take(name: str) -> InputError:
    return InputError(
        "The window cannot take {name} from the notebook. Put the algorithm in a file, and animate that, as in "
        "'mine.py'.",
        name=name,
    )
