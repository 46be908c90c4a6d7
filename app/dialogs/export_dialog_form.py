"""The export dialog's options. Those that mean nothing for the chosen format are hidden."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from ..export.film import FASTEST, SLOWEST, Film, Options
from ..export.formats import FORMATS
from ..i18n import say, tr
from ..models.timeline import LEVEL_NAMES

_SIZES = ((640, 360), (960, 540), (1280, 720), (1920, 1080), (3840, 2160), (1024, 768), (900, 900))
_LEVELS = (None, *LEVEL_NAMES)


class OptionsForm(QWidget):
    changed = Signal()

    def __init__(self, film: Film, suffix: str, step: int) -> None:
        super().__init__()
        self._given = given = film.options
        self._sizes = list(dict.fromkeys([*_SIZES, given.size]))
        self.format = _choice([say(each.title) for each in FORMATS.values()], 0)
        self.choose_format(suffix)
        self.pixels = _choice([f"{width} × {height}" for width, height in self._sizes], self._sizes.index(given.size))
        self.speed = QDoubleSpinBox(minimum=SLOWEST, maximum=FASTEST, singleStep=0.25, suffix=" ×")
        self.speed.setValue(given.speed)
        self.step, self.first, self.last = (
            QSpinBox(minimum=1, maximum=len(film.timeline), value=index + 1) for index in (step, film.first, film.last)
        )
        self.level = _choice([tr("Automatic"), *map(say, LEVEL_NAMES.values())], _LEVELS.index(given.level))
        self.level.setToolTip(tr("Automatic leaves out the finer steps of a long run, to keep the file short."))
        self.caption = _switch(tr("Sentence under the plot"), given.look.caption)
        self.legend = _switch(tr("Legend"), given.look.legend)
        self.pseudocode = _switch(tr("Pseudocode beside the plot"), given.look.pseudocode)
        self.motion = _switch(tr("Motion between steps"), given.motion)

        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.addRow(tr("Format"), self.format)
        self._rows.addRow(tr("Size in pixels"), self.pixels)
        self._rows.addRow(tr("Speed"), self.speed)
        self._rows.addRow(tr("Step"), self.step)
        self._rows.addRow(tr("From step"), self.first)
        self._rows.addRow(tr("To step"), self.last)
        self._rows.addRow(tr("Detail"), self.level)
        for switch in (self.caption, self.legend, self.pseudocode, self.motion):
            self._rows.addRow(switch)
            switch.toggled.connect(self._announce)
        self._rows.setRowVisible(self.pseudocode, len(film.runs) == 1)
        # Pushing one end of the range past the other takes that along.
        self.first.valueChanged.connect(lambda first: self.last.setValue(max(first, self.last.value())))
        self.last.valueChanged.connect(lambda last: self.first.setValue(min(last, self.first.value())))
        for choice in (self.format, self.pixels, self.level):
            choice.currentIndexChanged.connect(self._announce)
        for number in (self.speed, self.step, self.first, self.last):
            number.setKeyboardTracking(False)
            number.valueChanged.connect(self._announce)
        self.setMinimumWidth(self.sizeHint().width())
        self._announce()

    @property
    def suffix(self) -> str:
        return list(FORMATS)[self.format.currentIndex()]

    def choose_format(self, suffix: str) -> None:
        if suffix in FORMATS:
            self.format.setCurrentIndex(list(FORMATS).index(suffix))

    def options(self) -> Options:
        shows = FORMATS[self.suffix].shows
        first, last = (self.step, self.step) if shows == "one step" else (self.first, self.last)
        return replace(
            self._given,
            size=self._sizes[self.pixels.currentIndex()] if shows in ("animation", "one step") else Options().size,
            speed=self.speed.value(),
            steps=(first.value() - 1, last.value() - 1),
            level=_LEVELS[self.level.currentIndex()],
            motion=self.motion.isChecked(),
            look=replace(
                self._given.look,
                caption=self.caption.isChecked(),
                legend=self.legend.isChecked(),
                pseudocode=self.pseudocode.isChecked(),
            ),
        )

    def _announce(self) -> None:
        shows = FORMATS[self.suffix].shows
        self._rows.setRowVisible(self.pixels, shows in ("animation", "one step"))
        self._rows.setRowVisible(self.speed, shows in ("animation", "player"))
        self._rows.setRowVisible(self.motion, shows == "animation")
        self._rows.setRowVisible(self.step, shows == "one step")
        for field in (self.first, self.last, self.level):
            self._rows.setRowVisible(field, shows != "one step")
        self.changed.emit()


def _choice(names: list[str], index: int) -> QComboBox:
    box = QComboBox()
    box.addItems(names)
    box.setCurrentIndex(index)
    return box


def _switch(name: str, checked: bool) -> QCheckBox:
    box = QCheckBox(name)
    box.setChecked(checked)
    return box
