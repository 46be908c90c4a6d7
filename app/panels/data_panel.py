"""How the scene's features reach the algorithm and the canvas."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QVBoxLayout, QWidget

from ssl_core.scenes.scene import Feature, Scene

from ..i18n import tr
from ..models.comparing import with_standardizing
from ..models.session import Session
from .layout_progress import LayoutProgress
from .widgets import calm, narrow_combo, plain_label, tip, widen_list

_COLUMNS, _LAYOUT = 1, 2
"""Places in the list of views."""


class DataPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: tuple[Feature, ...] = ()
        self.standardize = QCheckBox(tr("Standardize"))
        self.standardize.setToolTip(tip(tr("Give each feature mean 0 and variance 1 before the algorithm sees it.")))
        self.view = narrow_combo()
        self.view.addItems([tr("Show the PCA"), tr("Show two columns"), tr("Show neighbors (t-SNE)")])
        self.progress = LayoutProgress(session.layout_maker)
        self.columns = narrow_combo(), narrow_combo()
        self.only_view = QCheckBox(tr("Use only these two"))
        self.only_view.setToolTip(tip(tr("The algorithm sees just the two dimensions on the canvas.")))
        calm(self.standardize, self.only_view)
        self._projection = QWidget()
        projection, pair = QVBoxLayout(self._projection), QHBoxLayout()
        projection.setContentsMargins(0, 0, 0, 0)
        projection.addWidget(self.view)
        projection.addWidget(self.progress)
        projection.addLayout(pair)
        for combo, name in zip(self.columns, (tr("Horizontal axis"), tr("Vertical axis")), strict=True):
            combo.setAccessibleName(name)
            combo.setToolTip(name)
            pair.addWidget(combo)
        projection.addWidget(self.only_view)
        self._counts = plain_label(role="muted")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (self._counts, self.standardize, self._projection):
            column.addWidget(widget)
        for combo in (self.view, *self.columns):
            combo.activated.connect(self._apply)
        self.standardize.clicked.connect(self._apply)
        self.only_view.clicked.connect(self._apply)
        session.changed.connect(self._refresh)
        session.layout_maker.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        scene = self._session.scene
        labeled = int(scene.is_labeled.sum())
        self._counts.setText(tr("{n} {n:point|points}, {labeled} labeled", n=len(scene), labeled=labeled))
        has_views = len(scene.features) > 2 and not scene.is_sparse and not scene.thumbnails
        self.standardize.setChecked(scene.standardize)
        self.standardize.setVisible(scene.standardize or has_views)  # The Data menu always has it.
        self.only_view.setChecked(scene.only_view)
        self._projection.setVisible(has_views)
        if scene.is_sparse:
            return
        self.view.setItemText(0, tr("Show the PCA") if scene.edges is None else tr("Show the graph"))
        is_laid_out = scene.shown_layout is not None or self._session.layout_maker.is_busy
        self.view.setCurrentIndex(_LAYOUT if is_laid_out else int(scene.view is not None))
        self.only_view.setHidden(is_laid_out or scene.shows_graph)
        numeric_first = sorted(range(len(scene.features)), key=lambda c: scene.features[c].categories is not None)
        for combo, column in zip(self.columns, scene.view or numeric_first, strict=False):
            if scene.features is not self._listed:
                combo.clear()
                combo.addItems([feature.name for feature in scene.features])
                widen_list(combo)
            combo.setCurrentIndex(column)
            combo.setVisible(self.view.currentIndex() == _COLUMNS)
        self._listed = scene.features

    def _apply(self) -> None:
        session, wants_layout = self._session, self.view.currentIndex() == _LAYOUT
        scene = session.scene
        if scene.is_sparse:
            session.document.edit(with_standardizing(scene, self.standardize.isChecked()))
            return
        if self.standardize.isChecked() != scene.standardize:
            scene = replace(with_standardizing(scene, not scene.standardize), layout=None)
        if not wants_layout:
            scene = self._with_chosen_view(scene)
            session.layout_maker.cancel()
        if scene is not session.scene:
            session.document.edit(scene)
        if wants_layout and scene.shown_layout is None:
            session.layout_maker.start()

    def _with_chosen_view(self, scene: Scene) -> Scene:
        x, y = (combo.currentIndex() for combo in self.columns)
        if x == y and scene.view is not None:
            y, x = scene.view  # Choosing the other axis's column swaps the two.
        view, only_view = (x, y) if self.view.currentIndex() == _COLUMNS else None, self.only_view.isChecked()
        if view != scene.view:
            scene = replace(scene, view=view, projection=None)  # The PCA is fitted anew.
        if only_view != scene.only_view or scene.layout is not None:
            scene = replace(scene, only_view=only_view, layout=None)
        return scene
