"""Turns a function, an estimator or a file into an algorithm. Only `load_module` runs a file's code."""

import hashlib
import inspect
import linecache
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from sklearn.base import ClusterMixin, RegressorMixin, clone

from ssl_core.estimator import Algorithm
from ssl_core.own import mistakes
from ssl_core.own.choosing import candidates, is_estimator
from ssl_core.own.classes import Fitting
from ssl_core.own.files import file_setup, not_allowed, path_of
from ssl_core.own.function import Function
from ssl_core.own.outside import Outside
from ssl_core.own.roles import Roles
from ssl_core.own.source import code_of
from ssl_core.own.wrapper import refuse
from ssl_core.scenes.scene import Setup
from ssl_core.text import InputError, Text


def as_algorithm(thing: Any) -> Algorithm:
    """An estimator that can tell its steps, from a function, an estimator or its class, or "FILE.py[:NAME]"."""
    if isinstance(thing, str | Path):
        return own_algorithm(file_setup(str(thing)))
    if _fits_like_a_function(thing):
        return Fitting(thing)
    if isinstance(thing, type) and hasattr(thing, "fit"):
        try:
            inspect.signature(thing).bind()
        except TypeError:
            raise InputError("Give every parameter of {name} a default.", name=thing.__name__) from None
        thing = thing()
    if isinstance(thing, Algorithm):
        if not hasattr(thing, "guide"):
            raise InputError("The class {name} needs a guide. See docs/contribute.md.", name=type(thing).__name__)
        return thing
    if is_estimator(thing):
        return Outside(thing)
    if inspect.isroutine(thing) and hasattr(thing, "__code__") or hasattr(thing, "func") and callable(thing):
        return Function(thing)
    raise refuse(thing)


def _fits_like_a_function(thing: Any) -> bool:
    """Whether a class, or its object, needs more than `fit(X, y)` and `predict(X)`, or has steps to show."""
    kind = thing if isinstance(thing, type) else type(thing)
    if issubclass(kind, Algorithm | RegressorMixin) or not inspect.isfunction(fit := getattr(kind, "fit", None)):
        return False
    if "site-packages" in fit.__code__.co_filename or fit.__module__.startswith("sklearn."):
        return False
    if re.search(r"(?<![\w.])(ssl_core\.)?show\(", code := code_of(kind)):
        return True
    try:
        if thing is kind:
            inspect.signature(kind).bind()
        roles = Roles("fit", list(inspect.signature(fit).parameters.values())[1:], code)
    except (TypeError, InputError):
        return True
    is_usual = roles.is_plain and not roles.links and not roles.thinks_in_signs
    return not (is_usual and (hasattr(kind, "predict") or issubclass(kind, ClusterMixin)))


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
