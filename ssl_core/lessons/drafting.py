"""What a page is to say, piece by piece. Words that would not be read back the same go into YAML instead."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ssl_core.lessons.outline import Key, outline_of
from ssl_core.lessons.reading import LANGUAGE, Translations, choice_keys, places_of, title_and_slide
from ssl_core.lessons.task_lists import read_choices, with_choices
from ssl_core.scenes.editing import Wordbooks
from ssl_core.scenes.scene import Scene

_NEXT_PAGE = ["---", "", "B", "$$", "\\]", "-->"]
"""It would close a formula or a comment that is left open."""


class Draft(NamedTuple):
    opening: str
    """What follows the colons of its div. The slide needs no div, and the block has none. For the title, its class."""
    words: str

    @property
    def colons(self) -> str:
        """More than any div inside has."""
        return ":" * max([3, *(len(inner) + 1 for inner in re.findall(r"^ {0,3}(:{3,})", self.words, re.M))])

    def lines(self) -> list[str]:
        words = self.words.split("\n") if self.words else []
        return [f"{self.colons} {self.opening}", *words, self.colons] if self.opening else words


class Drafted(NamedTuple):
    pieces: dict[Key, Draft]
    """In the order in which a new page has them."""
    written: list[str]
    """The scene's entries that they hold."""


def heading(title: str, level: str = "##") -> str:
    return f"{level} {title}".rstrip(" ")


def as_written(words: str, books: Wordbooks) -> str:
    """Without the spaces that only tell apart equal words with other translations. Reading adds them again."""
    bare = words.rstrip(" ")
    return bare if books.translations_of(words) or books.translations_of(bare) else words


def _opening(key: Key, attributes: Mapping[str, Any]) -> str:
    named = {**attributes, "lang": key.language}
    spelled = [f"{k}={json.dumps(v) if k == 'run' else v}" for k, v in named.items() if v]
    kind = [] if key.kind == "slide" and key.language else [f".{key.kind}"]
    return f"{{{' '.join(kind + spelled)}}}" if spelled else key.kind


def _holds(key: Key, draft: Draft) -> bool:
    """Whether these lines give the words back, and leave the next page alone."""
    if re.search("[\r\0]", draft.words):
        return False
    own = [heading(draft.words)] if key.kind == "title" else ["## A", "", *draft.lines()]
    outline = outline_of("\n".join([*own, "", *_NEXT_PAGE]).split("\n"))
    if outline.mistakes or len(outline.pages) != 2 or outline.pages[1].start != len(own) + 1:
        return False
    pieces = outline.pages[0].pieces
    if key.kind == "title":
        return bool(pieces) and pieces[0].title == draft.words and not pieces[0].attributes
    return len(pieces) == 2 + bool(draft.opening) and outline.words(pieces[-1:]) == draft.words


def draft_page(scene: Scene, entries: Mapping[str, Any], books: Wordbooks) -> Drafted:
    originals = places_of(scene)
    words = {key: as_written(original, books) for key, original in originals.items()}
    own: dict[Key, Draft] = {}
    written = []
    for kind, openings in (("title", [""]), ("slide", ["", "slide"]), ("notes", ["notes"])):
        drafts = (Draft(opening, words[Key(kind)]) for opening in openings)
        if draft := next((draft for draft in drafts if draft.words and _holds(Key(kind), draft)), None):
            own[Key(kind)] = draft
        written += [kind] * bool(draft or (originals[Key(kind)] and not words[Key(kind)]))
    if Key("title") in own and (scene.title_page or not (scene.slide or len(scene) or scene.questions)):
        # A heading with nothing beneath it is a title page, unless it says that it heads an empty canvas.
        own[Key("title")] = Draft("{.title}" if scene.title_page else "{.empty}", words[Key("title")])
        written.append("title_page")
    for name, kind in (("questions", "question"), ("sentences", "stop")):
        group, is_plain = {}, all(said.step >= 0 and not said.unknown for said in getattr(scene, name))
        for number, said in enumerate(entries[name]):
            place = {"step": said["step"] + 1, "points": said.get("points"), "run": said["run"]}
            key = Key(kind, number)
            group[key] = Draft(_opening(key, place), words[key])
            if kind == "question":
                choices = tuple(words[each] for each in choice_keys(number) if each in words)
                group[key] = group[key]._replace(words=with_choices(words[key], choices, said["right"]))
                asked = read_choices(group[key].words)
                is_plain &= (asked.prompt, asked.choices, list(asked.right)) == (words[key], choices, said["right"])
            if kind == "question" and words[answer := Key("answer", number)]:
                group[answer] = Draft("answer", words[answer])
        if group and is_plain and all(_holds(key, draft) for key, draft in group.items()):
            own |= group
            written.append(name)

    for key, original in originals.items():
        translations = books.translations_of(original) if original else {}
        if key.kind == "question":
            choices = tuple(originals[each] for each in choice_keys(key.number) if each in originals)
            translations = _with_their_choices(translations, choices, books)
        elif key in choice_keys(key.number):
            continue
        for language in (code for code in translations if re.fullmatch(LANGUAGE, code) and translations[code]):
            translated = key._replace(kind=key.kind.replace("title", "slide"), language=language)
            draft = _translation(key, translated, translations, own)
            if draft and _holds(translated, draft):
                own[translated] = draft
    return Drafted(dict(sorted(own.items(), key=lambda piece: order(piece[0]))), written)


def _with_their_choices(prompts: Translations, choices: Sequence[str], books: Wordbooks) -> Translations:
    """A question in each language that has words for any of it. A choice that it lacks stands as it is."""
    found = {}
    for language, book in books.books.items():
        prompt = prompts.get(language, "")
        listed = tuple((book.get(each) if each else "") or as_written(each, books) for each in choices)
        listed *= any(each and book.get(each) for each in choices)
        asked = read_choices(words := with_choices(prompt, listed, None), needs_boxes=not choices)
        if (asked.prompt, asked.choices) == (prompt, listed):
            found[language] = words
    return found


def _translation(key: Key, translated: Key, translations: Translations, own: Mapping[Key, Draft]) -> Draft | None:
    words = translations[translated.language]
    if translated.kind == "slide":
        title = title_and_slide(own[translated].words)[0] if translated in own else ""
        parts = (words, "") if key.kind == "title" else (title, words)
        words = "\n\n".join(filter(None, (parts[0] and heading(parts[0]), parts[1])))
        if title_and_slide(words) != parts:
            return None
    elif key.kind != "notes" and Key(key.kind.replace("answer", "question"), key.number) not in own:
        return None
    return Draft(_opening(translated, {}), words)


def order(key: Key) -> tuple[Any, ...]:
    """A question's answer and translations follow it. The translated slide and notes end the page."""
    if key.kind in ("question", "answer", "stop"):
        return 1, key.kind == "stop", key.number, key.language, key.kind == "answer"
    return (2 if key.language else 0), key.language, ["title", "slide", "sslviz", "notes"].index(key.kind)
