"""Keeps the document up with its Markdown file, while that is edited in another program."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from ssl_core.lessons.files import Opened, is_markdown, open_lesson, with_edits_from_window
from ssl_core.scenes.json_entries import Stored
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.text import Text

from ..messages import EXPECTED, message_for
from .document import Document
from .origin import Origin

_LOOK_MS = 50
"""Looking works on any disk and with any editor's way of saving, which the system's notices do not."""

_WORDS = ("title", "slide", "notes")

_Stamps = dict[Path, tuple[int, int, int] | None]


def _stamps(paths: Iterable[Path]) -> _Stamps:
    def stamp(path: Path) -> tuple[int, int, int] | None:
        try:
            status = path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino

    return {path: stamp(path) for path in paths}


class Following(QObject):
    changed = Signal()
    """`messages` or `has_conflict` may be different."""

    def __init__(self, document: Document, is_busy: Callable[[], bool]) -> None:
        super().__init__(document)
        self._document, self._is_busy = document, is_busy
        self._origin: Origin | None = None
        self._opened: Opened | None = None
        """The file as the document knows it."""
        self._read: _Stamps = {}
        self._seen: _Stamps = {}
        self._trouble: Text | None = None
        self.has_conflict = False
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._look)
        document.settled.connect(self._follow_document)

    @property
    def messages(self) -> list[Text]:
        """What is wrong. Those about the page on screen come first."""
        ordered = sorted(self._notes(are_remarks=False), key=lambda mistake: mistake[0] != self._document.index)
        return [*filter(None, [self._trouble]), *(note for _, note in ordered)]

    @property
    def remarks(self) -> list[Text]:
        """How the data file of the page on screen was read."""
        return [note for page, note in self._notes(are_remarks=True) if page == self._document.index]

    def _notes(self, are_remarks: bool) -> list[tuple[int, Text]]:
        opened = self._opened
        notes = zip(opened.pages, opened.notes, opened.are_remarks, strict=True) if opened else ()
        return [(page, note) for page, note, is_remark in notes if is_remark == are_remarks]

    @property
    def is_ready(self) -> bool:
        """Whether it knows the text that the document came from."""
        return self._opened is not None

    def take_file(self) -> None:
        """Show the file in place of the unsaved work, which undo brings back."""
        self._load(keeps_work=False)

    def _follow_document(self) -> None:
        origin = self._document.origin
        origin = Origin(origin.path, origin.digest) if origin and is_markdown(origin.path) else None
        if origin != self._origin:
            self._origin, self._opened, self._trouble, self.has_conflict = origin, None, None, False
            self._read, self._seen = {}, _stamps([origin.path] if origin else [])
            (self._timer.start if origin else self._timer.stop)()
        self.changed.emit()

    def _look(self) -> None:
        """A file is read once it has stayed the same for a moment, since an editor may save it in parts."""
        seen, self._seen = self._seen, _stamps(self._seen)
        document = self._document
        is_busy = self._is_busy() or document.in_gesture or document.edits_aside
        if seen == self._seen != self._read and not is_busy and self._origin and seen[self._origin.path]:
            self._load(keeps_work=document.is_modified)

    def _load(self, keeps_work: bool) -> None:
        assert self._origin is not None
        path, known = self._origin.path, self._opened
        self._read, self._trouble, self.has_conflict = dict(self._seen), None, False
        try:
            opened = open_lesson(path)
            origin = Origin(path, hashlib.sha256(opened.text.encode()).hexdigest())
            self._seen = self._read = _stamps(opened.beside) | self._read
            if known is None and origin == self._origin:
                self._opened = opened
            elif not keeps_work:
                self._show(opened.lesson, opened, origin, saved=True)
            elif known and (joined := with_edits_from_window(self._document.lesson, path, known, opened)):
                self._show(joined, opened, origin, saved=False)
            else:
                self.has_conflict = True
                self._trouble = Text("{file} has changed where this window has unsaved work.", file=path.name)
        except EXPECTED as error:
            self._trouble = message_for(error)
        self.changed.emit()

    def _show(self, lesson: Lesson, opened: Opened, origin: Origin, saved: bool) -> None:
        document = self._document
        self._origin, self._opened = origin, opened
        lesson = _with_trust_from(document.lesson, lesson)
        place = _same_page(document.lesson, document.index, lesson)
        earlier = {(scene.title, scene.slide): scene for scene in document.lesson.scenes}
        scenes = (
            _sharing(document.scene if number == place else earlier.get((scene.title, scene.slide)), scene)
            for number, scene in enumerate(lesson.scenes)
        )
        lesson = replace(lesson, scenes=tuple(scenes))
        is_other = lesson.scenes[place].points is not document.scene.points
        document.follow_file(lesson, place, origin, saved, is_other)


def _sharing(old: Any, new: Any) -> Any:
    """`new`, made of the very parts of `old` that are equal. The window redoes only what is another object."""
    if isinstance(new, np.ndarray):
        return old if isinstance(old, np.ndarray) and np.array_equal(old, new, equal_nan=True) else new
    if not isinstance(new, Stored) or type(old) is not type(new):
        return old if type(old) is type(new) and old == new else new
    parts = {part.name: _sharing(getattr(old, part.name), getattr(new, part.name)) for part in fields(new)}
    return old if all(part is getattr(old, name) for name, part in parts.items()) else replace(new, **parts)


def _with_trust_from(old: Lesson, new: Lesson) -> Lesson:
    """The text of a Python file that the user has allowed stays allowed."""
    allowed = {(s.folder, s.algorithm): s.code for scene in old.scenes for s in scene.setups if s.code is not None}

    def trusted(scene: Scene) -> Scene:
        return replace(scene, setups=tuple(replace(s, code=allowed.get((s.folder, s.algorithm))) for s in scene.setups))

    return replace(new, scenes=tuple(map(trusted, new.scenes))) if allowed else new


def _same_page(old: Lesson, place: int, new: Lesson) -> int:
    """The page that is most like it, and of those the nearest. Pages may have come or gone before it."""
    shown = old.scenes[place]

    def likeness(number: int) -> tuple[int, int]:
        page = new.scenes[number]
        shared = sum(words == getattr(page, name).strip() for name in _WORDS if (words := getattr(shown, name).strip()))
        return shared, -abs(number - place)

    return max(range(len(new.scenes)), key=likeness)
