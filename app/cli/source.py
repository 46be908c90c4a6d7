"""SOURCE and its options: a scene or lesson file, a data file, or a built-in name."""

import argparse
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ssl_core.algorithms import catalog
from ssl_core.arrays import Mask
from ssl_core.runs.tasks import VALUES, task_of
from ssl_core.scenes import builtin
from ssl_core.scenes.scene import Lesson, Scene, Setup
from ssl_core.scenes.scene_file import read_lesson
from ssl_core.tables.importing import NO_COLUMN, Imported, ImportOptions, parse_markers, to_scene
from ssl_core.tables.links import with_links
from ssl_core.tables.reading import is_scene_file, read_table
from ssl_core.tables.table import find_column
from ssl_core.text import InputError, Text

from ..models.lessons import lesson_files
from .console import note

SOURCE_HELP = "a scene, lesson or data file; a name from 'sslviz list'; or 'example', the algorithm's own scene"

_FOR_GENERATED = ("points", "noise")
_FOR_DATA_FILES = (
    *("features", "label_column", "categorical", "numeric", "unlabeled"),
    *("drop_bad_rows", "encoding", "header", "decimal", "sheet"),
)


def _number_or_all(word: str) -> int | str:
    try:
        return word if word == "all" else int(word)
    except ValueError:
        raise argparse.ArgumentTypeError(f"takes a scene's number or 'all', not '{word}'") from None


def add_source_options(parser: argparse.ArgumentParser, whole_lesson: bool = False) -> None:
    switch = argparse.BooleanOptionalAction
    add = parser.add_argument_group("data").add_argument
    add("--points", type=int, metavar="N", help="size of a generated set")
    add("--noise", type=float, metavar="SD", help="noise of a generated set")
    add("--seed", type=int, metavar="S", help="seed for generating, choosing labels and splitting (default: 0)")
    add(
        "--labeled",
        type=int,
        metavar="K",
        help="labels to keep per class, or of a numeric target; the rest become hidden",
    )
    if whole_lesson:
        add("--scene", type=_number_or_all, metavar="N|all", help="which scene of a lesson, or all (default: 1)")
    else:
        add("--scene", type=int, metavar="N", help="which scene of a lesson (default: 1)")
    add(
        "--standardize",
        action=switch,
        help="give each numeric feature mean 0 and deviation 1 (default: if a table's units differ widely)",
    )
    add("--view", metavar="A,B", help="the two features to draw, or 'pca' (the default with more than two)")
    add("--only-view", action=switch, help="the algorithm sees only the two dimensions that are drawn")
    add("--links", type=Path, metavar="FILE", help="rows of 'i j 1' (must-link) or 'i j -1' (cannot-link)")
    add("--links-from", type=int, choices=(0, 1), help="the first point's number in that file")

    about = "A column is a name, or a number from 1. What is left out is guessed, and reported on stderr."
    add = parser.add_argument_group("data files", about).add_argument
    add("--features", action="append", metavar="A,B,...", help="the feature columns; 2-5 is a range")
    add("--label-column", metavar="COLUMN", help="the class column or numeric target, or 'none'")
    add("--categorical", action="append", metavar="A,B,...", help="features whose values are names")
    add("--numeric", action="append", metavar="A,B,...", help="features whose values are amounts")
    add("--unlabeled", action="append", metavar="MARK,...", help="what means 'no label', besides an empty cell")
    add("--drop-bad-rows", action="store_true", default=None, help="leave out rows that lack a number")
    add("--encoding", metavar="NAME", help="such as utf-8, gbk or cp1252")
    add("--header", action=switch, help="whether the table has a row of names")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    add("--sheet", metavar="NAME", help="a workbook's sheet (default: the largest)")


def load(source: str, args: argparse.Namespace, algorithm: str | None = None) -> tuple[Lesson, int]:
    """The lesson that SOURCE names (most are one scene), and the index of the scene that the options apply to."""
    return load_with_rows(source, args, algorithm)[:2]


def load_with_rows(
    source: str, args: argparse.Namespace, algorithm: str | None = None
) -> tuple[Lesson, int, Mask | None]:
    """As `load`, and for a data file also which of its rows became points."""
    _check_options([source], args)
    lesson, index, kept = _load(source, args, algorithm)
    if kept is not None and args.labeled is None and lesson.scenes[index].is_labeled.all():
        note(task_of(lesson.scenes[index]).all_labeled)
    return lesson, index, kept


def load_scenes(sources: Sequence[str], args: argparse.Namespace, algorithm: str | None = None) -> list[Scene]:
    """An option that suits only some of the sources applies to those."""
    _check_options(sources, args)
    return [lesson.scenes[index] for lesson, index, _ in (_load(source, args, algorithm) for source in sources)]


def is_name(source: str) -> bool:
    return source == "example" or source in builtin.TITLES or source in lesson_files()


def _is_data_file(source: str) -> bool:
    return not is_name(source) and not is_scene_file(Path(source))


def _check_options(sources: Sequence[str], args: argparse.Namespace) -> None:
    for source in sources:
        if not is_name(source) and not (source and Path(source).exists()):
            raise InputError("There is no file or built-in data set '{name}'. See 'sslviz list'.", name=source)

    def given(names: Sequence[str]) -> list[str]:
        return ["--" + name.replace("_", "-") for name in names if getattr(args, name) is not None]

    if (options := given(_FOR_GENERATED)) and not any(source in builtin.GENERATED for source in sources):
        raise InputError("{option} is for generated data, which {name} is not.", option=options[0], name=sources[0])
    if (options := given(_FOR_DATA_FILES)) and not any(map(_is_data_file, sources)):
        raise InputError("{option} is for data files, which {name} is not.", option=options[0], name=sources[0])
    if args.links_from is not None and args.links is None:
        raise InputError("--links-from needs a file of links (--links).")
    if args.seed is not None and args.seed < 0:
        raise InputError("The seed cannot be negative.")


def _load(source: str, args: argparse.Namespace, algorithm: str | None) -> tuple[Lesson, int, Mask | None]:
    seed, labeled, kept, notes = args.seed or 0, args.labeled, None, []
    if source in builtin.TITLES:
        points, noise = (args.points, args.noise) if source in builtin.GENERATED else (None, None)
        lesson, labeled = Lesson((builtin.builtin(source, points, noise, seed, labeled),)), None
    elif source == "example":
        name = algorithm if algorithm and algorithm != "supervised" else "tsvm"
        is_known = name in catalog.algorithms()  # Any other is the user's own, or is refused when it is chosen.
        lesson = Lesson((builtin.example(catalog.algorithm(name).guide) if is_known else builtin.builtin("moons"),))
    elif _is_data_file(source):
        imported = _import(Path(source), args, algorithm)
        lesson, kept, notes = Lesson((imported.scene,)), imported.kept, imported.notes
    else:
        lesson, notes = read_lesson(lesson_files().get(source, Path(source)))
    index = args.scene - 1 if isinstance(args.scene, int) else 0
    if not 0 <= index < len(lesson.scenes):
        raise InputError("--scene must lie between 1 and {n}.", n=len(lesson.scenes))
    scene = _viewed(lesson.scenes[index], source, args)
    if labeled is not None:
        scene = scene.with_labels_kept(labeled, seed)
    if args.links:
        scene, said = with_links(scene, args.links, args.links_from, kept)
        notes = notes + said
        if kept is not None or (source in builtin.TITLES and scene.target is None):  # A saved scene keeps its own.
            scene = scene.with_setup(Setup("constrained-kmeans"))
    for text in notes:
        note(Text("{name}: {note}", name=Path(source).name, note=text))
    return replace(lesson, scenes=(*lesson.scenes[:index], scene, *lesson.scenes[index + 1 :])), index, kept


def _import(path: Path, args: argparse.Namespace, algorithm: str | None) -> Imported:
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


def _columns(lists: Sequence[str], names: list[str], file: str) -> tuple[int, ...]:
    """A name wins over its reading as a list or a range."""
    columns: list[int] = []
    for word in (word.strip() for words in lists for word in ([words] if words in names else re.split("[,，]", words))):
        span = None if word in names else re.fullmatch(r"(\d+)-(\d+)", word)
        first, last = (find_column(names, key, file) for key in (span.groups() if span else (word, word)))
        columns += range(min(first, last), max(first, last) + 1)
    return tuple(columns)


def _viewed(scene: Scene, source: str, args: argparse.Namespace) -> Scene:
    switches = {name: value for name in ("standardize", "only_view") if (value := getattr(args, name)) is not None}
    scene = replace(scene, **switches)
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
