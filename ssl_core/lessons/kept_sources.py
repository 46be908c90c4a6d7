"""A lesson is read anew at each save of its text. A large data file is read only when it has changed."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

_LARGE = 100_000
"""In bytes. A smaller file is quickly read, and may change twice within one tick of the disk's clock."""
_MOST_KEPT = 8

Made = TypeVar("Made")
_kept: dict[str, tuple[object, Any]] = {}


def made_once(key: str, paths: Iterable[Path], make: Callable[[], Made]) -> Made:
    """`paths` are all the files and folders that `make` reads."""
    try:
        found = {each: each.stat() for path in paths for each in (path, *path.rglob("*"))}
    except OSError:
        found = {}
    if sum(status.st_size for status in found.values()) < _LARGE:
        return make()
    stamps = {path: (it.st_mtime_ns, it.st_ctime_ns, it.st_size, it.st_ino) for path, it in found.items()}
    before, made = _kept.pop(key, (None, None))
    _kept[key] = latest = stamps, made if before == stamps else make()
    for old in list(_kept)[:-_MOST_KEPT]:
        _kept.pop(old, None)
    return latest[1]
