"""A point's picture, as the small file that a scene holds. It has the pixels and nothing else."""

import warnings
from functools import lru_cache
from io import BytesIO
from os import PathLike
from typing import Any

import numpy as np

MOST_PICTURES = 10_000
_SIDE = 96
_LARGEST_LOSSLESS = 48
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
"""Pillow knows more, but hands some of them to other programs."""


class Unreadable(Exception):
    """It is no picture, or a damaged one, or one with too many pixels."""


def small_picture(source: Any) -> Any:
    """An upright RGB image of at most 96 × 96 pixels, from a path, a Pillow image or an array."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of damaged metadata.
            if isinstance(source, str | PathLike):
                with Image.open(source, formats=FORMATS) as opened:
                    opened.draft("RGB", (2 * _SIDE, 2 * _SIDE))  # A JPEG is then decoded at a fraction of the cost.
                    image = ImageOps.exif_transpose(opened)
            else:
                image = ImageOps.exif_transpose(source if isinstance(source, Image.Image) else Image.fromarray(source))
            if image.mode[0] in "IF":  # Converting more than 8 bits would cut off all but the darkest.
                image = Image.fromarray(as_bytes(np.asarray(image)))
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
            image.thumbnail((_SIDE, _SIDE))
    except (OSError, SyntaxError, ValueError, TypeError, AttributeError, EOFError, Image.DecompressionBombError):
        raise Unreadable from None
    bare = Image.new("RGB", image.size, "white")
    bare.paste(image, mask=image if image.mode == "RGBA" else None)
    return bare


def as_bytes(values: Any) -> Any:
    """Bytes stay as they are. Any other numbers are stretched from black, at 0 or their least, to white."""
    if values.dtype == np.uint8:
        return values
    values = np.nan_to_num(values.astype(float), posinf=0, neginf=0)
    low, high = values.min(initial=0), values.max(initial=0)
    return ((values - low) * (255 / (high - low or 1))).round().astype(np.uint8)


def as_thumbnail(image: Any) -> bytes:
    image.save(file := BytesIO(), "PNG" if max(image.size) <= _LARGEST_LOSSLESS else "JPEG", quality=85)
    return file.getvalue()


@lru_cache(maxsize=256)
def pixels_of(thumbnail: bytes) -> Any:
    """Shape (height, width, 3), from 0 to 255."""
    from PIL import Image

    with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(thumbnail), formats=("PNG", "JPEG")) as image:
        if max(image.size) > _SIDE:
            raise ValueError("too large for a thumbnail")
        return np.asarray(image.convert("RGB"))
