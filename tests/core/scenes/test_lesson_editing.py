from dataclasses import replace

import numpy as np
import pytest

from ssl_core.scenes.editing import Wordbooks, with_pages_from
from ssl_core.scenes.scene import Lesson, Question, Scene

PAGE = Scene(title="Cut", notes="Ask first.", slide="One", questions=(Question(0, "Where?", "Here."),))
CHINESE = {"Cut": "切", "Ask first.": "先提问。", "One": "一", "Where?": "哪里？", "Here.": "这里。"}
LESSON = Lesson((PAGE, replace(PAGE)), translations={"zh": CHINESE})


def titles(lesson, language):
    return [lesson.in_language(scene.title, language) for scene in lesson.scenes]


def retitled(lesson, place, typed, language):
    books, scenes = Wordbooks(lesson), list(lesson.scenes)
    scenes[place] = replace(scenes[place], title=books.rewrite(scenes[place].title, typed, language))
    return replace(lesson, scenes=tuple(scenes), translations=books.books)


@pytest.mark.parametrize("seed", range(20))
def test_an_edit_changes_one_page_in_one_language_and_nothing_else(seed):
    random, lesson = np.random.default_rng(seed), replace(LESSON, scenes=(PAGE,) * 3)
    expected = {"en": ["Cut"] * 3, "zh": ["切"] * 3}
    for _ in range(12):
        place, language = random.integers(3), str(random.choice(["en", "zh"]))
        expected[language][place] = typed = str(random.choice(["Cut", "One", "Two", "切", "二"]))
        lesson = retitled(lesson, place, typed, language)
        assert {code: [title.strip() for title in titles(lesson, code)] for code in expected} == expected
        assert lesson.in_language(lesson.scenes[0].slide, "zh") == "一"


def test_words_without_a_translation_are_the_same_in_every_language():
    lesson = retitled(Lesson((Scene(),), translations={"zh": CHINESE}), 0, "新的", "zh")
    assert titles(lesson, "en") == titles(lesson, "zh") == ["新的"]


def test_a_page_brings_its_translations_and_leaves_the_lessons_own_alone():
    own = Lesson((Scene(title="Cut"), Scene(title="One")), translations={"zh": {"Cut": "割"}})
    joined = with_pages_from(own, 1, LESSON, [0])
    assert titles(joined, "zh") == ["割", "切", "One"]
    page = joined.scenes[1]
    shown = [joined.in_language(words, "zh") for words in (page.slide, page.notes, page.questions[0].answer)]
    assert shown == ["一", "先提问。", "这里。"] and page.title.strip() == "Cut"


def test_a_picture_stays_while_any_language_shows_it():
    page = Scene(slide="![](a)", images={"a": b"1", "b": b"2", "c": b"3"})
    books = Wordbooks(Lesson((page,), translations={"zh": {"![](a)": "![](b)"}}))
    assert books.without_unused_pictures(page).images == {"a": b"1", "b": b"2"}


@pytest.mark.parametrize(("first", "second"), [("en", "zh"), ("zh", "en")])
def test_words_are_emptied_in_one_language_at_a_time(first, second):
    lesson = retitled(LESSON, 0, "", first)
    assert not titles(lesson, first)[0].strip() and [t.strip() for t in titles(lesson, second)] == titles(
        LESSON, second
    )
    again = retitled(lesson, 0, "New", first)
    assert titles(again, first)[0].strip() == "New" and titles(again, second)[0].strip() == titles(LESSON, second)[0]
    assert retitled(lesson, 0, "", second).scenes[0].title == ""


def test_two_emptied_pages_keep_their_own_translations():
    lesson = retitled(LESSON, 1, "二", "zh")
    assert titles(retitled(retitled(lesson, 0, "", "en"), 1, "", "en"), "zh") == ["切", "二"]
