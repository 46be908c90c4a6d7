"""Atomic writes."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ssl_core.text import InputError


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
    scratch = target.with_name(f".sslviz-{secrets.token_hex(4)}{path.suffix}")
    try:
        scratch.touch()
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        check_writable(path)  # It may have been opened during the work.
        if target.is_file():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        scratch.unlink(missing_ok=True)
