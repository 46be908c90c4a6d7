"""One small integer per point over time, stored as changes with periodic keyframes."""

from bisect import bisect_right

import numpy as np

from ssl_core.arrays import Ints

Change = tuple[Ints | None, Ints]
"""The rows that changed and their values, or None and every value: a keyframe."""

_MOST_CHANGES_PER_KEYFRAME = 64


class TrackWriter:
    def __init__(self) -> None:
        self._last: Ints | None = None
        self._since_keyframe = 0

    def change(self, values: Ints) -> Change | None:
        """What differs from the last call, if anything. Takes ownership of `values`."""
        last, self._last = self._last, values
        if last is not None:
            rows = (values != last).nonzero()[0]
            if len(rows) == 0:
                return None
            self._since_keyframe += 1
            # A changed row costs four bytes beside its value, so many changes are cheaper as a copy.
            if self._since_keyframe < _MOST_CHANGES_PER_KEYFRAME and 5 * len(rows) < len(values):
                return rows.astype(np.int32), values[rows]
        self._since_keyframe = 0
        return None, values


class Track:
    def __init__(self, first: Ints) -> None:
        self._steps = [-1]
        self._changes: list[Change] = [(None, first)]
        self._keyframes = [0]

    def append(self, step: int, change: Change) -> None:
        if change[0] is None:
            self._keyframes.append(len(self._changes))
        self._steps.append(step)
        self._changes.append(change)

    def at(self, step: int) -> Ints:
        end = bisect_right(self._steps, step)
        keyframe = self._keyframes[bisect_right(self._keyframes, end - 1) - 1]
        values = self._changes[keyframe][1].copy()
        for rows, changed in self._changes[keyframe + 1 : end]:
            values[rows] = changed
        return values

    def history(self, row: int) -> list[tuple[int, int]]:
        """Each step at which `row` took a new value, with that value."""
        last, found = int(self._changes[0][1][row]), []
        for step, (rows, values) in zip(self._steps, self._changes, strict=True):
            place = row if rows is None else int(rows.searchsorted(row))
            if (rows is None or (place < len(rows) and rows[place] == row)) and values[place] != last:
                last = int(values[place])
                found.append((step, last))
        return found
