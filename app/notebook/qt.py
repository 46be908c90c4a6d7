"""Qt inside the user's own program, which may go on to open windows."""

import os
import sys
import threading

from ..headless import WINDOWS_PLATFORM, ignore_windows_theme


def start_shared_qt() -> None:
    """A process has one Qt application, and matplotlib draws its windows with whichever it finds."""
    from PySide6.QtWidgets import QApplication

    if QApplication.instance() is not None:
        return
    platforms = _desktop_platforms()
    if not platforms:
        _keep_matplotlib_from_qt()
    os.environ.setdefault("QT_LOGGING_RULES", "qt.*=false")
    ignore_windows_theme()
    # Qt takes the first that works, so a display that cannot be reached does not abort the program.
    QApplication(["sslviz", "-platform", ";".join([*platforms, "offscreen"])])


def _desktop_platforms() -> list[str]:
    if chosen := os.environ.get("QT_QPA_PLATFORM"):
        return [chosen]
    if sys.platform == "win32":
        return [WINDOWS_PLATFORM]
    if sys.platform == "darwin":  # There, only the main thread may have windows.
        return ["cocoa"] if threading.current_thread() is threading.main_thread() else []
    return [name for name, display in (("xcb", "DISPLAY"), ("wayland", "WAYLAND_DISPLAY")) if os.environ.get(display)]


def _keep_matplotlib_from_qt() -> None:
    """With no display, `plt.show()` would wait for ever on a window that nobody can see."""
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.get_backend()  # It chooses now, before there is an application to find.
    else:
        os.environ.setdefault("MPLBACKEND", "agg")
