"""Decides whether a user's table is standardized, where the user has not said."""

from dataclasses import replace

import numpy as np

from ssl_core.arrays import start_alike
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

_MOST_TIMES = 10
_MOST_TIMES_IF_DRAWN = 100
"""Points with just an x and a y may be a flat drawing, whose shape is meant."""

_STANDARDIZED = Text("The features are standardized, since '{wide}' has over {times} times the range of '{narrow}'.")


def tells_of_standardizing(note: object) -> bool:
    """Also within the words that say where, or how to turn it off."""
    return isinstance(note, Text) and (
        note.template == _STANDARDIZED.template or tells_of_standardizing(note.values.get("why"))
    )


def in_even_units(scene: Scene, standardize: bool | None = None) -> tuple[Scene, Text | None]:
    """The scene, standardized or not. If `standardize` is None and the rule chose to, also a sentence that says so."""
    why = _why_standardize(scene) if standardize is None and not scene.is_sparse else None
    return replace(scene, standardize=bool(standardize or why)), why


def _why_standardize(scene: Scene) -> Text | None:
    """One feature's range is over ten times another's, and the features are neither pixels nor word counts."""
    low, high = scene.points.min(axis=0), scene.points.max(axis=0)
    is_numeric = np.array([feature.categories is None for feature in scene.features])
    with np.errstate(over="ignore"):
        ranges = np.where(is_numeric, high - low, high > low)  # A category becomes columns of 0 and 1.
    varying = [(size, feature.name) for size, feature in zip(ranges.tolist(), scene.features, strict=True) if size]
    if not varying or not is_numeric.any():
        return None
    (least, narrow), (most, wide) = min(varying), max(varying)
    is_drawn = [feature.name.lower() for feature in scene.features] == ["x", "y"]
    times = _MOST_TIMES_IF_DRAWN if is_drawn else _MOST_TIMES
    # Columns of 0 and 1 share their least value too, whatever stands beside them.
    is_graded = is_numeric & ((scene.points > low) & (scene.points < high)).any(axis=0)
    if most <= times * least or scene.picture or start_alike(low[is_graded]):
        return None
    return Text(_STANDARDIZED.template, wide=wide, times=times, narrow=narrow)
