"""The left panel: which algorithm, with which parameters, beside which others; and Run."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from ssl_core.algorithms import catalog
from ssl_core.scenes.builtin import example
from ssl_core.scenes.scene import MOST_SETUPS, Scene, Setup

from ..drawing.type import font
from ..i18n import say, tr
from ..models import comparing
from ..models.session import Session
from ..models.timeline import setup_title
from ..styled import styled
from .data_panel import DataPanel
from .own_box import OwnBox
from .parameters import ParameterForm
from .run_box import RunBox
from .widgets import calm, narrow_combo, tip, widen_list

_IN_USE, _PICK, _NEW = "own:in use", "own:pick", "own:new"
"""The entries of the list that are not the catalog's."""


class SetupPanel(QWidget):
    data_replaced = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        styled(self, "panel")
        self._session = session
        self.form: ParameterForm | None = None
        self.tabs = QTabBar(tabsClosable=True, drawBase=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(tr("The compared setups"))
        self.algorithm = narrow_combo()
        self.algorithm.setAccessibleName(tr("Algorithm"))
        self.algorithm.setFont(font(14, bold=True))
        self.example = QPushButton(tr("Example"))
        self.example.setToolTip(tip(tr("Load the data that shows this algorithm well.")))
        self.compare = QPushButton(tr("Compare"))
        self.compare.setToolTip(tip(tr("Lay up to four runs side by side.")))
        self.compare.setMenu(QMenu(self))
        self.compare.menu().setToolTipsVisible(True)
        self.baseline = self.compare.menu().addAction(tr("With labels only"))
        self.baseline.setCheckable(True)
        self.baseline.setToolTip(tip(tr("Show the supervised baseline: the same model, without unlabeled points.")))
        calm(self.tabs, self.example, self.compare)
        self.data = DataPanel(session)
        self.run_box = RunBox(session)
        self.own = OwnBox(session)
        self.own.refused.connect(self.run_box.complain)
        self._lay_out()
        self.tabs.currentChanged.connect(session.activate)
        self.tabs.tabCloseRequested.connect(self._remove_setup)
        self.algorithm.activated.connect(self._choose_algorithm)
        self.example.clicked.connect(self.load_example)
        self.compare.menu().triggered.connect(self._add_rival)
        session.changed.connect(self._refresh)
        session.finished.connect(self._show_chosen)
        self._shown: tuple[tuple[Setup, ...], int, bool, int] | None = None
        self._refresh()

    def load_example(self) -> None:
        if guide := self._session.guide(self._session.setup):
            scene, setup = example(guide), replace(self._session.setup, params={}, supervised=False)
            self._session.document.edit(scene.with_setup(setup) if setup.is_own else scene, new_data=True)
            self.data_replaced.emit()

    def toggle_baseline(self) -> None:
        scene, twin = self._session.scene, comparing.baseline_of(self._session.scene, self._session.active)
        if twin is None:
            self._edit(comparing.with_rival(scene, replace(self._session.setup, supervised=True)))
        elif len(scene.setups) > 1:
            self._remove_setup(twin)
        else:
            self._edit(scene.with_setup(replace(self._session.setup, supervised=False)))

    def _lay_out(self) -> None:
        content, buttons = styled(QWidget(), "panel"), QHBoxLayout()
        buttons.addWidget(self.example)
        buttons.addWidget(self.compare)
        self._form_place = QVBoxLayout()
        column = QVBoxLayout(content)
        column.setContentsMargins(10, 0, 10, 4)
        column.addLayout(buttons)
        column.addWidget(self.tabs)  # Above, it would push another button under the pointer as it appears.
        column.addLayout(self._form_place)
        column.addWidget(self.data)
        self._column = column
        column.addWidget(self.own.printed)
        column.addStretch()
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(content)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.setSpacing(0)
        chooser = QVBoxLayout()
        chooser.setContentsMargins(10, 8, 10, 6)
        chooser.addWidget(self.algorithm)
        chooser.addWidget(self.own)
        outer.addLayout(chooser)
        outer.addWidget(scroll, 1)
        outer.addWidget(self.run_box)
        self.setMinimumWidth(250)

    def _list_algorithms(self) -> None:
        model, menu, family = QStandardItemModel(self), self.compare.menu(), None
        menu.addAction(tr("The same, with other parameters"))

        def add_heading(words: str) -> None:
            heading = QStandardItem(words)
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            heading.setFont(font(12, bold=True))
            model.appendRow(heading)
            menu.addSeparator()

        def add(name: str, title: str, summary: str) -> None:
            item = QStandardItem(title)
            item.setData(name, Qt.ItemDataRole.UserRole)
            item.setFont(font(15))
            item.setToolTip(tip(summary))
            model.appendRow(item)
            menu.addAction(title).setData(name)

        for name, algorithm in catalog.algorithms().items():
            guide = algorithm.guide
            if guide.family is not family:
                family = guide.family
                add_heading(say(family.value))
            add(name, tr(guide.title), tr(guide.summary))
        add_heading(tr("Your own algorithm"))
        add(_PICK, tr("Open a Python file…"), tr("A function that calls show(), or a scikit-learn estimator."))
        add(_NEW, tr("New Python file…"), tr("Start from a short example."))
        self.algorithm.setModel(model)
        widen_list(self.algorithm)

    def _refresh(self) -> None:
        session = self._session
        # With more than two features, the choice of view matters more than the parameters.
        place = self._column.indexOf(self.tabs) + (1 if len(session.scene.features) > 2 else 2)
        if self._column.indexOf(self.data) != place:
            self._column.removeWidget(self.data)
            self._column.insertWidget(place, self.data)
        self._refresh_setup()
        if self.form is not None:
            self.form.suit(session.scene)

    def _refresh_setup(self) -> None:
        session = self._session
        setups, guide = session.scene.setups, session.guide(session.setup)
        if self._shown == (setups, session.active, session.is_ready, id(guide)):
            return
        self._shown = (setups, session.active, session.is_ready, id(guide))
        if session.is_ready and self.algorithm.count() == 0:
            self._list_algorithms()
        self._show_choice()
        self.algorithm.setToolTip(tip(tr(guide.summary)) if guide else "")
        self.algorithm.setEnabled(session.is_ready)
        self.example.setEnabled(guide is not None)
        self.baseline.setChecked(comparing.baseline_of(session.scene, session.active) is not None)
        for action in self.compare.menu().actions():
            action.setEnabled(len(setups) < MOST_SETUPS or action.isChecked())
        self.compare.setEnabled(guide is not None and self.baseline.isEnabled())
        self._refresh_tabs()
        if guide is not (self.form and self.form.guide):
            self._replace_form()
        if self.form is not None:
            self.form.show_values(session.setup.params)
        self._show_chosen()

    def _show_chosen(self) -> None:
        run = self._session.run
        if self.form is None:
            return
        if run is None or run.log.guide is not self.form.guide:
            self.form.show_chosen({})
        else:
            self.form.show_chosen({**run.log.params, **(run.outcome.chosen if run.outcome else {})})

    def _show_choice(self) -> None:
        setup = self._session.setup
        self.algorithm.removeItem(self.algorithm.findData(_IN_USE))
        if setup.is_own and self.algorithm.count():
            self.algorithm.insertItem(self.algorithm.findData(_PICK), setup.algorithm, _IN_USE)
        self.algorithm.setCurrentIndex(self.algorithm.findData(_IN_USE if setup.is_own else setup.algorithm))

    def _refresh_tabs(self) -> None:
        setups = self._session.scene.setups
        with QSignalBlocker(self.tabs):
            while self.tabs.count() > len(setups):
                self.tabs.removeTab(self.tabs.count() - 1)
            while self.tabs.count() < len(setups):
                self.tabs.addTab(str(self.tabs.count() + 1))
            self.tabs.setCurrentIndex(self._session.active)
        for place, setup in enumerate(setups if self._session.is_ready else ()):
            guide = self._session.guide(setup)
            self.tabs.setTabToolTip(place, tip(say(setup_title(setup, setups, guide.baseline if guide else ""))))
        self.tabs.setVisible(len(setups) > 1)

    def _replace_form(self) -> None:
        if self.form is not None:
            self.form.hide()
            self.form.deleteLater()
        self.form = None
        if guide := self._session.guide(self._session.setup):
            self.form = ParameterForm(guide, self._session.defaults(self._session.setup))
            self.form.edited.connect(self._set_parameter)
            self.form.released.connect(self._session.document.commit)
            self.form.refused.connect(self.run_box.complain)
            self._form_place.addWidget(self.form)
            parts = [part for part in self.form.findChildren(QWidget) if part.window() is self.window()]
            order = [part for part in parts if part.focusPolicy() & Qt.FocusPolicy.TabFocus]
            for before, after in zip([self.compare, *order], order, strict=False):
                QWidget.setTabOrder(before, after)

    def _edit(self, scene: Scene) -> None:
        self._session.document.edit(scene)

    def _choose_algorithm(self) -> None:
        if (name := self.algorithm.currentData()) in (_PICK, _NEW):
            self._show_choice()
            (self.own.pick if name == _PICK else self.own.start_new)()
        elif name not in (_IN_USE, self._session.setup.algorithm):
            self._edit(comparing.with_setup_changed(self._session.scene, self._session.active, Setup(name)))

    def _set_parameter(self, name: str, value: Any, is_held: bool) -> None:
        assert self.form is not None
        session, default = self._session, self.form.defaults[name]
        params = {key: kept for key, kept in session.setup.params.items() if key != name}
        params |= {} if value == default else {name: value}
        if params != session.setup.params:
            scene = comparing.with_setup_changed(session.scene, session.active, replace(session.setup, params=params))
            (session.document.preview if is_held else session.document.edit)(scene)

    def _add_rival(self, action: QAction) -> None:
        if action is self.baseline:
            self.toggle_baseline()
            return
        if action.data() in (_PICK, _NEW):
            (self.own.pick if action.data() == _PICK else self.own.start_new)(as_rival=True)
            return
        rival = Setup(action.data()) if action.data() else replace(self._session.setup, supervised=False)
        self._edit(comparing.with_rival(self._session.scene, rival))
        self._session.activate(len(self._session.scene.setups) - 1)

    def _remove_setup(self, place: int) -> None:
        self._edit(comparing.without_setup(self._session.scene, place))
