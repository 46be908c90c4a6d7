"""Did the unlabeled points help? Algorithms against their supervised counterparts, on the open scene."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from ssl_core.algorithms import catalog
from ssl_core.experiments import plan as plans
from ssl_core.experiments.report import PICTURES, WRITERS, Report, check_suffix, describe_sizes, remarks
from ssl_core.jobs.process import Lost
from ssl_core.jobs.serving import News, Result
from ssl_core.runs.tasks import task_of
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.text import InputError, Text

from ..drawing.theme import Theme
from ..export.curve import save_curves
from ..i18n import say, tr
from ..messages import message_for
from ..models.process import Background, Message
from ..models.worker_process import experiment
from . import prompts
from .experiment_results import CurveView, ResultsTable
from .plain import notes_box, plain_label, spin_box

_FORM_WIDTH = 300


class ExperimentDialog(QDialog):
    def __init__(self, parent: QWidget | None, scene: Scene, theme: Theme, name: str = "") -> None:
        super().__init__(parent)
        self.report: Report | None = None
        self._scene, self._theme, self._name = scene, theme, name
        own = [setup for setup in scene.setups if not setup.supervised]
        self._task = task_of(scene)
        fitting = [name for name, each in catalog.algorithms().items() if task_of(each.guide) is self._task]
        others = [Setup(name) for name in fitting if all(setup.algorithm != name for setup in own)]
        self._setups = own + others
        self._titles: dict[str, str] = {}
        self.process: Background | None = None
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self._stop)
        self.setWindowTitle(tr("Did the unlabeled points help?"))

        layout, upper = QVBoxLayout(self), QHBoxLayout()
        layout.addLayout(upper, 1)
        upper.addWidget(self._make_form(len(own)))
        upper.addLayout(self._make_results(), 1)
        layout.addLayout(self._make_last_row())
        self.resize(1220, 650)
        self._show_report(None)
        self._check()

    def _make_form(self, n_checked: int) -> QWidget:
        self.algorithms = QListWidget()
        self.algorithms.setAccessibleName(tr("Algorithms to compare"))
        self.algorithms.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for place, title in enumerate(_titles(self._setups).values()):
            item = QListWidgetItem(title, self.algorithms)
            item.setCheckState(Qt.CheckState.Checked if place < n_checked else Qt.CheckState.Unchecked)
        usual = plans.Plan()
        self.labeled = spin_box(1, 98, int(usual.split[0]), "%")
        self.test = spin_box(0, 98, int(usual.split[2]), "%")
        self._unlabeled = plain_label()
        self.repeats = spin_box(1, plans.MOST_REPEATS, usual.repeats)
        self.seed = spin_box(0, 999_999, usual.seed)
        self.counts = QLineEdit(", ".join(map(str, plans.usual_counts(self._scene, usual))))
        self.counts.setToolTip(tr("Labels per class at each point of the curve. Leave it empty for no curve."))
        self.standardize = QCheckBox(tr("Standardize the features"))
        self.standardize.setChecked(self._scene.standardize)
        self.algorithms.itemChanged.connect(self._check)
        for changed in (self.labeled.valueChanged, self.test.valueChanged, self.counts.textChanged):
            changed.connect(self._check)

        self._form = QWidget()
        self._form.setFixedWidth(_FORM_WIDTH)
        column, form = QVBoxLayout(self._form), QFormLayout()
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(plain_label(tr("Algorithms to compare")))
        column.addWidget(self.algorithms, 1)
        column.addLayout(form)
        form.addRow(tr("Labeled share"), self.labeled)
        form.addRow(tr("Unlabeled share"), self._unlabeled)
        form.addRow(tr("Test share"), self.test)
        form.addRow(tr("Repeats"), self.repeats)
        form.addRow(tr("Random seed"), self.seed)
        form.addRow(say(self._task.curve_label), self.counts)
        form.addRow(self.standardize)
        return self._form

    def _make_results(self) -> QVBoxLayout:
        self.table, self.curve = ResultsTable(self._theme), CurveView(self._theme)
        self.scored_on = QComboBox()
        self.scored_on.addItem(tr("unlabeled points"), "unlabeled")
        self.scored_on.addItem(tr("test points"), "test")
        self.scored_on.currentIndexChanged.connect(self._show_curve)
        page, choice = QWidget(), QFormLayout()
        choice.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.FieldsStayAtSizeHint)
        choice.addRow(tr("Scored on"), self.scored_on)
        on_page = QVBoxLayout(page)
        on_page.addLayout(choice)
        on_page.addWidget(self.curve, 1)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.table, tr("Results"))
        self.tabs.addTab(page, say(self._task.curve_title))
        self.notes = notes_box(tr("Messages"), 4)
        column = QVBoxLayout()
        column.addWidget(self.tabs, 1)
        column.addWidget(self.notes)
        return column

    def _make_last_row(self) -> QHBoxLayout:
        row = QHBoxLayout()

        def add_button(words: str, action: object) -> QPushButton:
            button = QPushButton(words, autoDefault=True)
            button.clicked.connect(action)
            row.addWidget(button)
            return button

        self.run_button = add_button(tr("Run"), self._run_or_cancel)
        self.run_button.setDefault(True)
        self.progress = QProgressBar(format="%v / %m")
        self.progress.hide()
        self.status = plain_label(wrap=True)
        row.addWidget(self.progress, 1)
        row.addWidget(self.status, 1)
        self.save_csv = add_button(tr("Save CSV…"), partial(self._save, (".csv",)))
        self.save_json = add_button(tr("Save JSON…"), partial(self._save, (".json",)))
        self.save_picture = add_button(tr("Save picture…"), partial(self._save, PICTURES))
        self.close_button = add_button(tr("Close"), self.reject)
        return row

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._warm_up()

    def _warm_up(self) -> None:
        """The process loads scikit-learn while the user is still choosing."""
        if self.process is None and self.run_button.isEnabled():
            self.process = Background(self._hear)

    def _stop(self) -> None:
        if self.process is not None:
            self.process.stop()
        self.process = None
        self._show_running(False)

    def done(self, result: int) -> None:
        self._stop()
        super().done(result)

    def _chosen(self) -> list[Setup]:
        checked = Qt.CheckState.Checked
        return [setup for i, setup in enumerate(self._setups) if self.algorithms.item(i).checkState() == checked]

    def _plan(self) -> plans.Plan:
        """Raises `InputError` with what stands in the way."""
        labeled, test = self.labeled.value(), self.test.value()
        self._task.require_truth(self._scene, Text("this data"))
        if not self._chosen():
            raise InputError("Choose at least one algorithm.")
        if labeled + test >= 100:
            raise InputError("The labeled and test shares leave no unlabeled points.")
        split, counts = (labeled, 100 - labeled - test, test), plans.parse_counts(self.counts.text())
        return plans.Plan(split, self.repeats.value(), self.seed.value(), curve=counts)

    def _check(self) -> None:
        self._unlabeled.setText(f"{max(100 - self.labeled.value() - self.test.value(), 0)}%")
        try:
            plan = self._plan()
        except InputError as error:
            self.status.setText(say(error.text))
            self.run_button.setEnabled(False)
            return
        a, b, c = map(len, plans.split_scene(self._scene, plan, 0, None))
        self.status.setText(tr("Each split: {a} labeled, {b} unlabeled, {c} test points", a=a, b=b, c=c))
        self.run_button.setEnabled(True)

    def _run_or_cancel(self) -> None:
        if not self._form.isEnabled():
            self._stop()
            self.status.setText(tr("Canceled."))
            self._warm_up()
            return
        setups, scene = self._chosen(), replace(self._scene, standardize=self.standardize.isChecked())
        self._titles = _titles(setups)
        self._show_report(None)
        self._show_progress(0, 0)
        self._show_running(True)
        self._warm_up()
        assert self.process is not None
        self.process.submit(experiment, {self._name: scene}, setups, self._plan())

    def _show_running(self, running: bool) -> None:
        self.run_button.setText(tr("Cancel") if running else tr("Run"))
        if running:
            self.run_button.setFocus()
        self._form.setEnabled(not running)
        self.progress.setVisible(running)
        self.status.setVisible(not running)

    def _show_progress(self, done: int, total: int) -> None:
        self.progress.setMaximum(total)
        self.progress.setValue(done)

    def _hear(self, message: Message) -> None:
        match message:
            case News((done, total)):
                self._show_progress(done, total)
            case News(report):
                self._show_report(report)
            case Result(Report() as report):
                self._show_report(report)
                self._end(None)
            case Lost():
                self._end(Text("The experiment stopped early. The computer may be out of memory."))
            case Exception():
                self._end(message_for(message))

    def _end(self, failure: Text | None) -> None:
        self._stop()
        self.status.setText(tr("Did not finish") if failure else tr("Finished."))
        if failure:
            self.notes.setPlainText(say(failure))
        else:
            self._warm_up()

    def _show_report(self, report: Report | None) -> None:
        self.report = report
        self.table.show_report(report, self._titles)
        self._show_curve()
        if report is None:
            notes = [
                Text(
                    "The points are split at random, again and again. On each split, every algorithm is compared with "
                    "the same kind of model fitted on the labeled points alone."
                )
            ]
        else:
            notes = [
                describe_sizes(report.results[0], report.plan),
                Text("A gain is bold if its interval excludes 0. 'Hurt' counts the splits that got worse."),
                *remarks(report.results + report.curve, report.plan, self._titles),
            ]
        self.notes.setPlainText("\n".join(map(say, notes)))
        self.save_csv.setEnabled(report is not None)
        self.save_json.setEnabled(report is not None)
        self.save_picture.setEnabled(report is not None and bool(report.curve))

    def _show_curve(self) -> None:
        self.curve.show_report(self.report, self._titles, self.scored_on.currentData())

    def _save(self, suffixes: tuple[str, ...]) -> None:
        path = prompts.file_to_save(self, tr("Save the results"), Path(f"experiment{suffixes[0]}"), suffixes)
        if path is None or self.report is None:
            return
        try:
            check_suffix(path)
            if path.suffix.lower() in WRITERS:
                WRITERS[path.suffix.lower()](self.report, path)
            else:
                save_curves(self.report, path, self.scored_on.currentData(), self._theme, self._titles)
        except (InputError, OSError) as error:
            self.notes.setPlainText(say(message_for(error)))
            self.status.setText(tr("Not saved."))
        else:
            self.status.setText(tr("Saved {file}.", file=path.name))


def _titles(setups: list[Setup]) -> dict[str, str]:
    """For each name in a report, the algorithm's title with the parameters that the scene sets."""

    def title(setup: Setup) -> str:
        known = catalog.algorithms().get(setup.algorithm)
        words = tr(known.guide.title) if known else setup.algorithm
        settings = ", ".join(
            f"{key}={value:.3g}" if isinstance(value, float) else f"{key}={value}"
            for key, value in setup.params.items()
        )
        return f"{words} ({settings})" if settings else words

    return dict(zip(plans.setup_names(setups), map(title, setups), strict=True))
