"""What can stand beside the plot. A pane states numbers and names; the app chooses pixels, fonts and colors."""

from collections.abc import Sequence
from dataclasses import dataclass


class Pane:
    pass


@dataclass(frozen=True, eq=False)
class Code(Pane):
    """Pseudocode. `lit` counts its lines from 1."""

    lines: tuple[str, ...]
    lit: Sequence[int] = ()
