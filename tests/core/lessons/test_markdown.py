"""Reading a lesson that is written in Markdown."""

import argparse
import io
import re

import numpy as np
import pytest
from PIL import Image
from sslviz.cli.source import add_source_options
from sslviz.models.lessons import lesson_files

from ssl_core.lessons.block import SOURCE_OPTIONS
from ssl_core.lessons.files import load_lesson, open_lesson, prepare_saving, save_lesson
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Question, Scene, Setup
from ssl_core.text import InputError

WEEK = """\
---
title: Week nine
title-zh: 第九周
author: A. Lecturer
date: 2026-03-02
---

# Why it helps

Keep the margin $1 / \\|w\\|$ wide.

::: notes
Ask first.
:::

::: {lang=zh}
## 为什么有用

让间隔宽一些。
:::

## Two moons

```sslviz
source: moons
seed: 3   # The gap is clear with this one.
algorithm: label-propagation
set: {n_neighbors: 6}
stops: [1, 4]
```

::: {.question step=2}
Where next?

::: answer
Along the moon.
:::
:::

::: {.question lang=zh}
下一步去哪？
:::

::: {.stop step=4}
Half way.
:::
"""


def png(color="red"):
    Image.new("RGB", (4, 3), color).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def opened(folder, text):
    (folder / "week.md").write_bytes(text.encode())
    return open_lesson(folder / "week.md")


def block(*lines):
    return "\n".join(["# First", "", "Words.", "", "## Second", "", "```sslviz", *lines, "```", "", "## Third", ""])


@pytest.mark.parametrize("text", [WEEK, "\ufeff" + WEEK.replace("\n", "\r\n")])
def test_every_piece_reaches_its_place(tmp_path, text):
    lesson, notes, *_ = opened(tmp_path, text)
    first, second = lesson.scenes
    assert (notes, lesson.title, lesson.unknown) == ([], "Week nine", {"author": "A. Lecturer", "date": "2026-03-02"})
    assert (first.title, first.slide, first.notes) == (
        "Why it helps",
        r"Keep the margin $1 / \|w\|$ wide.",
        "Ask first.",
    )
    assert np.array_equal(second.points, builtin("moons", seed=3).points) and second.slide == ""
    assert second.setups == (Setup("label-propagation", {"n_neighbors": 6}),)
    assert second.fitting_questions == (Question(1, "Where next?", "Along the moon.", second.run_key),)
    assert (second.fitting_stops, second.fitting_sentences) == ((0, 3), {3: "Half way."})
    assert lesson.translations["zh"] == {
        "Week nine": "第九周",
        "Why it helps": "为什么有用",
        first.slide: "让间隔宽一些。",
        "Where next?": "下一步去哪？",
    }


def test_rewording_keeps_the_translation_and_equal_words_keep_their_own(tmp_path):
    lesson = opened(tmp_path, "# A\n::: {lang=zh}\n# 甲\n:::\n# A\n::: {lang=zh}\n# 乙\n:::\n# A\n").lesson
    assert [lesson.in_language(scene.title, "zh").strip() for scene in lesson.scenes] == ["甲", "乙", "A"]
    lesson = opened(tmp_path, WEEK.replace("Why it helps", "Why")).lesson
    assert lesson.in_language("Why", "zh") == "为什么有用"


@pytest.mark.parametrize(
    ("text", "pages"),
    [
        ("", [("", "")]),
        ("Before\n\n# A\n### Small\nx\n\n---\n\ny\n", [("", "Before"), ("A", "### Small\nx"), ("", "y")]),
        ("# A\n\n---\n\n## B {#b}\n\n---\n", [("A", ""), ("B", "")]),
        ("A\n===\nx\n\nB\n---\n", [("A", "x"), ("B", "")]),
        ("---\n# A\nx\n\n---\ny", [("A", "x"), ("", "y")]),
        ("# A\n```python\n# no page\n::: notes\n```", [("A", "```python\n# no page\n::: notes\n```")]),
        ("# A\n$$\na\n=\nb\n$$", [("A", "$$\na\n=\nb\n$$")]),
        ("# A\n> # Quoted", [("A", "> # Quoted")]),
        ("# A\n::: column\n## In\n::: notes\nn\n:::\n:::", [("A", "::: column\n## In\n\n:::")]),
        ("<!-- mine -->\n# A\nx\n\n<!--\n# Not this year\n-->\n\ny", [("A", "x\n\ny")]),
        ("# The set {a, b}", [("The set {a, b}", "")]),
    ],
)
def test_where_pages_start(tmp_path, text, pages):
    lesson, notes, *_ = opened(tmp_path, text)
    assert [(scene.title, scene.slide) for scene in lesson.scenes] == pages and not notes


def test_the_keys_mean_what_the_options_mean(tmp_path):
    (tmp_path / "my data.csv").write_text(
        "a,b,c,kind\n" + "".join(f"{i / 7},{i % 3}.5,{i % 5}.5,{'uv'[i % 2]}\n" for i in range(12))
    )
    lines = ["source: my data.csv", "label-column: kind", "labeled: 2", "view: c,a", "only_view: true", "truth: true"]
    lines += ["algorithm: [supervised, tsvm, 'harmonic:sigma=2']", "set: [c_unlabeled=1e-2]", "inside: hinge"]
    scene = opened(tmp_path, block(*lines, "formula: true")).lesson.scenes[1]
    assert (scene.view, scene.only_view, scene.shows_truth, scene.is_labeled.sum()) == ((2, 0), True, True, 4)
    tsvm = {"c_unlabeled": 0.01}
    assert scene.setups == (Setup("tsvm", tsvm, supervised=True), Setup("tsvm", tsvm), Setup("harmonic", {"sigma": 2}))
    assert scene.panes == ("inside:hinge", "formula")


def test_each_option_of_a_source_is_a_key():
    add_source_options(parser := argparse.ArgumentParser())
    assert {"source", *vars(parser.parse_args([]))} == set(SOURCE_OPTIONS)


def test_a_folder_of_pictures_and_a_graph_are_sources(tmp_path):
    for number, color in enumerate(["red", "blue", "green", "white"]):
        (folder := tmp_path / "photos" / "ab"[number % 2]).mkdir(parents=True, exist_ok=True)
        (folder / f"{color}.png").write_bytes(png(color))
    (tmp_path / "a.edges").write_text("0 1\n1 2 0.5\n")
    text = block("source: photos") + block("source: moons", "edges: a.edges")
    lesson = opened(tmp_path, text).lesson
    save_lesson(lesson, tmp_path / "copy.md")
    for each in (lesson, load_lesson(tmp_path / "copy.md")):
        assert (len(each.scenes[1]), each.scenes[4].setups[0].algorithm) == (4, "gcn")
        colors = [Image.open(io.BytesIO(data)).convert("RGB").getpixel((0, 0)) for data in each.scenes[1].thumbnails]
        green, red, blue, white = (0, 128, 0), (255, 0, 0), (0, 0, 255), (255, 255, 255)
        assert np.abs(np.subtract(colors, [green, red, blue, white])).max() <= 3  # They may be JPEGs.
        edges = each.scenes[4].edges
        assert (edges.pairs.tolist(), edges.weights.tolist()) == ([[0, 1], [1, 2]], [1, 0.5])


def test_a_saved_scene_brings_its_questions_but_only_for_its_own_run(tmp_path):
    saved = Scene(np.eye(2), np.arange(2), title="Saved", questions=(Question(0, "Why?"),))
    save_lesson(Lesson((saved,)), tmp_path / "a.json")
    own, other = (opened(tmp_path, block("source: a.json", more)).lesson.scenes[1] for more in ("", "algorithm: lds"))
    assert (own.title, len(own.fitting_questions), len(other.stale_questions)) == ("Second", 1, 1)


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        (["source: moon"], 8, "Did you mean 'moons'"),
        (["source: moons", "sead: 3"], 9, "Did you mean 'seed'"),
        (["source: moons", "seed: three"], 9, "'seed' must be a whole number"),
        (["source: iris", "noise: 1"], 9, "is for generated data"),
        (["source: moons", "algorithm: tsmv"], 9, "no algorithm 'tsmv'. Did you mean 'tsvm'?"),
        (["source: moons", "set: {neighbours: 1}"], 9, "no parameter 'neighbours'"),
        (["source: moons", "set: {alpha: 7}"], 9, "alpha must be"),
        (["source: moons", "inside: hinge"], 9, "no inside view 'hinge'"),
        (["source: moons", "stops: [0]"], 9, "counted from 1"),
        (["source: moons", "set: {alpha: 0.5"], 9, "not valid YAML"),
        (["source: moons", "source: xor"], 9, "only once"),
        (["source: moons", "marks: 3"], 9, "'marks' is not valid"),
        (["algorithm: tsvm"], 7, "has no points"),
        (["source: moons", "alpha: 0.3"], 9, "parameters under 'set'"),
        (["source: moons", "title: Week 9: graphs"], 9, "quotes around a value that holds a colon"),
        (["source: moons", 'title: "$\\sigma$"'], 9, "single quotes"),
        (["moons"], 8, "a colon"),
        (["source: gone.csv"], 8, "There is no file gone.csv"),
        (["source: week.md"], 8, "cannot be a lesson in Markdown"),
        (["source: !!python/name:os.getcwd ''"], 8, "needs quotes"),
        (["a: &a [1]", "b: [*a, *a]"], 8, "needs quotes"),
        (["set: " + "[" * 2000], 8, "nested too deeply"),
        (['source: "\\ud800"'], 8, "half of a character"),
        (["source: https://example.org/a.csv"], 8, "on the network"),
    ],
)
def test_a_mistake_names_its_line_and_the_other_pages_show(tmp_path, lines, line, words):
    lesson, (note,), (page,), *_ = opened(tmp_path, block(*lines))
    assert str(note).startswith(f"week.md:{line}: ") and words in str(note) and page == 1
    assert [scene.title for scene in lesson.scenes] == ["First", "Second", "Third"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("# A\n\n::: notes\nSecret\n\n# B\n", 3),
        ("# A\n\n::: answer\nSecret\n:::\n# B\n", 3),
        ("# A\n\n::: {.question step=x}\nSecret\n:::\n# B\n", 3),
        ("---\nauthor: me\ntitle: a: b\n---\n# A\n# B\n", 3),
        ("# A\n\n![](gone.png)\n# B\n", 3),
        ("# A\n\n![](my figure.png)\n\n`![](in code.png)`\n# B\n", 3),
        ("# A\n\n::: note\nSecret\n:::\n# B\n", 3),
        ("# A\n\n::: {.Notes}\nSecret\n:::\n# B\n", 3),
        ("# A\n::: question\nWhy?\n:::\n::: anwser\nSecret\n:::\n# B\n", 5),
        ('---\nauthor: me\nmacros: "\\newcommand{\\bx}{x}"\n---\n# A\n# B\n', 3),
        ("---\nauthor: me\nmacros:\n  bx: x\n---\n# A\n# B\n", 3),
    ],
)
def test_mistakes_outside_a_block(tmp_path, text, line):
    lesson, (note,), *_ = opened(tmp_path, text)
    assert str(note).startswith(f"week.md:{line}: ")
    assert [scene.title for scene in lesson.scenes] == ["A", "B"] and "Secret" not in lesson.scenes[0].slide


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("[A *survey*][Zhu], [zhu][] and [zhu].", "[A *survey*](@), [zhu](@) and [zhu](@)."),
        ("[zhu]\n\n[zhu]: https://own.example", "[zhu](https://own.example)\n\n[zhu]: https://own.example"),
        ("`[zhu]` $a[zhu]$ \\[zhu] [zhu](https://b.example) [zhu][other] [local] [0, 1]", None),
    ],
)
def test_a_link_definition_holds_on_every_page(tmp_path, written, shown):
    address = "https://example.org/zhu"
    lesson = opened(tmp_path, f"# A\n\n{written}\n\n# B\n\n[zhu]: {address}\n[local]: file:///a\n").lesson
    assert lesson.in_language(lesson.scenes[0].slide, "en") == (shown or written).replace("@", address)


@pytest.mark.parametrize("way", ["..", "absolute", "link"])
def test_nothing_outside_the_folder_is_read(tmp_path, way):
    (folder := tmp_path / "lesson").mkdir()
    (tmp_path / "a.png").write_bytes(png())
    (tmp_path / "a.csv").write_text("x,y,class\n1,2,a\n3,4,b\n")
    if way == "link":
        try:
            (folder / "link").symlink_to(tmp_path, target_is_directory=True)
        except OSError:
            pytest.skip("This system makes no links.")
    up = tmp_path.as_posix() if way == "absolute" else way
    blocks = [f"source: {up}/a.csv", f"source: moons\nlinks: {up}/a.csv", f"source: moons\nalgorithm: {up}/a.py"]
    blocks += [f"source: {up}/", "source: ." if way == "link" else f"source: moons\nedges: {up}/a.csv"]
    text = f"![]({up}/a.png)\n" + "".join(f"# Page\n```sslviz\n{lines}\n```\n" for lines in blocks)
    lesson, notes, *_ = opened(folder, text)
    assert len(notes) == 6 and all("outside the lesson's folder" in str(note) for note in notes)
    assert not any(len(scene) or scene.images for scene in lesson.scenes)


def test_a_python_file_is_named_and_not_run(tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    lesson, notes, *_ = opened(tmp_path, block("source: moons", "algorithm: mine.py", "set: {k: 2}"))
    (setup,) = lesson.scenes[1].setups
    assert setup.needs_trust and setup.params == {"k": 2} and not notes and not (tmp_path / "ran").exists()


def test_pictures_are_read_from_below_the_folder(tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures" / "a b.png").write_bytes(png())
    (tmp_path / "c.png").write_text("Words")
    lesson, (note,), *_ = opened(tmp_path, "![](figures/a%20b.png)\n\n![](c.png)")
    assert list(lesson.scenes[0].images.values()) == [png()] and str(note).startswith("week.md:3: c.png is not a")


def test_another_encoding_is_named_with_its_line(tmp_path):
    (tmp_path / "a.md").write_bytes("# A\n\n半监督".encode("gbk"))
    with pytest.raises(InputError, match=re.escape("a.md:3 is not UTF-8")):
        load_lesson(tmp_path / "a.md")


@pytest.mark.parametrize("path", lesson_files().values(), ids=list(lesson_files()))
def test_a_shipped_lesson_has_no_mistake_and_needs_no_run_key(path):
    lesson, notes, _, _, text, _ = open_lesson(path)
    assert not notes and "run=" not in text and "stops-run" not in text
    assert prepare_saving(lesson, path, path).content == text.encode()
