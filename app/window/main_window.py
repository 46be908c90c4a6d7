"""The window: it puts the parts together, and sends each command to the part that does it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QComboBox,
    QDialog,
    QInputDialog,
    QMainWindow,
    QTabBar,
)

from ssl_core.scenes.scene import Lesson
from ssl_core.tables.graph_files import is_graph_file
from ssl_core.text import Text

from .. import i18n
from ..canvas.canvas import Canvas
from ..canvas.shots import last_click_of
from ..canvas.tools import Label, Value
from ..dialogs import prompts, waiting
from ..drawing.icons import icon
from ..drawing.look import Look
from ..drawing.theme import THEMES
from ..i18n import LANGUAGES, say, tr
from ..messages import EXPECTED, message_for
from ..models.clicker import Clicker
from ..models.pointing import Pointing
from ..models.recovery import Recovery
from ..models.session import Session
from . import help, style
from .bars import MenuBar, ToolBar
from .commands import dress_actions, make_actions
from .edits import Edits
from .files import Files
from .formula_notice import FormulaNotice
from .invitation import Invitation
from .late_notice import LateNotice
from .pages import Pages
from .pane_choice import PaneChoice
from .playback import Playback
from .preferences import Preferences
from .presenter import Presenter
from .presenter_buttons import ClassButton
from .screens import Screens
from .status import StatusRows
from .toolbox import Toolbox
from .workspace import Workspace

_FIRST_SIZE, _FRAME = QSize(1400, 820), QSize(8, 40)
_NOTICE_MS = 15_000
_NAVIGATION = {Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End}


class MainWindow(QMainWindow):
    def __init__(self, lesson: Lesson, preferences: Preferences, language: str | None = None) -> None:
        super().__init__()
        self.preferences = preferences
        self.session = Session(lesson, self)
        self.recovery = Recovery(self.session.document, preferences.folder / "recovery")
        self.canvas = Canvas(self.session, Look(preferences.theme, steady=True))
        self.commands = make_actions(self)
        self.files = Files(self, self.session, self.canvas, preferences, self.recovery)
        self.edits = Edits(self, self.session, self.canvas)
        self.panes = PaneChoice(self.session, self.canvas, self.commands)
        self.toolbox = Toolbox(self.session, self.canvas, self.commands)
        self.clicker = Clicker(self.session, last_click_of)
        self.playback = Playback(self.session, self.clicker, self.canvas.quiz)
        self.pages = Pages(self, self.session, self.canvas, preferences)
        self.pointing = Pointing(self)
        self.screens = Screens(self, self.canvas, self.clicker, self.pointing, self.commands, preferences)
        self.presenter = Presenter(
            self, self.canvas, self.clicker, self.pointing, self.screens, self.pages.thumbnails, self.commands
        )
        self.invitation = Invitation(self, self.canvas, self.clicker.side_trip, self.screens, self.commands)
        self.files.may_show_file = self.invitation.may_show_file
        self._parts: tuple[Workspace, MenuBar, ToolBar] | None = None
        self._scene_shows_truth = False
        self.formula_notice, self.late_notice = FormulaNotice(self.session.document), LateNotice(self.session)
        self.status = StatusRows(self.statusBar(), [self.files.text_notice, self.formula_notice, self.late_notice])
        self.hint = self.status.hint
        self.class_button = ClassButton(self.commands["invite"], self.canvas.quiz.poll, only_if_invited=True)
        self.statusBar().addPermanentWidget(self.class_button)
        self.class_button.refresh()
        # On the window itself, shortcuts keep working while presenter mode hides the menus.
        self.addActions(list(self.commands.values()))
        for name, handler in self._handlers().items():
            self.commands[name].triggered.connect(partial(self._perform, handler))
        self.toolbox.hint_changed.connect(self.hint.setText)
        self.toolbox.hint_changed.connect(self.statusBar().clearMessage)
        self.session.document.changed.connect(self.statusBar().clearMessage)
        self.session.document.changed.connect(self._follow_scene)
        self.panes.changed.connect(self._arrange_toolbar)
        self.canvas.painted.connect(self._offer_tools, Qt.ConnectionType.QueuedConnection)
        self.screens.changed.connect(self._refresh)
        self.canvas.slide_clicked.connect(self.commands["page_forward"].trigger)
        for name in ("add_slide", "add_scene", "duplicate_page", "bring_pages"):
            self.commands[name].triggered.connect(self._list_pages)
        self.recovery.failed.connect(self._notify)
        for signal in (self.session.changed, self.session.selected, self.session.player.changed):
            signal.connect(self._refresh)
        self.session.document.settled.connect(self._refresh)
        self.session.finished.connect(self._after_run, Qt.ConnectionType.QueuedConnection)
        self.canvas.painted.connect(self._after_first_picture, Qt.ConnectionType.SingleShotConnection)
        self.setAcceptDrops(True)
        style.apply_language(language or preferences.language)
        self._build()
        if not self.restoreGeometry(preferences.layout("geometry")):
            room = self.screen().availableSize() - _FRAME
            self.resize(_FIRST_SIZE.boundedTo(room))
            if self.size() != _FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    @property
    def workspace(self) -> Workspace:
        assert self._parts is not None
        return self._parts[0]

    def recover(self) -> None:
        if orphan := self.files.find_crash_copy():
            self.recovery.adopt(orphan)
            more = Text(
                "sslviz did not close normally. Your latest unsaved work is back. Start sslviz again to get more of it."
            )
            self._notify(
                more if self.recovery.has_more() else Text("sslviz did not close normally. Your unsaved work is back.")
            )

    def break_off(self) -> None:
        """End without asking: cancel exports, and leave unsaved work for recovery."""
        for dialog in self.findChildren(QDialog):
            if dialog.isVisible():
                dialog.done(QDialog.DialogCode.Rejected)  # Its own `reject` may ask a question.
        waiting.cancel_all()
        self.session.document.abandon()
        self.recovery.flush()

    def attempt(self, work: Callable[..., object], *arguments: Any) -> None:
        """A bad file or a full disk is a message, and the work stays as it was."""
        try:
            work(*arguments)
        except EXPECTED as error:
            prompts.warn(self, message_for(error))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._focus_uses(event):
            event.accept()
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.panes.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        work = partial(self._take_files, paths) if paths else partial(self.files.import_text, event.mimeData().text())
        QTimer.singleShot(0, self, partial(self.attempt, work))  # A dialog now would hang the drag's source.

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.attempt(lambda: event.setAccepted(self.files.may_drop_work()))
        if event.isAccepted():
            self.invitation.close()
            self._present(False)
            self.preferences.remember("geometry", self.saveGeometry())
            self.workspace.save_layout(self.preferences)
            self.recovery.close()
            self.session.close()
            self.pages.thumbnails.start_afresh(self.canvas.look.theme)

    def _take_files(self, paths: list[Path]) -> None:
        """A list of edges may come with its table."""
        path, *others = sorted(paths, key=is_graph_file)
        if path.suffix != ".py":
            self.files.open_file(
                path, edges=next(filter(is_graph_file, others), None) if not is_graph_file(path) else None
            )
        elif prompts.ask_to_run(self, path):
            self.workspace.setup.own.use(path)

    def _handlers(self) -> dict[str, Callable[[], object]]:
        session, files, edits, canvas = self.session, self.files, self.edits, self.canvas
        return {
            **self.toolbox.handlers(),
            **self.panes.handlers(),
            **self.playback.handlers(),
            **self.pages.handlers(),
            **self.presenter.handlers(),
            **self.invitation.handlers(),
            "new": self._new,
            "open": files.open,
            "save": files.save,
            "save_as": files.save_as,
            "save_for_students": files.save_for_students,
            "export": files.export,
            "export_step": partial(files.export, ".png"),
            "export_results": files.export_results,
            "export_points": files.export_points,
            "import_table": files.import_table,
            "import_links": files.import_links,
            "import_edges": files.import_edges,
            "open_folder": files.open_folder,
            "paste": files.paste,
            "gallery": files.gallery,
            "quit": self.close,
            "undo": partial(self._travel, session.document.undo),
            "redo": partial(self._travel, session.document.redo),
            "select_all": lambda: session.select(np.arange(len(session.scene))),
            "delete": edits.delete,
            "escape": self._escape,
            "rename_classes": edits.rename_classes,
            "clear_labels": edits.clear_labels,
            "clear_links": edits.clear_links,
            "clear": self._clear,
            "generate": edits.generate,
            "keep_labels": edits.keep_labels,
            "standardize": lambda: self.workspace.setup.data.standardize.click(),
            "list_pages": lambda: self.workspace.arrange(),
            "speaker_notes": self.screens.toggle_notes,
            "why": self._ask_for_point,
            "experiment": self._experiment,
            "zoom_in": partial(canvas.zoom, 1.3),
            "zoom_out": partial(canvas.zoom, 1 / 1.3),
            "fit": canvas.fit,
            "truth": lambda: self._restyle(truth=not canvas.look.truth),
            "numbers": lambda: self._restyle(numbers=not canvas.look.numbers),
            "focus_canvas": canvas.setFocus,
            "present": lambda: self._present(not canvas.is_presenting),
            "shortcuts": partial(help.show_shortcuts, self),
            "about": partial(help.show_about, self),
            **{name: partial(self._choose_theme, name) for name in THEMES},
            **{code: partial(self._choose_language, code) for code in LANGUAGES},
        }

    def _perform(self, handler: Callable[[], object], _checked: bool = False) -> None:
        self.attempt(handler)
        self._refresh()

    def _build(self) -> None:
        theme, tab = self.canvas.look.theme, None
        style.apply_theme(theme)
        self.setStyleSheet(style.style_sheet(theme))
        dress_actions(self.commands, theme, self.canvas.is_presenting)
        self.pages.thumbnails.start_afresh(theme)
        self.screens.restyle()
        if self._parts is not None:
            self.workspace.save_layout(self.preferences)
            tab = self.workspace.tabs.currentIndex()
            self.removeToolBar(self._parts[2])
            self._parts[2].deleteLater()
        load_dataset, open_file = (
            partial(self.attempt, self.edits.load_dataset),
            partial(self.attempt, self.files.open_file),
        )
        recent_files = self.preferences.recent_files
        menus = MenuBar(self.commands, load_dataset, recent_files, open_file, self.screens.menu, self.canvas)
        workspace, toolbar = (
            Workspace(self.session, self.canvas, self.panes, self.commands, self.pages, self.screens),
            ToolBar(self.commands, menus.data, theme),
        )
        self._parts = workspace, menus, toolbar
        self.setCentralWidget(workspace)
        self.setMenuBar(menus)
        self.addToolBar(toolbar)
        self.toolbox.special_changed.connect(toolbar.show_special)
        workspace.restore_layout(self.preferences)
        workspace.setup.data_replaced.connect(self.edits.mention_undo)
        if tab is not None:
            workspace.tabs.setCurrentIndex(tab)
        self.canvas.setAccessibleName(tr("Canvas"))
        self.canvas.redraw()
        self.canvas.setFocus()
        self.toolbox.refresh(force=True)
        self.panes.refresh()
        self.class_button.refresh()
        self._refresh()

    def _after_first_picture(self) -> None:
        """Only now do the slow imports start, here and in the worker."""
        QTimer.singleShot(0, self, self._start_work)

    def _start_work(self) -> None:
        if self.isVisible():
            self.session.wake()

    def _after_run(self) -> None:
        self.attempt(self.files.resume)

    def _refresh(self) -> None:
        session, commands, look = self.session, self.commands, self.canvas.look
        scene, document, player = session.scene, session.document, session.player
        can_run = session.obstacle() is None
        enabled = {
            "undo": document.can_undo,
            "redo": document.can_redo,
            "delete": len(session.selection) > 0,
            "truth": scene.has_truth,
            "keep_labels": scene.has_truth or bool(scene.is_labeled.any()),
            "rename_classes": bool(scene.classes),
            "gallery": session.is_ready,
            **dict.fromkeys(("experiment", "import_links", "import_edges"), session.is_ready and len(scene) > 0),
            **dict.fromkeys(("why", "export_points", "clear", "clear_labels", "clear_links"), len(scene) > 0),
            **dict.fromkeys(("run", "first", "next_round", "last"), can_run),
            **dict.fromkeys(("play", "back", "forward"), can_run or scene.is_only_slide),
            "export_step": can_run or scene.is_only_slide,
            "export": can_run or scene.is_only_slide or self.files.page_in_place_of_blank is not None,
            "export_results": can_run,
            "practice": player.is_practice or self.playback.can_practice,
            "speaker_notes": self.canvas.is_presenting,
            **self.pages.enabled(self.clicker.side_trip.is_on),
            **self.presenter.enabled(),
        }
        for name, state in enabled.items():
            commands[name].setEnabled(state)
        checked = {"live": session.is_live, "loop": player.loops, "truth": look.truth, "numbers": look.numbers}
        checked |= {"practice": player.is_practice, "speaker_notes": self.screens.shows_notes}
        checked["standardize"] = scene.standardize
        checked["stop_here"] = player.index in scene.fitting_stops
        for name, state in (checked | {look.theme.name: True, i18n.language(): True}).items():
            commands[name].setChecked(state)
        self._offer_tools()
        sign = icon("pause" if player.is_playing else "play", look.theme, look.theme.paper)
        if sign.cacheKey() != commands["play"].icon().cacheKey():
            commands["play"].setIcon(sign)
        self.setWindowTitle(f"{document.name or tr('Untitled')}{' *' * document.is_modified} – sslviz")

    def _offer_tools(self) -> None:
        if self._parts is not None:
            for name in ("add_class", "unlabel"):
                self._parts[2].offer(name, isinstance(self.canvas.tool, Label | Value))
            self._parts[2].offer("fit", self.canvas.is_zoomed)

    def _focus_uses(self, event: QKeyEvent) -> bool:
        """A control reached by Tab gets the keys that it needs, before the player does."""
        focus, is_space = self.focusWidget(), event.key() == Qt.Key.Key_Space
        if isinstance(focus, QAbstractSlider | QTabBar | QComboBox) and event.key() in _NAVIGATION:
            return True
        return is_space and isinstance(focus, QAbstractButton | QComboBox)

    def _follow_scene(self, new_data: bool) -> None:
        """Each scene opens with its truth shown or hidden as it says. From then on the switch is the viewer's."""
        is_opened = new_data and not self.session.document.in_gesture
        if is_opened or self.session.scene.shows_truth != self._scene_shows_truth:
            self._scene_shows_truth = self.session.scene.shows_truth
            self._restyle(truth=self._scene_shows_truth)
        if is_opened and self.session.scene.is_only_slide:
            self.toolbox.take("select")
        if is_opened and len(self.session.document.lesson.scenes) == 1 and self.session.document.history.count() == 0:
            self.commands["list_pages"].setChecked(False)  # A lone scene opens as simply as the first screen.

    def _notify(self, text: Text) -> None:
        self.statusBar().showMessage(say(text), _NOTICE_MS)

    def _travel(self, through_history: Callable[[], None]) -> None:
        self.canvas.release_tool()
        through_history()

    def _new(self) -> None:
        if self.files.new():
            self.toolbox.take("place")

    def _clear(self) -> None:
        self.edits.clear()
        self.toolbox.take("select" if self.session.scene.is_only_slide else "place")

    def _escape(self) -> None:
        if self.canvas.quiz.poll.show_code(False) or self.presenter.step_back():
            return
        if self.session.player.is_practice:
            self.session.player.set_practice(())
        elif self.canvas.is_presenting and not self.session.document.in_gesture:
            self._present(False)
        self.canvas.release_tool()
        self.session.document.abandon()
        self.session.select(np.empty(0, int))
        self.canvas.setFocus()

    def _ask_for_point(self) -> None:
        scene, selection = self.session.scene, self.session.selection
        first = int(selection[0]) + 1 if len(selection) else 1
        number, agreed = QInputDialog.getInt(
            self, tr("Why this point?"), tr("The point's number:"), first, 1, len(scene)
        )
        if agreed:
            self.session.inspect(number - 1)
            self.canvas.point_at(number - 1)
            self.canvas.setFocus()

    def _experiment(self) -> None:
        from ..dialogs.experiment_dialog import ExperimentDialog  # It needs scikit-learn, which loads late.

        self.session.player.pause()
        prompts.run_dialog(
            ExperimentDialog(self, self.session.scene, self.canvas.look.theme, self.session.document.name)
        )

    def _restyle(self, **choices: Any) -> None:
        self.canvas.set_look(replace(self.canvas.look, **choices), self.canvas.is_presenting)
        self.invitation.stirred.emit()

    def _choose_theme(self, name: str) -> None:
        self.preferences.remember("theme", name)
        self._restyle(theme=THEMES[name])
        self._build()

    def _choose_language(self, code: str) -> None:
        self.preferences.remember("language", code)
        style.apply_language(code)
        self.formula_notice.start_again()
        self.invitation.stirred.emit()
        self.late_notice.look()
        self._build()

    def _list_pages(self) -> None:
        """Once a page has been added, the list shows where it went."""
        if len(self.session.document.lesson.scenes) > 1:
            self.commands["list_pages"].setChecked(True)
            self.workspace.arrange()

    def _arrange_toolbar(self) -> None:
        shown = self.panes.shows("tools")
        if self._parts is not None:
            self._parts[2].setVisible(shown)
        self.toolbox.lock(not shown)

    def _present(self, presenting: bool) -> None:
        if presenting == self.canvas.is_presenting or self._parts is None:
            return
        if not presenting:
            # First, since panels that enlarge a full-screen window make Qt forget that it fills the screen.
            self.screens.end()
        self.canvas.set_look(replace(self.canvas.look, steady=not presenting, score=presenting), presenting)
        dress_actions(self.commands, self.canvas.look.theme, presenting)
        self.presenter.set_presenting(presenting)
        self.toolbox.take("select")
        for bar in (self.menuBar(), self.statusBar()):
            bar.setVisible(not presenting)
        self.panes.start_afresh()
        self.clicker.set_presenting(presenting)
        if presenting:
            self.session.ensure_run()
            self.screens.begin()
