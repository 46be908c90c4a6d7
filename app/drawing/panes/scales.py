"""From the values along a pane's axis to pixels and ticks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ssl_core.arrays import Floats
from ssl_core.panes import Axis
from ssl_core.text import short_number

from ..axes import ticks, two_or_more
from .context import PaneContext

_PADDING = 0.05


class Scale:
    def __init__(self, axis: Axis, values: Sequence[Floats]) -> None:
        self.axis = axis
        self.room = 3 if axis.scale == "hidden" else 19
        """The height that its ticks take beneath a pane."""
        known = self._straight(np.concatenate([[], *values]))
        known = known[np.isfinite(known)]
        low, high = (known.min(), known.max()) if len(known) else (0.0, 1.0)
        padding = (high - low) * _PADDING or abs(high) * _PADDING or 1
        self._low = float(low - padding if axis.low is None else self._straight(axis.low))
        self._high = float(high + padding if axis.high is None else self._straight(axis.high))
        self._start, self._length = 0.0, 1.0

    def lay(self, start: float, end: float) -> None:
        """Put its low end at the pixel `start`, and its high end at `end`."""
        self._start, self._length = start, end - start

    def to_pixels(self, values: Any) -> Floats:
        return self._place(self._straight(values))

    def ticks(self, on: PaneContext, spacing: float) -> list[tuple[float, str]]:
        """Each tick's pixel and label, about `spacing` pixels apart or more."""
        if self.axis.ticks:
            return [(float(self.to_pixels(value)), on.say(name, rich=False)) for value, name in self.axis.ticks]
        if self.axis.scale == "hidden":
            return []
        return two_or_more(self._round_ticks, max(int(abs(self._length) / spacing), 2) + 1)

    def _round_ticks(self, most: int) -> list[tuple[float, str]]:
        scale, found = self.axis.scale, ticks(self._low, self._high, most)
        if scale == "log":
            powers = [(value, label) for value, label in found if value == round(value)]
            found = [(value, short_number(10.0**value)) for value, _ in (powers if len(powers) > 1 else found)]
        elif scale == "share":
            found = [(value, f"{100 * value:.4g}%") for value, _ in found if -1e-9 <= value <= 1 + 1e-9]
        elif scale == "whole":
            found = [(value, label) for value, label in found if value == round(value)]
        return [(float(self._place(np.asarray(value))), label) for value, label in found]

    def _straight(self, values: Any) -> Floats:
        values = np.asarray(values, dtype=float)
        return np.log10(np.where(values > 0, values, np.nan)) if self.axis.scale == "log" else values

    def _place(self, straight: Floats) -> Floats:
        share = (straight - self._low) / (self._high - self._low or 1)
        return self._start + np.minimum(np.maximum(share, -50), 50) * self._length  # `np.clip` is slow on one number.
