"""Serve a lesson or a data set as a live web page, on which students move points, change the algorithm and ask why."""

import argparse
import asyncio
import io
import sys
from contextlib import redirect_stderr
from dataclasses import replace
from typing import TYPE_CHECKING

from ssl_core.runs.running import Run
from ssl_core.scenes.editing import is_blank
from ssl_core.scenes.scene import MOST_SETUPS, Lesson, Scene
from ssl_core.text import InputError, Text

from .. import i18n
from ..live.limits import MOST_POINTS
from . import source
from .console import note
from .setups import add_setup_options, check_whole_lesson, chosen_setups, run_with_progress, with_files_allowed

if TYPE_CHECKING:
    from ..live.offer import Offer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help=source.SOURCE_HELP)
    host = "the address to listen on; 0.0.0.0 lets other machines in (default: 127.0.0.1, this one alone)"
    parser.add_argument("--host", default="127.0.0.1", help=host)
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="0 is any free port (default: 8000)")
    parser.add_argument("--lang", choices=list(i18n.LANGUAGES), default="en")
    add_setup_options(
        parser, "the algorithm to start with. With a whole lesson, it names a Python file of the lesson that may run"
    )
    source.add_source_options(parser, whole_lesson=True)


def main(args: argparse.Namespace) -> None:
    from ..live.offer import offers_of
    from ..live.server import Server, link_to, listen, make_app
    from ..live.studio import Studio

    i18n.set_language(args.lang)
    with redirect_stderr(io.StringIO()) as notes:  # The link comes first.
        lesson = _lesson(args)
        offers = offers_of(lesson, args.lang, _runs_of)
        _note_recordings(offers)
    with listen(args.host, args.port) as listening:
        print(link_to(listening), flush=True)
        print(notes.getvalue(), end="", file=sys.stderr)
        note(Text("Open this link in a browser. Ctrl+C stops the server."))
        studio = Studio(lesson.in_language(lesson.title, args.lang), offers)
        asyncio.run(Server(make_app(studio)).serve([listening]))


def _lesson(args: argparse.Namespace) -> Lesson:
    if len(args.algorithm) > MOST_SETUPS:
        raise InputError("At most {n} algorithms fit side by side.", n=MOST_SETUPS)
    lesson, index = source.load(args.source, args, *(name.partition(":")[0] for name in args.algorithm[:1]))
    if len(lesson.scenes) == 1 or isinstance(args.scene, int):
        scene = lesson.scenes[index]
        return replace(lesson, scenes=(replace(scene, setups=chosen_setups(scene, args.algorithm, args.set)),))
    check_whole_lesson(args)
    lesson = with_files_allowed(lesson, args.algorithm)
    return replace(lesson, scenes=tuple(scene for scene in lesson.scenes if not is_blank(scene)) or lesson.scenes)


def _runs_of(scene: Scene) -> list[Run]:
    return [run_with_progress(scene, setup) for setup in scene.setups]


def _note_recordings(offers: "list[Offer]") -> None:
    for number, offer in enumerate(offers, start=1):
        if offer.is_recording and not offer.scene.is_only_slide:
            why = Text("your own code") if offer.has_own_code else Text("more than {n} points", n=MOST_POINTS)
            note(Text("Page {n} has {why}, so students can only step through it.", n=number, why=why))
