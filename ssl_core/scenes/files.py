"""Atomic writes."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ssl_core.text import InputError

if sys.platform != "win32":
    import fcntl

_SCRATCH = re.compile(r"\.sslviz-[0-9a-f]{8}(?=\.|$)")


def check_writable(path: Path) -> None:
    """Renaming over a file needs no right to the file itself, so its protection is checked here."""
    if path.is_file() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError("{file} is read-only. Save under another name.", file=path.name)
    if path.is_file() and _is_held_open(path):
        raise InputError(
            "{file} is open in another program. Close it there, or save under another name.", file=path.name
        )


def _is_held_open(path: Path) -> bool:
    """On Windows, PowerPoint and Excel let nobody write to a file they show, and most viewers let nobody rename it."""
    try:
        path.open("rb+").close()
        if sys.platform == "win32":
            path.rename(path)
    except PermissionError:
        return True
    return False


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a scratch path that becomes `path` only if the block ends well. It keeps the extension."""
    check_writable(path)
    target = path.resolve()
    _remove_abandoned(target.parent)
    try:
        with _scratch_file(target.parent, path.suffix) as scratch:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            check_writable(path)  # It may have been opened during the work.
            if target.is_file():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


@contextmanager
def _scratch_file(folder: Path, suffix: str) -> Iterator[Path]:
    """A lock beside it tells other processes that it is in use. The system lets go of that when its holder dies."""
    name = f".sslviz-{secrets.token_hex(4)}"
    scratch, lock = folder / f"{name}{suffix}", folder / f"{name}.in-use"
    try:
        with lock.open("ab") as held:
            with suppress(OSError):  # On a disk without locks, nothing is ever taken for abandoned.
                _lock(held)
            scratch.touch()
            yield scratch
    finally:
        scratch.unlink(missing_ok=True)
        lock.unlink(missing_ok=True)


def _remove_abandoned(folder: Path) -> None:
    """A process that is killed while it writes leaves its scratch file behind."""
    with suppress(OSError):
        for name in filter(None, map(_SCRATCH.match, os.listdir(folder))):
            lock = folder / f"{name[0]}.in-use"
            with suppress(OSError):
                with suppress(FileNotFoundError):
                    with lock.open("rb+") as free:
                        _lock(free)
                    lock.unlink()
                (folder / name.string).unlink()


def _lock(file: BinaryIO) -> None:
    """Windows needs no lock, since it does not remove a file that is open."""
    if sys.platform != "win32":
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
