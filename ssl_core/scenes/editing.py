"""Changing a lesson's words and pages, so that no language loses its words."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.slides import picture_names


def is_blank(scene: Scene) -> bool:
    return len(scene) == 0 and not any(words.strip() for words in scene.words)


def _all_words(lesson: Lesson) -> list[str]:
    return [lesson.title, lesson.summary, *(words for scene in lesson.scenes for words in scene.words)]


def with_words(scene: Scene, change: Callable[[str], str]) -> Scene:
    questions = tuple(question.with_words(change) for question in scene.questions)
    title, notes, slide = map(change, (scene.title, scene.notes, scene.slide))
    sentences = tuple(replace(said, words=change(said.words)) for said in scene.sentences)
    return replace(scene, title=title, notes=notes, slide=slide, questions=questions, sentences=sentences)


class Wordbooks:
    """A lesson's translations while it is edited. They are looked up by the original words."""

    def __init__(self, lesson: Lesson) -> None:
        self.books = {code: dict(book) for code, book in lesson.translations.items()}
        self._uses = Counter(_all_words(lesson))

    def translations_of(self, words: str) -> dict[str, str]:
        return {code: book[words] for code, book in self.books.items() if words in book}

    def rewrite(self, original: str, typed: str, language: str) -> str:
        """The original to keep, once the user has seen `original` in `language` and left it as `typed`."""
        translations = self.translations_of(original)
        if typed == translations.get(language, original):
            return original
        self._uses[original] -= 1
        if language in translations:
            return self.enter(original, translations | {language: typed.strip()})
        return self.enter(typed.strip(), translations)

    def enter(self, words: str, translations: Mapping[str, str]) -> str:
        """Words that are translated otherwise elsewhere in the lesson get a trailing space, to tell them apart.

        So do empty words that another language still has.
        """
        if not words.strip():
            if not any(translations.values()):
                return ""
            words = " "
        while self._uses[words] > 0 and self.translations_of(words) != translations:
            words += " "
        self._uses[words] += 1
        for book in self.books.values():
            book.pop(words, None)
        for code, translated in translations.items():
            self.books.setdefault(code, {})[words] = translated
        return words

    def without_unused_pictures(self, scene: Scene) -> Scene:
        slides = [scene.slide, *self.translations_of(scene.slide).values()]
        named = {name for slide in slides for name in picture_names(slide)}
        return replace(scene, images={name: data for name, data in scene.images.items() if name in named})


def with_pages_from(lesson: Lesson, place: int, other: Lesson, numbers: Iterable[int]) -> Lesson:
    """Those pages of `other` stand from `place` on, with their translations."""
    own, theirs = Wordbooks(lesson), Wordbooks(other)
    pages = [
        with_words(other.scenes[n], lambda words: own.enter(words, theirs.translations_of(words))) for n in numbers
    ]
    return replace(lesson, scenes=(*lesson.scenes[:place], *pages, *lesson.scenes[place:]), translations=own.books)


def without_words_removed_from(before: Lesson, after: Lesson) -> Lesson:
    """Words that an edit took out leave the translations too, so that the file does not still tell them."""
    gone = set(_all_words(before)) - set(_all_words(after))
    books = {code: {key: book[key] for key in book if key not in gone} for code, book in after.translations.items()}
    return replace(after, translations=books)
