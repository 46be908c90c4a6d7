"""Size, noise, seed and labels of a generated set. The canvas behind follows each change."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLabel, QWidget

from ssl_core.scenes.builtin import GENERATED, builtin
from ssl_core.scenes.curves import CURVES
from ssl_core.scenes.scene import MOST_POINTS, Scene

from ..i18n import say, tr
from .form_dialog import FormDialog
from .plain import spin_box


class GenerateDialog(FormDialog):
    generated = Signal(Scene)

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, tr("Generate data"))
        self.shape = QComboBox(maxVisibleItems=20)
        for key, generator in GENERATED.items():
            self.shape.addItem(say(generator.title), key)
        self.shape.setCurrentIndex(max(self.shape.findData(name), 0))
        self.points, self.labeled, self.seed = (
            spin_box(4, MOST_POINTS, 4),
            spin_box(0, 10_000, 0),
            spin_box(0, 10**6, 0),
        )
        self.points.setSingleStep(20)
        self.noise = QDoubleSpinBox(maximum=100, singleStep=0.05)
        self.form.addRow(tr("Shape"), self.shape)
        self.form.addRow(tr("Points"), self.points)
        self.form.addRow(tr("Noise"), self.noise)
        self._labeled_name = QLabel(tr("Labels per class"))
        self.form.addRow(self._labeled_name, self.labeled)
        self.form.addRow(tr("Random seed"), self.seed)
        for box in (self.points, self.noise, self.labeled, self.seed):
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self._generate)
        self.shape.currentIndexChanged.connect(self.take_defaults)
        self.shape.setFocus()

    def take_defaults(self) -> None:
        generator, has_classes = GENERATED[self.shape.currentData()], self.shape.currentData() not in CURVES
        self._labeled_name.setText(tr("Labels per class") if has_classes else tr("Labels"))
        with QSignalBlocker(self.points), QSignalBlocker(self.noise), QSignalBlocker(self.labeled):
            self.points.setValue(generator.points)
            self.noise.setValue(generator.noise)
            self.labeled.setValue(generator.labeled)
        self._generate()

    def _generate(self) -> None:
        options = self.points.value(), self.noise.value(), self.seed.value(), self.labeled.value()
        self.generated.emit(builtin(self.shape.currentData(), *options))
