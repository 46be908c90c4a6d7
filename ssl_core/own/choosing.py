"""Which of a file's functions, classes and estimators is the algorithm, and which only help it or try it out."""

import inspect
import re
from collections.abc import Collection, Mapping
from types import ModuleType
from typing import Any

from sklearn.base import ClusterMixin, RegressorMixin

from ssl_core.estimator import Algorithm
from ssl_core.own.roles import roles_by_name
from ssl_core.own.source import names_in

_DEMO = re.compile(
    r"(^|_)(main|demo|test|plot|draw|visuali[sz]e|experiments?|compare|evaluate|accuracy|load|generate|make)(_|\d|$)"
)
_TOOL = re.compile(r"dist|similarity|affinity|kernel$|weights?$|loss|objective|(^|_)(init|split|normali[sz]e)")


def is_estimator(thing: Any) -> bool:
    last = thing.steps[-1][1] if isinstance(getattr(thing, "steps", None), list) else thing
    labels_points = hasattr(type(last), "predict") or isinstance(last, ClusterMixin)
    return hasattr(thing, "fit") and labels_points and not isinstance(last, RegressorMixin)


def is_demo(name: str) -> bool:
    return bool(_DEMO.search(name.lower()))


def outermost(uses: Mapping[str, Collection[str]]) -> list[str]:
    """Of these definitions, each with the names that it uses, those that neither help another nor try one out."""
    serious = [name for name in uses if not is_demo(name)] or list(uses)
    return [name for name in serious if not any(name in uses[other] for other in serious if other != name)]


def named_like(algorithm: str, names: Collection[str]) -> list[str]:
    """Those that have most of the words of a name such as "label-propagation", or start with its initials."""
    words = algorithm.split("-")
    marks = [word[:4] for word in words] + ["^" + "".join(word[0] for word in words)] * (len(words) > 1)
    counts = {name: sum(bool(re.search(mark, name.lower().replace("_", ""))) for mark in marks) for name in names}
    return [name for name, count in counts.items() if count == max(1, *counts.values())]


def candidates(module: ModuleType) -> list[str]:
    """The names of the likeliest kind that the file has."""
    members = vars(module)
    own = {name: member for name, member in members.items() if getattr(member, "__module__", "") == module.__name__}
    classes = [name for name, member in own.items() if isinstance(member, type) and hasattr(member, "fit")]
    functions = {
        name: inspect.signature(member).parameters for name, member in own.items() if inspect.isfunction(member)
    }
    uses = {name: names_in(own[name]) for name in own if name in classes or functions.get(name)}
    outer = [name for name in outermost(uses) if not name.startswith("_")]
    takers = [name for name in outer if name in functions]
    roles = {name: set(roles_by_name(list(functions[name].values()))) for name in takers}
    likely = [name for name in takers if not _TOOL.search(name.lower()) and not is_demo(name)]
    classes = [name for name in classes if name in outer]
    whole = [name for name in likely if "y" in roles[name] and roles[name] & {"X", "edges"}]
    clear = [name for name in likely if name in whole or roles[name] & {"X_u", "y_l", "must_link"}]
    kinds = (
        [name for name in takers if "show" in uses[name] and roles[name] & {"X", "X_u"}]
        + [name for name in classes if issubclass(own[name], Algorithm) and hasattr(own[name], "guide")],
        clear and clear + classes,
        [n for n, member in members.items() if n[0] != "_" and not isinstance(member, type) and is_estimator(member)],
        classes,
        likely,
        [name for name in takers if {"X", "y"} <= roles[name]],
    )
    return next(filter(None, kinds), [])
