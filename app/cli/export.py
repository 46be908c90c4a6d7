"""Save a run as an animation, a picture, a handout or slides. The file's extension chooses the format."""

import argparse
from dataclasses import replace
from pathlib import Path

from ssl_core import catalog
from ssl_core.guide import Level
from ssl_core.scenes.scene import MOST_SETUPS, Setup
from ssl_core.text import InputError, Text

from .. import i18n
from ..export.formats import FORMATS, contents, export, format_of
from . import source
from .console import note, progress_bar, start_qt_without_display
from .setups import add_setup_options, check_output, chosen_setups, run_with_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help=source.SOURCE_HELP)
    add_setup_options(
        parser,
        "the algorithm (default: the scene's own); give up to four to compare them. NAME:KEY=VALUE,... sets that "
        "one's parameters, and 'supervised' is the first one's counterpart",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=" ".join(FORMATS))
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
    source.add_source_options(parser)


def main(args: argparse.Namespace) -> None:
    i18n.set_language(args.lang)
    chosen = format_of(args.output)
    chosen.check_installed()
    check_output(args.output, [])
    if len(args.algorithm) > MOST_SETUPS:
        raise InputError("At most {n} algorithms fit side by side.", n=MOST_SETUPS)
    lesson, index = source.load(args.source, args, *(name.partition(":")[0] for name in args.algorithm[:1]))
    scene = lesson.scenes[index]
    # This imports scikit-learn, which takes 80 MB more after Qt: PySide reads the source of every later import.
    setups = chosen_setups(scene, args.algorithm, args.set)
    if list(map(_spelled_out, setups)) != list(map(_spelled_out, scene.setups)):
        scene = replace(scene, setups=setups)

    start_qt_without_display()
    from ..export.making import make_film

    runs = (run_with_progress(scene, setup) for setup in setups)
    film = make_film(lesson, scene, runs, **{name: getattr(args, name) for name in args.film_options})
    with progress_bar(args.output.name, total=100, bar_format="{l_bar}{bar}| {remaining}") as bar:
        for done in export(film, args.output):
            bar.update(round(100 * done) - bar.n)
    megabytes = args.output.stat().st_size / 1e6
    note(Text("Saved {file} ({mb:.2f} MB). {what}", file=str(args.output), mb=megabytes, what=contents(film, chosen)))
    for remark in film.notes():
        note(remark)


def _spelled_out(setup: Setup) -> Setup:
    """With its defaults, since naming one does not make another run."""
    algorithm = catalog.algorithms().get(setup.algorithm)
    return replace(setup, params=algorithm().get_params(deep=False) | dict(setup.params)) if algorithm else setup
