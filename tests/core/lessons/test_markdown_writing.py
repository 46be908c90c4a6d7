"""Saving a lesson as Markdown loses nothing, and changes only what was edited."""

import difflib
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ssl_core.lessons.files import load_lesson, open_lesson, save_lesson, with_edits_from_window
from ssl_core.lessons.merging import merged
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.editing import with_words
from ssl_core.scenes.scene import Feature, Lesson, Question, Scene, Sentence, Setup
from ssl_core.scenes.scene_file import lesson_as_json
from ssl_core.text import InputError
from tests.core.lessons.test_markdown import WEEK, block, opened, png

LINES = ["Words", "半监督", "", "", "# Big", "## Two", "### Three", "---", "===", "::: notes", ":::", ":::: columns"]
LINES += [
    "```",
    "```sslviz",
    "source: moons",
    "$$",
    "$x$",
    "- item",
    "    code",
    "<!-- c -->",
    "<!--",
    "a: b #c",
    "- [x] box",
    "[ ] b",
    "1e3",
]
LINES += [
    "no",
    "null",
    "'",
    '"',
    "\\",
    "{.title}",
    "A {#id}",
    "End #",
    "\ttab",
    "a\rb",
    "\x00",
    "\x85\u2028",
    "😀",
    ". . .",
]
PICTURES = ["a.png", "figures/b.png", "../c.png", "/home/d.png", "e.txt", ".git/f.png"]


def words(rng):
    kind = rng.random()
    if kind < 0.6:
        return "" if kind < 0.2 else f"Plain words {rng.randrange(30)}"
    return "\n".join(rng.choices(LINES, k=rng.randint(1, 4))).rstrip(" ")


def any_scene(rng):
    size = rng.randint(2, 6)
    drawn = Scene(np.array([[rng.gauss(0, 1) for _ in "xyz"] for _ in range(size)]), np.arange(size) % 3 - 1)
    drawn = replace(drawn, features=(Feature("a"), Feature("b, c"), Feature("1")), view=rng.choice([None, (2, 0)]))
    named = builtin(rng.choice(["moons", "sinc"]), 24, seed=rng.randrange(2))
    scene = rng.choice([Scene(), Scene(), drawn, replace(drawn, must_link=np.array([[0, 1]])), named])
    setups = [Setup(), Setup("tsvm", {"c_unlabeled": 1e-5}, True), Setup("harmonic", {"sigma": 2}, standardize=True)]
    setups += [Setup("label-propagation", {"alpha": 0.5, "sigma": "auto"}), Setup("gone", {"a,b": None, "c": "1"})]
    name = rng.choice(PICTURES)
    changes = {
        "setups": tuple(rng.choices(setups, k=rng.randint(1, 3))),
        "title": words(rng),
        "notes": words(rng),
        "slide": rng.choice([words(rng), f"![]({name})"]),
        "images": {name: png(rng.choice(["red", "blue"]))},
        "panes": tuple(rng.sample(["inside:hinge", "formula", "why", "inside"], 2)),
        "marks": {"edges": False},
        "shows_truth": True,
        "standardize": True,
        "stops": (0, rng.randrange(1, 9)),
        "unknown": {rng.choice(["mine", "seed", "only-view"]): {"a": [1, words(rng)]}},
    }
    scene = replace(scene, **{name: value for name, value in changes.items() if rng.random() < 0.5})
    runs = ["", "", "0123 abcd"]
    asked = [Question(n, words(rng), words(rng), rng.choice(runs), n % 2) for n in range(rng.randrange(3))]
    if asked and (count := rng.choice([0, 2, 2, 3, 6])):
        choices = tuple(rng.choice(["Yes", "No", "$k$", words(rng), words(rng)]) for _ in range(count))
        asked[0] = replace(asked[0], choices=choices, right=tuple(sorted(rng.sample(range(count), rng.randrange(3)))))
    said = (Sentence(n, words(rng), rng.choice(runs)) for n in range(rng.randrange(2)))
    return replace(scene, questions=tuple(asked), sentences=tuple(said))


def any_lesson(rng):
    scenes, used = tuple(any_scene(rng) for _ in range(rng.randint(1, 3))), ["Not on any page"]
    for scene in scenes:
        with_words(scene, lambda each: used.append(each) or each)
    title = words(rng)
    book = {each: words(rng) for each in [title, *used] if each.strip() and rng.random() < 0.6}
    return Lesson(
        scenes, title, words(rng), {rng.choice(["zh", "zh", "no such"]): book}, unknown={"author": words(rng)}
    )


def content(lesson):
    return json.loads(lesson_as_json(lesson, Path("a.json")))


def but_for_found_pictures(got, wanted):
    """A slide that names a picture which it lacks finds that of another page."""
    pairs = zip(got.scenes, wanted.scenes, strict=True)
    return replace(got, scenes=tuple(replace(a, images={n: a.images[n] for n in b.images}) for a, b in pairs))


@pytest.mark.parametrize("seed", [*range(25), 40, 83, 261, 392])
def test_any_lesson_comes_back_whole_and_so_does_any_edit_of_it(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "a.md"
    lesson = any_lesson(rng)
    save_lesson(lesson, path)
    assert content(but_for_found_pictures(load_lesson(path), lesson)) == content(lesson)
    text = path.read_bytes()
    save_lesson(load_lesson(path), path, path)
    assert path.read_bytes() == text

    other = any_scene(rng)
    names = rng.sample(["title", "notes", "slide", "setups", "questions", "sentences", "panes", "images"], 3)
    scenes = [replace(lesson.scenes[0], **{name: getattr(other, name) for name in names}), *lesson.scenes[1:], other]
    edited = replace(lesson, scenes=tuple(rng.sample(scenes, len(scenes))), title=words(rng))
    save_lesson(edited, path, path)
    assert content(but_for_found_pictures(load_lesson(path), edited)) == content(edited)


def diff(before, after):
    return [line for line in difflib.ndiff(before.splitlines(), after.splitlines()) if line[0] in "+-"]


def saved_after(folder, text, page, **changes):
    lesson, path = opened(folder, text).lesson, folder / "week.md"
    scene = lesson.scenes[page]
    scene = replace(scene, **{name: change(scene) if callable(change) else change for name, change in changes.items()})
    save_lesson(replace(lesson, scenes=(*lesson.scenes[:page], scene, *lesson.scenes[page + 1 :])), path, path)
    return path.read_bytes().decode()


@pytest.mark.parametrize(
    ("page", "changes", "lines"),
    [
        (0, {}, []),
        (0, {"notes": "Ask last."}, ["- Ask first.", "+ Ask last."]),
        (1, {"title": "Moons"}, ["- ## Two moons", "+ ## Moons"]),
        (1, {"stops": (0, 5)}, ["- stops: [1, 4]", "+ stops: [1, 6]"]),
        (1, {"panes": ("formula",)}, ["+ formula: true"]),
        (1, {"slide": "Look."}, ["+ Look.", "+ "]),
        (1, {"sentences": (Sentence(3, "Half the way."),)}, ["- Half way.", "+ Half the way."]),
        (1, {"sentences": (Sentence(2, "Half way."),)}, ["- ::: {.stop step=4}", "+ ::: {.stop step=3}"]),
        (1, {"questions": (Question(1, "Where next?", "Up."),)}, ["- Along the moon.", "+ Up."]),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_edit_changes_only_its_lines(tmp_path, page, changes, lines, line_end):
    text = WEEK.replace("\n", line_end)
    after = saved_after(tmp_path, text, page, **changes)
    assert sorted(diff(text, after)) == sorted(lines) and after.count(line_end) == after.count("\n")
    assert [file.name for file in tmp_path.iterdir()] == ["week.md"]


def test_a_parameter_changes_in_place_and_keeps_its_comment(tmp_path):
    text = block("source: moons", "set:", "  alpha: 0.9  # Slow.", "  n_neighbors: 6")
    setups = (Setup("label-propagation", {"alpha": 0.5, "n_neighbors": 6}),)
    assert diff(text, saved_after(tmp_path, text, 1, setups=setups)) == [
        "-   alpha: 0.9  # Slow.",
        "+   alpha: 0.5  # Slow.",
    ]


def test_a_word_changes_in_a_slide_that_a_block_parts(tmp_path):
    text = "# A\n\nOne\ntwo  \n\n\n```sslviz\nsource: moons\n```\n<!-- mine -->\nthree\nfour"
    after = saved_after(tmp_path, text, 0, slide=lambda scene: scene.slide.replace("three", "3"))
    assert after == text.replace("three", "3")


def test_a_block_with_a_mistake_outlives_edits_and_copies(tmp_path):
    text = block("source: [moons")
    assert saved_after(tmp_path, text, 1, title="2nd") == text.replace("Second", "2nd")
    save_lesson(load_lesson(tmp_path / "week.md"), tmp_path / "a.json")
    save_lesson(load_lesson(tmp_path / "a.json"), tmp_path / "b.md")
    assert "```sslviz\nsource: [moons\n```" in (tmp_path / "b.md").read_text()


def test_a_data_file_that_has_changed_is_still_the_source_after_joining(tmp_path):
    (data := tmp_path / "a.csv").write_text("x,y,class\n1.5,2.5,a\n3.5,4.5,b\n")
    before = opened(tmp_path, block("source: a.csv"))
    data.write_text(data.read_text() + "5.5,6.5,a\n")
    path = tmp_path / "week.md"
    joined = with_edits_from_window(replace(before.lesson, title="Mine"), path, before, open_lesson(path))
    assert (joined.title, len(joined.scenes[1])) == ("Mine", 3)


def test_the_note_on_units_names_a_line_that_works_in_the_block(tmp_path):
    (tmp_path / "a.csv").write_text("height,income,class\n1.5,20000.5,a\n1.9,45000.5,b\n1.7,31000.5,\n")
    even = opened(tmp_path, block("source: a.csv"))
    assert even.lesson.scenes[1].standardize and "'standardize: false'" in str(even.notes[-1])
    raw = opened(tmp_path, block("source: a.csv\nstandardize: false"))
    assert not raw.lesson.scenes[1].standardize and not any("standardize" in str(note) for note in raw.notes)


def test_moved_pages_take_their_lines_along(tmp_path):
    lesson, path = opened(tmp_path, "Before\n\nA\n===\n<!-- mine -->\n* x").lesson, tmp_path / "week.md"
    save_lesson(replace(lesson, scenes=lesson.scenes[::-1]), path, path)
    assert path.read_text() == "A\n===\n<!-- mine -->\n* x\n\n---\n\nBefore\n"


def test_drawn_points_go_beside_it_and_only_its_own_unused_files_go(tmp_path):
    text = block("source: moons")
    for shift in (1, 2):
        text = saved_after(tmp_path, text, 1, points=builtin("moons").points + shift)
        (file,) = (tmp_path / "week-files").iterdir()
        assert f"source: week-files/{file.name}" in text
    file.write_text(file.read_text() + " ")
    saved_after(tmp_path, text, 1, points=builtin("moons").points + 3)
    assert file.exists()


def test_no_file_beside_it_is_written_over(tmp_path):
    (tmp_path / "a.png").write_bytes(png("blue"))
    save_lesson(Lesson((Scene(slide="![](a.png)", images={"a.png": png()}),)), tmp_path / "week.md")
    assert (tmp_path / "a.png").read_bytes() == png("blue")
    assert load_lesson(tmp_path / "week.md").scenes[0].images == {"a.png": png()}


def test_a_save_that_fails_writes_nothing(tmp_path):
    (folder := tmp_path / "lesson").mkdir()
    drawn = Scene(np.eye(2))
    lesson = Lesson((drawn, replace(drawn, setups=(Setup("mine.py", folder=str(tmp_path)),))))
    with pytest.raises(InputError, match="Page 2.*outside the lesson's folder"):
        save_lesson(lesson, folder / "a.md")
    assert not list(folder.iterdir())


def test_a_copy_in_another_folder_takes_its_files_along(tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    (tmp_path / "a.csv").write_text("x,y,class\n1,2,a\n3,4,b\n")
    (tmp_path / "other").mkdir()
    lesson = opened(tmp_path, WEEK + block("source: a.csv") + "![](a.png)").lesson
    save_lesson(lesson, copy := tmp_path / "other" / "copy.md", tmp_path / "week.md")
    assert content(load_lesson(copy)) == content(lesson) and copy.read_text("utf-8").startswith(WEEK)
    assert not open_lesson(copy).notes


def test_json_has_a_line_for_each_entry_and_point(tmp_path):
    lesson = opened(tmp_path, WEEK).lesson
    moons = lesson.scenes[1]
    edited = replace(moons.with_points_moved(np.array([5]), np.ones(2)), title="Moons")
    before, after = (lesson_as_json(replace(lesson, scenes=(s,)), tmp_path).decode() for s in (moons, edited))
    assert len(lines := diff(before, after)) == 4 and max(map(len, lines)) < 60


def test_edits_join_unless_they_touch_the_same_line():
    assert merged("a\nb\nc", "A\nb\nc", "a\nB\nc\nd") == "A\nB\nc\nd"
    assert merged("a\nb", "A\nb", "A\nb") == "A\nb"
    assert merged("a\nb", "A\nb", "Z\nb") is None and merged("a", "a\nb", "a\nc") is None
