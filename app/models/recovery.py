"""Unsaved work is copied aside as it changes. A copy that no window owns was left by a crash."""

import json
import uuid
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from ssl_core.scenes.files import replacing
from ssl_core.scenes.scene import Lesson
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from ssl_core.text import Text

from ..messages import EXPECTED, message_for
from .document import Document
from .origin import Origin, digest_of

_DELAY_MS = 1000
_CELLS_PER_MS = 10
"""A large scene takes long to write, so it is written less often."""
_MOST_CELLS = 2_000_000


class _Copy:
    """A lesson file, a note beside it that says where it belongs, and a lock that its owner holds."""

    def __init__(self, path: Path) -> None:
        self.path, self._note = path, path.with_suffix(".home")
        self.lock = QLockFile(str(path.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)  # Stale only once its process is gone, however old.

    def write(self, document: Document) -> None:
        save_lesson(document.lesson, self.path)
        path, digest, has_other_data = document.origin or (None, None, False)
        note = [document.name, path, document.index, digest, has_other_data, digest_of(self.path)]
        with replacing(self._note) as scratch:
            scratch.write_text(json.dumps(note, default=str))

    def read_note(self) -> tuple[str, Origin | None, int]:
        """The work's name, origin and scene. Where the note leaves a doubt, Save will ask."""
        with suppress(ValueError, TypeError, OSError):
            name, path, index, *rest = json.loads(self._note.read_bytes())
            # The first release noted no digests, and a path as it was typed.
            digest, has_other_data, written_for = rest or (None, False, None)
            if written_for is not None and written_for != digest_of(self.path):
                digest = None  # The crash came between writing the copy and writing its note.
            is_known = path is not None and Path(path).is_absolute()
            return str(name), Origin(Path(path).resolve(), digest, has_other_data) if is_known else None, int(index)
        return "", None, 0

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        self._note.unlink(missing_ok=True)
        self.lock.unlock()


class Orphan(NamedTuple):
    """Work that a crash left behind. It stays locked until it is adopted, discarded or left."""

    copy: _Copy
    lesson: Lesson
    name: str
    origin: Origin | None
    place: int

    def discard(self) -> None:
        self.copy.remove()

    def leave(self) -> None:
        self.copy.lock.unlock()


class Recovery(QObject):
    failed = Signal(Text)

    def __init__(self, document: Document, folder: Path) -> None:
        super().__init__(document)
        self._document, self._folder = document, folder
        self._copy = self._new_copy()
        self._displaced: list[_Copy] = []
        """Copies of edited work that other data has replaced. Undo brings it back, but not after a crash."""
        self._work, self._is_edited = document.work, False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        document.changed.connect(self._keep_displaced)
        document.settled.connect(self._schedule)

    def find(self, file: Path | None = None) -> Orphan | None:
        """The newest copy that no running window owns; with `file`, the newest of that file's."""
        for copy in map(_Copy, sorted(self._folder.glob("[!.]*.json"), key=_written_at, reverse=True)):
            if copy.lock.tryLock(0):
                name, origin, index = copy.read_note()
                if file is None or (origin is not None and origin.path == file):
                    with suppress(*EXPECTED):
                        lesson = load_lesson(copy.path)
                        return Orphan(copy, lesson, name, origin, min(index, len(lesson.scenes) - 1))
                copy.lock.unlock()
        return None

    def adopt(self, orphan: Orphan) -> None:
        self.close()
        self._document.open(orphan.lesson, orphan.name, orphan.origin, orphan.place, saved=False)
        self._copy, self._is_edited = orphan.copy, True

    def has_more(self) -> bool:
        """Whether a crash has left further work."""
        if orphan := self.find():
            orphan.leave()
        return orphan is not None

    def flush(self) -> None:
        """Write now the copy that is due."""
        if self._timer.isActive():
            self._timer.stop()
            self._write()

    def close(self) -> None:
        """The user has saved the work, or has chosen not to."""
        self._timer.stop()
        while self._displaced:
            self._displaced.pop().remove()
        if self._copy.lock.isLocked():
            self._copy.remove()
            self._copy = self._new_copy()

    def _new_copy(self) -> _Copy:
        return _Copy(self._folder / f"{uuid.uuid4().hex}.json")

    def _keep_displaced(self, new_data: bool) -> None:
        if self._document.work == self._work:
            self._is_edited |= not new_data
            return
        if self._is_edited and self._copy.lock.isLocked():
            self._displaced.append(self._copy)
            self._copy = self._new_copy()
        self._work, self._is_edited = self._document.work, False

    def _schedule(self) -> None:
        cells = sum(scene.points.size for scene in self._document.lesson.scenes)
        if not self._document.is_modified:
            self.close()
        elif cells <= _MOST_CELLS and not self._timer.isActive():
            self._timer.start(_DELAY_MS + cells // _CELLS_PER_MS)

    def _write(self) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            if self._copy.lock.isLocked() or self._copy.lock.tryLock(0):
                self._copy.write(self._document)
        except EXPECTED as error:
            self.failed.emit(Text("Cannot keep a copy against a crash. {why}", why=message_for(error)))


def _written_at(path: Path) -> float:
    """Another window may remove its copy at any moment."""
    with suppress(FileNotFoundError):
        return path.stat().st_mtime
    return 0
