"""A slide's PNG, JPEG and SVG files, without what a camera or an editor has written beside the pixels."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from io import BytesIO

from ssl_core.scenes.svg_files import drawing_alone, is_svg

_DRAWN_CHUNKS = b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB cICP sBIT pHYs acTL fcTL fdAT".split()
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_START_OF_SCAN, _END, _COMMENT, _FOR_APPLICATIONS = 0xDA, 0xD9, 0xFE, range(0xE0, 0xF0)
_COLOR_SEGMENTS = (b"\xff\xe0\x00\x10JFIF\x00", b"\xff\xee\x00\x0eAdobe")
"""They tell how the colors are coded, and at these lengths have no room for more."""


@lru_cache(maxsize=64)
def without_metadata(picture: bytes) -> bytes:
    """It looks the same. Its pixels are coded anew only if its metadata turned it or gave it other colors."""
    if is_svg(picture):
        return drawing_alone(picture, without_metadata)
    bare = _stripped(picture)
    return picture if bare == picture else _stripped(_as_seen(picture) or bare)


def _stripped(picture: bytes) -> bytes:
    return b"".join(_png_parts(picture) if picture.startswith(b"\x89PNG") else _jpeg_parts(picture))


def _png_parts(picture: bytes) -> Iterator[bytes]:
    yield picture[:8]
    start, kind = 8, b""
    while start < len(picture) and kind != b"IEND":
        end, kind = start + 12 + int.from_bytes(picture[start : start + 4]), picture[start + 4 : start + 8]
        if kind in _DRAWN_CHUNKS:
            yield picture[start:end]
        start = end


def _jpeg_parts(picture: bytes) -> Iterator[bytes]:
    """Up to the end of the first image. Phones put further images and a video after it."""
    yield picture[:2]
    end = 2
    while marker := _JPEG_MARKER.search(picture, end):
        start, kind = marker.start(), marker[0][1]
        if kind == _END:
            yield marker[0]
            return
        end = start + 2 + int.from_bytes(picture[start + 2 : start + 4])
        if kind == _START_OF_SCAN:
            end = after.start() if (after := _JPEG_MARKER.search(picture, end)) else len(picture)
        if (kind != _COMMENT and kind not in _FOR_APPLICATIONS) or picture.startswith(_COLOR_SEGMENTS, start):
            yield picture[start:end]


def _as_seen(picture: bytes) -> bytes | None:
    """Upright and in sRGB. None if it is so already, or cannot be read."""
    from PIL import ExifTags, Image, ImageCms, ImageOps

    unreadable = (OSError, SyntaxError, ValueError, Image.DecompressionBombError)
    with suppress(*unreadable), warnings.catch_warnings(action="ignore"):  # Pillow warns of damaged metadata.
        opened = Image.open(BytesIO(picture), formats=("PNG", "JPEG"))
        profile = opened.info.get("icc_profile")
        if not profile and opened.getexif().get(ExifTags.Base.Orientation, 1) == 1:
            return None
        image = ImageOps.exif_transpose(opened)
        if profile and image.mode != "I;16":
            mode = "RGBA" if image.has_transparency_data else "RGB"
            image = image.convert(mode) if image.mode == "P" or mode == "RGBA" else image
            with suppress(ImageCms.PyCMSError):
                srgb = ImageCms.createProfile("sRGB")
                image = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode=mode) or image
        image.save(file := BytesIO(), "PNG" if opened.format == "PNG" else "JPEG", quality=92, subsampling=0)
        return file.getvalue()
    return None
