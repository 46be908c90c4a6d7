"""A mark for how strongly each point holds its class."""

from collections.abc import Sequence
from dataclasses import dataclass

from ssl_core.arrays import Floats
from ssl_core.mark import Mark
from ssl_core.text import Text


@dataclass(frozen=True, eq=False)
class Strength(Mark, name="strength"):
    """A glow around each point, with `sizes` from 0 to 1. `key` says what a few of the sizes stand for."""

    sizes: Floats
    key: Sequence[tuple[float, Text]]
