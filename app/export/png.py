"""One step as a PNG."""

from collections.abc import Iterator
from pathlib import Path

import imageio.v3 as imageio
from PySide6.QtGui import QImage

from .film import Film, rgb_of


def encoded(image: QImage) -> bytes:
    return imageio.imwrite("<bytes>", rgb_of(image), extension=".png")


def write(film: Film, path: Path) -> Iterator[float]:
    path.write_bytes(encoded(film.image(film.last)))
    yield 1
