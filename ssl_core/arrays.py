"""Array type names, and what dense and sparse points have in common."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# The names document intent. NumPy's own dtype inference is too weak to hold arithmetic to them.
Floats = NDArray[Any]
Ints = NDArray[Any]
Mask = NDArray[Any]

_UNEVEN_SPREAD = 10
_FEWEST_ALIKE, _SHARE_ALIKE = 8, 0.9


def dense_rows(X: Any, rows: Any) -> Floats:
    """A few rows of a dense or sparse X, as an array."""
    return X[rows] if isinstance(X, np.ndarray) else X[rows].toarray()


def in_mixed_units(X: Floats) -> bool:
    """Whether one column spreads over ten times as widely as another, and they are neither pixels nor counts."""
    low, high = X.min(axis=0), X.max(axis=0)
    spreads, is_graded = X.std(axis=0)[high > low], ((low < X) & (high > X)).any(axis=0)
    return len(spreads) > 1 and bool(spreads.max() > _UNEVEN_SPREAD * spreads.min()) and not start_alike(low[is_graded])


def start_alike(lows: Floats) -> bool:
    """Nearly every pixel is background in some picture, and nearly every word is absent from some text."""
    return len(lows) >= _FEWEST_ALIKE and bool(np.mean(lows == np.median(lows)) >= _SHARE_ALIKE)
