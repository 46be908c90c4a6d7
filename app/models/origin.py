"""The file that a document came from, and the one rule about writing over files."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from ssl_core.text import Text


class Origin(NamedTuple):
    path: Path
    """Absolute, so that it means the same file from any folder."""
    digest: str | None
    """Of the file when it was last read or written. None if that is not known."""
    has_other_data: bool = False
    """The document has other data in place of a scene that the file holds."""

    @classmethod
    def of(cls, path: Path) -> "Origin":
        """Take it before reading the file, so that a change during the reading counts as a change."""
        return cls(path.resolve(), digest_of(path))


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def reason_to_ask(path: Path, origin: Origin | None = None) -> Text | None:
    """A file is written over unasked only if the document came from it and it has not changed since."""
    if not path.is_file():
        return None
    if origin is None or origin.path != path.resolve():
        return Text("{file} exists already. Replace it?", file=path.name)
    if origin.digest is None:
        return Text("{file} may be newer than the work in this window. Replace it?", file=path.name)
    if origin.digest != digest_of(path):
        return Text(
            "{file} has been changed by another window or program. Replacing it loses those changes.", file=path.name
        )
    if origin.has_other_data:
        return Text(
            "A scene of this lesson has other data now. Replacing {file} loses that scene's earlier points.",
            file=path.name,
        )
    return None
