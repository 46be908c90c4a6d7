"""Starting Qt so that it draws with no display."""

import os
import sys

WINDOWS_PLATFORM = "windows:fontengine=freetype"
"""With Windows' own font engine, Qt draws a PDF's letters as shapes that cannot be searched."""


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
