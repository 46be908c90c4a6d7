"""Array type names, and what dense and sparse points have in common."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# The names document intent. NumPy's own dtype inference is too weak to hold arithmetic to them.
Floats = NDArray[Any]
Ints = NDArray[Any]
Mask = NDArray[Any]


def dense_rows(X: Any, rows: Any) -> Floats:
    """A few rows of a dense or sparse X, as an array."""
    return X[rows] if isinstance(X, np.ndarray) else X[rows].toarray()
