"""A slide's Markdown as people write it, the slides of format 2, and SVG figures."""

import base64
import json
from xml.etree.ElementTree import fromstring

import pytest

from ssl_core.lessons.files import load_lesson, save_lesson
from ssl_core.scenes.markup import Styled, as_plain, plain, styled
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.slides import blocks, clicks, formulas, picture_names, with_pictures_renamed
from ssl_core.text import InputError
from tests.core.scenes.test_picture_files import assert_is_bare, photo


def outline(slide):
    return [(b.click, b.indent, b.marker, plain(b.line) if b.kind == "text" else b.kind) for b in blocks(slide)]


@pytest.mark.parametrize(
    ("slide", "lines"),
    [
        ("one\ntwo\n\nthree", ["one two", "three"]),
        ("直观地说\n明了 the\nmargin", ["直观地说明了 the margin"]),
        ("one\\\ntwo", ["one\ntwo"]),
        ("<b onclick=x>so</b> &lt;", ["<b onclick=x>so</b> <"]),
        (r"in \[-1, 1\], from $5 to $6" + "\n\n\\[1\\]", ["in [-1, 1], from $5 to $6", "[1]"]),
        ("a" + " " * 50_000 + "b", ["a" + " " * 50_000 + "b"]),
    ],
    ids=range(6),
)
def test_paragraphs(slide, lines):
    assert [plain(block.line) for block in blocks(slide)] == lines and not formulas(slide)


def test_emphasis_works_beside_chinese_punctuation_and_with_underscores():
    (block,) = blocks("**注意：**先分类。称为**“伪标记”**法。 __all__ and _few_")
    assert [part.source for part in block.line if part.bold] == ["注意：", "“伪标记”", "all"]
    assert [part.source for part in block.line if part.italic] == ["few"]


def test_every_way_to_write_a_formula():
    align = "\\begin{align}\na &= b \\\\\n- c\n\\end{align}"
    slide = f"So \\(a_i\\) is $ b^2 $ or $c_*\n+ d_*$.\n\\[ e \\to f \\]\n{align}\nThen $$g$$ too, `$h$`\n$$\n- i\n$$"
    assert formulas(slide.replace("\n+", " +")) == [
        *(("a_i", True), ("b^2", True), ("c_* + d_*", True)),
        *((r"e \to f", False), (align, False), ("g", False), ("- i", False)),
    ]


def test_lists_are_numbered_and_nested_and_a_table_needs_no_outer_bars():
    slide = "3. a\n1. b\n   - c\n\n   d\n\nk | n\n--|--:\n1 | $x$"
    assert outline(slide) == [
        (0, 1, "3.", "a"),
        (0, 1, "4.", "b"),
        (0, 2, "•", "c"),
        (0, 1, "", "d"),
        (0, 0, "", "table"),
    ]
    assert blocks(slide)[-1].alignments == ("left", "right") and formulas(slide) == [("x", True)]


def test_pauses_and_incremental_lists_take_clicks():
    slide = ". . .\n\na\n\n. . .\n. . .\nb\n\n::: incremental\n- c\n- d\n:::\n\n- e\n\n```\n. . .\n:::\n```\n. . ."
    assert [block.click for block in blocks(slide)] == [0, 1, 2, 3, 3, 3] and clicks("") == 0
    assert blocks(slide)[-1].source == ". . .\n:::"


def test_columns_share_the_width_and_a_picture_has_a_size():
    slide = '::: columns\n::: {.column width="30%"}\na\n:::\n::: column\n![A *b*](b.png){width=40%}\n:::\n:::\nc'
    left, right, below = blocks(slide)
    assert [*left.column[1:], *right.column[1:]] == pytest.approx([0, 0.3, 0.3, 1]) and below.column is None
    assert (right.source, right.label, right.width) == ("b.png", "A b", pytest.approx(0.4))


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "JaVa&#83;cript:x", "file:///a", "data:text/html,a", "//a/b", "a.exe"]
)
def test_only_web_and_mail_addresses_are_links(address):
    assert styled(f"[a]({address})") == (Styled("a"),)
    assert [part.link for part in styled("[a](https://example.org/a_b)<me@example.org>")] == [
        *("https://example.org/a_b", "mailto:me@example.org")
    ]


def test_a_picture_is_renamed_however_it_is_written():
    slide = "See ![](<my dir/a b.png>) and ![][x] ![](d/c(1).png 'Title')\n\n[x]: d/e.png"
    names = dict(zip(picture_names(slide), ["a b.png", "e.png", "c(1).png"], strict=True))
    assert picture_names(renamed := with_pictures_renamed(slide, names)) == list(names.values())
    assert "dir" not in renamed and "d/" not in renamed


def of_format_2(tmp_path, *scenes, **entries):
    content = {"format": "sslviz-lesson", "version": 2, "scenes": [{"points": [], **scene} for scene in scenes]}
    (tmp_path / "old.json").write_text(json.dumps(content | entries))
    save_lesson(load_lesson(tmp_path / "old.json"), tmp_path / "new.json")
    return load_lesson(tmp_path / "new.json")


def test_a_slide_of_format_2_keeps_its_lines_and_clicks(tmp_path):
    slide = r"""# Head
one
- two \
  - three
    four
    - five
1. six $$a$$ or $ b $

$$a
=b \tag{13.1}$$ \
| $|w|$ | b |
|-|-|
| 1 | 2 | \
      seven
![a cat](my cat.png)
. . .
::: eight
---
```
x = 1

  y
```
![nine](a.png) stays"""
    new = of_format_2(tmp_path, {"slide": slide}).scenes[0].slide
    assert outline(new) == [
        *((0, 0, "", "Head"), (0, 0, "", "one"), (1, 1, "•", "two"), (1, 2, "•", "three"), (2, 2, "", "four")),
        *((3, 3, "•", "five"), (4, 1, "1.", "six $a$ or $ b $"), (5, 0, "", "formula"), (5, 0, "", "table")),
        *((5, 3, "", "seven"), (6, 0, "", "picture"), (7, 0, "", ". . ."), (8, 0, "", "::: eight"), (9, 0, "", "rule")),
        *((10, 0, "", "code"), (11, 0, "", "nine stays")),
    ]
    assert formulas(new) == [("a", True), ("a\n=b", False), ("|w|", True)] and picture_names(new) == ["my cat.png"]
    assert blocks(new)[7].label == "13.1" and blocks(new)[-2].source == "x = 1\n\n  y"


def test_what_format_2_showed_as_it_was_typed_becomes_what_was_meant(tmp_path):
    align = "\\begin{align}\na &= b\n\\end{align}"
    slide = f"1. \\(a\\)\n1. $ b^2 $\n\nk | n\n--|--\n1 | 2\n\nc\n\\[\nd\n\\]\n{align}"
    new = of_format_2(tmp_path, {"slide": slide}).scenes[0].slide
    assert outline(new)[:4] == [(0, 1, "1.", "$a$"), (1, 1, "2.", "$b^2$"), (2, 0, "", "table"), (3, 0, "", "c")]
    assert formulas(new)[2:] == [("d", False), (align, False)]


def test_the_words_of_format_2_stay_plain_and_keep_their_translations(tmp_path):
    title, book = r"*a* [b](https://c) `d` \(e\) $f_*$", {"a\nb": "一\n二", "a\nb ": "三\n四"}
    scenes = [{"title": title, "notes": "a\n  b", "slide": slide} for slide in book]
    lesson = of_format_2(tmp_path, *scenes, translations={"zh": book | {title: "**甲**"}})
    first = lesson.scenes[0]
    assert as_plain(first.title) == title and as_plain(lesson.in_language(first.title, "zh")) == "**甲**"
    assert as_plain(first.notes) == "a\n  b"
    assert [outline(lesson.slide_of(scene, "zh"))[1] for scene in lesson.scenes] == [(1, 0, "", "二"), (1, 0, "", "四")]


def test_title_pages_are_read_and_written(tmp_path):
    (tmp_path / "a.md").write_text("# One\n\n# Two {.title}\n\nBy me\n\n## Three\n\nWords\n")
    lesson = load_lesson(tmp_path / "a.md")
    assert [(scene.title_page, scene.is_only_slide) for scene in lesson.scenes] == [(True, True)] * 2 + [(False, True)]
    save_lesson(Lesson((*lesson.scenes, Scene(title="An empty canvas"))), tmp_path / "b.md")
    assert [scene.title_page for scene in load_lesson(tmp_path / "b.md").scenes] == [True, True, False, False]
    assert "sslviz" not in (tmp_path / "b.md").read_text()


def figure(content, attributes=""):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:i="urn:editor"'
    return f'<svg {names} viewBox="0 0 40 20" {attributes}>{content}</svg>'.encode()


def test_a_figure_keeps_only_what_it_draws():
    content = """<!-- secret --><?secret?><title>secret</title><metadata>secret</metadata><i:view file="secret"/>
    <script>secret()</script><foreignObject>secret</foreignObject><set attributeName="href" to="secret"/>
    <style>@import "secret"; a {fill: red} /* secret */ b {fill: URL(secret)} rect {fill: url(#paint)}</style>
    <a xlink:href="secret"><rect id="r" width="9" onClick="secret()" data-by="secret" style="fill: url( 'secret')"/></a>
    <use xlink:href="#r"/><use href="secret.svg#r"/><image href="secret.png"/><text fill="\\75rl(secret)">Hi</text>"""
    kept = Scene(images={"a": figure(content, 'onload="secret()" i:name="secret"')}).images["a"]
    assert b"secret" not in kept and all(
        drawn in kept for drawn in (b'href="#r"', b"url(#paint)", b">Hi<", b'width="9"')
    )
    assert Scene(images={"a": kept}).images["a"] == kept


def test_a_photo_within_a_figure_loses_its_metadata():
    content = f'<image xlink:href="data:image/jpeg;base64,{base64.b64encode(photo()).decode()}"/>'
    (address,) = fromstring(Scene(images={"a": figure(content)}).images["a"])[0].attrib.values()
    assert_is_bare(base64.b64decode(address.partition(",")[2]))


@pytest.mark.parametrize("file", [b"<svg", b"<html/>", b'<!DOCTYPE s [<!ENTITY a SYSTEM "a.txt">]>' + figure("&a;")])
def test_what_is_no_figure_is_refused(file):
    with pytest.raises(InputError, match="SVG"):
        Scene(images={"a": file})
