"""Lossless animated WebP. Pillow's own writer holds every frame, so here each one is encoded alone and appended."""

import struct
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from ssl_core.arrays import Ints

from .film import Film, pixels_of

_ANIMATED_WITH_ALPHA = b"\x12\0\0\0"
_BLEND_AND_KEEP = b"\0"
_RIFF_HEADER = 12
_ENCODERS, _MOST_WAITING = 2, 6
_EFFORT = 20
"""An effort above 25 takes nearly twice as long, to save a quarter of the size. The pixels are the same."""


def write(film: Film, path: Path) -> Iterator[float]:
    width, height = film.options.size
    shown = np.zeros((height, width), np.uint32)
    waiting: deque[Future[bytes]] = deque()
    with path.open("wb") as file, ThreadPoolExecutor(_ENCODERS) as encoders:
        file.write(b"RIFF\0\0\0\0WEBP")
        file.write(_chunk(b"VP8X", _ANIMATED_WITH_ALPHA + _triples(width - 1, height - 1)))
        file.write(_chunk(b"ANIM", bytes(6)))  # No background color; loop for ever.
        for image, milliseconds, done in film.frames():
            before, shown = shown, pixels_of(image)
            # The threads only encode, which needs no Python, so the next picture can be painted meanwhile.
            waiting.append(encoders.submit(_frame, *_patch(before, shown), milliseconds))
            if len(waiting) > _MOST_WAITING:
                file.write(waiting.popleft().result())
            yield done
        file.writelines(frame.result() for frame in waiting)
        length = file.tell()
        file.seek(4)
        file.write(struct.pack("<I", length - 8))


def _patch(before: Ints, pixels: Ints) -> tuple[Image.Image, int, int]:
    """The box around the changed pixels, with the others transparent, and its corner, which must be even."""
    changed = pixels != before
    rows, columns = (np.flatnonzero(changed.any(axis=axis)).tolist() or [0] for axis in (1, 0))
    top, left = rows[0] & ~1, columns[0] & ~1
    box = np.s_[top : rows[-1] + 1, left : columns[-1] + 1]
    patch = pixels[box] * changed[box]
    return Image.frombytes("RGBA", patch.shape[::-1], patch.data, "raw", "BGRA"), left, top


def _frame(patch: Image.Image, left: int, top: int, milliseconds: int) -> bytes:
    patch.save(still := BytesIO(), "WEBP", lossless=True, exact=True, method=1, quality=_EFFORT)
    place = _triples(left // 2, top // 2, patch.width - 1, patch.height - 1, milliseconds)
    return _chunk(b"ANMF", place + _BLEND_AND_KEEP + still.getvalue()[_RIFF_HEADER:])


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)
