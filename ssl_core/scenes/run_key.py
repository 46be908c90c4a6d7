"""A key that names a scene's run without running it, so that a question can tell whether the run is still its own.

Keys are saved in files, so a scene's key must never change. A new field of `Scene` that a run depends on joins the
digest only while it differs from its default.
"""

import hashlib
import json
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from ssl_core.scenes.scene import Scene

_DIGITS = 16


def run_key(scene: "Scene") -> str:
    """A digest of all that the run depends on, then `point=class` for each answer given to an active learner."""
    # Such an answer only lets a waiting run go on, so the steps before it are still the same run's.
    continues = (scene.answers >= 0) & (scene.truth < 0)
    arrays = [scene.points, scene.labels, scene.truth, np.where(continues, -1, scene.answers)]
    arrays += [scene.must_link, scene.cannot_link, np.array(scene.first_means), scene.new_points]
    reduces = scene.only_view and len(scene.features) > 2
    if reduces and (held := scene.held_projection):
        arrays += [held.center, held.scale, held.axes, held.offset]
    settings = {
        "setups": [
            [setup.algorithm, {name: _plain(value) for name, value in setup.params.items()}, setup.supervised]
            for setup in scene.setups
        ],
        "categories": [len(feature.categories or ()) for feature in scene.features],
        "standardize": scene.standardize,
        "sees": (scene.view or "pca") if reduces else "all",
        "sizes": [array.size for array in arrays],
    }
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True, default=str).encode())
    for array in arrays:
        digest.update((array + 0.0).astype("<f8").tobytes())  # Adding 0 turns −0 into 0.
    answers = (f"{point}={scene.answers[point]}" for point in np.flatnonzero(continues))
    return " ".join([digest.hexdigest()[:_DIGITS], *answers])


def leads_to(earlier: str, key: str) -> bool:
    """Whether the run of `key` is the run of `earlier`, perhaps continued by more answers."""
    return bool(earlier.split()) and earlier.split()[0] == key.split()[0] and set(earlier.split()) <= set(key.split())


def _plain(value: Any) -> Any:
    """2 and 2.0 are one setting."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
