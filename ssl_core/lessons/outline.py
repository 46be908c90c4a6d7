"""Splits a lesson's text into pages, and each page into its pieces, which remember the lines that they stand on."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

from ssl_core.lessons.mistakes import Mistake
from ssl_core.lessons.settings import scalar
from ssl_core.scenes.commonmark import parser
from ssl_core.text import Text

BLOCK = "sslviz"
_DIVS = ("notes", "question", "answer", "stop", "slide")
_OPENING = re.compile(r" {0,3}:{3,}\s*([^\s:].*?)[\s:]*")
_CLOSING = re.compile(r" {0,3}:{3,}\s*")
_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*'|[^\s}]*)|\.?([#\w-]+)""")
_AFTER_TITLE = re.compile(r"\s+(\{\s*(?:[.#][\w:-]+|[\w-]+=\S|-\s*(?=\}))[^{}$]*\})$")


class Key(NamedTuple):
    kind: str
    """One of `_DIVS`, "title", `BLOCK`, or a choice's letter. A translated slide starts with its title."""
    number: int = 0
    """Of the question or the stop."""
    language: str = ""


@dataclass(eq=False)
class Piece:
    key: Key
    frame: list[int] = field(default_factory=list)
    """The lines of its fences, or of the heading."""
    body: list[int] = field(default_factory=list)
    attributes: dict[str, Any] = field(default_factory=dict)
    """A class is an attribute that is true."""
    title: str = ""


@dataclass(eq=False)
class Page:
    start: int
    end: int = 0
    pieces: list[Piece] = field(default_factory=list)
    has_break: bool = False
    """It starts with a heading or a rule, so it can follow another page."""

    def all(self, key: Key) -> list[Piece]:
        return [piece for piece in self.pieces if piece.key == key]


class Outline(NamedTuple):
    lines: Sequence[str]
    front: range
    """The lines of the front matter, with its two rules."""
    pages: list[Page]
    mistakes: list[Mistake]

    def rows(self, pieces: Sequence[Piece]) -> list[int | None]:
        """The lines of their words. None is the empty line between two stretches that something else parts."""
        rows: list[int | None] = []
        body = sorted(row for piece in pieces for row in piece.body)
        filled = [place for place, row in enumerate(body) if self.lines[row].strip()]
        for before, place in zip([None, *filled], filled, strict=False):
            if before is not None:
                rows += body[before + 1 : place] if body[place] - body[before] == place - before else [None]
            rows.append(body[place])
        return rows

    def words(self, pieces: Sequence[Piece]) -> str:
        return "\n".join("" if row is None else self.lines[row] for row in self.rows(pieces))


def attributes_of(words: str) -> dict[str, Any]:
    """Pandoc's `{.question step=3}`, or a bare class."""
    return {name or key: True if name else _attribute(value) for key, value, name in _ATTRIBUTE.findall(words)}


def _attribute(value: str) -> Any:
    with suppress(ValueError):
        return json.loads(value).encode().decode() if value.startswith('"') else scalar(value.strip("'"))
    return value.strip('"')


def outline_of(lines: Sequence[str]) -> Outline:
    front = _front_matter(lines)
    splitter = _Splitter(lines, front.stop)
    return Outline(lines, front, splitter.pages(), splitter.mistakes)


def _front_matter(lines: Sequence[str]) -> range:
    """Its first line that is no comment holds a key. Anything else after a rule is a page."""
    if not lines or lines[0].rstrip() != "---":
        return range(0)
    end = next((row for row in range(1, len(lines)) if lines[row].rstrip() in ("---", "...")), 0)
    first = next((line for line in lines[1:end] if not line.startswith("#")), "key:")
    return range(end + 1) if end and re.match(r"""([\w-]+|".*"|'.*')\s*:""", first) else range(0)


def _literal(tokens: Sequence[Any]) -> set[int]:
    return {row for token in tokens if token.type in ("fence", "code_block", "math_block") for row in range(*token.map)}


def _is_like_block(info: str) -> bool:
    words = re.findall(r"[a-z]+", info.lower())
    return bool(get_close_matches(BLOCK, ["".join(words), *words], cutoff=0.8))


class _Splitter:
    """Divs are matched here, as Pandoc matches them: a line of colons closes the innermost one."""

    def __init__(self, lines: Sequence[str], start: int) -> None:
        self._lines, self._start = lines, start
        self.mistakes: list[Mistake] = []
        fences = {row for row, line in enumerate(lines) if _OPENING.fullmatch(line) or _CLOSING.fullmatch(line)}
        unread = set(range(start)) | fences
        tokens = self._parsed(unread)
        self._comments = self._commented(_literal(tokens))
        tokens = self._parsed(unread | self._comments) if self._comments else tokens
        # Indented code seems to run on across a fence that was left unread, but it cannot hold one.
        fences -= _literal([token for token in tokens if token.type != "code_block"]) | self._comments
        self._breaks: dict[int, tuple[int, str | None]] = {}
        self._blocks: dict[int, int] = {}
        for place, token in enumerate(tokens):
            if token.level == 0 and token.type == "hr":
                self._breaks[token.map[0]] = token.map[1], None
            elif token.level == 0 and token.type == "heading_open" and token.tag in ("h1", "h2"):
                self._breaks[token.map[0]] = token.map[1], " ".join(tokens[place + 1].content.split("\n"))
            elif token.level == 0 and token.type == "fence" and token.info.strip("{.} \t") == BLOCK:
                self._blocks[token.map[0]] = token.map[1]
            elif token.level == 0 and token.type == "fence" and _is_like_block(token.info):
                why = Text("A block named '{name}' is shown as code. For a scene, name it 'sslviz'.", name=token.info)
                self.mistakes.append(Mistake(token.map[0], why))
        self._ends = self._matched(sorted(row for row in fences if row >= start))

    def _parsed(self, unread: set[int]) -> list[Any]:
        tokens: list[Any] = []
        text = "".join(f"{'' if row in unread else line}\n" for row, line in enumerate(self._lines))
        parser().block.parse(text, parser(), {}, tokens)
        return tokens

    def _commented(self, literal: set[int]) -> set[int]:
        """The lines of comments that have their lines to themselves. They are no part of the lesson."""
        rows: set[int] = set()
        first = None
        for row, line in enumerate(self._lines[self._start :], self._start):
            if first is None and line.lstrip().startswith("<!--") and row not in literal:
                first = row
            if first is not None and "-->" in line:
                rows.update(range(first, row + 1) if not line.partition("-->")[2].strip() else ())
                first = None
        return rows

    def _matched(self, fences: list[int]) -> dict[int, int]:
        """By the line on which a div opens, the line after it. One that is left open ends with its page."""
        ends: dict[int, int] = {}
        opened: list[int] = []
        for row in fences:
            if not _CLOSING.fullmatch(self._lines[row]):
                opened.append(row)
            elif opened:
                ends[opened.pop()] = row + 1
            else:
                self.mistakes.append(Mistake(row, Text("This ::: closes nothing.")))
        for row in opened:
            self.mistakes.append(Mistake(row, Text("This ::: is never closed. End it with a line of three colons.")))
            ends[row] = next((later for later in self._breaks if later > row + 1), len(self._lines))
        return ends

    def pages(self) -> list[Page]:
        starts, row = [self._start], self._start
        while row < len(self._lines):
            starts += [row] * (row in self._breaks and row > self._start)
            row = self._ends.get(row, row + 1)
        pages: list[Page] = []
        begins = self._start
        for start, end in zip(starts, [*starts[1:], len(self._lines)], strict=True):
            after, title = self._breaks.get(start, (start, None))
            if title is None and all(
                row in self._comments or not self._lines[row].strip() for row in range(after, end)
            ):
                continue  # Such a stretch is no page. Its lines go with the next.
            page = Page(begins, end, has_break=start in self._breaks)
            if title is not None:
                marked = _AFTER_TITLE.search(title)
                attributes, title = (attributes_of(marked[1]), title[: marked.start()]) if marked else ({}, title)
                page.pieces.append(Piece(Key("title"), list(range(start, after)), [], attributes, title))
            page.pieces.append(slide := Piece(Key("slide")))
            self._fill(page, slide, after, end)
            pages.append(page)
            begins = end
        pages = pages or [Page(begins)]
        pages[-1].end = len(self._lines)
        return pages

    def _fill(self, page: Page, piece: Piece, row: int, end: int) -> None:
        within = [(piece, end)]
        while row < end:
            piece, stop = within[-1]
            if row >= stop:
                within.pop()
            elif row in self._comments:
                row += 1
            elif row in self._blocks:
                last = self._blocks[row] - 1
                closed = last > row and not self._lines[last].strip("`~ \t")
                if not closed:
                    self.mistakes.append(Mistake(row, Text("This block is never closed. End it with ```.")))
                body = list(range(row + 1, last + (not closed)))
                page.pieces.append(Piece(Key(BLOCK), [row, *[last] * closed], body))
                row = last + 1
            elif row in self._ends and (inner := self._div(page, piece, row)):
                page.pieces.append(inner)
                within.append((inner, self._ends[row]))
                row += 1
            else:
                closes = piece.frame and row == stop - 1 and _CLOSING.fullmatch(self._lines[row])
                (piece.frame if closes else piece.body).append(row)
                row += 1

    def _div(self, page: Page, outer: Piece, row: int) -> Piece | None:
        """None for a div that only lays out the words around it."""
        attributes = attributes_of(self._lines[row].strip(": "))
        kind = next((name for name in _DIVS if attributes.get(name) is True), "")
        kind = kind or self._misspelt(attributes, row)
        own_language = str(attributes.pop("lang", None) or "")
        if not kind and not own_language:
            return None
        attributes.pop(kind, None)
        language, number = own_language or outer.key.language, 0
        if kind in ("question", "answer", "stop"):
            # An answer or a translation goes with what stands above it. Within a translated page, they go by order.
            counted = (kind.replace("answer", "question"), "" if own_language else language)
            number = sum((other.key.kind, other.key.language) == counted for other in page.pieces)
            number -= kind == "answer" or bool(own_language)
        return Piece(Key(kind or "slide", number, language), [row], [], attributes)

    def _misspelt(self, attributes: dict[str, Any], row: int) -> str:
        """It counts as what was meant, since the class would otherwise see the notes or the answer on the slide."""
        for name in [name for name, value in attributes.items() if value is True]:
            for near in get_close_matches(name.lower(), ("notes", "question", "answer"), n=1, cutoff=0.8):
                why = Text("'{name}' is read as '{near}'. Write that, or choose another name.", name=name, near=near)
                self.mistakes.append(Mistake(row, why))
                del attributes[name]
                return near
        return ""
