"""Pictures for the tests of marks and words. Their calls into `sslviz.drawing` are all here."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
from PySide6.QtCore import QSizeF
from PySide6.QtGui import QColor, QImage, QPainter
from sslviz.drawing.captions import Heading
from sslviz.drawing.look import Look
from sslviz.drawing.shot import Shot
from sslviz.drawing.stage import Stage, draw_stage
from sslviz.drawing.theme import LIGHT
from sslviz.drawing.viewport import Bounds
from sslviz.export.film import rgb_of

from ssl_core.algorithms import catalog
from ssl_core.guide import StepKind
from ssl_core.recording import Recording
from ssl_core.runs.recorder import Recorder
from ssl_core.runs.running import Run
from ssl_core.scenes.scene import Setup
from ssl_core.scenes.space import plane_of, space_of
from ssl_core.steps import Step

THEME = LIGHT
SIZE = (960, 540)
BARE = Look(legend=False, caption=False, numbers=False)


def rgb(color):
    return np.array(QColor(color).getRgb()[:3])


def run_showing(scene, lines=(), **marks):
    """A run of one step that has just these marks. Its pseudocode has ten lines, of which `lines` are lit."""
    guide = replace(
        catalog.algorithm("harmonic").guide,
        steps={"show": StepKind("show", lines, "")},
        pseudocode=("repeat",) * 10,
        inputs=("links", "new_points"),
    )
    space, class_ids = space_of(scene, one_hot=True), np.unique(scene.labels[scene.labels >= 0])
    given = np.where(scene.labels >= 0, np.searchsorted(class_ids, scene.labels), -1)
    log = Recording(SimpleNamespace(guide=guide), space.X, given, [scene.classes[slot] for slot in class_ids])
    log.append(Recorder().entry(Step("show", **marks)))
    return Run(Setup("harmonic"), space, log, class_ids)


class Picture:
    """A scene with the last step of each run. `window` is the middle and the size of what must be in view."""

    def __init__(self, scene, *runs, window=None, ghost=None, message=None, plane=None, before=None, blend=1, **look):
        plane, title, question = plane or plane_of(scene), look.pop("title", None), look.pop("question", None)
        shots = [Shot(scene, plane, run, run.log[-1], before, blend, ghost=ghost, message=message) for run in runs]
        bounds = Bounds(*window) if window else Bounds.around(plane.positions)
        heading = Heading(question or title, urgent=bool(question)) if question or title else None
        stage = Stage(shots or [Shot(scene, plane)], bounds, replace(BARE, **look), heading)
        image = QImage(*SIZE, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            views = draw_stage(painter, QSizeF(*SIZE), stage)
        self.pixels = rgb_of(image).astype(int)
        self.boxes = [(view.left, view.top, view.width, view.height) for view in views]

    def having(self, color, tolerance=0):
        """A mask of the pixels of one color."""
        return np.abs(self.pixels - rgb(color)).max(axis=-1) <= tolerance
