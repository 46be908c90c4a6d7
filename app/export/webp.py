"""Lossless animated WebP. Pillow's own writer holds every frame, so here each one is encoded alone and appended."""

import struct
from collections.abc import Iterator
from pathlib import Path

import imageio.v3 as imageio
import numpy as np

from ssl_core.arrays import Ints

from .film import Film, pixels_of

_ANIMATED_WITH_ALPHA = b"\x12\0\0\0"
_BLEND_AND_KEEP = b"\0"
_RIFF_HEADER = 12


def write(film: Film, path: Path) -> Iterator[float]:
    width, height = film.options.size
    shown = np.zeros((height, width), np.uint32)
    with path.open("wb") as file:
        file.write(b"RIFF\0\0\0\0WEBP")
        file.write(_chunk(b"VP8X", _ANIMATED_WITH_ALPHA + _triples(width - 1, height - 1)))
        file.write(_chunk(b"ANIM", bytes(6)))  # No background color; loop for ever.
        for image, milliseconds, done in film.frames():
            pixels = pixels_of(image)
            file.write(_frame(np.where(pixels != shown, pixels, 0), milliseconds))
            shown = pixels
            yield done
        length = file.tell()
        file.seek(4)
        file.write(struct.pack("<I", length - 8))


def _frame(changes: Ints, milliseconds: int) -> bytes:
    """The box around the changed pixels. Its corner must be even."""
    rows, columns = (np.flatnonzero(changes.any(axis=axis)).tolist() or [0] for axis in (1, 0))
    top, left = rows[0] & ~1, columns[0] & ~1
    patch = changes[top : rows[-1] + 1, left : columns[-1] + 1]
    rgba = patch[..., None].view(np.uint8)[..., [2, 1, 0, 3]]
    still = imageio.imwrite("<bytes>", rgba, extension=".webp", lossless=True, method=1, quality=30)
    place = _triples(left // 2, top // 2, patch.shape[1] - 1, patch.shape[0] - 1, milliseconds)
    return _chunk(b"ANMF", place + _BLEND_AND_KEEP + still[_RIFF_HEADER:])


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)
