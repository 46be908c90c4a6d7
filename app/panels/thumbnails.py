"""Small pictures of pages. Runs happen in a process of their own, and formulas are typeset a line at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, QSize, QTimer, Signal
from PySide6.QtGui import QImage

from ssl_core.panes import Slide
from ssl_core.runs.running import Run
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.slides import formulas
from ssl_core.scenes.space import plane_of

from ..drawing.captions import Heading, question_heading
from ..drawing.look import Look
from ..drawing.rich_text import users_formula
from ..drawing.shot import Shot
from ..drawing.slides.screens import last_click
from ..drawing.stage import Stage
from ..drawing.theme import Theme
from ..drawing.viewport import Bounds
from ..i18n import language
from ..models.worker import Work, Worker
from .stage_view import stage_picture

THUMBNAIL = QSize(144, 81)
_MOST_RUN_CELLS = 20_000
"""A larger scene is shown without its run."""
_MOST_DRAWN_POINTS = 2000
_IDLE_MS = 60_000
"""With nothing to run for this long, the process ends and gives its memory back."""


def page_stage(
    lesson: Lesson, scene: Scene, look: Look, runs: Sequence[Run | None] = (), clicks: int | None = None
) -> Stage:
    """A page that need not be on screen, with the last step of each run."""
    plane = plane_of(scene)
    shots = [Shot(scene, plane, run, run.log[-1]) for run in runs if run and len(run.log)] or [Shot(scene, plane)]
    title, text = lesson.in_language(scene.title, language()), lesson.slide_of(scene, language())
    heading = Heading(title) if title else None
    if scene.is_only_slide and scene.fitting_questions and (clicks is None or clicks >= last_click(text, True)):
        heading = question_heading(lesson.question_in(scene.fitting_questions[0], language()), False, title, ())
    return Stage(
        [] if scene.is_only_slide else shots,
        Bounds.around(plane.positions),
        look,
        heading,
        -1,
        Slide(text, scene.images, clicks) if text.strip() else None,
    )


class Thumbnails(QObject):
    """Only the pages that are asked for are drawn: first without their runs, and again once those have ended."""

    changed = Signal()

    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.theme = theme
        self._pictures: WeakKeyDictionary[Scene, QImage] = WeakKeyDictionary()
        self._to_draw: dict[Scene, Lesson] = {}
        self._to_run: dict[Scene, Lesson] = {}
        self._job: Work | None = None
        self._work: Iterator[None] = iter(())
        self._worker = Worker(self)
        self._worker.progressed.connect(self._take)
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(self._worker.close)
        self._pump = QTimer(self, interval=5)
        self._pump.timeout.connect(self._work_a_little)

    @property
    def is_busy(self) -> bool:
        return self._pump.isActive() or self._job is not None

    def picture(self, lesson: Lesson, scene: Scene) -> QImage | None:
        """None until it has been made; `changed` tells when."""
        if scene not in self._pictures:
            self._to_draw[scene] = lesson
            self._pump.start()
        return self._pictures.get(scene)

    def start_afresh(self, theme: Theme) -> None:
        """Forget all pictures, and end the process."""
        self._pump.stop()
        self._worker.close()
        self._pictures.clear()
        self.theme, self._to_draw, self._to_run, self._job, self._work = theme, {}, {}, None, iter(())

    def _work_a_little(self) -> None:
        if next(self._work, "done") != "done":
            return
        if self._to_draw:
            self._work = self._draw_first()
            return
        self._pump.stop()
        if self._job is None and self._to_run:
            self._job = Work(next(reversed(self._to_run)))
            self._idle.stop()
            if self._worker.process is None:
                self._worker.start()
            self._worker.submit(self._job)

    def _draw_first(self) -> Iterator[None]:
        scene, lesson = next(iter(self._to_draw.items()))
        for latex, inline in formulas(lesson.in_language(scene.slide, language())):
            users_formula(latex, self.theme.ink, inline)
            yield
        stride = len(scene) // _MOST_DRAWN_POINTS + 1
        self._draw(lesson, scene, scene if stride == 1 else _every(stride, scene))
        del self._to_draw[scene]
        is_own = any(setup.is_own for setup in scene.setups)  # A user's code runs only on the page that is open.
        if 0 < scene.points.size <= _MOST_RUN_CELLS and stride == 1 and not is_own:
            self._to_run[scene] = lesson

    def _take(self, work: Work) -> None:
        if work.is_over and work is self._job:
            self._job = None
            self._idle.start()
            self._pump.start()
            self._draw(self._to_run.pop(work.scene), work.scene, work.scene, work.runs)

    def _draw(self, lesson: Lesson, page: Scene, shown: Scene, runs: Sequence[Run | None] = ()) -> None:
        look = Look(self.theme, numbers=False, legend=False, caption=False)
        self._pictures[page] = stage_picture(
            replace(page_stage(lesson, shown, look, runs), heading=None), 3 * THUMBNAIL.width()
        )
        self.changed.emit()


def _every(stride: int, scene: Scene) -> Scene:
    return scene.without_points(np.arange(len(scene)) % stride > 0)
