"""A folder of pictures. Their features are their pixels, scaled down."""

from pathlib import Path

import numpy as np

from ssl_core.scenes.scene import Feature, Scene, Setup
from ssl_core.scenes.thumbnails import MOST_PICTURES, Unreadable, as_thumbnail, small_picture
from ssl_core.tables.class_folders import classes_of, shown_name, visible_files
from ssl_core.tables.importing import Imported
from ssl_core.text import InputError, Text

_SUFFIXES = [
    ".png",
    ".jpg",
    ".jpeg",
    ".jpe",
    ".jfif",
    ".gif",
    ".bmp",
    ".tif",
    ".tiff",
    ".webp",
    ".pbm",
    ".pgm",
    ".ppm",
    ".heic",
    ".heif",
    ".avif",
]
"""The last three cannot be read, but they are pictures, so the user must hear of them."""
_SIDE = 16
_SAMPLE = 500


class SomeUnreadable(InputError):
    """The folder would open without the pictures that the message names."""


def holds_pictures(path: Path) -> bool:
    """Whether it is a folder, and at least half of its files are pictures."""
    files = visible_files(path, _SAMPLE) if path.is_dir() else []
    return 2 * sum(map(_is_picture, files)) >= max(len(files), 1)


def _is_picture(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES


def read_pictures(folder: Path, drop_bad: bool = False) -> Imported:
    """The points are in the order of the files' paths."""
    everything, name = visible_files(folder, 2 * MOST_PICTURES), shown_name(folder.resolve().name)
    files = list(filter(_is_picture, everything))
    if len(files) > MOST_PICTURES or len(everything) > 2 * MOST_PICTURES:
        raise InputError("{file} has more than {most} pictures. Take a sample of them.", file=name, most=MOST_PICTURES)
    classes_of(files)  # Too many are refused before any picture is read.
    read, bad, thumbnails, pixels = [], [], [], []
    for file in files:
        try:
            if not (folder / file).is_file():  # Reading a pipe would never end.
                raise Unreadable
            image = small_picture(folder / file)
        except Unreadable:
            bad.append(shown_name(file))
            continue
        read.append(file)
        thumbnails.append(as_thumbnail(image))
        pixels.append(np.asarray(image.resize((_SIDE, _SIDE))))
    if bad and not (drop_bad and read):
        refusal = InputError(
            "Cannot read {n} {n:picture|pictures} in {file}: {names}. Save {n:it|them} as PNG or JPEG, "
            "or leave {n:it|them} out (--drop-bad-rows).",
            n=len(bad),
            file=name,
            names=bad,
        )
        raise SomeUnreadable(refusal.text.template, **refusal.text.values) if read else refusal
    values = np.array(pixels)
    is_gray = np.ptp(values, axis=3).max() <= 1
    channels = ("pixel",) if is_gray else ("red", "green", "blue")
    classes, labels = classes_of(read)
    scene = Scene(
        (values[..., : len(channels)].reshape(len(read), -1) / 255).round(3),
        labels,
        classes=classes,
        features=tuple(Feature(f"{c}_{row}_{column}") for row, column in np.ndindex(_SIDE, _SIDE) for c in channels),
        setups=(Setup("harmonic"),),
        thumbnails=tuple(thumbnails),
        files=tuple(map(shown_name, read)),
    )
    notes = [Text("{n} {n:picture|pictures}, compared by their pixels at {side} × {side}.", n=len(read), side=_SIDE)]
    if (labels < 0).all():
        notes.append(Text("No picture has a class. Label a few by hand, or give each class a subfolder."))
    if left_out := bad + [shown_name(file) for file in everything if not _is_picture(file)]:
        notes.append(Text("Left out, since they cannot be read as pictures: {names}.", names=left_out))
    return Imported(scene, notes, np.ones(len(read), bool))
