import pytest

from ssl_core.scenes.macros import expanded
from ssl_core.scenes.markup import pieces
from ssl_core.scenes.scene import Lesson, Question, Scene
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from ssl_core.scenes.slides import blocks, formulas
from ssl_core.text import InputError


@pytest.mark.parametrize(
    ("definitions", "latex", "written_out"),
    [
        (r"\newcommand{\w}{\mathbf{w}}", r"\w^2+\wedge", r"\mathbf{w}^2+\wedge"),
        (r"\newcommand\dist[2]{d(#1,#2)}", r"\dist a{b_{1}}", r"d(a,b_{1})"),
        (r"\newcommand*{\n}[2][2]{|#2|_#1}", r"\n{x}\n[1]{y}", r"|x|_2|y|_1"),
        (r"\def\half#1#2{#2/#1}", r"\half2{\half3x}", r"x/3/2"),
        (r"\DeclareMathOperator*{\best}{best}", r"\best_k", r"\operatorname*{best}_k"),
        (r"\def\a{\alpha}\def\f#1{#1b}", r"\f\a", r"\alpha b"),
        (r"\def\a{1}\providecommand{\a}{2}\def\b{3}\renewcommand{\b}{4}", r"\a\b", "14"),
        (r"\let\old\vec \renewcommand{\vec}[1]{\old{#1}'}", r"\vec x", r"\vec{x}'"),
        ("% \\def\\a{1}\n\\def\\b{5\\%}", r"\a\b", r"\a5\%"),
        ("", r"\def\k{7}\k", "7"),
    ],
)
def test_a_macro_is_written_out_as_tex_would(definitions, latex, written_out):
    assert expanded(latex, definitions) == written_out


@pytest.mark.parametrize(
    ("latex", "message"),
    [
        (r"\def\a{\a}\a", r"\a call itself"),
        (r"\def\a#1{\a{#1#1}}\a x", "longer than 10,000"),
        (r"\def\a#1{#1}\a", r"\a lacks an argument"),
        (r"\newcommand{loss}{L}", "needs a name"),
        (r"\newcommand{\a}[12]{L}", "0 to 9"),
        (r"\def\a(#1){#1}", "nothing between"),
        (r"\def\a{x", r"} is missing after \a"),
    ],
)
def test_a_wrong_macro_is_refused_by_name(latex, message):
    with pytest.raises(InputError) as refusal:
        expanded(latex, "")
    assert message in str(refusal.value)


def shown(lesson, words, language="en"):
    return [latex for latex, _ in formulas(lesson.in_language(words, language))]


def test_a_definition_holds_from_its_slide_on():
    first = Scene(slide="$\\k$\n\n$$\\def\\k{1}$$\n\n$\\k+\\m$", notes=r"$\k$ then")
    second = Scene(slide="\\renewcommand{\\k}{2}\n\n$$\\k$$", questions=(Question(0, r"Is $\k$?"),))
    lesson = Lesson((first, second), translations={"zh": {second.slide: r"$\m\k$"}}, macros=r"\def\m{9}")
    assert shown(lesson, first.slide) == [r"\k", "1+9"] and shown(lesson, first.notes) == ["1"]
    assert shown(lesson, second.slide) == shown(lesson, r"Is $\k$?") == ["2"]
    assert shown(lesson, second.slide, "zh") == ["91"]
    assert len(blocks(lesson.in_language(second.slide, "en"))) == 1
    assert lesson.as_written(second.slide, "en") == second.slide


def test_macros_leave_code_prices_and_tables_as_they_are():
    lesson = Lesson((Scene(),), macros=r"\def\abs#1{|#1|} \def\gap{ x }")
    for words in (r"`$\gap$`", "```\n$$\\gap$$\n\\def\\a{1}\n```", r"\$\gap\$", r"$5 \gap and $6"):
        assert lesson.in_language(words, "en") == words
    assert pieces(lesson.in_language(r"a $\gap$ b", "en")) == [("a ", False), ("x", True), (" b", False)]
    assert shown(lesson, "| a | b |\n|-|-|\n| $\\abs{x}$ | $y$ |") == [r"\vert x\vert", "y"]


def test_macros_are_saved_and_reach_the_students(tmp_path):
    save_lesson(Lesson((Scene(slide=r"$\k$"),), macros=r"\def\k{1}").for_students(), tmp_path / "a.json")
    assert load_lesson(tmp_path / "a.json").macros == r"\def\k{1}"
