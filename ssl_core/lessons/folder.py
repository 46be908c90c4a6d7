"""The files beside a lesson. It reads none outside its folder, and writes over none."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import Any

from ssl_core.scenes.files import replacing
from ssl_core.text import InputError

_DIGEST_LENGTH = 10


class Folder:
    def __init__(self, lesson: Path) -> None:
        self.root = lesson.resolve().parent
        self.named: set[Path] = set()
        """The files that the lesson asks for, also those that are missing."""
        self.new: dict[Path, bytes] = {}
        """Files that are yet to be written. They can be read already."""
        self.sources: dict[str, Any] = {}
        """What has been made of them, for the pages that share a source."""
        self._own = re.sub(r"[^\w-]+", "-", lesson.stem) + "-files"

    def path(self, name: str) -> Path:
        if re.match(r"\w\w+://", name):
            raise InputError("{name} is on the network. Save the file beside the lesson, and name it.", name=name)
        path = None if "\0" in name or PureWindowsPath(name).anchor else Path(os.path.realpath(self.root / name))
        if path is None or not path.is_relative_to(self.root):
            raise InputError("{name} is outside the lesson's folder. Put it in that folder or below.", name=name)
        self.named.add(path)
        return path

    def file(self, name: str) -> Path:
        if (path := self.path(name)) not in self.new and not os.path.isfile(path):
            raise InputError("There is no file {name} beside the lesson.", name=name)
        return path

    def subfolder(self, name: str) -> Path:
        """No link in it may lead out."""
        for parent, folders, files in os.walk(path := self.path(name)):
            for link in filter(os.path.islink, (Path(parent, each) for each in (*folders, *files))):
                if self.path(inner := link.relative_to(self.root).as_posix()).is_dir():
                    raise InputError("{name} is a link to a folder. Put the folder itself there.", name=inner)
        return path

    def read(self, name: str) -> bytes:
        path = self.file(name)
        return self.new[path] if path in self.new else path.read_bytes()

    def put(self, name: str, content: bytes) -> bool:
        """Whether the name was free."""
        path = self.path(name)
        is_free = not (path in self.new or os.path.lexists(self.root / name) or any(map(os.path.isfile, path.parents)))
        if is_free:
            self.new[path] = content
        return is_free

    def add(self, kind: str, content: bytes, suffix: str) -> str:
        """The file is named after its content, so a change makes a new file, and the old text keeps its own."""
        for extra in range(10):
            name = f"{self._own}/{kind}-{_digest(content)[: _DIGEST_LENGTH + extra]}{suffix}"
            if (
                self.put(name, content)
                or (os.path.isfile(self.path(name)) or self.path(name) in self.new)
                and self.read(name) == content
            ):
                return name
        raise InputError("Cannot write to the folder {name} beside the lesson.", name=self._own)

    def write(self) -> None:
        """Those of the new files that the lesson names."""
        for path in self.named & self.new.keys():
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as scratch:
                scratch.write_bytes(self.new[path])

    def remove_unused(self, paths: Iterable[Path]) -> None:
        """Only files that `add` made, that nobody has changed, and that no lesson in the folder names."""
        mine = [path for path in paths if path.parent == self.root / self._own and path.is_file()]
        texts = [other.read_bytes() for other in self.root.glob("*.md") if other.is_file()] if mine else []
        for path in mine:
            is_unchanged = path.stem.endswith("-" + _digest(path.read_bytes())[:_DIGEST_LENGTH])
            if is_unchanged and not any(path.name.encode() in text for text in texts):
                path.unlink()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
