"""Whether a viewer would see a difference between two frames of a log."""

from functools import lru_cache
from typing import Any

import numpy as np

from ssl_core.arrays import Floats
from ssl_core.fields import Field
from ssl_core.mark import Facts
from ssl_core.recording import Frame, Recording
from ssl_core.steps import Ring

_MOST_PROBES = 200
_SHADE = 0.15
"""The least change that shows in a shade that runs from 0 to 1."""
_SHIFT = 0.01
"""The least change that shows in any other numbers, as a share of the largest."""


def looks_the_same(log: Recording, old: Frame, new: Frame) -> bool:
    """In what lasts: labels, shades and marks. A ring only follows those, and facts are not drawn."""
    if (old.labels != new.labels).any() or (old.unreached != new.unreached).any():
        return False
    if np.abs(old.confidence - new.confidence).max(initial=0) > _SHADE:
        return False
    pairs = ((old.marks.get(name), new.marks.get(name)) for name in old.marks.keys() | new.marks.keys())
    return all(_alike(log, a, b) for a, b in pairs if _counts(a or b))


def points_something_out(frame: Frame) -> bool:
    """Whether it has a mark that belongs to this step only."""
    return any(mark is not None and not mark.lasts for mark in frame.marks.values())


def _counts(mark: Any) -> bool:
    return mark is not None and mark.lasts and not isinstance(mark, Facts | Ring)


def _alike(log: Recording, a: Any, b: Any) -> bool:
    if a is b:
        return True
    if type(a) is not type(b):
        return False
    if isinstance(a, Field):
        a, b = _shades(log, a), _shades(log, b)
        return a.shape == b.shape and bool(np.abs(a - b).max() <= _SHADE)
    if isinstance(a, np.ndarray):
        if a.shape != b.shape or a.dtype.kind != "f":
            return np.array_equal(a, b)
        return np.allclose(a, b, rtol=0, atol=_SHIFT * np.abs(a[np.isfinite(a)]).max(initial=0))
    if isinstance(a, list | tuple):
        return len(a) == len(b) and all(_alike(log, *pair) for pair in zip(a, b, strict=True))
    if hasattr(a, "__dataclass_fields__"):
        return all(_alike(log, getattr(a, name), getattr(b, name)) for name in a.__dataclass_fields__)
    return isinstance(a, str | float | int) and a == b


@lru_cache(maxsize=16)
def _shades(log: Recording, field: Field) -> Floats:
    """At some of the points, how far each class is behind the winner."""
    scores = field.scores(log.X[:: 1 + log.X.shape[0] // _MOST_PROBES])
    with np.errstate(invalid="ignore"):
        return np.minimum(scores.max(axis=1, keepdims=True) - scores, 1)
