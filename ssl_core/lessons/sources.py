"""A source of points with its options, which the command line and a lesson's block name alike."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ssl_core.algorithms import catalog
from ssl_core.arrays import Mask
from ssl_core.runs.tasks import VALUES, task_of
from ssl_core.scenes import builtin
from ssl_core.scenes.scene import Lesson, Scene, Setup
from ssl_core.tables.graph_files import is_graph_file, read_graph, with_edges
from ssl_core.tables.importing import NO_COLUMN, Imported, ImportOptions, parse_markers, to_scene
from ssl_core.tables.links import with_links
from ssl_core.tables.picture_folders import holds_pictures, read_pictures
from ssl_core.tables.reading import is_scene_file, read_table
from ssl_core.tables.table import find_column
from ssl_core.text import InputError, Text

FOR_GENERATED = ("points", "noise")
FOR_DATA_FILES = (
    *("features", "label_column", "categorical", "numeric", "unlabeled"),
    *("drop_bad_rows", "encoding", "header", "decimal", "sheet"),
)

Options = Any
"""An object with an attribute for each option, which is None unless the option is given."""


class Loaded(NamedTuple):
    lesson: Lesson
    place: int
    """Of the scene that the options apply to."""
    kept: Mask | None
    """Which rows of a data file became points."""
    notes: list[Text]


def is_built_in(source: str) -> bool:
    return source == "example" or source in builtin.TITLES


def is_data_file(source: str) -> bool:
    return not is_built_in(source) and not is_scene_file(Path(source))


def check_options(sources: Sequence[str], args: Options) -> None:
    """Each option must suit one of the sources."""

    def given(names: Sequence[str]) -> list[str]:
        return ["--" + name.replace("_", "-") for name in names if getattr(args, name) is not None]

    name = Path(sources[0]).name
    if (options := given(FOR_GENERATED)) and not any(source in builtin.GENERATED for source in sources):
        raise InputError("{option} is for generated data, which {name} is not.", option=options[0], name=name)
    if (options := given(FOR_DATA_FILES)) and not any(map(is_data_file, sources)):
        raise InputError("{option} is for data files, which {name} is not.", option=options[0], name=name)
    if args.links_from is not None and args.links is None and args.edges is None:
        raise InputError("--links-from needs a file of links (--links).")
    if args.seed is not None and args.seed < 0:
        raise InputError("The seed cannot be negative.")


def load_source(
    source: str, args: Options, algorithm: str | None, read: Callable[[Path], tuple[Lesson, list[Text]]]
) -> Loaded:
    """`source` is a built-in name or a path. `read` reads a scene or lesson file."""
    seed, labeled, kept, notes = args.seed or 0, args.labeled, None, []
    if source in builtin.TITLES:
        points, noise = (args.points, args.noise) if source in builtin.GENERATED else (None, None)
        lesson, labeled = Lesson((builtin.builtin(source, points, noise, seed, labeled),)), None
    elif source == "example":
        name = algorithm if algorithm and algorithm != "supervised" else "tsvm"
        is_known = name in catalog.algorithms()  # Any other is the user's own, or is refused when it is chosen.
        lesson = Lesson((builtin.example(catalog.algorithm(name).guide) if is_known else builtin.builtin("moons"),))
    elif is_data_file(source):
        imported = _import(Path(source), args, algorithm)
        lesson, kept, notes = Lesson((imported.scene,)), imported.kept, imported.notes
    else:
        lesson, notes = read(Path(source))
    index = args.scene - 1 if isinstance(args.scene, int) else 0
    if not 0 <= index < len(lesson.scenes):
        raise InputError("--scene must lie between 1 and {n}.", n=len(lesson.scenes))
    scene = _viewed(lesson.scenes[index], source, args)
    if labeled is not None:
        scene = scene.with_labels_kept(labeled, seed)
    if args.edges:
        scene, said = with_edges(scene, args.edges, args.links_from, kept)
        notes = notes + said
        if scene.target is None and (kept is not None or source in builtin.TITLES):  # A saved scene keeps its own.
            scene = scene.with_setup(Setup("gcn"))
    if args.links:
        scene, said = with_links(scene, args.links, args.links_from, kept)
        notes = notes + said
        if kept is not None or (source in builtin.TITLES and scene.target is None):  # A saved scene keeps its own.
            scene = scene.with_setup(Setup("constrained-kmeans"))
    scenes = (*lesson.scenes[:index], scene, *lesson.scenes[index + 1 :])
    return Loaded(replace(lesson, scenes=scenes), index, kept, notes)


def _import(path: Path, args: Options, algorithm: str | None) -> Imported:
    if holds_pictures(path):
        _refuse_options(path, args, "drop_bad_rows")
        return read_pictures(path, bool(args.drop_bad_rows))
    if is_graph_file(path) and not args.features:
        _refuse_options(path, args, "label_column", "encoding")
        return read_graph(path, args.label_column, args.encoding)
    table = read_table(path, args.encoding, header=args.header, decimal=args.decimal, sheet=args.sheet)
    names = [column.name for column in table.columns]
    no_class = args.label_column in ("none", "") and args.label_column not in names
    options = ImportOptions(
        features=args.features and _columns(args.features, names, path.name),
        label_column=NO_COLUMN if no_class else args.label_column,
        categorical=_columns(args.categorical or (), names, path.name),
        numeric=_columns(args.numeric or (), names, path.name),
        unlabeled=args.unlabeled and parse_markers(",".join(args.unlabeled)),
        drop_bad_rows=bool(args.drop_bad_rows),
        numeric_target=algorithm is not None and task_of(Setup(algorithm)) is VALUES,
        standardize=args.standardize,
    )
    return to_scene(table, options)


def _refuse_options(path: Path, args: Options, *allowed: str) -> None:
    for name in FOR_DATA_FILES:
        if name not in allowed and getattr(args, name) is not None:
            option = "--" + name.replace("_", "-")
            raise InputError("{option} is for tables, which {name} is not.", option=option, name=path.name)


def _columns(lists: Sequence[str], names: list[str], file: str) -> tuple[int, ...]:
    """A name wins over its reading as a list or a range."""
    columns: list[int] = []
    for word in (word.strip() for words in lists for word in ([words] if words in names else re.split("[,，]", words))):
        span = None if word in names else re.fullmatch(r"(\d+)-(\d+)", word)
        first, last = (find_column(names, key, file) for key in (span.groups() if span else (word, word)))
        columns += range(min(first, last), max(first, last) + 1)
    return tuple(columns)


def _viewed(scene: Scene, source: str, args: Options) -> Scene:
    switches = {name: value for name in ("standardize", "only_view") if (value := getattr(args, name)) is not None}
    scene = replace(scene, **switches)
    if scene.is_sparse and (args.view or args.only_view):
        raise InputError("Texts and other sparse data are drawn by a layout, so they take no --view or --only-view.")
    if args.view is None:
        return scene
    if len(scene.features) <= 2:
        raise InputError("--view is for data with more than two features.")
    if args.view.lower() == "pca":
        return replace(scene, view=None)
    columns = _columns([args.view], [feature.name for feature in scene.features], Path(source).name)
    if len(columns) != 2 or columns[0] == columns[1]:
        raise InputError("--view takes two different features, such as 1,3, or 'pca'.")
    return replace(scene, view=(columns[0], columns[1]))
