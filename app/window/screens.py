"""Which screen the class sees, and where the lecturer's notes go."""

from collections.abc import Mapping

from PySide6.QtCore import QByteArray, QElapsedTimer, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QScreen
from PySide6.QtWidgets import QMainWindow, QMenu

from ..canvas.canvas import Canvas
from ..i18n import tr
from ..models.clicker import Clicker
from ..models.pointing import Pointing
from .lectern import Lectern
from .preferences import Preferences

_INSET = QPoint(16, 72)


class Screens(QObject):
    """With two screens the notes open by themselves. With one they open when they are asked for."""

    changed = Signal()

    def __init__(
        self,
        window: QMainWindow,
        canvas: Canvas,
        clicker: Clicker,
        pointing: Pointing,
        actions: Mapping[str, QAction],
        preferences: Preferences,
    ) -> None:
        super().__init__(window)
        self._window, self._canvas, self._clicker = window, canvas, clicker
        self._pointing, self._actions, self._preferences = pointing, actions, preferences
        self.lectern: Lectern | None = None
        self.menu = QMenu(window)
        self.menu.aboutToShow.connect(self._list_screens)
        self._state_before, self._place_before = Qt.WindowState.WindowNoState, QByteArray()
        self._has_moved = False
        self._clock = QElapsedTimer()
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        for signal in (application.screenAdded, application.screenRemoved):
            signal.connect(self._place, Qt.ConnectionType.QueuedConnection)

    @property
    def for_class(self) -> QScreen:
        """The chosen one while it is plugged in. Otherwise the projector is taken to be the second screen."""
        screens, primary = QGuiApplication.screens(), QGuiApplication.primaryScreen()
        chosen = [screen for screen in screens if screen.name() == self._preferences.class_screen]
        return [*chosen, *(screen for screen in screens if screen is not primary), primary][0]

    @property
    def for_lecturer(self) -> QScreen | None:
        return next((screen for screen in QGuiApplication.screens() if screen is not self.for_class), None)

    @property
    def shows_notes(self) -> bool:
        return self.lectern is not None and self.lectern.isVisible()

    @property
    def has_notes_apart(self) -> bool:
        return self.shows_notes and self.for_lecturer is not None

    def begin(self) -> None:
        self._state_before, self._place_before = self._window.windowState(), self._window.saveGeometry()
        self._has_moved = False
        self._clock.start()
        self._place()

    def end(self) -> None:
        self._drop_lectern()
        if self._has_moved:
            self._window.showNormal()
            self._window.restoreGeometry(self._place_before)
        else:
            self._window.setWindowState(self._state_before)
        self._window.activateWindow()

    def toggle_notes(self) -> None:
        if self.shows_notes:
            self._drop_lectern()
            self._window.activateWindow()
        else:
            self._open_lectern()

    def restyle(self) -> None:
        """After a change of theme or language."""
        self.menu.setTitle(tr("The class's screen"))
        if self.shows_notes:
            self._open_lectern()

    def _list_screens(self) -> None:
        self.menu.clear()
        group = QActionGroup(self.menu)
        for number, screen in enumerate(QGuiApplication.screens(), start=1):
            size, name = screen.size(), screen.name()
            action = self.menu.addAction(f"{number}. {name.replace('&', '&&')} ({size.width()}×{size.height()})")
            group.addAction(action).setCheckable(True)
            action.setChecked(screen is self.for_class)
            action.triggered.connect(lambda _=False, name=name: self._choose(name))

    def _choose(self, name: str) -> None:
        self._preferences.remember("class_screen", name)
        self._place()

    def _place(self) -> None:
        if not self._canvas.is_presenting:
            return
        window, screen = self._window, self.for_class
        if window.screen() is not screen:
            self._has_moved = True
            window.showNormal()
            window.windowHandle().setScreen(screen)
            window.setGeometry(screen.geometry())
        window.setWindowState(Qt.WindowState.WindowFullScreen)
        if self.for_lecturer is not None:
            self._open_lectern()
        else:
            self._drop_lectern()

    def _open_lectern(self) -> None:
        self._drop_lectern()
        own = self.for_lecturer
        self.lectern = lectern = Lectern(
            self._window,
            self._canvas,
            self._clicker,
            self._pointing,
            self._actions,
            self.menu,
            self._clock,
            own is None,
        )
        lectern.closed.connect(self.changed, Qt.ConnectionType.QueuedConnection)
        if own is None:
            lectern.resize(self._window.size() * 0.45)
            lectern.move(self._window.geometry().bottomRight() - lectern.rect().bottomRight() - _INSET)
            lectern.show()
        else:
            lectern.setScreen(own)
            lectern.setGeometry(own.availableGeometry())
            lectern.showMaximized()
        self.changed.emit()

    def _drop_lectern(self) -> None:
        if self.lectern is not None:
            self.lectern.hide()
            self.lectern.deleteLater()
        self.lectern = None
        self.changed.emit()
