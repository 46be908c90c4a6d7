"""One HTML file that needs nothing else: a picture and a sentence for each step, and a small player."""

import base64
import html
from collections.abc import Iterator
from pathlib import Path
from string import Template

import imageio.v3 as imageio

from .. import ASSETS
from ..i18n import language, tr
from .film import Film, rgb_of
from .formats import MOST_PLAYER_STEPS

_PICTURE_SIZE, _COMPARISON_SIZE = (1440, 750), (1800, 720)


def write(film: Film, path: Path) -> Iterator[float]:
    steps, theme = film.pictures(MOST_PLAYER_STEPS).steps, film.options.look.theme
    words = {
        "title": film.title,
        "first": tr("First step"),
        "back": tr("Previous step"),
        "play": tr("Play"),
        "pause": tr("Pause"),
        "forward": tr("Next step"),
        "last": tr("Last step"),
        "step": tr("Step"),
        "speed": tr("Speed"),
    }
    values = vars(theme) | {name: html.escape(text) for name, text in words.items()} | {"language": language()}
    values["font_face"] = _chinese_font() * (language() == "zh" or _has_chinese(film.title, *film.scene.classes))
    opening, closing = Path(__file__).with_name("page.html").read_text(encoding="utf-8").split("<!-- steps -->\n")
    pictures = film.without_words(_PICTURE_SIZE if len(film.runs) == 1 else _COMPARISON_SIZE)
    with path.open("w", encoding="utf-8") as file:
        file.write(Template(opening).substitute(values))
        for number, index in enumerate(steps, start=1):
            webp = imageio.imwrite("<bytes>", rgb_of(pictures.image(index)), extension=".webp", quality=80, method=2)
            file.write(_figure(film, index, webp))
            yield number / len(steps)
        file.write(Template(closing).substitute(values))


def _has_chinese(*words: str) -> bool:
    return any("一" <= character <= "鿿" for character in "".join(words))


def _chinese_font() -> str:
    """For a reader whose computer has none."""
    data = base64.b64encode((ASSETS / "fonts" / "SC-Regular.otf").read_bytes()).decode()
    return f'@font-face {{ font-family: "sslviz SC"; src: url(data:font/otf;base64,{data}); }}'


def _figure(film: Film, index: int, webp: bytes) -> str:
    place = html.escape(tr("step {i} / {n}", i=index + 1, n=film.length))
    sentences = film.sentences(index, rich=True) if film.options.look.caption else []
    pauses = " data-pauses" * any(question.step == index for question in film.options.questions)
    return (
        f'<template data-seconds="{film.seconds(index):.3f}" data-place="{place}"{pauses}'
        f' data-prompt="{html.escape(film.prompt(index))}"'
        f' data-picture="data:image/webp;base64,{base64.b64encode(webp).decode()}">'
        f"{''.join(f'<p>{sentence}</p>' for sentence in sentences)}</template>\n"
    )
