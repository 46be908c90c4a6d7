"""Open the window."""

import argparse
import os
import sys
import traceback
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from ssl_core.algorithms.svm.tsvm.narration import GUIDE
from ssl_core.arrays import Mask
from ssl_core.jobs.collecting import loading_libraries
from ssl_core.scenes.builtin import example
from ssl_core.scenes.scene import Lesson
from ssl_core.tables.reading import is_scene_file
from ssl_core.text import InputError

from .. import i18n
from ..headless import WINDOWS_PLATFORM
from ..messages import message_for
from ..models.origin import Origin
from ..models.weights import HEAVY, weight_of_file
from ..package import ASSETS, __version__
from . import source
from .signals import stopping_between_events

if TYPE_CHECKING:
    from ..window.main_window import MainWindow


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", metavar="SOURCE", help=source.SOURCE_HELP)
    parser.add_argument("--lang", choices=list(i18n.LANGUAGES), help="default: the last choice, or the system's")
    parser.add_argument("--version", action="version", version=f"sslviz {__version__}")
    source.add_source_options(parser)


def main(args: argparse.Namespace) -> int:
    with loading_libraries():
        window = open_window(args)
    from PySide6.QtWidgets import QApplication

    from ..dialogs import prompts

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        traceback.print_exception(error)
        if QApplication.activeModalWidget() is None:
            prompts.warn(window, message_for(error))

    sys.excepthook = report
    with stopping_between_events(window.break_off):
        return QApplication.exec()


def open_window(args: argparse.Namespace) -> "MainWindow":
    origin = _origin(args)
    lesson, index, kept = _load(args) if args.source else (Lesson((example(GUIDE),)), 0, None)
    _start_qt()
    from PySide6.QtCore import QTimer

    from ..window.main_window import MainWindow
    from ..window.preferences import Preferences, default_folder

    window = MainWindow(lesson, Preferences(default_folder()), args.lang)
    if args.source is None:
        window.recover()
    else:
        path = Path(args.source)
        window.session.document.open(lesson, path.stem, origin, index)
        if kept is not None:
            window.files.remember_rows(lesson.scenes[index], kept)
        QTimer.singleShot(0, window, window.files.offer_crash_copy)
        if path.is_file() or (path.is_dir() and not source.is_name(args.source)):
            window.preferences.add_recent(path)
    window.show()
    return window


def _load(args: argparse.Namespace) -> tuple[Lesson, int, Mask | None]:
    """A large file is read behind a progress dialog. Its notes and errors go to the terminal like any other's."""
    path = Path(args.source)
    weight = 0 if source.is_name(args.source) else weight_of_file(path)
    if weight <= HEAVY:
        return source.load_with_rows(args.source, args)
    _start_qt()
    from ..dialogs.waiting import wait_for
    from ..window import style
    from ..window.preferences import Preferences, default_folder

    preferences = Preferences(default_folder())
    style.apply_theme(preferences.theme)
    style.apply_language(args.lang or preferences.language)
    words = i18n.tr("Opening {file}…", file=path.name)
    with stopping_between_events(lambda: None):
        loaded: tuple[Lesson, int, Mask | None] | None = wait_for(
            None, words, lambda errand: errand.compute(weight, source.load_with_rows, args.source, args)
        )
    if loaded is None:
        raise KeyboardInterrupt  # Cancel ends the command as Ctrl+C does.
    return loaded


def _origin(args: argparse.Namespace) -> Origin | None:
    """With its labels or links replaced, a scene is a new document, so Save asks for a name."""
    if args.source is None or source.is_name(args.source) or args.labeled is not None or args.links or args.edges:
        return None
    path = Path(args.source)
    return Origin.of(path) if path.is_file() and is_scene_file(path) else None


def _start_qt() -> None:
    """Without a display Qt aborts with a page of advice. One line replaces that."""
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError("There is no display for the window. The commands list, run, export and evaluate need none.")
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    def listen(kind: QtMsgType, context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            advice = "sslviz: Cannot open a window on this display. On Linux, Qt also needs libxcb-cursor0."
            print(advice, file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(listen)
    if QApplication.instance() is None:
        if sys.platform == "win32":
            os.environ.setdefault("QT_QPA_PLATFORM", WINDOWS_PLATFORM)
        QApplication(["sslviz"])
        QApplication.setWindowIcon(QIcon(str(ASSETS / "icon.png")))
    qInstallMessageHandler(None)
