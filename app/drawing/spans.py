"""Words and small formulas as spans of styled text, which any slide program can edit."""

import html
import re
import unicodedata
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from ssl_core.scenes.markup import Line, Styled, plain, styled

from .rich_text import users_formula
from .theme import LIGHT

_SPACED = set("=<>≤≥≠≈≪≫∈∉⊂⊆∪∩→←⇒⇔∝∣+−±×·⋅")
_ACCENTS = {"^": "\u0302", "ˆ": "\u0302", "\u0302": "\u0302", "¯": "\u0304", "~": "\u0303", "\u0303": "\u0303"}
_SCRIPTS = {"msub": ["sub"], "msup": ["sup"], "msubsup": ["sub", "sup"]}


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
    from ziamath.tex import tex2mml

    if users_formula(latex, LIGHT.ink, True) is None:
        return None
    try:
        spans = _spans(fromstring(tex2mml(latex, inline=True)), "")
    except (_NeedsTypesetting, ParseError):
        return None
    for place, span in enumerate(spans):
        # A sign that follows another, or an opening bracket, belongs to its number.
        follows_value = place > 0 and spans[place - 1].words.strip()[-1:] not in {*_SPACED, *"([{,"}
        if span.words in _SPACED and not span.script and follows_value:
            spans[place] = span._replace(words=f"\xa0{span.words}\xa0")
        elif span.words == "," and not span.script:
            spans[place] = span._replace(words=",\xa0")
    return spans


def _spans(node: Element, script: str) -> list[Span]:
    tag, children = node.tag.rpartition("}")[2], list(node)
    if tag in ("math", "mrow"):
        return [span for child in children for span in _spans(child, script)]
    if tag in ("mi", "mn", "mo", "mtext"):
        return [_token(node, tag, script)]
    if tag == "mspace":
        return [Span("\xa0", script=script)]
    if tag in _SCRIPTS and not script:
        scripts = zip(children[1:], _SCRIPTS[tag], strict=True)
        return _spans(children[0], "") + [span for child, level in scripts for span in _spans(child, level)]
    if tag == "mover" and children[1].text in _ACCENTS:
        base = _spans(children[0], script)
        if len(base) == 1 and len(base[0].words) == 1:
            return [base[0]._replace(words=unicodedata.normalize("NFC", base[0].words + _ACCENTS[children[1].text]))]
    if tag in ("mfrac", "msqrt") and "linethickness" not in node.attrib:
        parts = [_grouped(_spans(child, script), script) for child in children]
        if tag == "msqrt":
            return [Span("√", script=script), *_grouped([span for part in parts for span in part], script)]
        return [Span("(", script=script), *parts[0], Span("/", script=script), *parts[1], Span(")", script=script)]
    raise _NeedsTypesetting


def _grouped(spans: list[Span], script: str) -> list[Span]:
    is_one_symbol = sum(span.script == script for span in spans) == 1
    return spans if is_one_symbol else [Span("(", script=script), *spans, Span(")", script=script)]


def _token(node: Element, tag: str, script: str) -> Span:
    words, variant = node.text or "", node.get("mathvariant", "")
    is_bold = "bold" in variant
    if len(words) == 1 and unicodedata.name(words, "").startswith("MATHEMATICAL BOLD"):
        words, is_bold = unicodedata.normalize("NFKC", words), True  # Few fonts have these letters.
    if tag != "mtext" and len(words) > 1 and words.isalpha():
        return Span(f"{words}\u2009", script=script)  # A function's name.
    is_variable = tag == "mi" and words.isalpha() and variant != "normal"
    return Span(words, is_bold, is_variable, script)
