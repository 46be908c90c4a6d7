"""From a scene to the options of its block: as few as give the scene, and as near as can be to those it had."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from ssl_core.lessons import block, setups
from ssl_core.lessons.block import OPTIONS, SOURCE_OPTIONS, BadOption, name_of
from ssl_core.lessons.folder import Folder
from ssl_core.lessons.settings import same
from ssl_core.scenes import builtin
from ssl_core.scenes.json_entries import Reading
from ssl_core.scenes.scene import PANES, Scene
from ssl_core.scenes.scene_file import SCENE, entries_as_json
from ssl_core.text import InputError

_IN_BLOCK = ("title", "notes", "slide", "questions", "sentences", "stops", "stops_run", "setups", "panes", "marks")
"""However long they are. So are all switches."""
_OF_POINTS = ("points", "labels", "truth", "answers", "features", "target")
"""These are never in the block, however short."""
_LONGEST_ENTRY = 200
_SEEDS_TRIED, _MOST_POINTS_TRIED = 12, 2000
_FIXED_SIZES = {"watermelon": 30, "iris": 150, "wine": 178, "digits": 1797, "breast-cancer": 569}
"""Most of these are slow to load, so their size is looked at first."""

Options = dict[str, Any]


def options_for(
    scene: Scene, written: Sequence[str], had: Options, known: Sequence[Options], folder: Folder
) -> Options:
    """`written` names the entries that stand outside the block. `known` are the blocks of the other pages."""
    wanted = block.entries_of(scene, folder)
    had = {key: value for key, value in had.items() if name_of(key) not in written}
    rest = {key: value for key, value in had.items() if name_of(key) not in SOURCE_OPTIONS}
    for source in _sources(scene, wanted, [had, *known], folder):
        start = had if source == _source_in(had) else source | rest
        with suppress(BadOption):
            if (options := _mended(start, wanted, written, folder)) is not None:
                return options
    block.scene_of(wanted, folder)  # It names the cause, if that is a Python file in another folder.
    raise InputError("Markdown cannot hold this page. Save the lesson as .json.")


def _source_in(options: Options) -> Options:
    return {key: value for key, value in options.items() if name_of(key) in SOURCE_OPTIONS}


def _sources(scene: Scene, wanted: Options, known: Sequence[Options], folder: Folder) -> Iterator[Options]:
    """What may give the scene's points. A new file comes last."""
    yield from map(_source_in, known)
    yield from _named(scene) if len(scene) else [{}]
    for left_out in (("view",), ()):
        data = {
            name: value
            for name, value in wanted.items()
            if name not in (*_IN_BLOCK, *left_out) and not (name in SCENE and type(value) is bool)
            if name not in SCENE or name == "points" or not same(value, SCENE[name][1])
        }
        yield {"source": folder.add("points", entries_as_json(data), ".json")}


def _named(scene: Scene) -> Iterator[Options]:
    labeled = int(scene.is_labeled.sum()) // max(len(scene.classes), 1)
    for name, seed in product(builtin.TITLES, range(_SEEDS_TRIED) if len(scene) <= _MOST_POINTS_TRIED else [0]):
        size = builtin.GENERATED[name].points if name in builtin.GENERATED else None
        if size is None and (seed or len(scene) != _FIXED_SIZES.get(name)):
            continue
        points = None if size in (None, len(scene)) else len(scene)
        with suppress(InputError):
            if np.array_equal(builtin.builtin(name, points, seed=seed).points, scene.points):
                source = {"source": name} | ({"points": points} if points else {}) | ({"seed": seed} if seed else {})
                yield from (source, source | {"labeled": labeled})


def _differing(options: Options, wanted: Options, written: Sequence[str], folder: Folder) -> list[str]:
    got = block.resolve(options, folder).entries
    if got["points"] != wanted["points"]:
        return ["points"]
    got = block.entries_of(block.scene_of(got, folder), folder)
    return [
        name
        for name in wanted | got
        if name not in written and not (name in got and name in wanted and same(got[name], wanted[name]))
    ]


def _mended(options: Options, wanted: Options, written: Sequence[str], folder: Folder) -> Options | None:
    """Entry by entry, the setups first, since the run keys depend on them."""
    tried: set[str] = set()
    differing = _differing(options, wanted, written, folder)
    while differing:
        name = "setups" if "setups" in differing else differing[0]
        if name in tried or any(each in _OF_POINTS for each in differing):
            return None
        tried.add(name)
        for change in _spellings(name, wanted, "set" in options or "algorithm" in options):
            with suppress(BadOption):
                changed = _changed(options, change)
                if name not in (left := _differing(changed, wanted, written, folder)):
                    options, differing = changed, left
                    break
    return options


_GONE = object()


def _changed(options: Options, change: Mapping[str, Any]) -> Options:
    """A key that is there keeps its place and its spelling."""
    spelled = {name: name.replace("_", "-") if name in OPTIONS or name in SCENE else name for name in change}
    spelled |= {name_of(key): key for key in options}
    merged = options | {spelled[name]: value for name, value in change.items()}
    return {key: value for key, value in merged.items() if value is not _GONE}


def _spellings(name: str, wanted: Options, has_setups: bool) -> Iterator[Options]:
    """Changes of the options that may give the entry its value, the plainest first."""
    value = wanted.get(name)
    if name == "setups":
        without = dict.fromkeys(("algorithm", "set", "setups"), _GONE)
        for spelling in setups.spellings(SCENE[name][0].read(value, Reading())):
            yield from [{"set": spelling.get("set", _GONE)}] * has_setups
            yield without | spelling
        yield without | {name: [{key: part for key, part in setup.items() if part} for setup in value or []]}
    elif name == "panes":
        without = dict.fromkeys((*PANES, name), _GONE)
        shown = {pane: view or True for pane, _, view in (pane.partition(":") for pane in value or [])}
        yield from (without | shown, without | dict.fromkeys(PANES, False) | shown, without | {name: value})
    elif name == "shows_truth":
        yield from ({"truth": _GONE, name: _GONE}, {"truth": value, name: _GONE})
    elif name == "stops":
        yield from ({name: _GONE}, {name: [step + 1 for step in value or []]})
    elif name == "view":
        yield from ({name: _GONE}, {name: "pca" if value is None else [column + 1 for column in value]})
    elif name in SCENE or (name not in OPTIONS and name_of(name) == name):
        yield {name: _GONE}
        if name in wanted and (name in _IN_BLOCK or len(json.dumps(value)) <= _LONGEST_ENTRY):
            yield {name: value}
