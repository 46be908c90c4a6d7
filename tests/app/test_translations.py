"""Chinese: nothing missing or left over, the same placeholders, and a glyph for every character."""

import json
from collections import Counter
from string import Formatter

import pytest
from fontTools.ttLib import TTFont
from sslviz import i18n
from sslviz.package import ASSETS

from tests.phrases import phrases

CHINESE = i18n.catalog("zh")


def placeholders(template):
    """A plural is English's own affair."""
    return {(name, spec) for _, name, spec, _ in Formatter().parse(template) if name and "|" not in spec}


@pytest.fixture(scope="module")
def glyphs():
    return {chr(code) for path in (ASSETS / "fonts").glob("*.?tf") for code in TTFont(path).getBestCmap()}


def test_every_phrase_is_translated_and_every_translation_used():
    assert set(phrases()) == set(CHINESE)


def test_no_phrase_is_translated_twice():
    files = (ASSETS / "translations" / "zh").glob("*.json")
    counts = Counter(phrase for path in files for phrase in json.loads(path.read_bytes()))
    assert [phrase for phrase, count in counts.items() if count > 1] == []


def test_placeholders_match():
    assert [phrase for phrase, words in CHINESE.items() if placeholders(phrase) != placeholders(words)] == []


def test_the_bundled_fonts_have_every_character_of_both_languages(glyphs):
    assert set("".join([*CHINESE, *CHINESE.values(), *i18n.LANGUAGES.values()])) - glyphs <= {"\n"}


def test_the_bundled_fonts_have_all_of_gb2312_for_users_names(glyphs):
    pairs = (bytes([high, low]) for high in range(0xB0, 0xF8) for low in range(0xA1, 0xFF))
    characters = {pair.decode("gb2312", errors="ignore")[:1] for pair in pairs} - {""}
    assert len(characters) == 6763 and characters <= glyphs


def test_the_books_terms_are_used():
    assert all(any(term in words for words in CHINESE.values()) for term in ("伪标记", "标记传播", "必连", "勿连"))
