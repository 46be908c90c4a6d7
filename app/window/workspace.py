"""The panels around the canvas. A change of theme or language builds them anew; the models and the canvas stay."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSplitter, QTabWidget, QVBoxLayout, QWidget

from ..canvas.canvas import Canvas
from ..i18n import tr
from ..models.session import Session
from ..panels.charts import ChartsPanel
from ..panels.code_panel import CodePanel
from ..panels.page_list import PageStrip
from ..panels.reading_panels import AboutPanel, NotesPanel, WhyPanel
from ..panels.setup_panel import SetupPanel
from ..panels.transport import Transport
from .bars import LessonBar
from .pages import Pages
from .pane_bar import PaneBar
from .pane_choice import PaneChoice
from .preferences import Preferences
from .screens import Screens


class Workspace(QWidget):
    def __init__(
        self,
        session: Session,
        canvas: Canvas,
        choice: PaneChoice,
        actions: Mapping[str, QAction],
        pages: Pages,
        screens: Screens,
    ) -> None:
        super().__init__()
        self._session, self._canvas, theme = session, canvas, canvas.look.theme
        self._choice, self.pane_bar = choice, PaneBar(choice, actions, canvas.quiz.poll)
        self.setup = SetupPanel(session)
        self.lesson_bar = LessonBar(session, actions, theme)
        self._lists_pages, self._screens = actions["list_pages"], screens
        self.page_strip = PageStrip(session.document, pages.thumbnails, actions)
        self.code = CodePanel(session, theme)
        self.charts, self.why = ChartsPanel(session, theme), WhyPanel(session, theme)
        self.notes, self.about = NotesPanel(session, theme), AboutPanel(session, theme)
        self.transport = Transport(session, actions, theme)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        titles = tr("Charts"), tr("Why?"), tr("Notes"), tr("About")
        for page, title in zip((self.charts, self.why, self.notes, self.about), titles, strict=True):
            self.tabs.addTab(page, title)
        self._side = _splitter(Qt.Orientation.Vertical, (self.code, 3), (self.tabs, 2))
        self._side.setSizes([330, 240])
        middle = _stack(QWidget(), (self.lesson_bar, 0), (canvas, 1), (self.pane_bar, 0))
        self._columns = _splitter(Qt.Orientation.Horizontal, (self.setup, 0), (middle, 3), (self._side, 1))
        self._columns.setSizes([256, 680, 342])
        self._columns.setCollapsible(1, False)
        self.transport.scrubber.stop_toggled.connect(pages.toggle_stop)
        screens.changed.connect(self.arrange)
        _stack(self, (self.page_strip, 0), (self._columns, 1), (self.transport, 0))
        self.notes.edit_requested.connect(actions["write"].trigger)
        session.inspected.connect(self._show_why)
        session.document.changed.connect(self._follow_document)
        choice.changed.connect(self.arrange)
        self.lesson_bar.refresh()
        self._follow_document(True)

    def arrange(self) -> None:
        presenting, parameters, panels = self._canvas.is_presenting, *map(self._choice.shows, ("parameters", "panels"))
        is_slide, lists_pages = self._session.scene.is_only_slide, self._lists_pages.isChecked()
        self.setup.setVisible(parameters and not is_slide)
        self._side.setVisible(panels)
        # The panels do not repeat what the stage shows.
        has_code, has_formula, has_charts = map(self._choice.is_on_stage, ("pseudocode", "formula", "charts"))
        self.code.show_parts(code=not has_code, formulas=not has_formula)
        self.code.setVisible(not (is_slide or (has_code and has_formula)))
        for page, is_repeated in ((self.charts, has_charts), (self.why, False), (self.about, False)):
            self.tabs.setTabVisible(self.tabs.indexOf(page), not (is_slide or is_repeated))
        scene = self._session.scene
        has_words = bool(scene.title or scene.notes or scene.slide or scene.questions) or self.lesson_bar.is_needed
        self.tabs.setTabVisible(self.tabs.indexOf(self.notes), has_words)
        self.transport.setVisible(not (presenting or is_slide))
        self.transport.stops.setVisible(self.lesson_bar.is_needed or lists_pages or bool(self._session.scene.stops))
        self.page_strip.setVisible(lists_pages and not presenting)
        self.lesson_bar.setVisible((self.lesson_bar.is_needed or lists_pages) and not presenting)
        has_choices = bool(self._canvas.look.panes) or not (parameters and panels)
        self.pane_bar.setVisible(not self._screens.has_notes_apart if presenting else has_choices and not is_slide)
        self.pane_bar.refresh(presenting, is_slide)
        self.pane_bar.presenter.show_page(self._session.document.index, len(self._session.document.lesson.scenes))

    def save_layout(self, preferences: Preferences) -> None:
        preferences.remember("columns", self._columns.saveState())
        preferences.remember("side", self._side.saveState())

    def restore_layout(self, preferences: Preferences) -> None:
        self._columns.restoreState(preferences.layout("columns"))
        self._side.restoreState(preferences.layout("side"))

    def _show_why(self) -> None:
        self.tabs.setCurrentWidget(self.why)

    def _follow_document(self, new_data: bool) -> None:
        if self._session.glimpses.is_active:  # The panels follow when the hand rests.
            return
        self.arrange()
        if new_data and (self._session.scene.notes or self._session.scene.is_only_slide):
            self.tabs.setCurrentWidget(self.notes)
        elif new_data and self.tabs.currentWidget() in (self.notes, self.why):
            self.tabs.setCurrentWidget(self.charts)


def _splitter(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1)
    for place, (widget, stretch) in enumerate(parts):
        splitter.addWidget(widget)
        splitter.setStretchFactor(place, stretch)
    return splitter


def _stack(holder: QWidget, *parts: tuple[QWidget, int]) -> QWidget:
    column = QVBoxLayout(holder)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(0)
    for widget, stretch in parts:
        column.addWidget(widget, stretch)
    return holder
