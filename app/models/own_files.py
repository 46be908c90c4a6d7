"""The user's Python files in the open lesson: which may run, and whether they have been saved anew."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from ssl_core.own.files import approved, path_of
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.text import InputError

from .document import Document
from .worker_process import About

_LOOK_MS = 250
"""The files are read again and again, since a watcher loses a file that an editor saves by renaming."""


def _key(setup: Setup) -> tuple[str, str]:
    return setup.folder, setup.algorithm


class OwnFiles(QObject):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._home = document, document.work[0]
        self._allowed: dict[tuple[str, str], Setup] = {}
        self._about: dict[tuple[str, str], tuple[str | None, About]] = {}
        self._names: dict[Path, tuple[str, ...]] = {}
        self.is_updating = False
        """The document is changing because a file has."""
        self._timer = QTimer(self, interval=_LOOK_MS)
        self._timer.timeout.connect(self._look)
        document.changed.connect(self._follow)
        self._follow()

    def allow(self, setup: Setup) -> None:
        """On every page of this lesson, until another is opened."""
        self._allowed[_key(setup)] = approved(setup)
        self._look()

    def about(self, setup: Setup) -> About | None:
        """What the worker last told of it. It outlasts a version of the file that does not load."""
        known = self._about.get(_key(setup)) if setup.code is not None or setup.estimator is not None else None
        return known[1] if known else None

    def names(self, setup: Setup) -> list[str]:
        """All the algorithms in its file."""
        return [] if setup.code is None else list(self._names.get(path_of(setup), ()))

    def learn(self, setup: Setup, about: About) -> bool:
        """Whether it is news. Otherwise the form must stay as it is, since a slider may be held."""
        is_news = _key(setup) not in self._about or self._about[_key(setup)][0] != setup.code
        if is_news:
            self._about[_key(setup)] = setup.code, about
            self._names[path_of(setup)] = about.names
            QTimer.singleShot(0, self, self._look)
        return is_news

    def close(self) -> None:
        self._timer.stop()

    def _follow(self) -> None:
        if self._home is not self._document.work[0]:
            self._home, self._allowed = self._document.work[0], {}
        setups = (setup for scene in self._document.lesson.scenes for setup in scene.setups)
        self._allowed = {_key(setup): setup for setup in setups if setup.code is not None} | self._allowed
        if not self._allowed:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def _look(self) -> None:
        if self._document.in_gesture:
            return
        for key, setup in self._allowed.items():
            # In the middle of a save the file may be missing, or empty.
            with suppress(InputError, OSError):
                self._allowed[key] = new if (new := approved(setup)).code else setup
        self.is_updating = True
        self._amend(self._up_to_date)
        self.is_updating = False

    def _up_to_date(self, setup: Setup) -> Setup:
        if (allowed := self._allowed.get(_key(setup))) is None:
            return setup
        code, about = self._about.get(_key(setup), (None, None))
        if about is None or about.guide is None or code != allowed.code:
            return replace(setup, code=allowed.code)
        # The form has no row for a keyword that the file has lost. It may only be misspelt, so its value waits.
        specs = {spec.name: spec for spec in about.guide.params}
        chosen = {**setup.set_aside, **setup.params}
        kept = {name: value for name, value in chosen.items() if name in specs and specs[name].accepts(value)}
        return replace(setup, code=code, params=kept, set_aside={name: chosen[name] for name in chosen.keys() - kept})

    def _amend(self, change: Callable[[Setup], Setup]) -> None:
        def changed(scene: Scene) -> Scene:
            setups = tuple(map(change, scene.setups))
            return scene if setups == scene.setups else replace(scene, setups=setups)

        lesson = self._document.lesson
        if (scenes := tuple(map(changed, lesson.scenes))) != lesson.scenes:
            self._document.amend(replace(lesson, scenes=scenes))
