"""Which part of the plane is shown, and where."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from ssl_core.arrays import Floats

_FARTHEST_PIXEL = 1e5
_SMALLEST_SPAN, _FARTHEST_PLACE = 1e-290, 1e150
"""Past these, the sums that place a point would leave the range of floating point."""


@dataclass(frozen=True)
class Bounds:
    """What must be in view. A viewport shows more along one axis, to keep the aspect."""

    x: float = 0
    y: float = 0
    width: float = 10
    height: float = 10

    @staticmethod
    def around(positions: Floats) -> "Bounds":
        if len(positions) == 0:
            return Bounds()
        columns = np.ascontiguousarray(positions.T)  # NumPy is slow down the columns of a narrow array.
        low, high = np.clip([columns.min(axis=1), columns.max(axis=1)], -_FARTHEST_PLACE, _FARTHEST_PLACE)
        (x, y), size = (low + high) / 2, (high - low) * 1.14
        if size.max() < _SMALLEST_SPAN:
            size = np.full(2, max(10, 1e-6 * abs(x), 1e-6 * abs(y)))
        return Bounds(float(x), float(y), float(size[0]), float(size[1]))

    def zoomed(self, factor: float, x: float, y: float) -> "Bounds":
        """Magnified about (x, y), unless that passes what floating point can show."""
        size = max(self.width, self.height) / factor
        if not 1e-9 * max(abs(x), abs(y), 1e-100) < size < 1e110:
            return self
        return Bounds(x + (self.x - x) / factor, y + (self.y - y) / factor, self.width / factor, self.height / factor)


@dataclass(frozen=True)
class Viewport:
    """A box of pixels, the place (x, y) at its middle, and the units per pixel along each axis."""

    left: float
    top: float
    width: float
    height: float
    x: float
    y: float
    unit_x: float
    unit_y: float

    @staticmethod
    def showing(bounds: Bounds, box: QRectF, aspect: float, stretch: float = 1) -> "Viewport":
        width, height = max(round(box.width()), 20), max(round(box.height()), 20)
        unit = max(bounds.width / width, bounds.height / height / aspect)
        units = unit, unit * aspect
        if stretch > 1 and min(bounds.width, bounds.height) > _SMALLEST_SPAN:
            units = max(bounds.width / width, units[0] / stretch), max(bounds.height / height, units[1] / stretch)
        return Viewport(round(box.left()), round(box.top()), width, height, bounds.x, bounds.y, *units)

    def without_top(self, pixels: int) -> "Viewport":
        """Lower, with every place at the same pixel."""
        return replace(self, top=self.top + pixels, height=self.height - pixels, y=self.y - pixels / 2 * self.unit_y)

    @property
    def box(self) -> QRectF:
        return QRectF(self.left, self.top, self.width, self.height)

    @property
    def _middle(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2

    def to_pixels(self, positions: Floats) -> Floats:
        pixels = np.empty(np.shape(positions))
        # Axis by axis: NumPy broadcasts slowly over rows of two.
        with np.errstate(over="ignore"):
            pixels[..., 0] = (positions[..., 0] - self.x) / self.unit_x + self._middle[0]
            pixels[..., 1] = (self.y - positions[..., 1]) / self.unit_y + self._middle[1]
        return pixels.clip(-_FARTHEST_PIXEL, _FARTHEST_PIXEL, out=pixels)

    def to_point(self, position: Floats) -> QPointF:
        return QPointF(*self.to_pixels(position))

    def from_pixels(self, pixels: Floats) -> Floats:
        return (pixels - self._middle) * (self.unit_x, -self.unit_y) + (self.x, self.y)

    def contains(self, pixels: Floats, margin: float = 0) -> np.ndarray:
        return (np.abs(pixels[:, 0] - self._middle[0]) <= self.width / 2 + margin) & (
            np.abs(pixels[:, 1] - self._middle[1]) <= self.height / 2 + margin
        )
