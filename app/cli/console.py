"""Notes and progress on stderr, and drawing with no display."""

import os
import sys
from typing import Any

from ssl_core.text import Text

from ..i18n import say
from .signals import raise_if_stopped

WINDOWS_PLATFORM = "windows:fontengine=freetype"
"""With Windows' own font engine, Qt draws a PDF's letters as shapes that cannot be searched."""


def note(text: Text, class_names: tuple[str, ...] = ()) -> None:
    print(say(text, class_names), file=sys.stderr)


def progress_bar(description: str, **options: Any) -> Any:
    """It shows only on a terminal, and only once the work has taken a moment. Each update heeds a request to stop."""
    from tqdm import tqdm

    class StoppableBar(tqdm):
        monitor_interval = 0  # Otherwise each bar leaves a thread behind.

        def update(self, n: float | None = 1) -> bool | None:
            raise_if_stopped()
            return super().update(n)

    return StoppableBar(desc=description, disable=None, leave=False, delay=0.5, **options)


def ignore_windows_theme() -> None:
    """sslviz brings its own colors and fonts, and under wine Qt aborts when it asks for those of Windows."""
    if sys.platform == "win32":
        from PySide6.QtGui import QGuiApplication

        QGuiApplication.setDesktopSettingsAware(False)


def start_qt_without_display() -> None:
    from PySide6.QtGui import QGuiApplication

    if QGuiApplication.instance() is None:
        os.environ.setdefault("QT_LOGGING_RULES", "qt.*=false")
        ignore_windows_theme()
        # On Windows the offscreen platform sees no system fonts, and there is always a desktop.
        QGuiApplication(["sslviz", "-platform", WINDOWS_PLATFORM if sys.platform == "win32" else "offscreen"])
