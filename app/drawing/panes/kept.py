"""A pane that stands still through a step's motion is painted once."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ...i18n import language
from ..layers import draw_layer
from .context import OVERHANG, Link, PaneContext


class _Kept:
    """Where a pane that is kept as a picture has its points."""

    links: Sequence[Link] = ()


@lru_cache(maxsize=24)
def _kept(_key: Hashable) -> _Kept:
    return _Kept()


def draw_kept(key: Hashable, box: QRectF, on: PaneContext, draw: Callable[[PaneContext], None]) -> Sequence[Link]:
    """Call `draw`, unless the picture in `box` has the same `key`. It gives the pane's links, and adds them to `on`."""
    kept = _kept((key, on.shot.run, on.shot.plane, on.look, on.shot.hidden, box.getRect(), language()))

    def paint(painter: QPainter) -> None:
        kept.links = links = list[Link]()
        draw(replace(on, painter=painter, links=links))

    draw_layer(on.painter, "pane", box + OVERHANG, kept, paint)
    on.links.extend(kept.links)
    return kept.links
