"""SOURCE and its options: a scene or lesson file, a data file, or a built-in name."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ssl_core.arrays import Mask
from ssl_core.lessons.files import is_markdown, load_lesson, open_lesson
from ssl_core.lessons.sources import check_options, is_built_in, load_source
from ssl_core.runs.tasks import task_of
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.units import tells_of_standardizing
from ssl_core.text import InputError, Text

from ..models.comparing import with_standardizing
from ..models.lessons import lesson_files
from .console import note

SOURCE_HELP = (
    "a scene, lesson, data or graph file; a folder; a name from 'sslviz list'; or 'example', the algorithm's own scene"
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
        which = "which scene of a lesson, or all (default: 1, but all of a .md file if the format holds them)"
        add("--scene", type=_number_or_all, metavar="N|all", help=which)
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
    add("--edges", type=Path, metavar="FILE", help="rows of 'i j' or 'i j weight', for the graph methods to run on")
    add("--links-from", type=int, choices=(0, 1), help="the first point's number in those files")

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
    return is_built_in(source) or source in lesson_files()


def _located(source: str) -> str:
    return str(lesson_files().get(source, source))


def _check_options(sources: Sequence[str], args: argparse.Namespace) -> None:
    for source in sources:
        if not is_name(source) and not (source and Path(source).exists()):
            raise InputError("There is no file or built-in data set '{name}'. See 'sslviz list'.", name=source)
    check_options([_located(source) for source in sources], args)


def _load(source: str, args: argparse.Namespace, algorithm: str | None) -> tuple[Lesson, int, Mask | None]:
    def read(path: Path) -> tuple[Lesson, list[Text]]:
        return (load_lesson(path), []) if source in lesson_files() else open_lesson(path)[:2]

    lesson, index, kept, notes = load_source(_located(source), args, algorithm, read)
    if args.standardize is not None:  # It overrules the lesson's own choice, of which the notes tell.
        notes = [text for text in notes if not tells_of_standardizing(text)]
        scene = lesson.scenes[index]
        if any(setup.standardize for setup in scene.setups):
            scene = with_standardizing(scene, args.standardize)
            lesson = replace(lesson, scenes=(*lesson.scenes[:index], scene, *lesson.scenes[index + 1 :]))
    for text in notes:  # A note on Markdown starts with its file and line.
        note(text if is_markdown(Path(source)) else Text("{name}: {note}", name=Path(source).name or source, note=text))
    return lesson, index, kept
