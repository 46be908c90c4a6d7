"""Colors. Classes use the Okabe-Ito palette, which stays distinct with every common color blindness."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QColor

from ssl_core.steps import REST

FIELD_BANDS = 5


@lru_cache(maxsize=4096)
def mix(start: str, end: str, share: float) -> str:
    a, b = QColor(start), QColor(end)
    channels = ((a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue()))
    return "#" + "".join(f"{round(low + (high - low) * share):02x}" for low, high in channels)


@dataclass(frozen=True)
class Theme:
    name: str
    paper: str
    panel: str
    rule: str
    ink: str
    muted: str
    undecided: str
    accent: str
    highlight: str
    alert: str
    right: str
    """For a right answer."""
    focus: str
    """For what a step is about. No class has a color like it."""
    classes: tuple[str, ...]

    def class_color(self, slot: int) -> str:
        """`slot` is a scene's class, a cluster number, `UNDECIDED` or `REST`."""
        if slot < 0:
            return self.muted if slot == REST else self.undecided
        return self.classes[slot % len(self.classes)]

    @property
    def disputed(self) -> str:
        return mix(self.paper, self.alert, 0.34)

    def band_color(self, slot: int, band: int) -> str:
        return mix(self.paper, self.class_color(slot), 0.04 + 0.025 * band)


LIGHT = Theme(
    name="light",
    paper="#ffffff",
    panel="#f2f4f7",
    rule="#cdd2da",
    ink="#171b22",
    muted="#566070",
    undecided="#aab0ba",
    accent="#0b62a8",
    highlight="#ffe9a6",
    alert="#c4122f",
    right="#00872e",
    focus="#7a1fc9",
    classes=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#000000"),
)
DARK = Theme(
    name="dark",
    paper="#14171c",
    panel="#1f242c",
    rule="#3c4450",
    ink="#f1f3f6",
    muted="#a4adba",
    undecided="#69717e",
    accent="#6db9f2",
    highlight="#574716",
    alert="#ff6b7d",
    right="#4be37a",
    focus="#d9a8ff",
    classes=("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#0072b2", "#d55e00", "#f0e442", "#ffffff"),
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}
