"""Reading and writing a lesson's file, as the work of an errand."""

import hashlib
from pathlib import Path

from ssl_core.scenes.files import replacing
from ssl_core.scenes.scene import Lesson
from ssl_core.scenes.scene_file import lesson_as_json, read_lesson
from ssl_core.text import InputError, Text

from .errand import Errand
from .origin import Origin, reason_to_ask
from .weights import weight_of_file, weight_of_lesson


def read(path: Path, errand: Errand) -> tuple[Origin, Lesson, list[Text]]:
    origin = Origin.of(path)
    lesson, notes = errand.compute(weight_of_file(path), read_lesson, path)
    return origin, lesson, notes


def write(lesson: Lesson, path: Path, errand: Errand) -> Origin:
    """The file may be replaced as it is now. What somebody saves there while the lesson is encoded may not."""
    cleared = Origin.of(path) if path.is_file() else None
    content = errand.compute(weight_of_lesson(lesson), lesson_as_json, lesson, path)
    if reason_to_ask(path, cleared):
        raise InputError("{file} was not saved, because another window or program has just changed it.", file=path.name)
    with errand.uninterrupted(), replacing(path) as scratch:
        scratch.write_bytes(content)
    return Origin(path.resolve(), hashlib.sha256(content).hexdigest())
