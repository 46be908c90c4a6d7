"""The files that hold one copy of unsaved work."""

import json
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QLockFile

from ssl_core.arrays import Floats
from ssl_core.scenes.files import replacing
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.scene_file import lesson_as_json, lesson_from_json
from ssl_core.text import InputError

from .errand import Errand
from .origin import Origin, digest_of
from .weights import weight_of_lesson

_MOST_VALUES_INSIDE = 50_000
_POINTS_FILE = "points_file"


class Copy:
    """A lesson file, a note beside it that says where it belongs, and a lock that its owner holds.

    The points of a large scene are in a file of their own, which is written again only when they change.
    """

    def __init__(self, path: Path) -> None:
        self.path, self._note = path, path.with_suffix(".home")
        self.lock = QLockFile(str(path.with_suffix(".lock")))
        self.lock.setStaleLockTime(0)  # Stale only once its process is gone, however old.
        self._written: dict[str, Floats] = {}

    def write(self, lesson: Lesson, name: str, origin: Origin | None, index: int, errand: Errand, weight: int) -> None:
        apart: dict[str, Floats] = {}
        lesson = replace(lesson, scenes=tuple(self._without_large_points(scene, apart) for scene in lesson.scenes))
        content = errand.compute(min(weight, weight_of_lesson(lesson)), lesson_as_json, lesson, self.path)
        path, digest, has_other_data = origin or (None, None, False)
        with errand.uninterrupted():
            for file in apart.keys() - self._written:
                with replacing(self.path.with_name(file)) as scratch:
                    np.save(scratch, apart[file], allow_pickle=False)
                self._written[file] = apart[file]
            with replacing(self.path) as scratch:
                scratch.write_bytes(content)
            note = [name, path, index, digest, has_other_data, digest_of(self.path)]
            with replacing(self._note) as scratch:
                scratch.write_text(json.dumps(note, default=str))
            self._keep_points_files(apart)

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
        self._keep_points_files({})
        self.lock.unlock()

    def points_files(self) -> list[Path]:
        return list(self.path.parent.glob(f"{self.path.stem}-*.npy"))

    def _without_large_points(self, scene: Scene, apart: dict[str, Floats]) -> Scene:
        """They are entered in `apart`, by the name of their file. Edits and pages share the points they leave alone."""
        if scene.is_sparse or scene.points.size <= _MOST_VALUES_INSIDE:
            return scene
        known = (file for file, points in (self._written | apart).items() if points is scene.points)
        file = next(known, f"{self.path.stem}-{uuid.uuid4().hex[:8]}.npy")
        apart[file] = scene.points
        return replace(scene, points=scene.points[:0], unknown={**scene.unknown, _POINTS_FILE: file})

    def _keep_points_files(self, kept: dict[str, Floats]) -> None:
        self._written = kept
        for file in self.points_files():
            if file.name not in kept:
                file.unlink(missing_ok=True)


def load_copy(path: Path) -> Lesson:
    try:
        content = json.loads(path.read_bytes())
        for scene in content.get("scenes", [content]):
            if name := scene.pop(_POINTS_FILE, None):
                scene["points"] = np.load(path.with_name(name), allow_pickle=False)
    except (ValueError, TypeError, AttributeError, EOFError):
        raise InputError("{file} is not an sslviz scene or lesson.", file=path.name) from None
    return lesson_from_json(content, path)[0]
