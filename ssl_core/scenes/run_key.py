"""A key that names a scene's run without running it, so that a question can tell whether the run is still its own.

Keys are saved in files, so a scene's key must never change. A new field of `Scene` that a run depends on joins the
digest only while it differs from its default.
"""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

import numpy as np

_DIGITS = 16


def make_key(settings: dict[str, Any], arrays: list[np.ndarray], answers: Iterable[str]) -> str:
    sizes = {"sizes": [array.size for array in arrays]}
    digest = hashlib.sha256(json.dumps(settings | sizes, sort_keys=True, default=str).encode())
    for array in arrays:
        digest.update((array + 0.0).astype("<f8").tobytes())  # Adding 0 turns −0 into 0.
    return " ".join([digest.hexdigest()[:_DIGITS], *answers])


def leads_to(earlier: str, key: str) -> bool:
    """Whether the run of `key` is the run of `earlier`, perhaps continued by more answers."""
    return bool(earlier.split()) and earlier.split()[0] == key.split()[0] and set(earlier.split()) <= set(key.split())


def plain(value: Any) -> Any:
    """2 and 2.0 are one setting."""
    return int(value) if isinstance(value, float) and value.is_integer() else value
