"""Copies for the log, so that neither the algorithm's later work nor a reader can rewrite the past."""

import operator
from copy import copy
from enum import Enum
from typing import Any

import numpy as np

from ssl_core.text import Text

_UNCHANGING = (int, float, str, type(None), np.generic, Enum, Text)


def owned(value: Any, earlier: Any = None) -> Any:
    """A deep copy with read-only arrays.

    `earlier` is the copy made a step ago. Whatever still equals it is shared, so a kernel's points are stored once.
    """
    if isinstance(value, _UNCHANGING):
        return value
    kind = type(value)
    has_earlier = type(earlier) is kind
    if isinstance(value, np.ndarray):
        if has_earlier and value.shape == earlier.shape and value.tobytes() == earlier.tobytes():
            return earlier
        array = value.copy(order="K")
        array.flags.writeable = False
        return array
    if kind is list or kind is tuple:
        if not has_earlier or len(earlier) != len(value):
            return kind(map(owned, value))
        items = kind(map(owned, value, earlier))
        return earlier if all(map(operator.is_, items, earlier)) else items
    if kind is dict:
        if not has_earlier:
            return {name: owned(part) for name, part in value.items()}
        parts = {name: owned(part, earlier.get(name)) for name, part in value.items()}
        is_same = len(parts) == len(earlier) and all(part is earlier.get(name) for name, part in parts.items())
        return earlier if is_same else parts
    if not getattr(value, "__dict__", None) or callable(value):
        return value  # Such as a search tree, which a new fit replaces and never changes.
    parts = owned(vars(value), vars(earlier) if has_earlier else None)
    if has_earlier and parts is vars(earlier):
        return earlier
    made = copy(value)
    vars(made).update(parts)
    return made
