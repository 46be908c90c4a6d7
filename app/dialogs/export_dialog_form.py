"""The export dialog's options. Those that mean nothing for the chosen format are hidden, and rare ones tucked away."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ssl_core.scenes.scene import Lesson
from ssl_core.teaching.run_panes import inside_views

from ..drawing.stage import MOST_SHOTS_WITH_PANES
from ..export.film import FASTEST, SLOWEST, Film, Options
from ..export.formats import FORMATS
from ..i18n import say, tr
from ..models.timeline import LEVEL_NAMES
from ..styled import styled

_SIZES = ((640, 360), (960, 540), (1280, 720), (1920, 1080), (3840, 2160), (1024, 768), (900, 900))
_LEVELS = (None, *LEVEL_NAMES)


class OptionsForm(QWidget):
    changed = Signal()

    def __init__(self, film: Film, suffix: str, step: int, point: int, lesson: Lesson) -> None:
        super().__init__()
        self._given = given = film.options
        self._sizes = [*dict.fromkeys([*_SIZES, given.size]), film.size_for_points()]
        self.format = _choice([say(each.title) for each in FORMATS.values()], 0)
        self.choose_format(suffix)
        self.scenes = _choice([tr("Only this page"), tr("The whole lesson")], 0)
        self.student = _switch(tr("For students: no notes or written answers"), False)
        self.notes = _switch(tr("With my notes and written answers"), False)
        self._notes = lesson.in_language(film.scene.notes, given.language)
        sizes = [f"{width} × {height}" for width, height in self._sizes]
        sizes[-1] = tr("{size}, to fit the points", size=sizes[-1])
        # A hand-drawn scene is seldom as wide as a slide, so it starts at the size that fits its points.
        is_drawn = film.scene.is_planar and (film.scene.truth < 0).all() and given.size == Options().size
        is_alone = len(film.runs) == 1 and not (given.look.panes or given.slide or given.heading)
        self.pixels = _choice(sizes, len(sizes) - 1 if is_drawn and is_alone else self._sizes.index(given.size))
        self.speed = QDoubleSpinBox(minimum=SLOWEST, maximum=FASTEST, singleStep=0.25, suffix=" ×")
        self.speed.setValue(given.speed)
        self.step, self.first, self.last = (
            QSpinBox(minimum=1, maximum=film.length, value=index + 1) for index in (step, film.first, film.last)
        )
        self.level = _choice([tr("Automatic"), *map(say, LEVEL_NAMES.values())], _LEVELS.index(given.level))
        self.level.setToolTip(tr("Automatic shows each kind of step once slowly, and its repeats quickly."))
        self.caption = _switch(tr("Sentence under the plot"), given.look.caption)
        self.legend = _switch(tr("Legend"), given.look.legend)
        self.pseudocode = _switch(tr("Pseudocode beside the plot"), given.look.pseudocode)
        views = {view.name: view.title for run in film.runs for view in inside_views(run.log.algorithm, film.scene)}
        self._views = [None, *views]
        shown = self._views.index(given.look.inside) if given.look.inside in self._views else min(len(views), 1)
        self.inside = _choice([tr("Not shown"), *map(tr, views.values())], shown)
        self.formula = _switch(tr("Objective and formula"), given.look.formula)
        self.charts = _switch(tr("Charts"), given.look.charts)
        self.why = _switch(tr("Why this point?"), given.look.why)
        self.point = QSpinBox(minimum=1, maximum=max(len(film.scene), 1), value=point + 1, prefix="x")
        self.point.setAccessibleName(tr("The point's number:"))
        self.motion = _switch(tr("Motion between steps"), given.motion)
        self.more = styled(QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon), "more")
        self.more.setText(tr("More options"))
        self.more.setCheckable(True)
        # A pane that comes along from the window shows its switch.
        self.more.setChecked(any(pane.isChecked() for pane in (self.why, self.formula, self.charts, self.pseudocode)))
        self.more.toggled.connect(self._arrange)

        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.addRow(tr("Format"), self.format)
        self._rows.addRow(tr("Pages"), self.scenes)
        readers = QVBoxLayout()  # One row, since only one of the two shows.
        readers.addWidget(self.student)
        readers.addWidget(self.notes)
        self._rows.addRow(readers)
        self._has_secrets = any(scene.has_notes_or_answers for scene in lesson.scenes)
        self._rows.setRowVisible(self.scenes, len(lesson.scenes) > 1 or self._has_secrets)
        self.scenes.currentIndexChanged.connect(self._suit_format)
        self._rows.addRow(tr("Size in pixels"), self.pixels)
        self._rows.addRow(tr("Speed"), self.speed)
        self._rows.addRow(tr("Step"), self.step)
        self._rows.addRow(tr("Inside view"), self.inside)
        self._rows.addRow(self.more)
        self._rows.addRow(tr("From step"), self.first)
        self._rows.addRow(tr("To step"), self.last)
        self._rows.addRow(tr("Detail"), self.level)
        self._rows.addRow(self.why, self.point)
        for switch in (self.formula, self.charts, self.pseudocode, self.caption, self.legend, self.motion):
            self._rows.addRow(switch)
        self._n_runs = len(film.runs)
        # Pushing one end of the range past the other takes that along.
        self.first.valueChanged.connect(lambda first: self.last.setValue(max(first, self.last.value())))
        self.last.valueChanged.connect(lambda last: self.first.setValue(min(last, self.first.value())))
        for switch in self.findChildren(QCheckBox):
            switch.toggled.connect(self._announce)
        for choice in self.findChildren(QComboBox):
            choice.currentIndexChanged.connect(self._announce)
        for number in (self.speed, self.step, self.first, self.last, self.point):
            number.setKeyboardTracking(False)
            number.valueChanged.connect(self._announce)
        self.setMinimumWidth(self.sizeHint().width())
        self._announce()

    @property
    def suffix(self) -> str:
        return list(FORMATS)[self.format.currentIndex()]

    @property
    def is_whole_lesson(self) -> bool:
        return self.scenes.currentIndex() == 1

    @property
    def is_for_students(self) -> bool:
        return not self.notes.isChecked() if FORMATS[self.suffix].is_handout else self.student.isChecked()

    def lesson_options(self) -> dict[str, Any]:
        """For `make_deck`. Each scene keeps its own panes and stops."""
        return {
            "student": self.is_for_students,
            "lang": self._given.language,
            "theme": self._given.look.theme.name,
            "numbers": self._given.look.numbers,
            "speed": self.speed.value() if FORMATS[self.suffix].shows == "player" else 1,
            "caption": self.caption.isChecked(),
            "legend": self.legend.isChecked(),
        }

    def choose_whole_lesson(self) -> None:
        """It does nothing if the form does not offer the whole lesson."""
        if self._rows.isRowVisible(self.scenes):
            self.scenes.setCurrentIndex(1)

    def choose_format(self, suffix: str) -> None:
        if suffix in FORMATS:
            self.format.setCurrentIndex(list(FORMATS).index(suffix))

    def options(self) -> Options:
        shows = FORMATS[self.suffix].shows
        first, last = (self.step, self.step) if shows == "one step" else (self.first, self.last)
        look = replace(
            self._given.look,
            caption=self.caption.isChecked(),
            legend=self.legend.isChecked(),
            pseudocode=self.pseudocode.isChecked(),
            inside=self._views[self.inside.currentIndex()],
            formula=self.formula.isChecked(),
            charts=self.charts.isChecked(),
            why=self.why.isChecked(),
            point=self.point.value() - 1 if self.why.isChecked() else None,
        )
        size = natural_size = Options().size
        if shows in ("animation", "one step"):
            if self.pixels.currentIndex() < len(self._sizes) - 1:
                size = self._sizes[self.pixels.currentIndex()]
            elif not look.panes:  # Panes take the room that the points leave.
                size = natural_size = self._sizes[-1]
        questions = self._given.questions
        if self.is_for_students:
            questions = tuple(asked.without_answer() for asked in questions)
        return replace(
            self._given,
            questions=questions,
            notes=self._notes if FORMATS[self.suffix].is_handout and self.notes.isChecked() else "",
            size=size,
            natural_size=natural_size,
            speed=self.speed.value(),
            steps=(first.value() - 1, last.value() - 1),
            level=_LEVELS[self.level.currentIndex()],
            motion=self.motion.isChecked(),
            look=look,
        )

    def _suit_format(self) -> None:
        if self.is_whole_lesson and not FORMATS[self.suffix].holds_lesson:
            self.choose_format(".pptx")

    def _announce(self) -> None:
        self._arrange()
        self.changed.emit()

    def _arrange(self) -> None:
        shows, n_runs = FORMATS[self.suffix].shows, 0 if self.is_whole_lesson else self._n_runs
        self.notes.setVisible(self._has_secrets and FORMATS[self.suffix].is_handout)
        self.student.setVisible(self._has_secrets and not FORMATS[self.suffix].is_handout)
        self._rows.setRowVisible(self.pixels, shows in ("animation", "one step") and not self.is_whole_lesson)
        self._rows.setRowVisible(self.speed, shows in ("animation", "player"))
        self._rows.setRowVisible(self.step, shows == "one step" and n_runs > 0)
        self._rows.setRowVisible(self.inside, 0 < n_runs <= MOST_SHOTS_WITH_PANES)
        tucked: dict[QWidget, bool] = {
            **dict.fromkeys((self.first, self.last, self.level), shows != "one step" and n_runs > 0),
            **dict.fromkeys((self.charts, self.why), n_runs > 0),
            **dict.fromkeys((self.caption, self.legend), True),
            self.formula: 0 < n_runs <= MOST_SHOTS_WITH_PANES,
            self.pseudocode: n_runs == 1,
            self.motion: shows == "animation" and n_runs > 0,
        }
        for field, applies in tucked.items():
            self._rows.setRowVisible(field, applies and self.more.isChecked())
        self.more.setArrowType(Qt.ArrowType.DownArrow if self.more.isChecked() else Qt.ArrowType.RightArrow)
        self.point.setEnabled(self.why.isChecked())


def _choice(names: list[str], index: int) -> QComboBox:
    box = QComboBox()
    box.addItems(names)
    box.setCurrentIndex(index)
    return box


def _switch(name: str, checked: bool) -> QCheckBox:
    box = QCheckBox(name)
    box.setChecked(checked)
    return box
