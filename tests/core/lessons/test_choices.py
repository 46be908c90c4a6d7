"""Multiple-choice questions in a lesson's files."""

import json
from dataclasses import replace

import pytest

from ssl_core.lessons.files import load_lesson, save_lesson
from ssl_core.scenes.scene import Lesson, Question, Scene
from ssl_core.text import InputError
from tests.core.lessons.test_markdown import opened
from tests.core.lessons.test_markdown_writing import diff, saved_after

QUIZ = """## Quiz

::: question
Which?
* [ ] One that is
  wrapped
* [X] $x^2$
* [ ] Three
:::

::: {.question lang=zh}
哪个？

1. 一
2. $x^2$
3. 三
:::
"""


def asked(folder, words):
    read = opened(folder, f"## Quiz\n\n::: question\n{words}\n:::\n")
    question = read.lesson.scenes[0].questions[0]
    return (question.prompt, question.choices, question.right), list(map(str, read.notes))


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("Which?\n\n- [ ] a\n- [x] b", ("Which?", ("a", "b"), (1,))),
        ("Which?\n\n- [x] a\n\n- [] b\n\n- [x] c", ("Which?", ("a", "b", "c"), (0, 2))),
        ("Which?\n- a\n- [x] b\n- c", ("Which?", ("a", "b", "c"), (1,))),
        ("Which?\n\n1. [ ] a\n2. [ ] b\n\nChoose one.", ("Which?\nChoose one.", ("a", "b"), ())),
        ("Given:\n- p\n\n- [ ] a\n- [x] b", ("Given:\n- p", ("a", "b"), (1,))),
        ("Why?\n- a\n- [x](https://example.org)", ("Why?\n- a\n- [x](https://example.org)", (), ())),
    ],
)
def test_a_task_list_is_the_choices(tmp_path, words, question):
    assert asked(tmp_path, words) == (question, [])


@pytest.mark.parametrize("count", [1, 7])
def test_too_few_or_too_many_choices_are_named_and_give_no_answer_away(tmp_path, count):
    question, mistakes = asked(tmp_path, "Which?" + "\n- [x] a" * count)
    assert question == ("Which?" + "\n- a" * count, (), ())
    assert len(mistakes) == 1 and f"takes 2 to 6 choices, and this has {count}." in mistakes[0]


@pytest.mark.parametrize(
    ("text", "line", "why"),
    [
        (QUIZ.replace("3. 三\n", ""), 11, "as many choices"),
        (QUIZ.replace("::: question", "::: {.question points=1}"), 3, "not both"),
        (QUIZ + "\n::: question\nAnd?\n:::\n", 19, "only one question"),
    ],
)
def test_a_mistake_is_named_at_its_line(tmp_path, text, line, why):
    (note,) = map(str, opened(tmp_path, text).notes)
    assert f"week.md:{line}:" in note and why in note


def test_a_question_under_a_heading_is_a_page_and_is_translated(tmp_path):
    lesson = opened(tmp_path, QUIZ).lesson
    (scene,) = lesson.scenes
    assert scene.is_only_slide and not scene.title_page
    assert lesson.question_in(scene.questions[0], "zh").words == ("哪个？", "", "一", "$x^2$", "三")


@pytest.mark.parametrize(
    ("change", "lines"),
    [
        ({"right": (1, 2)}, ["- * [ ] Three", "+ * [x] Three"]),
        ({"answer": "So."}, ["+ ::: answer", "+ So.", "+ :::", "+ "]),
    ],
)
def test_an_edit_changes_only_its_lines(tmp_path, change, lines):
    after = saved_after(tmp_path, QUIZ, 0, questions=lambda scene: (replace(scene.questions[0], **change),))
    assert sorted(diff(QUIZ, after)) == sorted(lines)


@pytest.mark.parametrize("suffix", [".md", ".json"])
def test_a_students_copy_has_the_choices_in_each_language_but_not_which_is_right(tmp_path, suffix):
    save_lesson(opened(tmp_path, QUIZ).lesson.for_students(), path := tmp_path / f"copy{suffix}")
    lesson = load_lesson(path)
    question = lesson.question_in(lesson.scenes[0].questions[0], "zh")
    assert (question.choices, question.right) == (("一", "$x^2$", "三"), ())


@pytest.mark.parametrize(
    ("entries", "name"),
    [
        ({"choices": ["a"]}, "choices"),
        ({"choices": list("abcdefg")}, "choices"),
        ({"choices": ["a", 2]}, "choices"),
        ({"points": 1}, "choices"),
        *(({"right": right}, "right") for right in ([2], [-1], [0, 0], 1, [True])),
    ],
)
def test_bad_choices_in_json_are_named(tmp_path, entries, name):
    path = tmp_path / "a.json"
    save_lesson(Lesson((Scene(questions=(Question(0, "Which?", choices=("a", "b"), right=(1,)),)),)), path)
    content = json.loads(path.read_text())
    content["questions"][0] |= entries
    path.write_text(json.dumps(content))
    with pytest.raises(InputError, match=f"'{name}' is not valid"):
        load_lesson(path)
