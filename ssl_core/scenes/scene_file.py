"""Scenes and lessons as versioned JSON. docs/scene-format.md describes it.

A new entry is a field of its class and one row in its table here. Older versions are read by the same tables, since
each version only adds entries, and then go through `migrations`.
"""

import base64
import json
import math
import os
import re
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.scenes.files import replacing
from ssl_core.scenes.graph_and_picture_entries import EDGES, NAMES, THUMBNAILS
from ssl_core.scenes.json_entries import (
    REQUIRED,
    SWITCH,
    TEXT,
    WHOLE_NUMBER,
    Entries,
    Invalid,
    Kind,
    Reading,
    plain,
    read_entries,
    record,
    require,
    several,
    unless_empty,
    write_entries,
)
from ssl_core.scenes.migrations import migrated
from ssl_core.scenes.picture_files import without_metadata
from ssl_core.scenes.scene import (
    MOST_CHOICES,
    MOST_CLASSES,
    MOST_POINTS,
    MOST_SETUPS,
    PANES,
    Feature,
    Lesson,
    Projection,
    Question,
    Scene,
    Sentence,
    Setup,
)
from ssl_core.scenes.sparse_entries import TEXTS, sparse_from_json, sparse_to_json
from ssl_core.scenes.svg_files import is_svg
from ssl_core.scenes.target import Target
from ssl_core.text import InputError, Text

VERSION = 3
_SCENE_FORMAT, _LESSON_FORMAT = "sslviz-scene", "sslviz-lesson"
_LARGEST = 1e300
"""Past this, the distance between two places may not be a number."""
_MOST_NOTES = 8
_MOST_INDENTS = 8


def save_lesson(lesson: Lesson, path: Path) -> None:
    content = lesson_as_json(lesson, path)
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def lesson_as_json(lesson: Lesson, path: Path) -> bytes:
    """What the file at `path` is to hold. A lone scene without a lesson title is saved as a scene file."""
    lesson = _with_folders(lesson, lambda folder: _seen_from(path.absolute().parent.resolve(), folder))
    has_more = lesson.title or lesson.summary or lesson.translations or lesson.macros or lesson.unknown
    if len(lesson.scenes) == 1 and not has_more:
        head, entries = {"format": _SCENE_FORMAT, "version": VERSION}, write_entries(lesson.scenes[0], SCENE)
    else:
        head, entries = {"format": _LESSON_FORMAT, "version": VERSION}, write_entries(lesson, LESSON)
    return _laid_out(head | entries | head)  # The head comes first, and no unknown entry takes its place.


def entries_as_json(entries: dict[str, Any]) -> bytes:
    """A scene file that holds only these."""
    head = {"format": _SCENE_FORMAT, "version": VERSION}
    return _laid_out(head | entries | head)


def _laid_out(content: dict[str, Any]) -> bytes:
    return (_in_lines(content, "") + "\n").encode(errors="backslashreplace")


def _in_lines(value: Any, indent: str) -> str:
    """A line for each entry and for each point, so that a diff shows what has changed."""
    inner, first = indent + " ", value[0] if isinstance(value, list) and value else None
    if isinstance(value, dict) and value and len(indent) < _MOST_INDENTS:
        members = (f"{inner}{json.dumps(key, ensure_ascii=False)}: {_in_lines(value[key], inner)}" for key in value)
        return "{\n" + ",\n".join(members) + f"\n{indent}}}"
    if isinstance(first, dict):
        return "[\n" + ",\n".join(inner + _in_lines(item, inner) for item in value) + f"\n{indent}]"
    text = json.dumps(value, ensure_ascii=False)
    if isinstance(first, list) and '"' not in text:
        return f"[\n{inner}" + text[1:-1].replace("], [", f"],\n{inner}[") + f"\n{indent}]"
    return text


def load_lesson(path: Path) -> Lesson:
    return read_lesson(path)[0]


def read_lesson(path: Path) -> tuple[Lesson, list[Text]]:
    """The lesson, and notes for the user on what was ignored."""
    return parse_lesson(path.read_bytes(), path)


def parse_lesson(data: bytes, path: Path) -> tuple[Lesson, list[Text]]:
    try:
        content = json.loads(data, object_hook=_with_whole_characters)
    except (ValueError, RecursionError) as error:
        why = error.text if isinstance(error, InputError) else str(error)
        raise InputError("{file} is not valid JSON: {why}.", file=path.name, why=why) from None
    return lesson_from_json(content, path)


def lesson_from_json(content: Any, path: Path) -> tuple[Lesson, list[Text]]:
    """As `read_lesson`, for what was parsed of the file at `path`. An array may stand for a list of numbers."""
    file_format = content.pop("format", None) if isinstance(content, dict) else None
    if file_format not in (_SCENE_FORMAT, _LESSON_FORMAT):
        raise InputError("{file} is not an sslviz scene or lesson.", file=path.name)
    notes: list[Text] = []
    try:
        version = read_entries({"version": content.pop("version", None)}, _HEAD, notes)["version"]
        if version > VERSION:
            raise InputError("It was saved by a newer sslviz. Update sslviz to open it.")
        if file_format == _SCENE_FORMAT:
            lesson = Lesson((Scene(**read_entries(content, SCENE, notes)),))
        else:
            lesson = Lesson(**read_entries(content, LESSON, notes))
    except InputError as error:
        # A misspelt key is often the cause.
        why = Text("{why} {note}", why=error.text, note=notes[-1]) if notes else error.text
        raise InputError("Cannot open {file}. {why}", file=path.name, why=why) from None
    lesson = _with_folders(lesson, lambda folder: os.path.normpath(path.absolute().parent.resolve() / folder))
    return migrated(lesson, version), notes[:_MOST_NOTES]


def _with_folders(lesson: Lesson, moved: Callable[[str], str]) -> Lesson:
    """A file names a Python file's folder from its own, so that the two can be handed on together."""

    def relocated(scene: Scene) -> Scene:
        setups = tuple(replace(setup, folder=moved(setup.folder)) if setup.is_file else setup for setup in scene.setups)
        return scene if setups == scene.setups else replace(scene, setups=setups)

    return replace(lesson, scenes=tuple(map(relocated, lesson.scenes)))


def _seen_from(start: Path, folder: str) -> str:
    try:
        return Path(os.path.relpath(folder or start, start)).as_posix()
    except ValueError:  # They are on different drives.
        return folder


def _with_whole_characters(members: dict[str, Any]) -> dict[str, Any]:
    """JSON can spell half of a surrogate pair, which can be neither shown nor saved."""
    for key, value in members.items():
        for words in (key, *(value if type(value) is list else [value])):
            if type(words) is str and (half := re.search("[\ud800-\udfff]", words)):
                raise InputError(
                    "the entry {name} holds {code}, which is half of a character; remove or complete it",
                    name=ascii(key),
                    code=ascii(half[0]),
                )
    return members


def _numbers(values: Any, *row_shape: int) -> Floats:
    require(isinstance(values, list | np.ndarray))
    try:
        table = np.asarray(values, dtype=float) if len(values) else np.empty((0, *row_shape))
    except (ValueError, TypeError, OverflowError):
        raise Invalid from None
    require(table.shape == (len(values), *row_shape) and (np.abs(table) <= _LARGEST).all())
    return table


def _are_indexes(values: Floats, count: int) -> bool:
    return bool(((values == values.round()) & (values >= 0) & (values < count)).all())


def _points(rows: Any, scene: Reading) -> Floats:
    if type(rows) is dict:
        return sparse_from_json(rows, scene)
    features = scene.values["features"]
    points = _numbers(rows, len(features))
    require(len(points) <= MOST_POINTS)
    for column, feature in zip(points.T, features, strict=True):
        if feature.categories and not _are_indexes(column, len(feature.categories)):
            raise InputError("In 'points', the column '{name}' must hold indexes of its categories.", name=feature.name)
    return points


def _class_column(codes: Any, scene: Reading) -> Ints:
    require(type(codes) is list and len(codes) in (0, scene.values["points"].shape[0]))
    known = [code for code in codes if code is not None]
    if known and not scene.values["classes"]:
        raise InputError("""Its entry 'classes' is missing. Name the classes, as in "classes": ["A", "B"].""")
    require(all(type(code) is int and 0 <= code < len(scene.values["classes"]) for code in known))
    return np.array([-1 if code is None else code for code in codes], dtype=int)


def _class_column_to_json(codes: Ints) -> list[int | None]:
    return [None if code < 0 else code for code in codes.tolist()] if (codes >= 0).any() else []


def _links(rows: Any, scene: Reading) -> Ints:
    pairs = _numbers(rows, 2)
    require(_are_indexes(pairs, scene.values["points"].shape[0]))
    return pairs.astype(int)


def _index_into(entry: str, expected: Text) -> Kind:
    def read(index: Any, scene: Reading) -> Any:
        require(type(index) is int and 0 <= index < np.shape(scene.values[entry])[0])
        return index

    return Kind(expected, read)


def _projection(value: Any, scene: Reading) -> Projection:
    held = Projection(**read_entries(value, _PROJECTION, scene.notes))
    width = sum(len(feature.categories or [0]) for feature in scene.values["features"])
    require(len(held.center) == len(held.scale) == len(held.axes) == width and len(held.offset) == 2)
    require((held.scale > 0).all() and (np.abs(held.axes) <= 2).all())
    return held


def _images(files: Any, scene: Reading) -> dict[str, bytes]:
    require(type(files) is dict)
    try:
        images = {name: base64.b64decode(data, validate=True) for name, data in files.items()}
        images |= {name: without_metadata(data) for name, data in images.items() if is_svg(data)}
    except (ValueError, TypeError, InputError):
        raise Invalid from None
    require(all(data.startswith((b"\x89PNG", b"\xff\xd8", b"<svg")) for data in images.values()))
    return images


def _picture(shape: Any, scene: Reading) -> tuple[int, ...]:
    features = scene.values["features"]
    require(type(shape) is list and len(shape) == 2 and all(type(side) is int and side > 0 for side in shape))
    require(shape[0] * shape[1] == len(features) and not any(feature.categories for feature in features))
    require(isinstance(scene.values["points"], np.ndarray))
    return tuple(shape)


def _layout(rows: Any, scene: Reading) -> Floats:
    places = _numbers(rows, 2)
    require(len(places) == scene.values["points"].shape[0])
    return places


def _value_column(values: Any, _: Reading) -> Floats:
    require(type(values) is list and all(value is None or type(value) in (int, float) for value in values))
    _numbers([value for value in values if value is not None])
    return np.array(values, dtype=float)


def _value_column_to_json(values: Floats) -> list[float | None]:
    return [] if np.isnan(values).all() else [None if math.isnan(value) else value for value in values.tolist()]


def _number(value: Any, _: Reading) -> float:
    require(type(value) in (int, float) and abs(value) <= _LARGEST)
    return float(value)


def _target(content: Any, scene: Reading) -> Target:
    entries, points = read_entries(content, _TARGET, scene.notes), scene.values["points"]
    if any((scene.values[name] >= 0).any() for name in ("labels", "truth", "answers")):
        raise InputError("A scene has class labels or a numeric 'target', and this one has both.")
    values, truth = (entries[n] if len(entries[n]) else np.full(points.shape[0], np.nan) for n in ("values", "truth"))
    require(len(values) == len(truth) == points.shape[0])
    target = replace(Target.framed(entries["name"], values, truth), unknown=entries["unknown"])
    return target if entries["floor"] is None else replace(target, floor=entries["floor"])


def _are_settings(params: dict[str, Any]) -> bool:
    def is_setting(value: Any) -> bool:
        return abs(value) <= sys.float_info.max if isinstance(value, int | float) else isinstance(value, str | None)

    return all(map(is_setting, params.values()))


def _choices(values: Any, reading: Reading) -> tuple[str, ...]:
    choices: tuple[str, ...] = several(TEXT).read(values, reading)
    require(not choices or (2 <= len(choices) <= MOST_CHOICES and not reading.values["points"]))
    return choices


def _right_choices(values: Any, reading: Reading) -> tuple[int, ...]:
    right = several(_COUNT).read(values, reading)
    require(len(set(right)) == len(right) and all(number < len(reading.values["choices"]) for number in right))
    return tuple(sorted(right))


def _are_wordbooks(books: dict[str, Any]) -> bool:
    return all(type(book) is dict and all(type(words) is str for words in book.values()) for book in books.values())


_LIST = np.ndarray.tolist
_NUMBERS = Kind(Text("a list of numbers"), lambda values, _: _numbers(values), _LIST)
_PLACES = Kind(Text("a list of [x, y], with numbers between −1e300 and 1e300"), lambda v, _: _numbers(v, 2), _LIST)
_POINTS = Kind(
    Text("a list of up to {n} rows, each with one number between −1e300 and 1e300 per feature", n=MOST_POINTS),
    _points,
    lambda points: points.tolist() if isinstance(points, np.ndarray) else sparse_to_json(points),
)
_CLASS_COLUMN = Kind(
    Text("a list with one item per point: its class's place in 'classes', from 0, or null (not -1) for no class"),
    _class_column,
    _class_column_to_json,
)
_LINKS = Kind(Text("a list of pairs of point numbers, counted from 0"), _links, _LIST)
_POINT_NUMBER = _index_into("points", Text("a point's number, counted from 0"))
_COLUMN_NUMBER = _index_into("features", Text("a column's number, counted from 0"))
_VIEW = several(_COLUMN_NUMBER, Text("two column numbers, counted from 0, or null"), lambda view: len(view) in (0, 2))
_CLASSES = several(
    TEXT,
    Text("a list of up to {n} different names in quotes", n=MOST_CLASSES),
    lambda names: len(set(names)) == len(names) <= MOST_CLASSES,
)
_PANES = several(
    TEXT,
    Text("a list of some of {names}, in quotes", names=PANES),
    lambda names: all(name in PANES or name.startswith("inside:") for name in names),
)
_MARKS = plain(
    dict, Text("an object of names with true or false"), lambda marks: all(type(on) is bool for on in marks.values())
)
_PARAMS = plain(dict, Text("an object of names with words, true, false, null or numbers below 1e308"), _are_settings)

_IMAGES = Kind(
    Text("an object of names with PNG, JPEG or SVG files in base64"),
    _images,
    lambda images: {name: base64.b64encode(data).decode() for name, data in images.items()},
)
_COUNT = plain(int, Text("a whole number from 0"), lambda count: count >= 0)

_HEAD: Entries = {"version": (WHOLE_NUMBER, REQUIRED)}
_FEATURE: Entries = {"name": (TEXT, REQUIRED), "categories": (unless_empty(several(TEXT), None), None)}
_SETUP: Entries = {
    "algorithm": (TEXT, REQUIRED),
    "params": (_PARAMS, {}),
    "supervised": (SWITCH, False),
    "standardize": (SWITCH, False),
    "folder": (TEXT, ""),
}
_SETUPS = several(
    record(Setup, _SETUP),
    Text("a list of up to {n} objects, each with an 'algorithm'", n=MOST_SETUPS),
    lambda setups: len(setups) <= MOST_SETUPS,
)
_CHOICES = Kind(
    Text("a list of 2 to {n} texts in quotes, in a question with no 'points' to click", n=MOST_CHOICES), _choices, list
)
_QUESTION: Entries = {
    "step": (WHOLE_NUMBER, REQUIRED),
    "prompt": (TEXT, REQUIRED),
    "answer": (TEXT, ""),
    "run": (TEXT, ""),
    "points": (_COUNT, 0),
    "choices": (_CHOICES, []),
    "right": (Kind(Text("a list of different places in 'choices', counted from 0"), _right_choices, list), []),
}
_SENTENCE: Entries = {"step": (_COUNT, REQUIRED), "words": (TEXT, REQUIRED), "run": (TEXT, "")}
_PROJECTION: Entries = {
    "standardized": (SWITCH, REQUIRED),
    "kept": (plain(float, Text("a share between 0.0 and 1.0"), lambda share: 0 <= share <= 1), REQUIRED),
    "center": (_NUMBERS, REQUIRED),
    "scale": (_NUMBERS, REQUIRED),
    "axes": (_PLACES, REQUIRED),
    "offset": (_NUMBERS, REQUIRED),
}
_HELD = record(Projection, _PROJECTION)._replace(expected=Text("as sslviz saved it, or null"), read=_projection)
_VALUES = Kind(Text("a list with one item per point: a number, or null"), _value_column, _value_column_to_json)
_NUMBER = Kind(Text("a number"), _number)
_TARGET: Entries = {
    "name": (TEXT, "y"),
    "values": (_VALUES, []),
    "truth": (_VALUES, []),
    "floor": (_NUMBER, None),
}
_NUMERIC_TARGET = record(Target, _TARGET)._replace(
    expected=Text("an object whose 'values' and 'truth' have one item per point"), read=_target
)

# A row may consult the rows above it.
SCENE: Entries = {
    "title": (TEXT, ""),
    "notes": (TEXT, ""),
    "questions": (several(record(Question, _QUESTION)), []),
    "slide": (TEXT, ""),
    "images": (_IMAGES, {}),
    "title_page": (SWITCH, False),
    "stops": (several(_COUNT), []),
    "stops_run": (TEXT, ""),
    "sentences": (several(record(Sentence, _SENTENCE)), []),
    "setups": (unless_empty(_SETUPS, Scene().setups), []),
    "standardize": (SWITCH, False),
    "only_view": (SWITCH, False),
    "shows_truth": (SWITCH, False),
    "panes": (_PANES, []),
    "marks": (_MARKS, {}),
    "classes": (_CLASSES, []),
    "features": (unless_empty(several(record(Feature, _FEATURE)), Scene().features), []),
    "view": (unless_empty(_VIEW, None), None),
    "new_points": (_PLACES, []),
    "points": (_POINTS, REQUIRED),
    "labels": (_CLASS_COLUMN, []),
    "truth": (_CLASS_COLUMN, []),
    "answers": (_CLASS_COLUMN, []),
    "must_link": (_LINKS, []),
    "cannot_link": (_LINKS, []),
    "first_means": (several(_POINT_NUMBER), []),
    "projection": (_HELD, None),
    "picture": (
        Kind(Text("[height, width], whose product is the number of features, all numeric"), _picture, list),
        None,
    ),
    "layout": (Kind(Text("a list with one [x, y] per point, or null"), _layout, _LIST), None),
    "target": (_NUMERIC_TARGET, None),
    "edges": (EDGES, None),
    "names": (NAMES, []),
    "thumbnails": (THUMBNAILS, []),
    "texts": (TEXTS, []),
}
LESSON: Entries = {
    "title": (TEXT, ""),
    "summary": (TEXT, ""),
    "macros": (TEXT, ""),
    "translations": (plain(dict, Text("an object that gives each language its translations"), _are_wordbooks), {}),
    "scenes": (several(record(Scene, SCENE), Text("a list of one or more scenes"), bool), REQUIRED),
}
