"""The table of marks: for each, the function that draws it, how far in front, and its entries in the legend."""

from bisect import insort
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any, Literal, NamedTuple, TypeVar

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from ssl_core.arrays import Floats, Mask
from ssl_core.mark import Mark
from ssl_core.scenes.space import Space
from ssl_core.text import Text

from ..layers import Paint, draw_layer
from ..look import Look
from ..pens import Dashes, outline
from ..shot import Shot
from ..theme import Theme
from ..viewport import Viewport

M = TypeVar("M", bound=Mark)
F = TypeVar("F", bound=Callable[..., None])
Swatch = Callable[[QPainter, QPointF], None]
"""Draws a sample of a mark, about 22 pixels wide, around a place."""


class Depth(IntEnum):
    """From back to front."""

    BANDS = auto()
    GLOW = auto()
    GRAPH = auto()
    BOUNDARIES = auto()
    LINKS = auto()
    TIES = auto()
    POINTS = auto()
    ON_POINTS = auto()
    MODEL = auto()
    FOCUS = auto()


@dataclass(frozen=True, eq=False)
class Plot:
    """What a mark is drawn on."""

    painter: QPainter
    shot: Shot
    view: Viewport
    look: Look
    pixels: Floats
    """The place of each of the scene's points."""
    visible: Mask
    radius: float
    """Of a point's symbol."""
    disputed: Mask | None
    out_of_view: set[str] = field(default_factory=set)
    """Entries of the legend whose marks lie wholly outside the plot. Drawing fills it."""

    @property
    def theme(self) -> Theme:
        return self.look.theme

    @property
    def space(self) -> Space:
        return self.shot.space

    def shows(self, name: str) -> bool:
        """For a function that draws several of the legend's entries: whether the one of that English name is on."""
        return name not in self.shot.hidden

    def to_pixels(self, X: Floats) -> Floats:
        """From places with the model's features. The mark must need "places" or "regions"."""
        return self.view.to_pixels(self.space.to_canvas(X))

    def color(self, label: int) -> str:
        """Of one of the log's classes."""
        return self.theme.class_color(self.shot.slot(label))

    def draw_still(self, name: str, key: Hashable, paint: Paint) -> None:
        """For what stands still while other things move: it is painted once for all frames with the same `key`."""
        if self.shot.is_moving and self.painter.opacity() == 1:
            draw_layer(
                self.painter, name, self.view.box, (key, self.shot.run, self.shot.hidden, self.view, self.theme), paint
            )
        else:
            paint(self.painter)

    def before(self, kind: type[M]) -> M | None:
        """While things move: the mark of the step that they come from, for `shot.glide`."""
        return self.shot.before.get(kind) if self.shot.before else None


class LegendEntry(NamedTuple):
    name: Text
    swatch: Swatch
    switch: str = ""
    """What a scene calls the mark, if that is not its English `name`."""

    @property
    def key(self) -> str:
        return self.switch or str(self.name)


def line_swatch(color: str, width: float, dashes: Dashes = ()) -> Swatch:
    def swatch(painter: QPainter, at: QPointF) -> None:
        outline(painter, color, width, dashes)
        painter.drawLine(at - QPointF(11, 0), at + QPointF(11, 0))

    return swatch


def shows_fields(space: Space) -> bool:
    """Whether a place on the canvas tells all of the model's features. In a projection, regions would be false."""
    return space.is_canvas or (space.matrix is not None and len(space.matrix) == 1 and bool(space.matrix[0, 0]))


class Row(NamedTuple):
    draw: Callable[..., None]
    kind: type[Mark] | None
    depth: Depth
    needs: Literal["points", "places", "regions"]
    fades_in: bool
    legend: Callable[[Sequence[Any], Theme], Iterable[LegendEntry]] | None

    def is_true_in(self, space: Space) -> bool:
        return shows_fields(space) if self.needs == "regions" else self.needs == "points" or space.matrix is not None


TABLE: list[Row] = []


def is_switched_off(row: Row, mark: Mark, shot: Shot, theme: Theme) -> bool:
    """Whether all of the row's entries are. A row without a legend follows the other rows of its kind."""
    if not shot.hidden:
        return False
    rows = [row] if row.legend else [other for other in TABLE if other.kind is row.kind]
    keys = {entry.key for each in rows if each.legend for entry in each.legend([mark], theme)}
    return bool(keys) and keys <= shot.hidden


def draws(
    kind: type[Mark] | None,
    depth: Depth,
    needs: Literal["points", "places", "regions"] = "points",
    fades_in: bool = False,
    legend: Callable[[Sequence[Any], Theme], Iterable[LegendEntry]] | None = None,
) -> Callable[[F], F]:
    """Have `function(plot, mark)` draw every mark of that kind. With None, `function(plot)` is always called.

    A mark is left out where the canvas cannot show what it `needs`: only the scene's "points", or any "places" in the
    model's space, which a projection keeps true, or whole "regions", which it does not. `legend` gets marks of that
    kind, and gives an entry for whatever they show. A click on an entry hides the mark.
    """

    def register(function: F) -> F:
        insort(TABLE, Row(function, kind, depth, needs, fades_in, legend), key=lambda row: row.depth)
        return function

    return register
