"""Unsaved work is copied aside as it changes. A copy that no window owns was left by a crash."""

import uuid
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from ssl_core.scenes.scene import Lesson
from ssl_core.text import Text

from ..messages import EXPECTED, message_for
from .crash_copy import Copy, load_copy
from .document import Document
from .errand import POLL_MS, Errand
from .origin import Origin
from .weights import HEAVY, LIGHT, weight_of_file, weight_of_lesson

_DELAY_MS = 1000
_POINTS_PER_MS = 100
"""A large scene takes long to write, so it is written less often."""


class Orphan(NamedTuple):
    """Work that a crash left behind. It stays locked until it is adopted, discarded or left."""

    copy: Copy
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
        self._displaced: list[Copy] = []
        """Copies of edited work that other data has replaced. Undo brings it back, but not after a crash."""
        self._work, self._is_edited = document.work, False
        self._writing: tuple[Errand, Future[None]] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        self._poll = QTimer(self, interval=10 * POLL_MS)
        self._poll.timeout.connect(self._end_writing)
        document.changed.connect(self._keep_displaced)
        document.settled.connect(self._schedule)
        document.drafted.connect(self._schedule)

    def find(self, errand: Errand, file: Path | None = None) -> Orphan | None:
        """The newest copy that no running window owns; with `file`, the newest of that file's."""
        for copy in self._unowned():
            try:
                name, origin, index = copy.read_note()
                if file is None or (origin is not None and origin.path == file):
                    with suppress(*EXPECTED):
                        lesson = errand.compute(weight_of_file(copy.path), load_copy, copy.path)
                        return Orphan(copy, lesson, name, origin, min(index, len(lesson.scenes) - 1))
            except BaseException:
                copy.lock.unlock()
                raise
            copy.lock.unlock()
        return None

    def adopt(self, orphan: Orphan) -> None:
        self.close()
        self._document.open(orphan.lesson, orphan.name, orphan.origin, orphan.place, saved=False)
        self._copy, self._is_edited = orphan.copy, True

    def has_more(self) -> bool:
        """Whether a crash has left further work. A large copy is not read just to learn that it is sound."""
        for copy in self._unowned():
            copy.lock.unlock()
            with suppress(*EXPECTED):
                if copy.points_files() or weight_of_file(copy.path) > HEAVY or load_copy(copy.path):
                    return True
        return False

    def flush(self) -> None:
        """Finish the copy that is under way, and write now the one that is due."""
        if self._writing is not None:
            wait([self._writing[1]])
            self._end_writing()
        if self._timer.isActive():
            self._timer.stop()
            self._write(at_once=True)

    def close(self) -> None:
        """The user has saved the work, or has chosen not to."""
        self._timer.stop()
        if self._writing is not None:
            self._writing[0].cancel()
            self._writing = None
            self._poll.stop()
        while self._displaced:
            self._displaced.pop().remove()
        if self._copy.lock.isLocked():
            self._copy.remove()
            self._copy = self._new_copy()

    def _unowned(self) -> Iterator[Copy]:
        """The newest first. Each is locked as it is given."""
        copies = map(Copy, sorted(self._folder.glob("[!.]*.json"), key=_written_at, reverse=True))
        return (copy for copy in copies if copy.lock.tryLock(0))

    def _new_copy(self) -> Copy:
        return Copy(self._folder / f"{uuid.uuid4().hex}.json")

    def _keep_displaced(self, new_data: bool) -> None:
        if self._document.work == self._work:
            self._is_edited |= not new_data
            return
        if self._is_edited and self._copy.lock.isLocked():
            self._displaced.append(self._copy)
            self._copy = self._new_copy()
        self._work, self._is_edited = self._document.work, False

    def _schedule(self) -> None:
        if not self._document.has_unsaved_work:
            self.close()
        elif not self._timer.isActive():
            self._timer.start(_DELAY_MS + sum(map(len, self._document.lesson.scenes)) // _POINTS_PER_MS)

    def _write(self, at_once: bool = False) -> None:
        if self._writing is not None:  # One at a time, so that an older copy never replaces a newer one.
            self._timer.start(_DELAY_MS)
            return
        document, errand = self._document, Errand()
        lesson, index = document.with_draft()
        weight = 0 if at_once else weight_of_lesson(lesson)
        work = partial(self._copy.write, lesson, document.name, document.origin, index, errand, weight)
        with self._reporting():
            self._folder.mkdir(parents=True, exist_ok=True)
            if not (self._copy.lock.isLocked() or self._copy.lock.tryLock(0)):
                return
            if weight <= LIGHT:
                work()
            else:
                self._poll.start()
                self._writing = errand, errand.start(work)

    def _end_writing(self) -> None:
        if self._writing is not None and self._writing[1].done():
            (errand, outcome), self._writing = self._writing, None
            self._poll.stop()
            errand.cancel()
            with self._reporting():
                outcome.result()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except EXPECTED as error:
            self.failed.emit(Text("Cannot keep a copy against a crash. {why}", why=message_for(error)))


def _written_at(path: Path) -> float:
    """Another window may remove its copy at any moment."""
    with suppress(FileNotFoundError):
        return path.stat().st_mtime
    return 0
