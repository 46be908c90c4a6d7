"""The viewer's choices."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from ssl_core.scenes.scene import PANES

from .theme import LIGHT, Theme


@dataclass(frozen=True)
class Look:
    theme: Theme = LIGHT
    truth: bool = False
    numbers: bool = True
    legend: bool = True
    caption: bool = True
    pseudocode: bool = False
    inside: str | None = None
    """The name of the inside view. An empty or unknown name is the algorithm's first."""
    formula: bool = False
    charts: bool = False
    why: bool = False
    point: int | None = None
    """The selected point, which is lit in every pane, and which "Why?" is about."""
    steady: bool = False
    """For editing: a second row of the legend covers the plot's top margin, and moves no point."""
    offers_marks: bool = False
    """For a pointer: the legend also lists the marks that are off, struck out, so that a click can bring them back."""
    score: bool = False
    """The step's number and the accuracy under a lone plot. A comparison always has them."""
    upright: bool = False
    """For a phone: the plots and their panes stand one above another."""

    @property
    def panes(self) -> tuple[str, ...]:
        """As a scene names them."""
        inside = [] if self.inside is None else [f"inside:{self.inside}".removesuffix(":")]
        return (*inside, *(name for name in PANES[1:] if getattr(self, name)))

    def with_panes(self, names: Collection[str]) -> "Look":
        inside = next((name.partition(":")[2] for name in names if name.startswith("inside")), None)
        switches: dict[str, Any] = {name: name in names for name in PANES[1:]}
        return replace(self, inside=inside, **switches)
