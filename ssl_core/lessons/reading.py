"""From a lesson's Markdown to the lesson. A mistake spoils no more than the block that it is in."""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import unquote

from ssl_core.lessons import block
from ssl_core.lessons.folder import Folder
from ssl_core.lessons.mistakes import Mistake, Unreadable
from ssl_core.lessons.outline import BLOCK, Key, Outline, Page, Piece, outline_of
from ssl_core.lessons.settings import Settings, read_settings
from ssl_core.lessons.task_lists import read_choices
from ssl_core.scenes.commonmark import parser
from ssl_core.scenes.editing import Wordbooks, with_words
from ssl_core.scenes.json_entries import Invalid, Reading
from ssl_core.scenes.scene import CHOICE_LETTERS, MOST_CHOICES, Lesson, Scene
from ssl_core.scenes.scene_file import LESSON, SCENE
from ssl_core.scenes.slides import picture_names
from ssl_core.text import InputError, Text

LANGUAGE = r"[a-z]{2,3}(?:-[A-Za-z]+)?"
TRANSLATED_IN_FRONT = re.compile(f"(title|summary)-({LANGUAGE})")
_TITLE_LINE = re.compile(r"#{1,2}[ \t]+(.*?)[ \t]*(?:\n+|\Z)")
_EATEN_BACKSLASH = re.compile("\newcommand|\renewcommand")
"""Within double quotes, YAML makes a line break of the backslash and the first letter."""
_SPACED_PICTURE = re.compile(r"!\[[^\[\]]*\]\(([^\s()<>]+ [^()<>\n]*)\)")
_MOST_PICTURE_MB = 100

Translations = dict[str, str]
"""By language."""


class ReadPage(NamedTuple):
    scene: Scene
    translations: list[Translations]
    """One for each of the scene's words, in the order of `places_of`."""


class Read(NamedTuple):
    lesson: Lesson
    outline: Outline
    mistakes: list[Mistake]


def lines_of(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))


def read_text(text: str, folder: Folder) -> Read:
    outline = outline_of(lines_of(text))
    mistakes = list(outline.mistakes)
    lesson, of_front = _front(outline, mistakes)
    books = Wordbooks(Lesson((), translations=lesson.translations))
    given = Wordbooks(Lesson((), translations=lesson.translations))

    def entered(words: str, translations: Translations) -> str:
        return (
            books.enter(words, given.translations_of(words) | translations) if words.strip() or translations else words
        )

    title, summary = (entered(getattr(lesson, name), of_front.get(name, {})) for name in ("title", "summary"))
    scenes = []
    for page in outline.pages:
        scene, translations = read_page(outline, page, folder, lesson.translations, mistakes)
        scenes.append(_with_each(scene, list(map(entered, places_of(scene).values(), translations))))
    lesson = replace(lesson, scenes=tuple(scenes), title=title, summary=summary, translations=books.books)
    return Read(lesson, outline, sorted(dict.fromkeys(mistakes), key=lambda mistake: mistake.line))


def _with_each(scene: Scene, words: list[str]) -> Scene:
    return with_words(scene, lambda _: words.pop(0))


def _front(outline: Outline, mistakes: list[Mistake]) -> tuple[Lesson, dict[str, Translations]]:
    """Keys that mean nothing here, such as `author`, are for other programs, and are no mistake."""
    try:
        settings = read_settings("\n".join(outline.lines[row] for row in outline.front[1:-1]))
    except Unreadable as error:
        mistakes.append(error.mistake._replace(line=error.mistake.line + 1))
        return Lesson(()), {}
    values: dict[str, Any] = {"unknown": {}}
    translated: dict[str, Translations] = {}
    for key, value in settings.values.items():
        if (named := TRANSLATED_IN_FRONT.fullmatch(key)) and isinstance(value, str):
            translated.setdefault(named[1], {})[named[2]] = value
        elif key not in LESSON or key == "scenes":
            values["unknown"] |= {} if key == "scenes" else {key: value}
        elif key == "macros" and (isinstance(value, dict) or _EATEN_BACKSLASH.search(str(_as_words(value)))):
            why = Text("Write 'macros: |', and below it each definition in LaTeX, indented and without quotes.")
            mistakes.append(Mistake(settings.lines[key] + 1, why))
        elif value is not None:
            kind, default = LESSON[key]
            try:
                values[key] = kind.read(_as_words(value) if default == "" else value, Reading())
            except Invalid:
                why = Text("'{name}' must be {what}.", name=key, what=kind.expected)
                mistakes.append(Mistake(settings.lines[key] + 1, why))
    return Lesson((), **values), translated


def _as_words(value: Any) -> Any:
    """A title may be a number, and macros a list."""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        return "\n".join(value)
    return str(value) if type(value) in (int, float) else value


def read_page(
    outline: Outline, page: Page, folder: Folder, books: Mapping[str, Mapping[str, str]], mistakes: list[Mistake]
) -> ReadPage:
    written = _written(outline, page, mistakes)
    blocks = page.all(Key(BLOCK))
    for extra in blocks[1:]:
        mistakes.append(Mistake(extra.frame[0], Text("A page shows one block. Start a new page before this one.")))
    first, settings = blocks[0].frame[0] if blocks else page.start, Settings({}, {})

    def line_of(name: str) -> int:
        return next((first + 1 + line for key, line in settings.lines.items() if block.name_of(key) == name), first)

    text = "\n".join(outline.lines[row] for row in blocks[0].body) if blocks else ""
    try:
        settings = read_settings(text)
        resolved = block.resolve(settings.values, folder)
        scene = block.scene_of(resolved.entries | written, folder)
        mistakes += [
            Mistake(line_of(name), note, resolved.is_from_data and name == "source") for name, note in resolved.notes
        ]
    except (Unreadable, block.BadOption) as error:
        if isinstance(error, Unreadable):
            mistakes.append(error.mistake._replace(line=first + 1 + error.mistake.line))
        else:
            mistakes.append(Mistake(line_of(error.name), error.why))
        settings, resolved = Settings({}, {}), block.resolve({}, folder)
        scene = block.scene_of(resolved.entries | written | {BLOCK: text}, folder)  # So that no copy loses the block.

    own, of_source = _translated(outline, page, scene, mistakes), Wordbooks(resolved.source)
    translations = [of_source.translations_of(words) | own.get(place, {}) for place, words in places_of(scene).items()]
    slides = [scene.slide, *own.get(Key("slide"), {}).values(), *(book.get(scene.slide, "") for book in books.values())]
    files = {name: name for slide in slides for name in picture_names(slide) if name not in resolved.pictures}
    images = dict(resolved.pictures)
    for name, file in (files | (settings.values.get("images") or {})).items():
        try:
            images[name] = picture(file, folder)
        except InputError as error:
            rows = (row for row in range(page.start, page.end) if unquote(file) in unquote(outline.lines[row]))
            mistakes.append(Mistake(next(rows, page.start), error.text))
    for name in _spaced_pictures(scene.slide):
        row = next((row for row in range(page.start, page.end) if f"({name})" in outline.lines[row]), page.start)
        mistakes.append(
            Mistake(row, Text("A picture's name with a space needs angle brackets: (<{name}>).", name=name))
        )
    return ReadPage(replace(scene, images=images) if images else scene, translations)


def _spaced_pictures(slide: str) -> list[str]:
    """To Markdown they are plain words."""
    tokens = parser().parse(slide) if _SPACED_PICTURE.search(slide) else []
    texts = (part.content for token in tokens for part in token.children or [] if part.type == "text")
    return [name for text in texts for name in _SPACED_PICTURE.findall(text)]


def places_of(scene: Scene) -> dict[Key, str]:
    """The scene's words, in the order in which `with_words` visits them."""
    places: dict[Key, str] = {}
    for number, question in enumerate(scene.questions):
        places |= {Key("question", number): question.prompt, Key("answer", number): question.answer}
        places |= dict(zip(choice_keys(number), question.choices, strict=False))
    places |= {Key("title"): scene.title, Key("notes"): scene.notes, Key("slide"): scene.slide}
    return places | {Key("stop", number): said.words for number, said in enumerate(scene.sentences)}


def choice_keys(question: int) -> list[Key]:
    return [Key(letter, question) for letter in CHOICE_LETTERS]


def picture(name: str, folder: Folder) -> bytes:
    """A link may spell a space as %20."""
    name = name if folder.path(name) in folder.new or folder.path(name).is_file() else unquote(name)
    try:
        if (path := folder.file(name)) not in folder.new and path.stat().st_size > _MOST_PICTURE_MB * 1e6:
            raise InputError("{name} is larger than {mb} MB.", name=name, mb=_MOST_PICTURE_MB)
        data: bytes = SCENE["images"][0].read({name: base64.b64encode(folder.read(name)).decode()}, Reading())[name]
    except OSError as error:
        raise InputError("Cannot read {name}: {why}.", name=name, why=error.strerror) from None
    except Invalid:
        raise InputError("{name} is not a PNG, JPEG or SVG picture.", name=name) from None
    return data


def _written(outline: Outline, page: Page, mistakes: list[Mistake]) -> dict[str, Any]:
    """The entries that stand outside the block."""
    entries: dict[str, Any] = {kind: outline.words(page.all(Key(kind))) for kind in ("slide", "notes")}
    for heading in page.all(Key("title")):
        entries["title"] = heading.title
        is_bare = bool(heading.title) and not (entries["slide"] or page.all(Key(BLOCK)) or page.all(Key("question")))
        entries["title_page"] = "title" in heading.attributes or (is_bare and "empty" not in heading.attributes)
    entries["questions"], entries["sentences"] = [], []
    for piece in page.pieces:
        kind, number, language = piece.key
        if kind in ("question", "answer", "stop") and not page.all(Key(kind.replace("answer", "question"), number)):
            why = Text("There is no question or stop above this for it to belong to.")
            mistakes.append(Mistake(piece.frame[0], why))
        elif kind == "question" and not language:
            answer = outline.words(page.all(Key("answer", number)))
            entries["questions"].append({"answer": answer, **_question(piece, outline.words([piece]), mistakes)})
            *earlier, place = ((asked["step"], asked.get("run")) for asked in entries["questions"])
            if place in earlier:
                why = Text("A step can carry only one question. Give this one another step, or a page of its own.")
                mistakes.append(Mistake(piece.frame[0], why))
        elif kind == "stop" and not language:
            entries["sentences"].append({"words": outline.words([piece]), **_placed(piece, (), mistakes)})
    return {name: value for name, value in entries.items() if value}


def _question(piece: Piece, words: str, mistakes: list[Mistake]) -> dict[str, Any]:
    placed, asked = _placed(piece, ("points",), mistakes), read_choices(words)
    if asked.items and not 2 <= len(asked.items) <= MOST_CHOICES:
        why = Text("A question takes 2 to {most} choices, and this has {n}.", most=MOST_CHOICES, n=len(asked.items))
        mistakes.append(Mistake(piece.frame[0], why))
        return {"prompt": asked.as_prompt, **placed}
    if asked.items and placed.pop("points", 0):
        mistakes.append(Mistake(piece.frame[0], Text("A question has choices or points to click, but not both.")))
    return {"prompt": asked.prompt, "choices": list(asked.choices), "right": list(asked.right), **placed}


def _placed(piece: Piece, counts: Sequence[str], mistakes: list[Mistake]) -> dict[str, Any]:
    """A question or a stop without a step is at the first."""
    placed: dict[str, Any] = {"step": 0}
    for name, value in piece.attributes.items():
        least = int(name == "step")
        if name == "run":
            placed[name] = str(value)
        elif name not in ("step", *counts):
            mistakes.append(Mistake(piece.frame[0], Text("The unknown entry '{name}' is ignored.", name=name)))
        elif type(value) is int and value >= least:
            placed[name] = value - least
        else:
            what = Text("a step's number, counted from 1") if least else Text("a whole number from 0")
            mistakes.append(Mistake(piece.frame[0], Text("'{name}' must be {what}.", name=name, what=what)))
    return placed


def _translated(outline: Outline, page: Page, scene: Scene, mistakes: list[Mistake]) -> dict[Key, Translations]:
    found: dict[Key, Translations] = {}
    for key in dict.fromkeys(piece.key for piece in page.pieces if piece.key.language):
        words = {key.kind: outline.words(page.all(key))}
        if key.kind == "slide":
            words = dict(zip(("title", "slide"), title_and_slide(words["slide"]), strict=True))
        elif key.kind == "question" and 0 <= key.number < len(scene.questions):
            choices = scene.questions[key.number].choices
            asked = read_choices(words["question"], needs_boxes=not choices)
            words = {"question": asked.prompt}
            if len(asked.items) == len(choices):
                # A choice such as a formula is the same in every language.
                pairs = zip(CHOICE_LETTERS, asked.choices, choices, strict=False)
                words |= {letter: translated for letter, translated, own in pairs if translated != own}
            elif asked.items:
                why = Text("A translation needs as many choices as its question, which has {n}.", n=len(choices))
                mistakes.append(Mistake(page.all(key)[0].frame[0], why))
        for kind in filter(words.get, words):
            found.setdefault(Key(kind, key.number), {})[key.language] = words[kind]
    return found


def title_and_slide(translated: str) -> tuple[str, str]:
    heading = _TITLE_LINE.match(translated)
    return (heading[1], translated[heading.end() :]) if heading else ("", translated)
