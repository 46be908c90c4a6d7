"""The user's work: a lesson, the scene on screen, and undo."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ssl_core.lessons.files import save_lesson
from ssl_core.scenes.editing import without_words_removed_from
from ssl_core.scenes.scene import Lesson, Scene

from .lessons import is_shipped
from .origin import Origin

_UNDO_LIMIT = 500

Draft = Callable[[], tuple[Lesson, int]]
"""Gives the lesson and its page as they would be if the open dialog were accepted."""


@dataclass(eq=False)
class _Home:
    """Where a piece of work is saved. All its states share one, so that undo never takes back a Save as."""

    name: str = ""
    origin: Origin | None = None
    data: object = None
    """The `data` of the state that the file holds."""


class _State(NamedTuple):
    lesson: Lesson
    place: int
    home: _Home
    data: object = None
    """A token that changes whenever other data displaces a scene of a lesson."""


def _same_drawing(a: Scene, b: Scene) -> bool:
    """True of a scene and its fresh copy, which share their arrays."""
    return all(getattr(a, name) is getattr(b, name) for name in ("points", "labels", "must_link", "cannot_link"))


def _write_at_once(lesson: Lesson, path: Path) -> Origin:
    save_lesson(lesson, path)
    return Origin.of(path)


class _Edit(QUndoCommand):
    """Scenes are immutable, so every edit is a before and an after."""

    def __init__(self, document: "Document", before: _State, after: _State, new_data: bool) -> None:
        super().__init__()
        self._show, self._before, self._after, self._new_data = document._show, before, after, new_data

    def undo(self) -> None:
        self._show(self._before, self._new_data)

    def redo(self) -> None:
        self._show(self._after, self._new_data)


class Document(QObject):
    changed = Signal(bool)
    """The argument is true for a different scene altogether, and false for an edit of this one."""
    settled = Signal()
    """A gesture has ended, or the file's name or saved state has changed."""
    drafted = Signal()
    editing = Signal(Scene)
    """The scene on screen is about to be edited into this one."""
    leaving = Signal()
    """Another state is about to be shown."""
    returned = Signal(Scene)
    """Undo or redo has brought a scene back, in place of this one."""

    def __init__(self, lesson: Lesson, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self)
        self.history.setUndoLimit(_UNDO_LIMIT)
        self._state = _State(lesson, 0, _Home())
        self._before_gesture: _State | None = None
        self._draft: Draft | None = None
        self.sets_edits_aside = False
        """While presenting, edits of the scene are shown but are no part of the lesson."""
        self._aside = QUndoStack(self)
        self._before_aside = self._state
        self._is_setting_aside = False
        self._presented = range(0)
        """The steps of `history` that were made while presenting. Undo and redo reach no others then."""

    @property
    def path(self) -> Path | None:
        return self.origin.path if self.origin else None

    @property
    def origin(self) -> Origin | None:
        home = self._kept.home
        if home.origin is not None and self._kept.data is not home.data:
            return home.origin._replace(has_other_data=True)
        return home.origin

    @property
    def name(self) -> str:
        """For the title bar and for suggested file names."""
        return self._kept.home.name

    @property
    def lesson(self) -> Lesson:
        return self._state.lesson

    @property
    def kept_lesson(self) -> Lesson:
        """Without the edits that are set aside."""
        return self._kept.lesson

    @property
    def edits_aside(self) -> int:
        return self._aside.index()

    @property
    def can_undo(self) -> bool:
        return self._to_undo.canUndo() or self.in_gesture

    @property
    def can_redo(self) -> bool:
        return self._to_redo.canRedo()

    @property
    def index(self) -> int:
        return self._state.place

    @property
    def scene(self) -> Scene:
        return self.lesson.scenes[self.index]

    @property
    def work(self) -> tuple[object, object]:
        """Changes whenever other data takes the place of what was there."""
        return self._kept.home, self._kept.data

    @property
    def is_modified(self) -> bool:
        return not self.history.isClean()

    @property
    def has_unsaved_work(self) -> bool:
        return self.is_modified or self._draft is not None

    @property
    def in_gesture(self) -> bool:
        return self._before_gesture is not None

    def open(self, lesson: Lesson, name: str, origin: Origin | None = None, index: int = 0, saved: bool = True) -> None:
        self.history.clear()
        self._presented = range(0)
        self._aside.clear()
        (self.history.setClean if saved else self.history.resetClean)()
        self._show(_State(lesson, index, _Home(name, origin)), True)

    def save(self, path: Path, write: Callable[[Lesson, Path], Origin | None] = _write_at_once) -> bool:
        """The caller has asked the user if `reason_to_ask` gave a reason. `write` gives None if it was canceled."""
        self.commit()
        saved = self._kept
        if (origin := write(saved.lesson, path)) is None:
            return False
        saved.home.name, saved.home.origin, saved.home.data = path.stem, origin, saved.data
        # The window goes on during a long write, so the file may lack the latest change.
        (self.history.setClean if self.kept_lesson is saved.lesson else self.history.resetClean)()
        self.settled.emit()
        return True

    def follow_file(self, lesson: Lesson, index: int, origin: Origin, saved: bool, new_data: bool) -> None:
        """The file has changed. That is a step of undo, so nothing that the window held is lost."""
        home = self._kept.home
        home.origin, home.data = origin, self._kept.data
        self._push_to_history(self._kept._replace(lesson=lesson, place=index), new_data)
        (self.history.setClean if saved else self.history.resetClean)()
        self.settled.emit()

    def set_draft(self, draft: Draft | None) -> None:
        """Words that are being typed are no edit yet, but they must outlive a crash."""
        self._draft = draft
        self.drafted.emit()

    def with_draft(self) -> tuple[Lesson, int]:
        return self._draft() if self._draft else (self.kept_lesson, self.index)

    def go_to(self, index: int) -> bool:
        if not 0 <= index < len(self.lesson.scenes):
            return False
        self.commit()
        kept = self._kept
        self._aside.clear()
        self._show(kept._replace(place=index), True)
        return True

    def preview(self, scene: Scene, new_data: bool = False) -> None:
        """Show a gesture in progress. It becomes one edit at `commit`."""
        self.editing.emit(scene)
        if self._before_gesture is None:
            self.leaving.emit()
        self._before_gesture = self._before_gesture or self._state
        self._state = self._with_scene(scene, new_data)
        self.changed.emit(new_data)

    def commit(self, new_data: bool = False) -> None:
        if self._before_gesture is not None:
            self._push(self._state, new_data)

    def abandon(self, new_data: bool = False) -> None:
        if self._before_gesture is not None:
            self._travel(partial(self._show, self._before_gesture, new_data))

    def edit(self, scene: Scene, new_data: bool = False, name: str = "") -> None:
        self.editing.emit(scene)
        self._push(self._with_scene(scene, new_data, name), new_data)

    def write(self, scene: Scene) -> None:
        """An edit that is meant for the lesson, also while presenting."""
        self.edit_lesson(self._with_scene(scene, False).lesson, self.index)

    def edit_lesson(self, lesson: Lesson, index: int, new_data: bool = False) -> None:
        lesson = without_words_removed_from(self.lesson, lesson)
        self._push_to_history(self._state._replace(lesson=lesson, place=index), new_data)

    def set_aside_edits(self, on: bool) -> None:
        self.commit()
        self.take_back(0)
        self._aside.clear()
        self.sets_edits_aside = on
        self._presented = range(self.history.index(), self.history.index())

    def take_back(self, count: int) -> None:
        """Undo the edits that are set aside, until `count` are left. Redo brings them back."""
        self.abandon()
        self._travel(partial(self._aside.setIndex, count))

    def keep_edits_aside(self) -> None:
        """They join the lesson, as one step of undo."""
        self._push_to_history(self._state, False)

    def amend(self, lesson: Lesson) -> None:
        """A change that no file holds, so it is neither a step of undo nor a reason to save."""
        self._show(self._state._replace(lesson=lesson), False)

    def arrange(self, scenes: Sequence[Scene], index: int) -> None:
        """These are the pages now, and the one at `index` is on screen."""
        self.edit_lesson(replace(self.lesson, scenes=tuple(scenes)), index, new_data=True)

    def move_page(self, start: int, end: int) -> None:
        scenes = list(self.lesson.scenes)
        scenes.insert(end, scenes.pop(start))
        self.arrange(scenes, end)

    def undo(self) -> None:
        if self.in_gesture:
            self.abandon()
        else:
            if (edits := self._to_undo) is self.history:
                self._aside.clear()  # What could be redone there starts from the state that is being undone.
            self._travel(edits.undo)

    def redo(self) -> None:
        if not self.in_gesture:
            self._travel(self._to_redo.redo)

    @property
    def _edits(self) -> QUndoStack:
        return self._aside if self.sets_edits_aside else self.history

    @property
    def _to_undo(self) -> QUndoStack:
        return self.history if not self.edits_aside and self.history.index() - 1 in self._presented else self._edits

    @property
    def _to_redo(self) -> QUndoStack:
        return self.history if not self._aside.count() and self.history.index() in self._presented else self._edits

    @property
    def _kept(self) -> _State:
        if self.edits_aside or self._is_setting_aside:
            return self._before_aside
        return (self.sets_edits_aside and self._before_gesture) or self._state

    def _travel(self, through_edits: Callable[[], None]) -> None:
        left = self.scene
        through_edits()
        self.returned.emit(left)
        self.settled.emit()

    def _push(self, state: _State, new_data: bool) -> None:
        self._before_aside = self._kept
        edit = _Edit(self, self._before_gesture or self._state, state, new_data)
        self._is_setting_aside = self.sets_edits_aside  # A stack counts an edit only after it has been shown.
        self._edits.push(edit)
        self._is_setting_aside = False
        self.settled.emit()

    def _push_to_history(self, state: _State, new_data: bool) -> None:
        edit = _Edit(self, self._kept if self.edits_aside else self._before_gesture or self._state, state, new_data)
        self._aside.clear()
        self.history.push(edit)
        self._presented = range(self._presented.start, self.history.index())
        self.settled.emit()

    def _with_scene(self, scene: Scene, new_data: bool, name: str = "") -> _State:
        """New data in a file's only scene makes a new document, so Save asks for a name."""
        if new_data:
            scene = replace(scene, **self._own_words(scene))
        scenes = (*self.lesson.scenes[: self.index], scene, *self.lesson.scenes[self.index + 1 :])
        state = self._state._replace(lesson=replace(self.lesson, scenes=scenes))
        if new_data and len(scenes) == 1:
            return state._replace(home=_Home(name))
        if new_data and len(self.scene) and not any(_same_drawing(self.scene, other) for other in scenes):
            return state._replace(data=object())
        return state

    def _own_words(self, successor: Scene) -> dict[str, Any]:
        """What outlasts the data: all but a shipped lesson's words, which would not fit other data."""
        stands_alone = bool(self.scene.slide) and 0 in (len(self.scene), len(successor))

        def stays(words: str) -> bool:
            return self.origin is not None or stands_alone or not is_shipped(words, self.lesson)

        texts = {name: words for name in ("title", "notes", "slide") if stays(words := getattr(self.scene, name))}
        questions = tuple(q for q in self.scene.questions if any(map(stays, filter(None, q.words))))
        images = self.scene.images if "slide" in texts else {}
        kept = {"panes": self.scene.panes, "unknown": self.scene.unknown}
        sentences = tuple(said for said in self.scene.sentences if stays(said.words))
        return texts | kept | {"questions": questions, "sentences": sentences, "images": images}

    def _show(self, state: _State, new_data: bool) -> None:
        if state is not self._state:
            self.leaving.emit()
        shown, self._state, self._before_gesture = self._state, state, None
        if state is not shown:
            self.changed.emit(new_data or state.place != shown.place)
        self.settled.emit()
