"""Reading and writing a lesson's file, as the work of an errand."""

import hashlib
from pathlib import Path

from ssl_core.lessons.files import open_lesson, prepare_saving
from ssl_core.scenes.scene import Lesson
from ssl_core.text import InputError, Text

from .errand import Errand
from .origin import Origin, reason_to_ask
from .weights import weight_of_file, weight_of_lesson


def read(path: Path, errand: Errand) -> tuple[Origin, Lesson, list[Text]]:
    origin = Origin.of(path)
    opened = errand.compute(weight_of_file(path), open_lesson, path)
    return origin, opened.lesson, [] if opened.pages else opened.notes  # `Following` tells those of Markdown.


def write(lesson: Lesson, path: Path, errand: Errand, came_from: Path | None = None) -> Origin:
    """The file may be replaced as it is now. What somebody saves there while the lesson is encoded may not."""
    cleared = Origin.of(path) if path.is_file() else None
    saving = errand.compute(weight_of_lesson(lesson), prepare_saving, lesson, path, came_from)
    if reason_to_ask(path, cleared):
        raise InputError("{file} was not saved, because another window or program has just changed it.", file=path.name)
    with errand.uninterrupted():
        saving.finish()
    return Origin(path.resolve(), hashlib.sha256(saving.content).hexdigest())
