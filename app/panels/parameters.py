"""A form made from an algorithm's parameter specs."""

import math
from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit, QSlider, QToolButton, QVBoxLayout, QWidget

from ssl_core.guide import Guide
from ssl_core.params import AUTO, Choice, Number, Spec, Switch, brief, is_auto
from ssl_core.scenes.scene import Scene
from ssl_core.text import Text

from ..i18n import say, tr, translate
from ..styled import styled
from .widgets import calm, narrow_combo, tip, widen_list

_NOTCHES = 100


def _automatic(chosen: str) -> str:
    return tr("auto: {value}", value=chosen)


class _Row(QWidget):
    edited = Signal(str, object, bool)
    """The parameter, its value, and whether a slider is still held."""
    released = Signal()
    refused = Signal(Text)

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.spec = spec
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(2)
        self.setToolTip(tip(f"{tr(spec.tip)} ({spec.name})"))

    def add_label(self, editor: QWidget) -> None:
        self.grid.addWidget(QLabel(f"<span>{say(Text(self.spec.label), rich=True)}</span>", wordWrap=True), 0, 0)
        editor.setAccessibleName(tr(self.spec.label))

    def choose(self, value: Any, is_held: bool = False) -> None:
        self.edited.emit(self.spec.name, value, is_held)

    def show_value(self, value: Any) -> None:
        raise NotImplementedError

    def show_chosen(self, chosen: Any) -> None:
        """What the algorithm chose for "auto", or None while that is not known."""


class TypedRow(_Row):
    def __init__(self, spec: Spec, placeholder: str, width: int) -> None:
        super().__init__(spec)
        self._value, self._placeholder = None, placeholder
        self.box = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight, placeholderText=placeholder)
        self.box.setFixedWidth(width)
        self.add_label(self.box)
        self.grid.addWidget(self.box, 0, 1)
        self.box.editingFinished.connect(self._typed)
        self.box.returnPressed.connect(self.box.clearFocus)

    def show_value(self, value: Any) -> None:
        self._value = value
        if not self.box.isModified():
            is_rounded = isinstance(self.spec, Number) and isinstance(value, float)
            is_blank = value is None or (value == AUTO and self.spec.accepts(None))
            self.box.setText("" if is_blank else f"{value:.10g}" if is_rounded else str(value))

    def show_chosen(self, chosen: Any) -> None:
        self.box.setPlaceholderText(self._placeholder if chosen is None else _automatic(brief(chosen)))

    def _typed(self) -> None:
        """Take what was typed, or say why not."""
        if not self.box.isModified():
            return
        self.box.setModified(False)
        spec, word = self.spec, self.box.text().strip()
        if spec.accepts(value := spec.parse(word or "none")):
            self.choose(value)
        else:
            label, allowed = Text(spec.label), spec.allowed()
            self.refused.emit(
                Text("{name} must be {allowed}, not {value}.", name=label, allowed=allowed, value=repr(word))
            )
        self.show_value(self._value)


class NumberRow(TypedRow):
    spec: Number

    def __init__(self, spec: Number) -> None:
        super().__init__(spec, tr("auto") * spec.auto, width=104 if spec.auto else 72)
        low, high = spec.slider
        self._notches = min(int(high - low), _NOTCHES) if spec.integer and not spec.log else _NOTCHES
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(self._notches)
        self.slider.setAccessibleName(tr(spec.label))
        calm(self.slider)
        self.grid.addWidget(self.slider, 1, 0, 1, 2)
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(self.released)

    def show_value(self, value: Any) -> None:
        super().show_value(value)
        if not (self.spec.auto and is_auto(value)):
            self._slide_to(value)

    def show_chosen(self, chosen: Any) -> None:
        super().show_chosen(chosen)
        if chosen is not None:
            self._slide_to(chosen)

    def _slide_to(self, value: Any) -> None:
        is_number = not is_auto(value) and self.spec.accepts(value)
        if not self.slider.isSliderDown() and (not is_number or self._value_at(self.slider.value()) != value):
            with QSignalBlocker(self.slider):
                self.slider.setValue(self._notch_of(value) if is_number else 0)

    def _value_at(self, notch: int) -> float:
        (low, high), share = self.spec.slider, notch / self._notches
        value = low * (high / low) ** share if self.spec.log else low + (high - low) * share
        return round(value) if self.spec.integer else min(max(float(f"{value:.{3 - self.spec.log}g}"), low), high)

    def _notch_of(self, value: float) -> int:
        low, high = self.spec.slider
        value = min(max(value, low), high)
        share = math.log(value / low, high / low) if self.spec.log else (value - low) / (high - low)
        return round(share * self._notches)

    def _slid(self, notch: int) -> None:
        if (value := self._value_at(notch)) != self._value:
            self.choose(value, self.slider.isSliderDown())


class ChoiceRow(_Row):
    spec: Choice

    def __init__(self, spec: Choice) -> None:
        super().__init__(spec)
        self._values = list(spec.options)
        self.combo = narrow_combo()
        self.combo.addItems([tr(label) for label in spec.options.values()])
        widen_list(self.combo)
        self.add_label(self.combo)
        is_short = max(len(translate(label)) for label in (spec.label, *spec.options.values())) <= 8
        self.grid.addWidget(self.combo, *((0, 1) if is_short else (1, 0)))
        self.combo.activated.connect(self._chosen)

    def show_value(self, value: Any) -> None:
        value = AUTO if is_auto(value) and AUTO in self._values else value
        self.combo.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def show_chosen(self, chosen: Any) -> None:
        if AUTO in (options := self.spec.options):
            words = _automatic(tr(options[chosen])) if chosen in self._values else tr(options[AUTO])
            self.combo.setItemText(self._values.index(AUTO), words)

    def _chosen(self, index: int) -> None:
        self.choose(self._values[index])


class SwitchRow(_Row):
    def __init__(self, spec: Switch) -> None:
        super().__init__(spec)
        self.check = QCheckBox(tr(spec.label))
        calm(self.check)
        self.grid.addWidget(self.check)
        self.check.clicked.connect(self._clicked)

    def show_value(self, value: Any) -> None:
        self.check.setChecked(bool(value))

    def _clicked(self, checked: bool) -> None:
        self.choose(checked)


def _row(spec: Spec) -> _Row:
    if isinstance(spec, Choice):
        return ChoiceRow(spec) if spec.options else TypedRow(spec, "None", width=100)
    return NumberRow(spec) if isinstance(spec, Number) else SwitchRow(spec)


class ParameterForm(QWidget):
    edited = Signal(str, object, bool)
    released = Signal()
    refused = Signal(Text)

    def __init__(self, guide: Guide, defaults: Mapping[str, Any]) -> None:
        super().__init__()
        self.guide, self.defaults = guide, defaults
        self.rows = {spec.name: _row(spec) for spec in guide.params}
        self._values = dict(defaults)
        self._chosen: Mapping[str, Any] = {}
        self._idle: set[str] = set()
        self.more = styled(QToolButton(autoRaise=True), "more")
        self.more.setText(tr("More"))
        self.more.setCheckable(True)
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        calm(self.more)
        self.more.toggled.connect(self._arrange)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(6)
        for spec in sorted(guide.params, key=lambda spec: spec.advanced):
            if spec.advanced and self.more.parent() is None:
                column.addWidget(self.more)
            row = self.rows[spec.name]
            row.edited.connect(self.edited)
            row.released.connect(self.released)
            row.refused.connect(self.refused)
            column.addWidget(row)

    def show_values(self, params: Mapping[str, Any]) -> None:
        self._values = {**self.defaults, **params}
        for name, row in self.rows.items():
            row.show_value(self._values[name])
        self._arrange()

    def suit(self, scene: Scene) -> None:
        """Leave out the parameters that do nothing in this scene."""
        idle = {spec.name for spec in self.guide.params if spec.unless and spec.unless(scene, self._values)}
        if idle != self._idle:
            self._idle = idle
            self._arrange()

    def show_chosen(self, chosen: Mapping[str, Any]) -> None:
        self._chosen = {
            name: value for name, value in chosen.items() if is_auto(self._values.get(name, "")) and not is_auto(value)
        }
        for name, row in self.rows.items():
            row.show_chosen(self._chosen.get(name))
        self._arrange()

    def _arrange(self) -> None:
        self.more.setArrowType(Qt.ArrowType.DownArrow if self.more.isChecked() else Qt.ArrowType.RightArrow)
        used = {**self._values, **self._chosen}
        for spec in self.guide.params:
            matters = spec.when is None or any(values[spec.when[0]] in spec.when[1] for values in (self._values, used))
            # A value that differs from its default is never hidden: it would change the run unseen.
            tucked = spec.advanced and not self.more.isChecked() and self._values[spec.name] == self.defaults[spec.name]
            row = self.rows[spec.name]
            row.setVisible(
                matters and spec.name not in self._idle and (not tucked or (row.isVisible() and row.underMouse()))
            )
