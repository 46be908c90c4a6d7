"""Words and small formulas as spans of styled text, which any slide program can edit."""

import html
import re
import unicodedata
from typing import Any, NamedTuple

from ssl_core.scenes.markup import Line, Styled, plain, styled

from .formula import laid_out
from .latex.alphabets import in_alphabet
from .rich_text import users_formula
from .theme import LIGHT

_SPACED = set("=<>≤≥≠≈≪≫∈∉⊂⊆∪∩→←⇒⇔∝∣+−±×·⋅")
_ACCENTS = ("\u0302", "\u0303", "\u0304")
_ALPHABETS = {"calligraphic": "SCRIPT", "script": "SCRIPT", "double-struck": "DOUBLE-STRUCK", "fraktur": "FRAKTUR"}
_STYLED_LETTER = re.compile(r"MATHEMATICAL (BOLD )?(ITALIC )?(?=SMALL|CAPITAL|DIGIT|NABLA|PARTIAL|\w+ SYMBOL)")


class Span(NamedTuple):
    words: str
    bold: bool = False
    italic: bool = False
    script: str = ""
    """Either "sub" or "sup", for lowered or raised letters."""
    struck: bool = False
    code: bool = False
    link: str = ""


class _NeedsTypesetting(Exception):
    pass


def sentence_spans(rich: str) -> list[Span]:
    """The only tags of a step's sentence are those of subscripts and superscripts."""
    found = re.findall(r"(?:<(su[bp])>|</su[bp]>)*([^<]+)", rich)
    return [Span(html.unescape(words), script=tag) for tag, words in found]


def markup_spans(words: str) -> list[Span]:
    return line_spans(styled(words))


def line_spans(line: Line) -> list[Span]:
    """A formula that a line of text cannot show stays as its LaTeX."""
    return [span for part in line for span in (part.is_formula and formula_spans(part.source)) or [_span_of(part)]]


def _span_of(part: Styled) -> Span:
    return Span(plain((part,)), part.bold, part.italic, "", part.struck, part.code, part.link)


def formula_spans(latex: str) -> list[Span] | None:
    """None unless letters with one level of subscripts and superscripts can show it."""
    if users_formula(latex, LIGHT.ink, True) is None:
        return None
    _, tree, borrowed = laid_out(latex, True)
    try:
        spans = [span._replace(words=span.words.translate(str.maketrans(borrowed))) for span in _spans(tree, "")]
    except _NeedsTypesetting:
        return None
    for place, span in enumerate(spans):
        # A sign that follows another, or an opening bracket, belongs to its number.
        follows_value = place > 0 and spans[place - 1].words.strip()[-1:] not in {*_SPACED, *"([{,"}
        if span.words in _SPACED and not span.script and follows_value:
            spans[place] = span._replace(words=f"\xa0{span.words}\xa0")
        elif span.words == "," and not span.script:
            spans[place] = span._replace(words=",\xa0")
    return spans or [Span("")]


def _spans(node: dict[str, Any], script: str) -> list[Span]:
    """`node` is a part of the typesetter's tree."""

    def plainly(words: str) -> list[Span]:
        return [Span(words, script=script)] if words else []

    match node:
        case {"type": "row", "children": parts} | {"type": "text", "parts": parts}:
            return [span for part in parts for span in _spans(part, script)]
        case {"type": "math", "value": inner} | {"type": "forced-class" | "style", "base": inner}:
            return _spans(inner, script)
        case {"type": "identifier", "name": name}:
            return [_letter(name, node.get("variant", "italic"), script)]
        case {"type": "operator" | "large-operator" | "fixed-delimiter", "symbol": symbol}:
            return [_letter(symbol, "upright", script)]
        case {"type": "number" | "text", "value": words} if not any(map(_is_styled, words)):
            return plainly(words)
        case {"type": "function", "name": name}:
            return plainly(f"{name}\u2009")
        case {"type": "space", "em": width}:
            return plainly("\xa0" * (width > 0))
        case {"type": "delimited", "parts": [inner]}:
            return [*plainly(node.get("open", "")), *_spans(inner, script), *plainly(node.get("close", ""))]
        case {"type": "scripts", "base": base} if not script:
            levels = [level for level in ("sub", "sup") if level in node]
            return _spans(base, "") + [span for level in levels for span in _spans(node[level], level)]
        case {"type": "accent", "accent": accent, "base": base} if accent in _ACCENTS:
            if len(under := _spans(base, script)) == 1 and len(under[0].words) == 1:
                return [under[0]._replace(words=unicodedata.normalize("NFC", under[0].words + accent))]
        case {"type": "root", "radicand": inner} if "index" not in node:
            return [*plainly("√"), *_grouped(_spans(inner, script), script)]
        case {"type": "fraction", "num": above, "den": below} if node.get("rule", True):
            above, below = (_grouped(_spans(part, script), script) for part in (above, below))
            return [*plainly("("), *above, *plainly("/"), *below, *plainly(")")]
    raise _NeedsTypesetting


def _grouped(spans: list[Span], script: str) -> list[Span]:
    is_one_symbol = sum(span.script == script for span in spans) == 1
    return spans if is_one_symbol else [Span("(", script=script), *spans, Span(")", script=script)]


def _is_styled(letter: str) -> bool:
    return bool(_STYLED_LETTER.match(unicodedata.name(letter, "")))


def _letter(letter: str, variant: str, script: str) -> Span:
    if variant in _ALPHABETS and (fancy := in_alphabet(letter, _ALPHABETS[variant])) != letter:
        return Span(fancy, script=script)
    if variant not in ("upright", "italic", "bold", "bold-italic"):
        raise _NeedsTypesetting
    if len(letter) == 1 and _is_styled(letter):  # Few fonts have these letters.
        variant, letter = unicodedata.name(letter).lower(), chr(int(unicodedata.decomposition(letter).split()[1], 16))
    return Span(letter, "bold" in variant, "italic" in variant, script)
