"""The menus, the toolbar, and the strip that leads through a lesson."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QLabel, QMenu, QMenuBar, QSizePolicy, QToolBar, QToolButton, QWidget

from ssl_core.scenes.builtin import GENERATED, TITLES

from ..canvas.canvas import Canvas
from ..drawing.icons import class_label, icon
from ..drawing.rich_text import words_html
from ..drawing.theme import Theme
from ..i18n import language, say, tr
from ..models.session import Session
from ..styled import styled
from .commands import MENUS, SUBMENUS, TOOLBAR

Actions = Mapping[str, QAction]


class MenuBar(QMenuBar):
    def __init__(
        self,
        actions: Actions,
        load_dataset: Callable[[str], None],
        recent_files: Callable[[], list[Path]],
        open_file: Callable[[Path], object],
        screens: QMenu,
        canvas: Canvas,
    ) -> None:
        super().__init__()
        self._load_dataset, self._recent_files, self._open_file = load_dataset, recent_files, open_file
        self.recent = QMenu(tr("Open recent"), self)
        self.recent.aboutToShow.connect(self._list_recent)
        self.recent.triggered.connect(self._open_recent)
        self._canvas, self.marks = canvas, QMenu(tr("&Marks on the plot"), self)
        self.marks.aboutToShow.connect(self._list_marks)
        self.marks.triggered.connect(self._switch_mark)
        self._actions, self._lists = actions, {"<recent>": self.recent, "<screens>": screens, "<marks>": self.marks}
        for title, entries in MENUS.items():
            self._fill(self.addMenu(say(title)), entries)

    def _fill(self, menu: QMenu, entries: str) -> None:
        for entry in entries.split():
            if entry == "|":
                menu.addSeparator()
            elif entry in self._lists:
                menu.addMenu(self._lists[entry])
            elif entry in SUBMENUS:
                title, inner = SUBMENUS[entry]
                self._fill(menu.addMenu(say(title)), inner)
            elif entry == "<datasets>":
                self.data = menu
                self._list_datasets(menu)
            else:
                menu.addAction(self._actions[entry])

    def _list_datasets(self, menu: QMenu) -> None:
        generated, real = menu.addMenu(tr("Generated shapes")), menu.addMenu(tr("Real data"))
        for name, title in TITLES.items():
            (generated if name in GENERATED else real).addAction(say(title)).setData(name)
        for sets in (generated, real):
            sets.triggered.connect(self._choose_dataset)

    def _choose_dataset(self, action: QAction) -> None:
        self._load_dataset(action.data())

    def _list_marks(self) -> None:
        """The legend's entries, for the keyboard. Those that switch together are one."""
        self.marks.clear()
        switches = self._canvas.switches
        for key, is_on in {switch.key: switch.is_on for switch in switches}.items():
            name = ", ".join(say(switch.name) for switch in switches if switch.key == key)
            action = QAction(class_label(name, 520), self.marks, checkable=True, checked=is_on)
            action.setData(key)
            self.marks.addAction(action)
        if self.marks.isEmpty():
            self.marks.addAction(tr("No marks yet")).setEnabled(False)

    def _switch_mark(self, action: QAction) -> None:
        self._canvas.mark_switched.emit(action.data(), action.isChecked())

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._recent_files():
            self.recent.addAction(class_label(f"{path.name}  ({path.parent})", 520)).setData(str(path))
        if self.recent.isEmpty():
            self.recent.addAction(tr("No file yet")).setEnabled(False)

    def _open_recent(self, action: QAction) -> None:
        self._open_file(Path(action.data()))


class ToolBar(QToolBar):
    def __init__(self, actions: Actions, data_menu: QMenu, theme: Theme) -> None:
        super().__init__(movable=False, iconSize=QSize(24, 24))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._actions = actions
        self._special: list[QAction] = []
        for entry in TOOLBAR.split():
            if entry == "|":
                self.addSeparator()
            elif entry == "<data>":
                button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
                button.setText(tr("Data"))
                button.setToolButtonStyle(self.toolButtonStyle())
                button.setIcon(icon("data", theme))
                button.setMenu(data_menu)
                button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                self.addWidget(button)
            elif entry == "<special>":
                self._before_special = self.addSeparator()
                space = QWidget()
                space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
                self._after_special = self.addWidget(space)
            else:
                self.addAction(actions[entry])

    def offer(self, name: str, is_useful: bool) -> None:
        """A button that is there only while it is of use. Its menu entry and its key always work."""
        if is_useful != (self._actions[name] in self.actions()):
            if is_useful:
                following = self._actions["show_inside"] if name == "fit" else self._before_special
                self.insertAction(following, self._actions[name])
            else:
                self.removeAction(self._actions[name])
            if layout := self.layout():
                layout.activate()

    def show_special(self, names: list[str]) -> None:
        """Of the tools that only some algorithms use, show just these. The Tools menu always has them all."""
        wanted = [self._actions[name] for name in names]
        self._before_special.setVisible(bool(wanted))
        if wanted != self._special:
            for action in self._special:
                self.removeAction(action)
            self._special = wanted
            self.insertActions(self._after_special, wanted)
            if layout := self.layout():
                layout.activate()


class LessonBar(QWidget):
    def __init__(self, session: Session, actions: Actions, theme: Theme) -> None:
        super().__init__()
        styled(self, "bar")
        self._document, self._theme = session.document, theme
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._title = styled(QLabel(textFormat=Qt.TextFormat.RichText), "muted")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._place = QLabel()
        self.pages, previous, following = (QToolButton(autoRaise=True) for _ in range(3))
        self.pages.setDefaultAction(actions["list_pages"])
        previous.setDefaultAction(actions["previous_scene"])
        following.setDefaultAction(actions["next_scene"])
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 0, 6, 0)
        row.addWidget(self._title, 1)
        for widget in (self.pages, previous, self._place, following):
            row.addWidget(widget)
        session.changed.connect(self.refresh)

    @property
    def is_needed(self) -> bool:
        return len(self._document.lesson.scenes) > 1 or bool(self._document.lesson.title)

    def refresh(self) -> None:
        lesson = self._document.lesson
        title = lesson.in_language(lesson.title, language())
        self._title.setText(words_html(title, 14, self._theme.muted, self.devicePixelRatioF()))
        self._place.setText(tr("Page {i} of {n}", i=self._document.index + 1, n=len(lesson.scenes)))
