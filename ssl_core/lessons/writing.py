"""From a lesson to its Markdown. Given the text that the lesson came from, only what was edited changes."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any
from urllib.parse import unquote

from ssl_core.lessons import block
from ssl_core.lessons.block_writing import options_for
from ssl_core.lessons.drafting import Draft, as_written, draft_page
from ssl_core.lessons.folder import Folder
from ssl_core.lessons.mistakes import Unreadable
from ssl_core.lessons.outline import BLOCK, Key, Outline, Page, outline_of
from ssl_core.lessons.patching import new_page, patched
from ssl_core.lessons.reading import LANGUAGE, Read, Translations, picture, places_of, read_page
from ssl_core.lessons.settings import read_settings, same, with_settings
from ssl_core.scenes.editing import Wordbooks, with_words
from ssl_core.scenes.json_entries import write_entries
from ssl_core.scenes.picture_files import without_metadata
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.scene_file import LESSON
from ssl_core.scenes.slides import picture_names
from ssl_core.text import InputError

_PICTURE_SUFFIXES = {b"\x89P": (".png",), b"\xff\xd8": (".jpg", ".jpeg")}
_ODD_NAME = re.compile(r'(^|/)\.[^/]|[\\:*?"<>|\x00-\x1f]|[^/]{80}')
"""Hidden, or refused by some system."""


def lesson_as_text(lesson: Lesson, folder: Folder, old: Read, is_same_folder: bool) -> str:
    """The files that it needs beside it are entered in `folder`. Its lines end in \\n."""
    writer = _Writer(lesson, folder, old, is_same_folder)
    pages = []
    for number, (scene, place) in enumerate(zip(lesson.scenes, writer.matches(), strict=True), start=1):
        try:
            pages.append(writer.page(scene, place))
        except (InputError, block.BadOption) as error:
            why = error.text if isinstance(error, InputError) else error.why
            raise InputError("Page {n}: {remark}", n=number, remark=why) from None
    front = writer.front()
    lines = front + [""] * bool(front and not old.outline.front and pages[0][0][:1] != [""])
    follows = -1
    for number, (page, place) in enumerate(pages):
        if place is None or place != follows + 1:  # Else it stands as it stood, after the same page.
            lines += [""] * bool(lines and lines[-1].strip() and page[0].strip())
            if number and not outline_of(["", *page]).pages[0].has_break:
                lines += ["---", ""]
            elif not lines and outline_of(page).front:
                lines += [""]
        lines += page
        follows = -2 if place is None else place
    return "\n".join(lines + [""] * bool(lines[-1] and not old.outline.lines[-1]))


class _Writer:
    def __init__(self, lesson: Lesson, folder: Folder, old: Read, is_same_folder: bool) -> None:
        self._lesson, self._folder, self._old, self._is_same_folder = lesson, folder, old, is_same_folder
        self._books, self._old_books = Wordbooks(lesson), Wordbooks(old.lesson)
        self._known = [_options(_block_text(old.outline, page)) for page in old.outline.pages]
        self._contents = {scene: self._content(scene, self._books) for scene in lesson.scenes}
        self._old_contents = [self._content(scene, self._old_books) for scene in old.lesson.scenes]
        self._held: set[tuple[str, str]] = set()
        """The translations that stand on a page, by language and original."""
        self._missed: set[tuple[str, str]] = set()
        """Those that some page with the same words does not hold."""

    def _content(self, scene: Scene, books: Wordbooks) -> str:
        words = [(as_written(each, books), books.translations_of(each)) for each in places_of(scene).values()]
        return json.dumps([block.entries_of(with_words(scene, lambda _: ""), self._folder), words], sort_keys=True)

    def matches(self) -> list[int | None]:
        """For each page, the one in the old text that it is an edit of."""
        new, old = self._lesson.scenes, self._old.lesson.scenes if any(self._old.outline.lines) else ()
        likes = [[self._contents[scene], *_likenesses(scene)] for scene in new]
        old_likes = [[content, *_likenesses(scene)] for scene, content in zip(old, self._old_contents, strict=False)]
        found: list[int | None] = [None] * len(new)
        for way in range(len(likes[0])):
            free: dict[Any, list[int]] = {}
            for place in sorted(set(range(len(old))).difference(found)):
                free.setdefault(old_likes[place][way], []).append(place)
            for number, like in enumerate(likes):
                if found[number] is None and like[way] and free.get(like[way]):
                    found[number] = free[like[way]].pop(0)
        for number in range(len(new)):
            before = found[number - 1] if number else -1
            if found[number] is None and before is not None and before + 1 < len(old) and before + 1 not in found:
                found[number] = before + 1
        return found

    def page(self, scene: Scene, place: int | None) -> tuple[list[str], int | None]:
        """Its lines, and its place in the old text if it starts as it did there."""
        outline, folder = self._old.outline, self._folder
        if place is not None:
            before, page = self._old.lesson.scenes[place], outline.pages[place]
            is_unchanged = self._contents[scene] == self._old_contents[place] and scene.images == before.images
            if is_unchanged and self._is_same_folder:
                self._note_translations(scene, read_page(outline, page, folder, {}, []).translations)
                return list(outline.lines[page.start : page.end]), place
        drafted = draft_page(scene, block.entries_of(scene, folder), self._books)
        if place is not None:
            text = _block_text(outline, page)
            had = draft_page(before, block.entries_of(before, folder), self._old_books).pieces
            had |= {Key(BLOCK): Draft("", text)} if page.all(Key(BLOCK)) else {}
            lines = patched(outline, page, had, drafted.pieces | self._block(scene, drafted.written, text))
            if self._gives(lines, scene):
                return lines, place if outline_of(["", *lines]).pages[0].has_break == page.has_break else None
        lines = new_page(drafted.pieces | self._block(scene, drafted.written, ""))
        if not self._gives(lines, scene):
            raise InputError("Markdown cannot hold this page. Save the lesson as .json.")
        return lines, None

    def _old_front(self) -> str:
        return "\n".join(self._old.outline.lines[row] for row in self._old.outline.front[1:-1])

    def _gives(self, lines: Sequence[str], scene: Scene) -> bool:
        """Nothing is written that is not read back as it should be."""
        outline = outline_of(["", *lines])
        if len(outline.pages) != 1:
            return False
        got, translations = read_page(outline, outline.pages[0], self._folder, self._lesson.translations, [])
        entries = (block.entries_of(with_words(each, lambda _: ""), self._folder) for each in (got, scene))
        if not ((_is_broken(scene) or same(*entries)) and scene.images.items() <= got.images.items()):
            return False
        for words, other, given in zip(places_of(scene).values(), places_of(got).values(), translations, strict=False):
            wanted = self._books.translations_of(words)
            if other not in (words, as_written(words, self._books)) or not given.items() <= wanted.items():
                return False
        self._note_translations(scene, translations)
        return True

    def _note_translations(self, scene: Scene, on_page: Sequence[Translations]) -> None:
        for words, given in zip(places_of(scene).values(), on_page, strict=False):
            self._held |= {(code, words) for code in given}
            self._missed |= {(code, words) for code in self._books.translations_of(words).keys() - given.keys()}

    def _block(self, scene: Scene, written: Sequence[str], text: str) -> dict[Key, Draft]:
        had = _options(text)
        files = self._pictures(scene, had.get("images"))
        if _is_broken(scene):
            return {Key(BLOCK): Draft("", scene.unknown[BLOCK])}
        options = options_for(scene, written, had, self._known, self._folder)
        options = options | {"images": files} if files else {k: v for k, v in options.items() if k != "images"}
        self._known.append(options)
        if not options and (had or not text):
            return {}
        try:
            return {Key(BLOCK): Draft("", with_settings(text if had or not options else "", options))}
        except Unreadable:
            return {}

    def _pictures(self, scene: Scene, had: Any) -> dict[str, str]:
        """Each lies where the slide says, if it can. The block names the files of the others."""
        slides = [scene.slide, *self._books.translations_of(scene.slide).values()]
        shown = {name for slide in slides for name in picture_names(slide)}
        files = {}
        for name, data in scene.images.items():
            suffixes = _PICTURE_SUFFIXES.get(data[:2], (".svg",))
            earlier = [str(had[name])] if isinstance(had, dict) and name in had else []
            may_lie_there = name in shown and name.lower().endswith(suffixes) and not _ODD_NAME.search(unquote(name))
            if may_lie_there and not earlier and name not in self._lying(data, [name]):
                with suppress(InputError):
                    self._folder.put(unquote(name), data)
            file = next(self._lying(data, [*earlier, name]), None) or self._folder.add("picture", data, suffixes[0])
            if file != name or name not in shown:
                files[name] = file
        return files

    def _lying(self, data: bytes, names: Sequence[str]) -> Iterator[str]:
        """Those that name a file with this picture."""
        for name in names:
            with suppress(InputError):
                if without_metadata(picture(name, self._folder)) == data:
                    yield name

    def front(self) -> list[str]:
        """Call it after the pages, since it holds the translations that no page does."""
        old = self._old.outline
        lines = [old.lines[row] for row in old.front]
        text, values = self._old_front(), self._front_values(self._lesson, self._books)
        had = self._front_values(self._old.lesson, self._old_books)
        of_front = product(("title", "summary"), self._books.books)
        held = {(code, getattr(self._lesson, name)) for name, code in of_front if f"{name}-{code}" in values}
        held = (held | self._held) - self._missed
        books = {
            code: {k: v for k, v in book.items() if (code, k) not in held} for code, book in self._books.books.items()
        }
        settings = _options(text)
        changed = {key: value for key, value in values.items() if key not in had or not same(value, had[key])}
        kept = {key: value for key, value in settings.items() if key in values or key not in had}
        kept = kept | changed | {"translations": {c: b for c, b in books.items() if b or not self._books.books[c]}}
        if not kept["translations"]:
            del kept["translations"]
        if same(kept, settings):
            return lines
        if not settings and not _is_yaml(text):
            raise InputError("The front matter has a mistake. Mend it in the text, or save the lesson as .json.")
        return (
            [*(lines[:1] or ["---"]), *with_settings(text, kept).split("\n"), *(lines[-1:] or ["---"])] if kept else []
        )

    @staticmethod
    def _front_values(lesson: Lesson, books: Wordbooks) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, value in write_entries(replace(lesson, scenes=(), translations={}), LESSON).items():
            if name in ("title", "summary") and value:
                translations = books.translations_of(value).items()
                values |= {name: as_written(value, books)}
                values |= {f"{name}-{code}": words for code, words in translations if re.fullmatch(LANGUAGE, code)}
            elif name not in LESSON or value:
                values[name] = value
        return values


def _likenesses(scene: Scene) -> list[Any]:
    """What a page may share with the one that it is an edit of, the most telling first."""
    return [scene.title.strip(), scene.slide.strip(), scene.notes.strip(), scene.points.data.tobytes()]


def _is_broken(scene: Scene) -> bool:
    """Its block could not be read, and goes along as it was typed."""
    return len(scene) == 0 and isinstance(scene.unknown.get(BLOCK), str)


def _block_text(outline: Outline, page: Page) -> str:
    return "\n".join(outline.lines[row] for piece in page.all(Key(BLOCK))[:1] for row in piece.body)


def _is_yaml(text: str) -> bool:
    with suppress(Unreadable):
        return bool(read_settings(text))
    return False


def _options(text: str) -> dict[str, Any]:
    return read_settings(text).values if _is_yaml(text) else {}
