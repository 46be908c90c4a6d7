"""Opening and saving a lesson in either form. The file's extension chooses Markdown or JSON."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ssl_core.lessons.folder import Folder
from ssl_core.lessons.merging import merged
from ssl_core.lessons.outline import outline_of
from ssl_core.lessons.reading import Read, lines_of, read_text
from ssl_core.lessons.run_mistakes import run_mistakes
from ssl_core.lessons.writing import lesson_as_text
from ssl_core.scenes import scene_file
from ssl_core.scenes.files import check_writable, replacing
from ssl_core.scenes.scene import Lesson
from ssl_core.text import InputError, Text

SUFFIXES = (".json", ".md")
_MOST_TEXT_MB = 20


class Opened(NamedTuple):
    lesson: Lesson
    notes: list[Text]
    """On what was ignored. For Markdown, each names its line."""
    pages: Sequence[int] = ()
    """For Markdown, the page that each note is about."""
    beside: frozenset[Path] = frozenset()
    """The other files that it is made of, also those that are missing."""
    text: str = ""
    are_remarks: Sequence[bool] = ()
    """For Markdown, whether each note only tells how a data file was read."""


class Saving(NamedTuple):
    """All that a save is to write. Nothing is written before `finish`."""

    path: Path
    content: bytes
    folder: Folder | None = None
    named_before: frozenset[Path] = frozenset()

    def finish(self) -> None:
        """The lesson is written last, so that it never names a file that is not there."""
        check_writable(self.path)
        if self.folder:
            self.folder.write()
        with replacing(self.path) as scratch:
            scratch.write_bytes(self.content)
        if self.folder:
            self.folder.remove_unused(self.named_before - self.folder.named)


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() == ".md"


def load_lesson(path: Path) -> Lesson:
    """Without looking for mistakes, and so without waiting for scikit-learn."""
    return read_text(_text_of(path), Folder(path)).lesson if is_markdown(path) else scene_file.load_lesson(path)


def open_lesson(path: Path) -> Opened:
    if not is_markdown(path):
        return Opened(*scene_file.read_lesson(path))
    folder, text = Folder(path), _text_of(path)
    lesson, outline, mistakes = read = read_text(text, folder)
    mistakes = sorted(dict.fromkeys([*mistakes, *run_mistakes(read)]), key=lambda mistake: mistake.line)
    pages = [sum(page.end <= mistake.line for page in outline.pages) for mistake in mistakes]
    notes = [mistake.told(path.name) for mistake in mistakes]
    return Opened(lesson, notes, pages, frozenset(folder.named), text, [mistake.is_remark for mistake in mistakes])


def with_edits_from_window(edited: Lesson, path: Path, before: Opened, after: Opened) -> Lesson | None:
    """The file was `before` when the edits began, and is `after` now. None if the two cannot be joined."""
    folder = Folder(path)
    old = Read(before.lesson, outline_of(lines_of(before.text)), [])
    mine = lesson_as_text(edited, folder, old, is_same_folder=True)
    text = merged("\n".join(old.outline.lines), mine, "\n".join(lines_of(after.text)))
    joined = None if text is None else read_text(text, folder)
    return joined.lesson if joined and len(joined.mistakes) <= len(after.notes) else None


def save_lesson(lesson: Lesson, path: Path, origin: Path | None = None) -> None:
    prepare_saving(lesson, path, origin).finish()


def prepare_saving(lesson: Lesson, path: Path, origin: Path | None = None) -> Saving:
    """`origin` is the file that the lesson came from. If both are Markdown, what was not edited keeps its lines."""
    if not is_markdown(path):
        return Saving(path, scene_file.lesson_as_json(lesson, path))
    folder, old_folder = Folder(path), Folder(origin or path)
    text = _text_of(origin) if origin and is_markdown(origin) and origin.is_file() else ""
    old = read_text(text, old_folder)
    written = lesson_as_text(lesson, folder, old, old_folder.root == folder.root)
    folder.named.clear()  # Reading the new text tells which of the files that were tried it names.
    folder.sources.clear()
    if len(read_text(written, folder).lesson.scenes) != len(lesson.scenes):
        raise InputError("A block or a ::: in the text is never closed. Close it there, or save the lesson as .json.")
    line_end = re.search("\r\n|\n|$", text)
    written = "\ufeff" * text.startswith("\ufeff") + written.replace("\n", (line_end and line_end[0]) or "\n")
    return Saving(path, written.encode(errors="backslashreplace"), folder, frozenset(old_folder.named))


def _text_of(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(_MOST_TEXT_MB * 1_000_000 + 1)
    if len(data) > _MOST_TEXT_MB * 1_000_000:
        raise InputError("{name} is larger than {mb} MB.", name=path.name, mb=_MOST_TEXT_MB)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        file_and_line = f"{path.name}:{data[: error.start].count(10) + 1}"
        raise InputError("{file} is not UTF-8 text. Save it with the encoding UTF-8.", file=file_and_line) from None
