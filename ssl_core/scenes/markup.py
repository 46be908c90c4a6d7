"""The marks within a line of a user's words: formulas, emphasis, code and links."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import PureWindowsPath
from typing import NamedTuple

from markdown_it.token import Token
from mdit_py_cjk_friendly import is_cjk

from ssl_core.scenes.commonmark import is_safe_address, parser

_STYLES = ("strong", "em", "s")


class Piece(NamedTuple):
    source: str
    is_formula: bool


class Styled(NamedTuple):
    """Words in one style, or a formula's LaTeX."""

    source: str
    is_formula: bool = False
    bold: bool = False
    italic: bool = False
    struck: bool = False
    code: bool = False
    link: str = ""
    """Always a web or mail address."""


Line = tuple[Styled, ...]


@lru_cache(maxsize=1024)
def styled(words: str) -> Line:
    """A title, a note or a question. It keeps its line breaks."""
    return line_of(part for _, part in read_tokens(parser(joins_lines=False).parseInline(words)[0].children or []))


def read_tokens(tokens: Sequence[Token]) -> Iterator[tuple[Token, Styled]]:
    """Each inline token that shows, with its style. A picture has its description."""
    depth, link = dict.fromkeys(_STYLES, 0), ""
    shown = [token.content for token in tokens if token.content or token.type == "softbreak"]
    place = 0
    for token in tokens:
        if token.tag in depth:
            depth[token.tag] += token.nesting
        elif token.tag == "a":
            link = str(token.attrs.get("href", ""))
        else:
            words = token.content
            if token.type == "softbreak":
                before, after = "".join(shown[place - 1 : place])[-1:], "".join(shown[place + 1 : place + 2])[:1]
                words = "" if is_cjk(before) and is_cjk(after) else " "
            elif token.type == "hardbreak":
                words = "\n"
            elif token.type == "image":
                words = plain(line_of(part for _, part in read_tokens(token.children or [])))
            place += bool(token.content) or token.type == "softbreak"
            bold, italic, struck = (count > 0 for count in depth.values())
            is_formula, is_code = token.type == "math_inline", token.type == "code_inline"
            yield token, Styled(words, is_formula, bold, italic, struck, is_code, link * is_safe_address(link))


def line_of(parts: Iterable[Styled]) -> Line:
    """Neighbors in the same style become one."""
    line: list[Styled] = []
    for style, group in groupby((part for part in parts if part.source), lambda part: part._replace(source="")):
        alike = list(group)
        line += alike if style.is_formula else [style._replace(source="".join(part.source for part in alike))]
    return tuple(line)


def pieces(words: str) -> list[Piece]:
    """Words and formulas in turn, without their styles."""
    return [Piece(*part[:2]) for part in line_of(Styled(*part[:2]) for part in styled(words))]


def has_formula(words: str) -> bool:
    return any(part.is_formula for part in styled(words))


def plain(line: Line) -> str:
    return "".join(f"${part.source}$" if part.is_formula else part.source for part in line)


def as_plain(words: str) -> str:
    """For a place that cannot typeset: a formula stays as its LaTeX, between its dollar signs."""
    return plain(styled(words))


def escaped(words: str) -> str:
    """Markdown that shows exactly these words."""
    lightly = words.replace("$", "\\$")
    if styled(lightly) == line_of([Styled(words)]):
        return lightly
    return re.sub(r"[\\$*_`~&<\]]", r"\\\g<0>", words)  # An escaped opening bracket could start a formula.


def written(line: Line) -> str:
    """Its words and formulas as Markdown, without their styles."""
    return "".join(f"${' '.join(part.source.split())}$" if part.is_formula else escaped(part.source) for part in line)


def file_name(path: str) -> str:
    """Without the folders, whichever system they were written on."""
    return PureWindowsPath(path).name
