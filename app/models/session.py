"""Keeps the runs in step with the document: what to rerun, when, and which result is on screen."""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from ssl_core.algorithms import catalog
from ssl_core.arrays import Ints, Mask
from ssl_core.guide import Family, Guide
from ssl_core.recording import Frame
from ssl_core.runs.running import Run, obstacle
from ssl_core.scenes.scene import Lesson, Scene, Setup
from ssl_core.scenes.space import Plane, plane_of
from ssl_core.text import InputError, Text

from ..messages import message_for
from .document import Document
from .glimpses import Glimpses
from .improving_layout import ImprovingLayout
from .layout_maker import LayoutMaker
from .own_files import OwnFiles
from .player import Player
from .timeline import frame_at
from .worker import Work, Worker

_MOST_LIVE_POINTS, _MOST_LIVE_CELLS = 2000, 20_000
_MOMENT_SECONDS = 0.1
_STALE_MS = 600
"""How long a live result may stand in for the next one."""

_ARRAYS = ("points", "labels", "truth", "must_link", "cannot_link", "new_points", "answers", "target", "edges")
_SETTINGS = ("setups", "first_means", "features", "standardize", "view", "only_view", "projection")
_PLANE = {"points", "features", "standardize", "view", "only_view", "projection", "target", "edges"}


def differences(old: Scene, new: Scene) -> set[str]:
    """Which of the things that a run depends on have changed. Edits share the arrays that they leave alone."""
    found = {name for name in _ARRAYS if getattr(old, name) is not getattr(new, name)}
    found |= {name for name in _SETTINGS if getattr(old, name) != getattr(new, name)}
    return found | {"classes" for a, b in zip(old.classes, new.classes, strict=False) if a != b}


def _is_small(scene: Scene) -> bool:
    return len(scene) <= _MOST_LIVE_POINTS and scene.points.size <= _MOST_LIVE_CELLS


@lru_cache(maxsize=1)
def _obstacle(scene: Scene) -> Text | None:
    """Several panels ask at every step."""
    try:
        problems = [obstacle(scene, setup) for setup in scene.setups]
    except InputError as error:
        return message_for(error)
    return problems[0] if all(problems) else None


class Session(QObject):
    changed = Signal()
    """The scene, the results or the choice of setup."""
    reframed = Signal()
    """The canvas shows other data or other axes."""
    renumbered = Signal()
    """Points have come or gone, so a point's number may now mean another."""
    selected = Signal()
    inspected = Signal()
    progressed = Signal()
    """A run that is not yet on screen has more steps."""
    finished = Signal()

    def __init__(self, lesson: Lesson, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document(lesson, self)
        self.player = Player(self)
        self.worker = Worker(self)
        self.glimpses = Glimpses(self)
        self.layout_maker = LayoutMaker(self.document, self)
        self.improving_layout = ImprovingLayout(self.document, self)
        self.own_files = OwnFiles(self.document, self)
        self.scene = self.document.scene
        self.plane: Plane = plane_of(self.scene)
        self._prepared: tuple[Scene, Plane] | None = None
        self.is_ready = False
        """The algorithms are loaded."""
        self.shown: Work | None = None
        self.ghost: Work | None = None
        self.active = 0
        """The setup of a comparison that the panels are about."""
        self.selection: Ints = np.empty(0, int)
        self._wanted: Work | None = None
        self._landing: int | None = None
        """The step to show when the wanted work has it; -1 is its last."""
        self._requested_at = 0.0
        self._live_choice: bool | None = None
        self._small = _is_small(self.scene)
        self._aspect = self.plane.aspect
        """The plane's own aspect, which the canvas takes on only once a gesture has ended."""
        self._keeps_ghost = False
        self._stale = QTimer(self, singleShot=True, interval=_STALE_MS)
        self._stale.timeout.connect(self._drop_stale)
        self._offer_questions()
        self.document.changed.connect(self._follow)
        self.document.settled.connect(self._end_gesture)
        self.worker.loaded.connect(self._become_ready)
        self.worker.progressed.connect(self._take)
        self.glimpses.ended.connect(self._run_in_full)

    @property
    def is_live(self) -> bool:
        return self._small if self._live_choice is None else self._live_choice

    @property
    def is_busy(self) -> bool:
        return self._wanted is not None and not self._wanted.is_over

    @property
    def is_complete(self) -> bool:
        return self.shown is not None and self.shown is self._wanted and self.shown.is_complete

    @property
    def drawn(self) -> Work | None:
        """What the canvas shows. During a drag it is ahead of `shown`, which the panels are about."""
        return self.glimpses.shown or self.shown

    @property
    def steps_done(self) -> int:
        return max((len(run.log) for run in self._wanted.playable), default=0) if self._wanted else 0

    @property
    def setup(self) -> Setup:
        return self.scene.setups[self.active]

    @property
    def run(self) -> Run | None:
        """The active setup's run, once it has a step."""
        run = self.shown.runs[self.active] if self.shown else None
        return run if run is not None and len(run.log) else None

    @property
    def frame(self) -> Frame | None:
        return frame_at(self.run.log, self.player.index) if self.run else None

    @property
    def asked_point(self) -> int | None:
        """The point whose class an active learner is waiting for."""
        if self.run is None or self.is_busy or self.player.index < len(self.run.log) - 1:
            return None
        focus = self.run.log[-1].focus
        if not (focus and focus.asks and self.shown):
            return None
        # After a change the run is about to be replaced, and its point may be gone.
        return None if differences(self.shown.scene, self.scene) else int(focus.points[0])

    @property
    def printed(self) -> str:
        """The last lines that the user's code has printed in this run."""
        return "\n".join(self._wanted.printed.strip().splitlines()[-3:]) if self._wanted else ""

    def defaults(self, setup: Setup) -> Mapping[str, Any]:
        """For a setup that has a guide."""
        about = self.own_files.about(setup)
        return about.defaults if about else catalog.algorithm(setup.algorithm)().get_params(deep=False)

    def guide(self, setup: Setup) -> Guide | None:
        if setup.is_own:
            about = self.own_files.about(setup)
            return about.guide if about else None
        algorithm = catalog.algorithms().get(setup.algorithm) if self.is_ready else None
        return algorithm.guide if algorithm else None

    def obstacle(self) -> Text | None:
        """Why none of the setups can run."""
        return _obstacle(self.scene) if self.is_ready else None

    def wake(self) -> None:
        """Start the worker. Until now nothing slow was done, so that the window could appear."""
        if self.worker.process is None:
            self.worker.start()

    def prepare(self, scene: Scene) -> None:
        """Work out the plane of a large scene that is about to be shown. Any thread may do this."""
        self._prepared = scene, plane_of(scene)

    def set_live(self, live: bool) -> None:
        self._live_choice = live
        if live and self._wanted is None:
            self.start(-1)
        self.changed.emit()

    def activate(self, place: int) -> None:
        if place != self.active and 0 <= place < len(self.scene.setups):
            self.active = place
            self.changed.emit()

    def select(self, points: Ints) -> None:
        self.selection = points
        self.selected.emit()

    def inspect(self, point: int) -> None:
        self.select(np.array([point]))
        self.inspected.emit()

    def answer(self, label: int) -> None:
        if (point := self.asked_point) is not None:
            self.document.edit(self.scene.with_answer(point, label))

    def without_points(self, erased: Mask) -> Scene:
        """The scene without them, and with every other point still in its place on the canvas."""
        held = self.plane.projection if erased.any() else None
        return replace(self.scene.without_points(erased), projection=held or self.scene.projection)

    def start(self, landing: int = 0) -> None:
        """Run the scene, and show the step `landing`."""
        self.ghost = None
        self._request(landing, keep_shown=False)

    def show_again(self, work: Work, step: int) -> None:
        """In place of running the scene, show a finished run of it."""
        self._stop_running()
        self._wanted, self._landing, self.ghost = work, None, None
        self._display(work, step)

    def ensure_run(self) -> bool:
        """Start a run unless there is one. False if there cannot be one."""
        if self._wanted is None or (self._wanted.is_over and not self._wanted.playable):
            self.start()
        return self._wanted is not None

    def land_on_last_step(self) -> None:
        self._landing = -1
        if self._wanted is not None:
            self._take(self._wanted)

    def cancel(self) -> None:
        if self._wanted is not None and self.is_busy:
            self._stop_running()
            self._wanted.end(Text("The run was canceled."))
            self._take(self._wanted)

    def close(self) -> None:
        self.player.pause()
        self._stale.stop()
        self.glimpses.stop()
        self._wanted = None
        self.layout_maker.cancel()
        self.improving_layout.close()
        self.own_files.close()
        self.worker.close()

    def _become_ready(self) -> None:
        if not self.is_ready:
            self.is_ready = True
            self.improving_layout.start()
            if self._wanted is None and self.is_live:
                self.start()
            self.changed.emit()

    def _follow(self, new_data: bool) -> None:
        old, self.scene = self.scene, self.document.scene
        changes = differences(old, self.scene)
        self.active = min(self.active, len(self.scene.setups) - 1) * (not new_data)
        moved = old.layout is not self.scene.layout
        if changes & _PLANE or moved:
            plane = self._new_plane()
            self._aspect = plane.aspect
            stands_still = self.document.in_gesture and not new_data
            self.plane = replace(plane, aspect=self.plane.aspect) if stands_still else plane
        if new_data or len(old) != len(self.scene):
            self.select(np.empty(0, int))
            self.renumbered.emit()
        if new_data:
            self.player.set_questions(())  # The next page may ask the same, and must not open at its answer.
        self._offer_questions()
        if new_data:
            self._small = _is_small(self.scene)
        refitted = "projection" in changes and "points" not in changes
        new_axes = changes & {"features", "view"} or refitted or ("standardize" in changes and not self.scene.is_planar)
        moved |= "edges" in changes
        if new_data or new_axes or (moved and "points" not in changes):
            self.reframed.emit()
        if new_data or changes:
            self._rerun(old, changes, from_the_start=bool(new_data or new_axes))
        else:
            self.changed.emit()

    def _new_plane(self) -> Plane:
        prepared, self._prepared = self._prepared, None
        if prepared and prepared[0].layout is self.scene.layout and not differences(prepared[0], self.scene) & _PLANE:
            return prepared[1]
        return plane_of(self.scene)

    def _rerun(self, old: Scene, changes: set[str], from_the_start: bool) -> None:
        def kinds(scene: Scene) -> list[Setup]:
            return [replace(setup, params={}, code=None if setup.code is None else "") for setup in scene.setups]

        has_new_code = bool({setup.code for setup in self.scene.setups} - {None, *(setup.code for setup in old.setups)})

        if self.player.is_playing or self.player.destination is not None:
            self.player.pause()  # Every panel answers a pause, and the run should not wait for them.
        if changes == {"answers"} and not from_the_start:
            self._request(self.player.index, keep_shown=True)
            self.player.is_playing = self.is_busy
        elif not self.is_live and (from_the_start or not (has_new_code or self.own_files.is_updating)):
            self._discard()
        elif from_the_start:
            self.start()
        elif kinds(old) != kinds(self.scene):
            # A new comparison opens at its end, and another algorithm at its start.
            self.start(-1 if len(self.scene.setups) > 1 else 0)
        else:
            if not self._keeps_ghost and self.shown is not None and self.shown.is_complete:
                self.ghost = self.shown
            self._keeps_ghost = True
            if self.document.in_gesture and self.shown is not None and self.glimpses.can_follow(self.scene):
                self._glimpse()
            else:
                self._run_in_full()

    def _glimpse(self) -> None:
        """Only the first move of a drag is news for the panels."""
        is_first = not self.glimpses.is_active
        self.worker.cancel()
        self._stale.stop()
        self._wanted, self._landing = Work(self.scene), None
        self.glimpses.follow(self.scene)
        if is_first:
            self.changed.emit()

    def _run_in_full(self) -> None:
        self._request(-1, keep_shown=True)

    def _stop_running(self) -> None:
        self.glimpses.stop()
        self.worker.cancel()

    def _end_gesture(self) -> None:
        self._keeps_ghost = False
        if self.glimpses.is_active:
            self._run_in_full()
        if self.plane.aspect != self._aspect:
            self.plane = replace(self.plane, aspect=self._aspect)
            self.changed.emit()

    def _offer_questions(self) -> None:
        """An earlier scene's result may still be on screen, and a question must fit that too."""
        on_screen = self.shown.scene if self.shown else self.scene
        questions = [asked for asked in self.scene.fitting_questions if on_screen.has_run(asked.run)]
        self.player.set_questions(questions, self.scene.is_only_slide)

    def _request(self, landing: int, keep_shown: bool) -> None:
        if self.obstacle() is not None:
            self._discard()
            return
        self.glimpses.stop()
        self._wanted, self._landing = Work(self.scene), landing
        self._requested_at = time.monotonic()
        self.worker.submit(self._wanted, patient=keep_shown and self.document.in_gesture)
        if keep_shown and self.shown is not None:
            if not self._stale.isActive():
                self._stale.start()
            self.changed.emit()
        else:
            self._display(None)

    def _discard(self) -> None:
        self._stop_running()
        self._wanted = self.ghost = None
        self.player.pause()
        self._display(None)

    def _drop_stale(self) -> None:
        if self.shown is not self._wanted:
            self._display(None)

    def _take(self, work: Work) -> None:
        while work.about:
            place, about = work.about.popitem()
            if self.own_files.learn(work.scene.setups[place], about):
                self.changed.emit()
        if work is self._wanted:
            has_landed = self._landing is None or work.is_over or 0 <= self._landing < self.steps_done
            if not has_landed and self._is_worth_watching(work):
                self._display(work, -1)
                return
            if not has_landed:
                self.progressed.emit()
                return
            landing, self._landing = self._landing, None
            self._display(work, landing)
            if work.is_over:
                if not work.playable:
                    self.player.pause()
                self.finished.emit()
        elif work.is_over and work.is_complete and self._landing == -1 and self._can_stand_in(work):
            self._display(work, -1)
            self._stale.start()

    def _is_worth_watching(self, work: Work) -> bool:
        """A network, or the user's own code, that takes more than a moment is shown as it goes."""
        is_training = any(run.log.guide.family is Family.NEURAL and run.log[-1].field for run in work.playable)
        is_own = any(run.setup.is_own for run in work.playable)
        return (
            self._landing == -1 and (is_training or is_own) and time.monotonic() - self._requested_at > _MOMENT_SECONDS
        )

    def _can_stand_in(self, work: Work) -> bool:
        """A result from a moment ago in the same drag is newer than the one on screen."""
        return self.is_busy and self.ghost is not None and len(work.runs) == len(self.scene.setups)

    def _display(self, work: Work | None, index: int | None = None) -> None:
        self._stale.stop()
        self.shown, self.glimpses.shown = work, None
        if work is not None:
            self.glimpses.seconds = work.seconds
        self._offer_questions()
        logs = [run.log for run in work.playable] if work else []
        self.player.load(logs, growing=self.is_busy, index=index)
        self.changed.emit()
