"""Copies for the log, so that neither the algorithm's later work nor a reader can rewrite the past."""

import operator
from copy import copy
from enum import Enum
from functools import lru_cache
from typing import Any

import numpy as np

from ssl_core.text import Text

_UNCHANGING = (int, float, str, type(None), np.generic, Enum, Text)
_PLAIN = frozenset({bool, int, float, str, type(None), Text, np.float64, np.int64, np.bool_})
"""The commonest of those. A log copies thousands of small marks, and a call for each part would double its time."""


def owned(value: Any, earlier: Any = None) -> Any:
    """A deep copy with read-only arrays.

    `earlier` is the copy made a step ago. Whatever still equals it is shared, so a kernel's points are stored once.
    """
    kind: Any = type(value)
    if type(earlier) is not kind:
        earlier = None
    if kind is dict:
        return _owned_parts(value, earlier)
    if kind is list or kind is tuple:
        if _PLAIN.issuperset(map(type, value)):
            return earlier if _same(value, earlier) else kind(value)
        if earlier is None or len(earlier) != len(value):
            return kind(map(owned, value))
        items = kind(map(owned, value, earlier))
        return earlier if _same(items, earlier) else items
    if isinstance(value, np.ndarray):
        if earlier is not None and value.shape == earlier.shape and value.tobytes() == earlier.tobytes():
            return earlier
        array = value.copy(order="K")
        array.setflags(write=False)
        return array
    if not (parts := getattr(value, "__dict__", None)) or isinstance(value, _UNCHANGING) or callable(value):
        return value  # Such as a search tree, which a new fit replaces and never changes.
    if _is_frozen(kind) and _PLAIN.issuperset(map(type, parts.values())):
        return value
    before = None if earlier is None else vars(earlier)
    if (parts := _owned_parts(parts, before)) is before:
        return earlier
    made = object.__new__(kind) if _is_only_its_attributes(kind) else copy(value)
    vars(made).update(parts)
    return made


def _same(items: Any, earlier: Any) -> bool:
    return earlier is not None and len(items) == len(earlier) and all(map(operator.is_, items, earlier))


def _owned_parts(given: dict[Any, Any], earlier: dict[Any, Any] | None) -> dict[Any, Any]:
    parts, before = given.copy(), {} if earlier is None else earlier
    is_same = earlier is not None and len(parts) == len(earlier)
    for name, part in given.items():
        if type(part) not in _PLAIN:
            parts[name] = part = owned(part, before.get(name))
        if is_same:
            is_same = name in before and part is before[name]
    return before if is_same else parts


@lru_cache(maxsize=256)
def _is_frozen(kind: type) -> bool:
    return getattr(vars(kind).get("__dataclass_params__"), "frozen", False)


@lru_cache(maxsize=256)
def _is_only_its_attributes(kind: type) -> bool:
    """Such an object needs none of the care that makes `copy` slow."""
    return kind.__new__ is object.__new__ and not any(vars(base).get("__slots__") for base in kind.__mro__)
