"""Turns a function, an estimator or a file into an algorithm. Only `load_module` runs a file's code."""

import hashlib
import inspect
import linecache
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from sklearn.base import ClusterMixin, RegressorMixin, clone

from ssl_core.estimator import Algorithm
from ssl_core.own import mistakes
from ssl_core.own.files import file_setup, not_allowed, path_of
from ssl_core.own.function import Function
from ssl_core.own.outside import Outside
from ssl_core.own.wrapper import refuse
from ssl_core.scenes.scene import Setup
from ssl_core.text import InputError, Text


def as_algorithm(thing: Any) -> Algorithm:
    """An estimator that can tell its steps, from a function, an estimator or its class, or "FILE.py[:NAME]"."""
    if isinstance(thing, str | Path):
        return own_algorithm(file_setup(str(thing)))
    if isinstance(thing, type) and hasattr(thing, "fit"):
        try:
            inspect.signature(thing).bind()
        except TypeError:
            raise InputError("Give every parameter of {name} a default.", name=thing.__name__) from None
        thing = thing()
    if isinstance(thing, Algorithm):
        if not hasattr(thing, "guide"):
            raise InputError("The class {name} needs a guide. See docs/extending.md.", name=type(thing).__name__)
        return thing
    if _is_estimator(thing):
        return Outside(thing)
    if inspect.isroutine(thing) and hasattr(thing, "__code__") or hasattr(thing, "func") and callable(thing):
        return Function(thing)
    raise refuse(thing)


def _is_estimator(thing: Any) -> bool:
    last = thing.steps[-1][1] if isinstance(getattr(thing, "steps", None), list) else thing
    labels_points = hasattr(type(last), "predict") or isinstance(last, ClusterMixin)
    return hasattr(thing, "fit") and labels_points and not isinstance(last, RegressorMixin)


def own_algorithm(setup: Setup) -> Algorithm:
    """With its default parameters."""
    if setup.estimator is not None:
        return clone(setup.estimator)
    with mistakes.blaming():
        return clone(as_algorithm(_chosen(load_module(setup), setup)))


def load_module(setup: Setup) -> ModuleType:
    """Runs the text that the user has approved, once. The file itself is not read."""
    path = path_of(setup)
    if setup.code is None:
        raise InputError("{note}", note=not_allowed(setup))
    name = mistakes.MODULE_PREFIX + hashlib.sha256(f"{path}\n{setup.code}".encode()).hexdigest()[:16]
    # With no time of change in the entry, `inspect` and tracebacks read these lines and not a newer file's.
    linecache.cache[str(path)] = (len(setup.code), None, [f"{line}\n" for line in setup.code.split("\n")], str(path))
    if name in sys.modules:
        return sys.modules[name]
    try:
        compiled = compile(setup.code, str(path), "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        why = Text("{kind}: {why}", kind=type(error).__name__, why=getattr(error, "msg", str(error)))
        raise mistakes.at_line(str(path), getattr(error, "lineno", None) or 1, why) from error
    if setup.folder not in sys.path:
        sys.path.append(setup.folder)  # It may import the files beside it.
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(compiled, vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _chosen(module: ModuleType, setup: Setup) -> Any:
    file, _, name = setup.algorithm.partition(":")
    members = vars(module)
    if name in members:
        return members[name]
    found = candidates(module)
    if name:
        raise InputError("{file} has no '{name}'. It has: {names}.", file=file, name=name, names=found or ["–"])
    if not found:
        raise InputError("{file} has no algorithm. Write a function in it, such as: def mine(X, y)", file=file)
    if len(found) > 1 and Path(file).stem not in found:
        raise InputError(
            "{file} has several algorithms: {names}. Choose one, as in {file}:{name}",
            file=file,
            names=found,
            name=found[0],
        )
    return members[found[0] if len(found) == 1 else Path(file).stem]


def candidates(module: ModuleType) -> list[str]:
    """The names of the likeliest kind that the file has. A function that another of them calls is only a helper."""
    public = {name: member for name, member in vars(module).items() if not name.startswith("_")}
    own = {name: member for name, member in public.items() if getattr(member, "__module__", "") == module.__name__}
    functions = {name: inspect.unwrap(member).__code__ for name, member in own.items() if inspect.isfunction(member)}
    uses = {name: set(code.co_names) - {name} for name, code in functions.items()}
    takers = [name for name, code in functions.items() if code.co_argcount]
    outermost = [name for name in takers if not any(name in uses[other] for other in takers)]
    classes = [name for name, member in own.items() if isinstance(member, type)]
    kinds = (
        [name for name in outermost if "show" in uses[name] and functions[name].co_varnames[0] in ("X", "x")]
        + [name for name in classes if issubclass(own[name], Algorithm) and hasattr(own[name], "guide")],
        [name for name in outermost if functions[name].co_varnames[:2] == ("X", "y")],
        [name for name, member in public.items() if not isinstance(member, type) and _is_estimator(member)],
        [name for name in classes if hasattr(own[name], "fit") and hasattr(own[name], "predict")],
        outermost,
    )
    return next(filter(None, kinds), [])
