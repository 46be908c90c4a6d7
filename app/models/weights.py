"""How much work it is to read or write something, as the bytes of text that would take as long."""

from contextlib import suppress
from pathlib import Path

from ssl_core.scenes.scene import Lesson

LIGHT = 100_000
"""Up to here the window does the work itself, and nobody notices."""
HEAVY = 1_000_000
"""From here the work is worth starting a process for."""

_BYTES_PER_NUMBER = 16
_PACKING = 5


def weight_of_file(path: Path) -> int:
    """A file that cannot be read weighs nothing. Its reader says what is wrong."""
    with suppress(OSError):
        if path.is_dir():
            return HEAVY + 1
        if path.is_file():  # A pipe can be read only once.
            with path.open("rb") as file:
                is_zipped = file.read(2) == b"PK"
            return path.stat().st_size * (_PACKING if is_zipped else 1)
    return 0


def weight_of_lesson(lesson: Lesson) -> int:
    numbers = sum(s.points.size + len(s) + s.must_link.size + s.cannot_link.size for s in lesson.scenes)
    numbers += sum(len(s.edges.pairs) for s in lesson.scenes if s.edges)
    return _BYTES_PER_NUMBER * numbers + sum(len(data) for s in lesson.scenes for data in s.images.values())
