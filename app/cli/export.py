"""Save a run as an animation, a picture, a handout or slides. The file's extension chooses the format."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ssl_core.algorithms import catalog
from ssl_core.guide import Level
from ssl_core.lessons.files import SUFFIXES, is_markdown, save_lesson
from ssl_core.runs.running import Run
from ssl_core.scenes.scene import MOST_SETUPS, Lesson, Scene, Setup
from ssl_core.tables.reading import is_scene_file
from ssl_core.text import InputError, Text

from .. import i18n
from ..export.formats import FORMATS, contents, export, export_deck, format_of, lesson_contents, notes_on
from ..headless import start_qt_without_display
from ..models.lessons import lesson_files
from . import source
from .console import note, progress_bar
from .setups import (
    FOR_ONE_SCENE,
    add_setup_options,
    check_output,
    check_whole_lesson,
    chosen_setups,
    run_with_progress,
    with_files_allowed,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help=source.SOURCE_HELP)
    add_setup_options(
        parser,
        "the algorithm (default: the scene's own); give up to four to compare them. NAME:KEY=VALUE,... sets that "
        "one's parameters, and 'supervised' is the first one's counterpart. With --scene all, it names a Python file "
        "of the lesson that may run",
    )
    forms = f"{' '.join(FORMATS)}; or .md or .json, for the whole lesson in that form"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=forms)
    readers = parser.add_mutually_exclusive_group()
    notes = "put the notes and the written answers into a web page or a PDF, which otherwise have none"
    readers.add_argument("--notes", action="store_true", help=notes)
    student = "leave them out of any format; with -o FILE.md or FILE.json, save such a copy of the lesson"
    readers.add_argument("--student", action="store_true", help=student)
    group = parser.add_argument_group("picture")
    group.add_argument("--size", default="960x540", metavar="WxH", help="in pixels (default: 960x540)")
    group.add_argument("--speed", type=float, default=1.0, help="2 is twice as fast")
    group.add_argument("--steps", metavar="A:B", help="from step A to step B, counted from 1; a picture shows B")
    levels = [level.name.lower() for level in Level]
    group.add_argument("--level", choices=levels, help="the finest steps to show (default: what keeps it short)")
    switch = argparse.BooleanOptionalAction
    group.add_argument("--caption", action=switch, default=True, help="the sentence under the plot")
    group.add_argument("--legend", action=switch, default=True, help="the legend above the plot")
    group.add_argument("--motion", action=switch, default=True, help="frames between the steps")
    group.add_argument("--pseudocode", action=switch, help="the pseudocode beside the plot")
    inside = "what the algorithm works on, beside the plot; 'sslviz list' names its views (default: the first)"
    group.add_argument("--inside", nargs="?", const=True, metavar="NAME", help=inside)
    group.add_argument("--no-inside", dest="inside", action="store_const", const=False, help="though the scene has it")
    group.add_argument("--formula", action=switch, help="the objective and the step's formula, with their values")
    group.add_argument("--charts", action=switch, help="the run's curves, up to the step")
    group.add_argument("--why", type=int, metavar="POINT", help="why this point, counted from 1, has its label")
    group.add_argument(
        "--truth", action="store_true", default=None, help="show the hidden classes, and cross the mistakes"
    )
    group.add_argument("--theme", choices=("light", "dark"), default="light")
    group.add_argument("--lang", choices=list(i18n.LANGUAGES), default="en")
    parser.set_defaults(film_options=[option.dest for option in group._group_actions])
    source.add_source_options(parser, whole_lesson=True)


def main(args: argparse.Namespace) -> None:
    i18n.set_language(args.lang)
    if args.output.suffix.lower() in SUFFIXES:
        _convert(args)
    elif args.scene == "all" or _means_whole_lecture(args):
        _export_lesson(args)
    else:
        _export_scene(args)


def _means_whole_lecture(args: argparse.Namespace) -> bool:
    """Nobody who makes slides of a lecture wants only its title page."""
    is_for_one = any(getattr(args, name) not in (None, []) for name in ("scene", *FOR_ONE_SCENE))
    return is_markdown(Path(args.source)) and not is_for_one and format_of(args.output).holds_lesson


def _convert(args: argparse.Namespace) -> None:
    if args.scene not in (None, "all"):
        raise InputError("{file} holds the whole lesson. Leave out --scene.", file=args.output.name)
    is_lesson = args.source in lesson_files() or (not source.is_name(args.source) and is_scene_file(Path(args.source)))
    check_output(args.output, [])
    check_whole_lesson(args, FOR_ONE_SCENE if is_lesson else ("steps", "why"))
    if args.output.resolve() == Path(args.source).resolve():
        raise InputError("{file} is the lesson itself. Choose another name for the copy.", file=args.output.name)
    lesson, _ = source.load(args.source, args, *(name.partition(":")[0] for name in args.algorithm[:1]))
    if len(args.algorithm) > MOST_SETUPS:
        raise InputError("At most {n} algorithms fit side by side.", n=MOST_SETUPS)
    if not is_lesson:
        lesson = Lesson((replace(lesson.scenes[0], setups=chosen_setups(lesson.scenes[0], args.algorithm, args.set)),))
    origin = None if args.student or not is_lesson else lesson_files().get(args.source, Path(args.source))
    save_lesson(lesson.for_students() if args.student else lesson, args.output, origin)
    _report(args.output, lesson_contents(len(lesson.scenes), student=args.student))


def _export_lesson(args: argparse.Namespace) -> None:
    format_of(args.output).check_holds_lesson()
    check_output(args.output, [])
    check_whole_lesson(args)
    lesson, student = with_files_allowed(source.load(args.source, args)[0], args.algorithm), _is_for_students(args)
    catalog.algorithms()  # Before Qt, for the reason given in `_export_scene`.
    start_qt_without_display()
    from ..export.deck import make_deck

    def runs_of(scene: Scene) -> list[Run]:
        index = lesson.scenes.index(scene)
        bar.update(index - bar.n)
        return [run_with_progress(scene, setup, page=index + 1) for setup in scene.setups]

    with progress_bar(args.source, total=len(lesson.scenes), unit=" scenes") as bar:
        deck = make_deck(lesson, runs_of, student=student, **_film_options(args))
    if args.output.suffix.lower() == ".pptx":
        from ..export.slides.plan import count_slides

        note(Text("It makes {n} {n:slide|slides}.", n=count_slides(deck)))
    _write(export_deck(deck, args.output), args.output)
    withholds = student and not args.student and any(scene.has_notes_or_answers for scene in lesson.scenes)
    remarks = [Text("--notes puts them in.")] * withholds + [*deck.remarks(format_of(args.output))]
    _report(args.output, lesson_contents(len(deck.pages), student), *remarks)


def _is_for_students(args: argparse.Namespace) -> bool:
    return bool(args.student or (format_of(args.output).is_handout and not args.notes))


def _export_scene(args: argparse.Namespace) -> None:
    chosen = format_of(args.output)
    chosen.check_installed()
    check_output(args.output, [])
    if len(args.algorithm) > MOST_SETUPS:
        raise InputError("At most {n} algorithms fit side by side.", n=MOST_SETUPS)
    lesson, index = source.load(args.source, args, *(name.partition(":")[0] for name in args.algorithm[:1]))
    withholds = _is_for_students(args) and not args.student and lesson.scenes[index].has_notes_or_answers
    lesson = lesson.for_students() if _is_for_students(args) else lesson
    scene = lesson.scenes[index]
    # This imports scikit-learn, which takes 80 MB more after Qt: PySide reads the source of every later import.
    setups = chosen_setups(scene, args.algorithm, args.set)
    if list(map(_spelled_out, setups)) != list(map(_spelled_out, scene.setups)):
        scene = replace(scene, setups=setups)

    start_qt_without_display()
    from ..drawing.formula_faults import page_faults
    from ..export.deck import about_scene
    from ..export.making import make_film

    runs = (run_with_progress(scene, setup) for setup in setups)
    film = make_film(lesson, scene, runs, notes=args.notes, **_film_options(args))
    _write(export(film, args.output), args.output)
    _report(args.output, contents(film, chosen), *notes_on(film, chosen))
    for fault in page_faults(lesson, lesson.scenes[index], args.lang):
        note(about_scene(index + 1, fault))
    if withholds:
        note(Text("The notes and the written answers are left out. --notes puts them in."))
    if len(lesson.scenes) > 1:
        note(
            Text(
                "This is only scene {i} of {n}. --scene all saves the whole lesson as .pptx, .pdf or .html.",
                i=index + 1,
                n=len(lesson.scenes),
            )
        )


def _film_options(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in args.film_options} | {"progress_bar": progress_bar}


def _write(writing: Iterator[float], path: Path) -> None:
    with progress_bar(path.name, total=100, bar_format="{l_bar}{bar}| {remaining}") as bar:
        for done in writing:
            bar.update(round(100 * done) - bar.n)


def _report(path: Path, what: Text, *remarks: Text) -> None:
    note(Text("Saved {file} ({mb:.2f} MB). {what}", file=str(path), mb=path.stat().st_size / 1e6, what=what))
    for remark in remarks:
        note(remark)


def _spelled_out(setup: Setup) -> Setup:
    """The setup with its defaults filled in, so that typing a default value does not count as a change."""
    algorithm = catalog.algorithms().get(setup.algorithm)
    return replace(setup, params=algorithm().get_params(deep=False) | dict(setup.params)) if algorithm else setup
