"""Array type names, and what dense and sparse points have in common."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# The names document intent. NumPy's own dtype inference is too weak to hold arithmetic to them.
Floats = NDArray[Any]
Ints = NDArray[Any]
Mask = NDArray[Any]

_UNEVEN_SPREAD = 20


def dense_rows(X: Any, rows: Any) -> Floats:
    """A few rows of a dense or sparse X, as an array."""
    return X[rows] if isinstance(X, np.ndarray) else X[rows].toarray()


def in_mixed_units(X: Floats) -> bool:
    """Whether one column spreads so much more than the others that it would decide every distance."""
    spreads = np.sort(X.std(axis=0)[np.ptp(X, axis=0) > 0])
    return len(spreads) > 1 and bool(spreads[-1] >= _UNEVEN_SPREAD * np.median(spreads[:-1]))
