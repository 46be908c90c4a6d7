"""A scene's numeric target. It is kept apart from the class labels, which such a scene leaves empty."""

from dataclasses import dataclass, replace

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.scenes.chance import Chance
from ssl_core.scenes.json_entries import Stored
from ssl_core.text import InputError

_GAP_TO_FLOOR = 0.2


@dataclass(frozen=True, eq=False)
class Target(Stored):
    """`values` and `truth` hold a number, or NaN, per point."""

    name: str
    values: Floats
    truth: Floats
    """Hidden values, for the squared error."""
    floor: float = -4.5
    """With one feature, the height at which unlabeled points lie. It is kept, so that drawing does not move them."""

    @staticmethod
    def framed(name: str, values: Floats, truth: Floats) -> "Target":
        """With a floor a little below the numbers."""
        known = np.concatenate([values, truth])
        known = known[~np.isnan(known)]
        if len(known) == 0:
            return Target(name, values, truth)
        height = float(np.ptp(known)) or abs(float(known[0])) or 1.0
        return Target(name, values, truth, float(known.min()) - _GAP_TO_FLOOR * height)

    @property
    def is_given(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def known(self) -> Floats:
        """Each point's true value, else its given one, else NaN."""
        return np.where(np.isnan(self.truth), self.values, self.truth)

    @property
    def heights(self) -> Floats:
        return np.where(self.is_given, self.values, self.floor)

    def only(self, kept: Mask) -> "Target":
        return replace(self, values=self.values[kept], truth=self.truth[kept])

    def extended(self, values: Floats) -> "Target":
        unknown = np.full(len(values), np.nan)
        return replace(self, values=np.append(self.values, values), truth=np.append(self.truth, unknown))

    def raised(self, rows: Ints, rise: float) -> "Target":
        values = self.values.copy()
        values[rows] += rise
        return replace(self, values=values)

    def with_value(self, row: int, value: float) -> "Target":
        values = self.values.copy()
        values[row] = value
        return replace(self, values=values)

    def revealed(self, rows: Ints) -> "Target":
        """Those of the rows that have a hidden value get it as their label."""
        values = self.values.copy()
        values[rows] = np.where(self.is_given, self.values, self.truth)[rows]
        return replace(self, values=values)

    def hidden(self, rows: Ints) -> "Target":
        values, truth = self.values.copy(), self.truth.copy()
        values[rows], truth[rows] = np.nan, self.known[rows]
        return replace(self, values=values, truth=truth)

    def with_kept(self, count: int, seed: int) -> "Target":
        """Every known value becomes hidden truth, and `count` random points keep theirs."""
        rows = np.flatnonzero(~np.isnan(self.known))
        if count < 0:
            raise InputError("The number of labels to keep cannot be negative.")
        if len(rows) == 0:
            raise InputError("This data has no known values, so there are no labels to keep.")
        return self.hidden(rows).revealed(Chance(seed).shuffled(rows)[:count])
