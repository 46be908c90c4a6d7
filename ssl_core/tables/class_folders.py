"""A folder with a subfolder for each class. Files outside the subfolders are unlabeled."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from ssl_core.arrays import Ints
from ssl_core.scenes.scene import MOST_CLASSES, Scene
from ssl_core.text import InputError

_SYSTEM_FILES = ("thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "icon\r", "@eadir")
_NO_CLASS = ("unlabeled", "unlabelled", "未标记")


def visible_files(folder: Path, most: int) -> list[Path]:
    """In the order of their paths from `folder`, without what an operating system hides. It stops at `most` + 1."""
    return sorted((path.relative_to(folder) for path in islice(_walk(folder, ()), most + 1)), key=lambda p: p.parts)


def _walk(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # A link leads back up.
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            if not (entry.name.startswith(".") or entry.name.lower() in _SYSTEM_FILES):
                yield from _walk(Path(entry), (*above, real)) if entry.is_dir() else [Path(entry)]


def shown_name(file: Path | str) -> str:
    """A name may hold bytes that are no characters, which could be neither shown nor saved."""
    return Path(file).as_posix().encode(errors="replace").decode()


def classes_of(files: Sequence[Path]) -> tuple[tuple[str, ...], Ints]:
    """The classes' names, and each file's label."""
    names = [shown_name(f.parts[0]) if len(f.parts) > 1 and f.parts[0].lower() not in _NO_CLASS else "" for f in files]
    known = set(names) - {""}
    classes = sorted(known, key=int) if all(map(str.isdecimal, known)) else sorted(known)
    if len(classes) > MOST_CLASSES:
        raise InputError("There are {n} classes, and at most {most} can be drawn.", n=len(classes), most=MOST_CLASSES)
    return tuple(classes) or Scene().classes, np.array([classes.index(name) if name else -1 for name in names])
