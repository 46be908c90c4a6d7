"""The table of panes, and what they are drawn with."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from ssl_core.panes import Pane

from ..theme import Theme

F = TypeVar("F", bound=Callable[..., None])
_PAINTERS: dict[type, Callable[[Any, QRectF, "PaneContext"], None]] = {}


@dataclass(frozen=True, eq=False)
class PaneContext:
    painter: QPainter
    theme: Theme


def draws_pane(function: F) -> F:
    """Have `function(pane, box, on)` draw the kind of pane that its first argument's type names."""
    _PAINTERS[get_type_hints(function)["pane"]] = function
    return function


def draw_pane(pane: Pane, box: QRectF, on: PaneContext) -> None:
    _PAINTERS[type(pane)](pane, box, on)
