"""From the options in a page's `sslviz` block to the entries of its scene, as a scene file has them."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from ssl_core.lessons import setups
from ssl_core.lessons.folder import Folder
from ssl_core.lessons.kept_sources import made_once
from ssl_core.lessons.sources import Loaded, check_options, is_built_in, load_source
from ssl_core.own.files import path_of, split_name
from ssl_core.scenes import builtin
from ssl_core.scenes.json_entries import (
    SWITCH,
    WHOLE_NUMBER,
    Invalid,
    Kind,
    Reading,
    plain,
    read_entries,
    require,
    several,
    write_entries,
)
from ssl_core.scenes.scene import PANES, Lesson, Scene, Setup
from ssl_core.scenes.scene_file import SCENE, parse_lesson
from ssl_core.text import InputError, Text


def _word(value: Any, _: Reading) -> str:
    require(type(value) in (str, int, float))
    return str(value)


def _words(value: Any, reading: Reading) -> list[str]:
    return [_word(item, reading) for item in (value if type(value) is list else [value])]


def _number(value: Any, _: Reading) -> float:
    require(type(value) in (int, float) and abs(value) < 1e300)
    return float(value)


def _one_of(*choices: Any) -> Kind:
    expected = Text("one of {options}", options=" ".join(map(str, choices)))
    return plain(type(choices[0]), expected, choices.__contains__)


_WORD = Kind(Text("a name"), _word)
_WORDS = Kind(Text("a name, or a list of names"), _words)
_STEP = plain(int, Text("a step's number, counted from 1"), lambda step: step >= 1)
SOURCE_OPTIONS: dict[str, Kind] = {
    **dict.fromkeys(("source", "links", "edges", "label_column", "encoding", "sheet"), _WORD),
    **dict.fromkeys(("points", "seed", "labeled", "scene"), WHOLE_NUMBER),
    **dict.fromkeys(("features", "categorical", "numeric", "unlabeled"), _WORDS),
    **dict.fromkeys(("standardize", "only_view", "drop_bad_rows", "header"), SWITCH),
    "noise": Kind(Text("a number"), _number),
    "view": _WORDS._replace(read=lambda value, reading: ",".join(_words(value, reading))),
    "links_from": _one_of(0, 1),
    "decimal": _one_of(".", ","),
}
OPTIONS: dict[str, Kind] = {
    **SOURCE_OPTIONS,
    **dict.fromkeys((*PANES, "truth"), SWITCH),
    "algorithm": _WORDS,
    "set": Kind(Text("names with values, as in {{alpha: 0.9}}"), lambda v, r: v if type(v) is dict else _words(v, r)),
    "inside": Kind(Text("true, false or the name of a view"), lambda v, r: v if type(v) is bool else _word(v, r)),
    "why": Kind(Text("true or false"), lambda value, reading: type(value) is int or SWITCH.read(value, reading)),
    "stops": several(_STEP),
    "images": plain(dict, Text("names with their files"), lambda files: all(type(f) is str for f in files.values())),
}
"""The command line's, and two more. Any entry of a scene file whose name is not among them is an option too."""


class BadOption(Exception):
    def __init__(self, name: str, why: Text) -> None:
        self.name, self.why = name, why


class Resolved(NamedTuple):
    entries: dict[str, Any]
    source: Lesson
    """It holds the translations of the words that come with a saved scene."""
    pictures: Mapping[str, bytes]
    notes: list[tuple[str, Text]]
    """Each with the option that it is about."""
    is_from_data: bool
    """The notes about the source then tell how its file was read."""


def name_of(key: str) -> str:
    """`only-view` and `only_view` are one option. A key that is no option keeps its spelling."""
    name = key.replace("-", "_")
    return name if name in OPTIONS or name in SCENE else key


@contextmanager
def _blaming(name: str, options: Mapping[str, Any]) -> Iterator[None]:
    """Unless the message itself names an option."""
    try:
        yield
    except InputError as error:
        named = str(error.text.values.get("option", "")).removeprefix("--").replace("-", "_")
        raise BadOption(named if named in options else name, error.text) from None
    except OSError as error:
        raise BadOption(name, Text("Cannot read {name}: {why}.", name=options[name], why=error.strerror)) from None


def entries_of(scene: Scene, folder: Folder) -> dict[str, Any]:
    """Without the pictures. A folder is named from the lesson's, and a run's key only if it is another run's."""
    untrusted = replace(scene, setups=tuple(replace(setup, code=None) for setup in scene.setups), images={})
    entries = write_entries(replace(untrusted, setups=tuple(_seen_from(folder, s) for s in scene.setups)), SCENE)
    for said in (*entries["questions"], *entries["sentences"]):
        said["run"] = "" if said["run"] == untrusted.run_key else said["run"]
    if not scene.stops or scene.stops_run == untrusted.run_key:
        entries["stops_run"] = ""
    return entries


def _seen_from(folder: Folder, setup: Setup) -> Setup:
    path = Path(os.path.normpath(folder.root / setup.folder))
    if not setup.is_file or not path.is_relative_to(folder.root):
        return setup
    return replace(setup, folder=path.relative_to(folder.root).as_posix())


def scene_of(entries: Mapping[str, Any], folder: Folder) -> Scene:
    """Raises `BadOption`."""
    try:
        scene = Scene(**read_entries(dict(entries), SCENE, []))
    except InputError as error:
        raise BadOption(error.text.values.get("name", ""), error.text) from None
    if not any(setup.is_file for setup in scene.setups):
        return scene
    placed = []
    for setup in scene.setups:
        if setup.is_file:
            with _blaming("algorithm", {}):
                folder.path(path_of(setup).as_posix())
            setup = replace(setup, folder=os.path.normpath(folder.root / setup.folder))
        placed.append(setup)
    return replace(scene, setups=tuple(placed))


def resolve(settings: Mapping[str, Any], folder: Folder) -> Resolved:
    """Raises `BadOption`."""
    options = _checked(settings)
    loaded, entries = _source(options, folder)
    saved = loaded.lesson.scenes[loaded.place]
    entries, notes = dict(entries), [("source", _for_block(note)) for note in loaded.notes]
    if "algorithm" in options or "set" in options:
        with _blaming("set" if "set" in options else "algorithm", options):
            own = [_seen_from(folder, setup) for setup in saved.setups]
            chosen = setups.chosen(own, options.get("algorithm", []), options.get("set", {}))
        entries["setups"] = SCENE["setups"][0].write(chosen)
        entries = _tied_to(saved, entries)
    panes = [pane for pane in entries["panes"] if pane.partition(":")[0] not in options]
    entries["panes"] = panes + [n if on is True else f"{n}:{on}" for n, on in options.items() if n in PANES and on]
    if "truth" in options:
        entries["shows_truth"] = options["truth"]
    if "stops" in options:
        entries |= {"stops": [step - 1 for step in options["stops"]], "stops_run": ""}
    entries |= {name: value for name, value in options.items() if name not in OPTIONS}
    notes += [(name, _unknown(name)) for name in options if name not in OPTIONS and name not in SCENE]
    return Resolved(entries, loaded.lesson, saved.images, notes, loaded.kept is not None)


def _tied_to(saved: Scene, entries: dict[str, Any]) -> dict[str, Any]:
    """What a saved scene asks about its own run does not hold for another."""
    if entries["setups"] == SCENE["setups"][0].write(saved.setups):
        return entries
    tied = {name: SCENE[name][0].write(getattr(saved, name)) for name in ("questions", "sentences", "stops_run")}
    return entries | tied


def _unknown(key: str) -> Text:
    if near := get_close_matches(key, [name.replace("_", "-") for name in OPTIONS], n=1):
        return Text("The unknown entry '{name}' is ignored. Did you mean '{near}'?", name=key, near=near[0])
    return Text(
        "The unknown entry '{name}' is ignored. Data goes under 'source', and parameters under 'set'.", name=key
    )


def _checked(settings: Mapping[str, Any]) -> dict[str, Any]:
    options = {name_of(key): value for key, value in settings.items()}
    for name, kind in OPTIONS.items():
        try:
            if options.get(name) is None:
                options.pop(name, None)
            else:
                options[name] = kind.read(options[name], Reading())
        except Invalid:
            raise BadOption(
                name, Text("'{name}' must be {what}.", name=name.replace("_", "-"), what=kind.expected)
            ) from None
    return options


def _for_block(note: Text) -> Text:
    """The way to choose is a line of the block, since the window has no command line."""
    if "--no-standardize" in note.template:
        return Text("{why} You can turn that off with 'standardize: false' in the block.", **note.values)
    return note


def _source(options: dict[str, Any], folder: Folder) -> tuple[Loaded, dict[str, Any]]:
    args = SimpleNamespace(**{name: options.get(name) for name in SOURCE_OPTIONS})
    if args.source is None:
        switches = {name: options[name] for name in ("standardize", "only_view") if name in options}
        scene = Scene(**switches)
        needs = [name for name in options if name in ("algorithm", *SOURCE_OPTIONS) and name not in switches]
        notes = [Text("This block has no points. Name them, as in 'source: moons'.")] * bool(needs)
        return Loaded(Lesson((scene,)), 0, None, notes), entries_of(scene, folder)
    algorithm = next((split_name(name)[0] for name in options.get("algorithm", [])), None)
    key = json.dumps([vars(args), algorithm])
    if key not in folder.sources:
        with _blaming("links", options):
            args.links = args.links and folder.file(args.links)
        with _blaming("edges", options):
            args.edges = args.edges and folder.file(args.edges)
        with _blaming("source", options):
            source = args.source if is_built_in(args.source) else str(_file(args.source, folder))
            check_options([source], args)

            def make() -> tuple[Loaded, dict[str, Any]]:
                loaded = load_source(source, args, algorithm, lambda path: _saved(path, folder))
                return loaded, entries_of(loaded.lesson.scenes[loaded.place], folder)

            files = [Path(name) for name in (source, args.links, args.edges) if name and not is_built_in(str(name))]
            folder.sources[key] = made_once(f"{folder.root}{key}", files, make)
    found: tuple[Loaded, dict[str, Any]] = folder.sources[key]
    return found


def _file(name: str, folder: Folder) -> Path:
    if not folder.path(name).exists() and (near := get_close_matches(name, builtin.TITLES, n=1)) and "." not in name:
        raise InputError("There is no data set '{name}'. Did you mean '{near}'?", name=name, near=near[0])
    if name.lower().endswith(".md"):
        raise InputError("A source is a data file or a .json scene, and cannot be a lesson in Markdown.")
    return folder.subfolder(name) if folder.path(name).is_dir() else folder.file(name)


def _saved(path: Path, folder: Folder) -> tuple[Lesson, list[Text]]:
    return parse_lesson(folder.read(path.relative_to(folder.root).as_posix()), path)
