"""One HTML file that needs nothing else: a run or a whole lesson, drawn as vectors, with a small player."""

import base64
import html
import io
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from string import Template

from fontTools import subset
from fontTools.ttLib import TTFont

from ssl_core.scenes.markup import as_plain, escaped
from ssl_core.teaching.stops import Stop

from ...drawing.theme import Theme
from ...i18n import speaking
from ...package import ASSETS
from ..deck import Deck, Page
from ..film import Film
from ..formats import MOST_PLAYER_STEPS
from .phrases import phrases
from .scenes import WebScene
from .vectors import Vectors
from .words import Words

_MOST_STEPS_IN_A_LESSON = 60
"""For each of its scenes, beside the stops."""
_PLAYER = ("scenes", "drawing", "questions", "choices", "practice", "screen", "player", "address", "controls")


def write(film: Film, path: Path) -> Iterator[float]:
    return write_deck(_deck_of(film), path)


def write_deck(deck: Deck, path: Path) -> Iterator[float]:
    with path.open("w", encoding="utf-8") as file:
        yield from _write(deck, file)


def as_html(shown: Film | Deck) -> str:
    """The whole page, as for the `srcdoc` of an iframe."""
    page = io.StringIO()
    for _ in _write(shown if isinstance(shown, Deck) else _deck_of(shown), page):
        pass
    return page.getvalue()


def _deck_of(film: Film) -> Deck:
    """A lone film stops at every line of its slide and at every step."""
    last_click = film.last_click
    first, *steps = film.pictures(MOST_PLAYER_STEPS)
    stops = [Stop(click, first) for click in range(last_click + 1)] + [Stop(last_click, step) for step in steps]
    title = film.options.heading or escaped(film.title)
    return Deck(title, film.options.language, [Page(film, stops, title, film.options.notes)])


def _write(deck: Deck, file: io.TextIOBase) -> Iterator[float]:
    words, vectors = Words(), Vectors()
    most_steps = MOST_PLAYER_STEPS if len(deck.pages) == 1 else _MOST_STEPS_IN_A_LESSON
    scenes, sections = [], []
    for number, page in enumerate(deck.pages, start=1):
        with speaking(deck.language):
            scenes.append(scene := WebScene(page, most_steps, words))
            sections.append(scene.section(number))
        for share in scene.draw(vectors):
            yield (number - 1 + share) / (len(deck.pages) + 0.05)
    with speaking(deck.language):
        said = phrases()
    packed = vectors.packed() | {"scenes": [scene.data for scene in scenes], "phrases": said}
    data = json.dumps(packed, separators=(",", ":"), ensure_ascii=False)
    values = {name: html.escape(phrase) for name, phrase in said.items()} | {
        "language": deck.language,
        "title": html.escape(as_plain(deck.title)),
        "heading": words.line(deck.title),
        "summary": words.line(deck.summary),
        "sections": "".join(sections),
        "letters": words.definitions(),
    }
    values |= {
        "font": _chinese_font("".join([data, *values.values()])),
        "style": player_style(deck.pages[0].film.options.look.theme),
        "data": base64.b64encode(zlib.compress(data.encode(), 9)).decode(),
        "script": f"{player_script()}\n{_source('file.js')}",
        "policy": "script-src 'unsafe-inline'",
        "tools": "",
    }
    file.write(player_html(values))
    yield 1


def player_script() -> str:
    """All but the source of scenes and pictures, which scenes.js describes. The live page has its own."""
    return "\n".join(_source(f"{name}.js") for name in _PLAYER)


def player_style(theme: Theme) -> str:
    return Template(_source("page.css")).substitute(vars(theme))


def player_html(values: Mapping[str, str]) -> str:
    return Template(_source("page.html")).substitute(values)


def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _chinese_font(text: str) -> str:
    """The letters that the page uses, for a reader whose computer has no Chinese font."""
    if not (letters := re.findall("[\u3000-\u9fff\uff00-\uffef]", text)):
        return ""
    subsetter, data = subset.Subsetter(subset.Options(layout_features=[])), io.BytesIO()
    subsetter.populate(text="".join(letters))
    with TTFont(ASSETS / "fonts" / "SC-Regular.otf", recalcTimestamp=False) as font:
        subsetter.subset(font)
        font.flavor = "woff"
        font.save(data)
    address = f"data:font/woff;base64,{base64.b64encode(data.getvalue()).decode()}"
    return f'@font-face {{ font-family: "sslviz SC"; src: url({address}); }}'
