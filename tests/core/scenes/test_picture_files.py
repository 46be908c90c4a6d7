"""A picture in a lesson keeps its look and loses its metadata."""

import base64
import json
import struct
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

from ssl_core.scenes.scene import Scene
from ssl_core.scenes.scene_file import load_lesson

PRIVATE = b"Private"


def photo(file_format="JPEG", orientation=1, mode="RGB", **options):
    """Four colors, so that any turn shows, and the word in each place that the format has for it."""
    pixels = np.array([[[250, 0, 0], [0, 160, 0]], [[0, 0, 250], [240, 240, 0]]], np.uint8)
    image = Image.fromarray(pixels.repeat(32, axis=0).repeat(48, axis=1)).convert(mode)
    exif, texts = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x013B], exif[0x0112], exif[0x8825] = PRIVATE.decode(), orientation, {1: "N", 2: (51.0, 30.0, 0.0)}
    texts.add_text("Author", PRIVATE.decode())
    if file_format == "MPO":
        options |= {"save_all": True, "append_images": [image.rotate(180)]}
    image.save(file := BytesIO(), file_format, exif=exif, pnginfo=texts, comment=PRIVATE, xmp=PRIVATE, **options)
    return file.getvalue() + PRIVATE


def kept(picture):
    return Scene(images={"a": picture}).images["a"]


def pixels_of(image):
    return np.asarray(image.convert("RGBA"), int)


def assert_is_bare(picture):
    image = Image.open(BytesIO(picture))
    assert PRIVATE not in picture and not image.getexif() and "icc_profile" not in image.info
    assert image.format in ("PNG", "JPEG") and kept(picture) == picture


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"progressive": True},
        {"restart_marker_blocks": 1},
        {"mode": "CMYK"},
        {"file_format": "MPO"},
        {"file_format": "PNG"},
        {"file_format": "PNG", "mode": "P", "transparency": 0},
    ],
)
def test_an_upright_picture_keeps_every_pixel(options):
    given = photo(**options)
    assert_is_bare(bare := kept(given))
    assert np.array_equal(pixels_of(Image.open(BytesIO(bare))), pixels_of(Image.open(BytesIO(given))))


@pytest.mark.parametrize("file_format", ["JPEG", "MPO", "PNG"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_turned_picture_stands_as_a_viewer_shows_it(file_format, orientation):
    given = photo(file_format, orientation)
    assert_is_bare(bare := kept(given))
    wanted = pixels_of(ImageOps.exif_transpose(Image.open(BytesIO(given))))
    assert abs(pixels_of(Image.open(BytesIO(bare))) - wanted).mean() < 1


@pytest.mark.parametrize(("file_format", "mode"), [("JPEG", "RGB"), ("PNG", "RGBA"), ("PNG", "P")])
def test_a_color_profile_is_applied_before_it_is_dropped(file_format, mode):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    assert_is_bare(bare := kept(photo(file_format, mode=mode, icc_profile=swapped)))
    red, _, blue = Image.open(BytesIO(bare)).convert("RGB").getpixel((10, 10))
    assert red < 10 and blue > 240


@pytest.mark.parametrize("file_format", ["JPEG", "PNG"])
def test_a_damaged_picture_loses_its_metadata_too(file_format):
    given = photo(file_format, orientation=6)
    for end in range(8, len(given), 7):
        assert PRIVATE not in kept(given[:end])
    assert_is_bare(kept(photo(file_format, icc_profile=struct.pack(">I", 11) + PRIVATE)))


def test_a_lesson_that_was_saved_with_metadata_opens_without(tmp_path):
    images = {"a": base64.b64encode(photo()).decode()}
    content = {"format": "sslviz-scene", "version": 2, "points": [], "slide": "![](a)", "images": images}
    (tmp_path / "old.json").write_text(json.dumps(content))
    assert_is_bare(load_lesson(tmp_path / "old.json").scenes[0].images["a"])
