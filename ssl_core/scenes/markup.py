"""The marks in a user's words: formulas between dollar signs anywhere, and the lines of a slide."""

import html
import re
from collections.abc import Mapping
from itertools import count
from pathlib import PureWindowsPath
from typing import Literal, NamedTuple

# As in most Markdown, an opening dollar has no space after it, and a closing one none before it and no digit after.
_DOLLARS = re.compile(r"\\\$|\$\$(.+?)\$\$|\$(?=[^\s$])((?:[^$\n\\]|\\.)+?)(?<=\S)\$(?!\d)", re.S)
_BLOCK = re.compile(
    r"""^[ \t]*(?:
        \$\$(?P<formula>(?:(?!\$\$).)+)\$\$
        | !\[(?P<description>[^\]\n]*)\]\((?P<picture>[^)\n]+)\)
        | ```.*?```
        | (?:\|[^\n]*\n[ \t]*)*\|[^\n]*?
        | \S[^\n]*?
    )[ \t]*(?P<continues>\\)?[ \t]*$""",
    re.S | re.M | re.X,
)
_TAG = re.compile(r"\\tag\{([^}]*)\}")


class Piece(NamedTuple):
    source: str
    is_formula: bool


def pieces(words: str) -> list[Piece]:
    """Words and formulas in turn. `\\$` is a dollar sign."""
    found, plain, end = [], "", 0
    for match in _DOLLARS.finditer(words):
        plain, end = plain + words[end : match.start()], match.end()
        if latex := match[1] or match[2]:
            found += [Piece(plain, False), Piece(latex, True)]
            plain = ""
        else:
            plain += "$"
    return [piece for piece in (*found, Piece(plain + words[end:], False)) if piece.source]


def has_formula(words: str) -> bool:
    return any(piece.is_formula for piece in pieces(words))


def as_plain(words: str) -> str:
    """For a place that cannot typeset: a formula stays as its LaTeX, between its dollar signs."""
    return "".join(f"${source}$" if is_formula else source for source, is_formula in pieces(words))


def escaped(plain: str) -> str:
    """Words that show exactly as `plain`, with no formula."""
    return plain.replace("$", "\\$")


class Block(NamedTuple):
    """A line of a slide. A table, a block of code and a formula of several lines count as one."""

    kind: Literal["text", "formula", "picture"]
    source: str
    """Markdown, LaTeX, or a picture's name."""
    label: str
    """A formula's number, or a picture's description."""
    click: int
    """How many clicks it takes to appear. The first line takes none."""


def blocks(slide: str) -> list[Block]:
    """Each line takes a click, but a heading and a line that ends in a backslash bring the next line with them."""
    found, click = [], 0
    for match in _BLOCK.finditer(slide):
        if match["formula"]:
            tag = _TAG.search(match["formula"])
            found.append(Block("formula", _TAG.sub("", match["formula"]).strip(), tag[1] if tag else "", click))
        elif match["picture"]:
            found.append(Block("picture", match["picture"].strip(), match["description"], click))
        else:
            found.append(Block("text", match[0].rstrip().removesuffix("\\").rstrip(), "", click))
        click += not (match["continues"] or match[0].lstrip().startswith("#"))
    return found


def clicks(slide: str) -> int:
    """How many clicks reveal all of it."""
    return max((block.click for block in blocks(slide)), default=0)


def picture_names(slide: str) -> list[str]:
    return [block.source for block in blocks(slide) if block.kind == "picture"]


def file_name(path: str) -> str:
    """Without the folders, whichever system they were written on."""
    return PureWindowsPath(path).name


def with_pictures_renamed(slide: str, names: Mapping[str, str]) -> str:
    def renamed(block: re.Match[str]) -> str:
        name = (block["picture"] or "").strip()
        return block[0].replace(f"]({block['picture']})", f"]({names[name]})") if name in names else block[0]

    return _BLOCK.sub(renamed, slide)


def unused_letter(words: str) -> str:
    """One that can stand in for a formula while Markdown is read: the words lack it, even as a reference like &#65;."""
    used = {*words, *html.unescape(words)}
    return next(letter for letter in map(chr, count(0xE000)) if letter not in used)
