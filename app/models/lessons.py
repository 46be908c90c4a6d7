"""The lessons that come with the app. They are ordinary lesson files."""

from functools import cache
from pathlib import Path

from ssl_core.lessons.files import load_lesson
from ssl_core.scenes.scene import Lesson

from ..package import ASSETS


def lesson_files() -> dict[str, Path]:
    """In teaching order, by name: `03-three-settings.md` is `three-settings`."""
    return {path.stem.partition("-")[2]: path for path in sorted((ASSETS / "lessons").glob("*.md"))}


def is_shipped(words: str, lesson: Lesson) -> bool:
    """Whether `lesson` has these words from a lesson of ours, unchanged in every language."""
    translated = {(code, words, book[words]) for code, book in lesson.translations.items() if words in book}
    return bool(translated) and translated <= _shipped_translations()


@cache
def _shipped_translations() -> set[tuple[str, str, str]]:
    books = (load_lesson(path).translations for path in lesson_files().values())
    return {(code, *pair) for each in books for code, book in each.items() for pair in book.items()}
