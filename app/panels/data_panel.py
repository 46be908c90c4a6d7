"""How the scene's features reach the algorithm and the canvas."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from ssl_core.scenes.scene import Feature

from ..i18n import tr
from ..models.session import Session
from .widgets import calm, narrow_combo, plain_label, tip, widen_list


class DataPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: tuple[Feature, ...] = ()
        self.standardize = QCheckBox(tr("Standardize"))
        self.standardize.setToolTip(tip(tr("Give each feature mean 0 and variance 1 before the algorithm sees it.")))
        self.view = narrow_combo()
        self.view.addItems([tr("Show the PCA"), tr("Show two columns")])
        self.columns = narrow_combo(), narrow_combo()
        self.only_view = QCheckBox(tr("Use only these two"))
        self.only_view.setToolTip(tip(tr("The algorithm sees just the two dimensions on the canvas.")))
        calm(self.standardize, self.only_view)
        self._projection = QWidget()
        projection, pair = QVBoxLayout(self._projection), QHBoxLayout()
        projection.setContentsMargins(0, 0, 0, 0)
        projection.addWidget(self.view)
        projection.addLayout(pair)
        for combo, name in zip(self.columns, (tr("Horizontal axis"), tr("Vertical axis")), strict=True):
            combo.setAccessibleName(name)
            combo.setToolTip(name)
            pair.addWidget(combo)
        projection.addWidget(self.only_view)
        self._counts = plain_label(role="muted")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (plain_label(tr("Data"), "heading"), self._counts, self.standardize, self._projection):
            column.addWidget(widget)
        for combo in (self.view, *self.columns):
            combo.activated.connect(self._apply)
        self.standardize.clicked.connect(self._apply)
        self.only_view.clicked.connect(self._apply)
        session.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        scene = self._session.scene
        labeled = int((scene.labels >= 0).sum())
        self._counts.setText(tr("{n} {n:point|points}, {labeled} labeled", n=len(scene), labeled=labeled))
        self.standardize.setChecked(scene.standardize)
        self.only_view.setChecked(scene.only_view)
        self._projection.setVisible(len(scene.features) > 2)
        self.view.setCurrentIndex(int(scene.view is not None))
        numeric_first = sorted(range(len(scene.features)), key=lambda c: scene.features[c].categories is not None)
        for combo, column in zip(self.columns, scene.view or numeric_first, strict=False):
            if scene.features is not self._listed:
                combo.clear()
                combo.addItems([feature.name for feature in scene.features])
                widen_list(combo)
            combo.setCurrentIndex(column)
            combo.setVisible(scene.view is not None)
        self._listed = scene.features

    def _apply(self) -> None:
        scene = self._session.scene
        x, y = (combo.currentIndex() for combo in self.columns)
        if x == y and scene.view is not None:
            y, x = scene.view  # Choosing the other axis's column swaps the two.
        view = (x, y) if self.view.currentIndex() else None
        chosen = (self.standardize.isChecked(), view, self.only_view.isChecked())
        if chosen != (scene.standardize, scene.view, scene.only_view):
            if chosen[:2] != (scene.standardize, scene.view):
                scene = replace(scene, projection=None)  # The PCA is fitted anew.
            self._session.document.edit(replace(scene, standardize=chosen[0], view=view, only_view=chosen[2]))
