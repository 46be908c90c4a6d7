"""The current language. English words are the keys of the catalogs in `assets/translations/<language>/`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from ssl_core.text import Text

from .package import ASSETS

LANGUAGES = {"en": "English", "zh": "简体中文"}
_language = ContextVar("language", default="en")


@cache
def catalog(language: str) -> dict[str, str]:
    words: dict[str, str] = {}
    for path in sorted((ASSETS / "translations" / language).glob("*.json")):
        words |= json.loads(path.read_bytes())
    return words


def language() -> str:
    return _language.get()


def set_language(code: str) -> None:
    _language.set(code)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    before = _language.set(code)
    try:
        yield
    finally:
        _language.reset(before)


def translate(template: str) -> str:
    return catalog(language()).get(template, template)


def say(text: Text, class_names: Sequence[str] = (), rich: bool = False) -> str:
    return text.render(translate, class_names, rich)


def tr(template: str, /, **values: Any) -> str:
    return say(Text(template, **values))
