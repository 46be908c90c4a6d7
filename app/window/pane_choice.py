"""Which panes stand on the canvas, and which of the window's parts stay around it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

from ssl_core.algorithms import catalog
from ssl_core.inside import InsideView
from ssl_core.scenes.scene import PANES, Lesson, Scene
from ssl_core.teaching.run_panes import inside_view, inside_views

from ..canvas.canvas import Canvas
from ..drawing.stage import MOST_SHOTS_WITH_PANES
from ..models.session import Session

_ROOMY_WINDOW = 1600
"""From this width on, the canvas has room for panes beside both of the window's columns."""


def _is_for_teaching(lesson: Lesson) -> bool:
    page, *others = lesson.scenes
    return any((others, lesson.title, page.title, page.notes, page.slide, page.questions, page.stops))


class PaneChoice(QObject):
    """The scene keeps its panes. Two more come unasked: a presenter's pseudocode, and "Why?" after a click."""

    changed = Signal()

    def __init__(self, session: Session, canvas: Canvas, actions: Mapping[str, QAction]) -> None:
        super().__init__(canvas)
        self._session, self._canvas, self._actions = session, canvas, actions
        self._declined: set[str] = set()
        """Panes that the viewer has closed, which no longer come unasked."""
        self._was_asked_why = False
        self._parts: dict[str, bool] = {}
        """The viewer's choices among the toolbar and the two columns."""
        session.changed.connect(self.refresh)
        session.selected.connect(self.refresh)
        session.inspected.connect(self._ask_why)
        canvas.mark_switched.connect(self._switch_mark)
        canvas.panes_gave_way.connect(self.changed)
        session.document.changed.connect(self._follow_document)

    def handlers(self) -> dict[str, Callable[[], object]]:
        return {
            **{f"show_{name}": partial(self._toggle_pane, name) for name in PANES},
            **{f"show_{name}": partial(self._toggle_part, name) for name in ("tools", "parameters", "panels")},
            "next_inside": self._next_view,
        }

    @property
    def views(self) -> list[InsideView]:
        session = self._session
        if session.run is not None:
            return inside_views(session.run.log.algorithm, session.scene)
        has_views = session.guide(session.setup) is not None and not (session.setup.supervised or session.setup.is_own)
        return inside_views(catalog.algorithm(session.setup.algorithm)(), session.scene) if has_views else []

    @property
    def view(self) -> InsideView | None:
        name = self._canvas.look.inside
        return None if name is None else inside_view(self.views, name)

    def shows(self, part: str) -> bool:
        """Whether the "tools", the "parameters" or the "panels" stand around the canvas."""
        scene = self._session.scene
        needs_trust = any(setup.needs_trust for setup in scene.setups)  # Its button must show.
        if self._canvas.is_presenting:
            return part != "panels" and self._parts.get(part, needs_trust and part == "parameters")
        has_neighbor = bool(set(scene.panes) - {"formula"}) or bool(scene.slide and len(scene))
        is_crowded = has_neighbor and self._canvas.window().width() < _ROOMY_WINDOW
        # A lesson's notes say what to look for.
        gives_way = "parameters" if scene.notes and not needs_trust else "panels"
        return self._parts.get(part, not (is_crowded and part == gives_way))

    @property
    def left_out(self) -> list[str]:
        """The panes that are on, and have no room."""
        return [name for name in self._canvas.left_out if self._is_on(name)]

    def is_on_stage(self, name: str) -> bool:
        return self._is_on(name) and name not in self.left_out

    def choose_view(self, name: str) -> None:
        self._keep(inside=name)

    def start_afresh(self) -> None:
        """As presenter mode begins or ends. The answer about a selected point stays in view."""
        self._parts, self._declined = {}, set()
        self._was_asked_why = len(self._session.selection) == 1 and not self.shows("panels")
        self.refresh()

    def refresh(self) -> None:
        session, canvas, before = self._session, self._canvas, self._canvas.look
        look, n_plots = before.with_panes(session.scene.panes), len(session.scene.setups)
        has_run = session.run is not None or session.is_busy
        has_room = look.inside is None and not session.scene.slide
        unasked = {"pseudocode": canvas.is_presenting and has_room, "why": self._was_asked_why and has_run}
        look = look.with_panes([*look.panes, *(name for name in unasked.keys() - self._declined if unasked[name])])
        is_linked = len(session.selection) == 1 and (look.why or look.inside is not None)
        look = replace(look, point=int(session.selection[0]) if is_linked else None)
        if look != before:
            canvas.set_look(look, canvas.is_presenting)
        is_slide = session.scene.is_only_slide
        room = {"pseudocode": 1, "inside": MOST_SHOTS_WITH_PANES, "formula": MOST_SHOTS_WITH_PANES}
        for name in PANES:
            self._actions[f"show_{name}"].setEnabled(n_plots <= room.get(name, n_plots) and not is_slide)
            self._actions[f"show_{name}"].setChecked(self._is_on(name))
        for part in ("tools", "parameters", "panels"):
            self._actions[f"show_{part}"].setChecked(self.shows(part))
        self._actions["show_tools"].setEnabled(canvas.is_presenting)
        self._actions["show_panels"].setEnabled(not canvas.is_presenting)
        self.changed.emit()

    def _is_on(self, name: str) -> bool:
        return any(shown.startswith(name) for shown in self._canvas.look.panes)

    def _toggle_pane(self, name: str) -> None:
        wanted = not self._is_on(name)
        (self._declined.discard if wanted else self._declined.add)(name)
        self._keep(**{name: ("" if wanted else None) if name == "inside" else wanted})

    def _next_view(self) -> None:
        if views := self.views:
            self._keep(inside=views[(views.index(self.view) + 1) % len(views) if self.view else 0].name)

    def _keep(self, **choice: Any) -> None:
        document, canvas = self._session.document, self._canvas
        panes = replace(canvas.look.with_panes(document.scene.panes), **choice).panes
        if panes != document.scene.panes:
            self._change_look(replace(document.scene, panes=panes))
            if len(document.scene) > 1 and not canvas.is_zoomed:
                canvas.fit()
        self.refresh()

    def _switch_mark(self, name: str, is_on: bool) -> None:
        scene = self._session.document.scene
        self._change_look(replace(scene, marks={**scene.marks, name: is_on}))

    def _change_look(self, scene: Scene) -> None:
        """In a lesson this is the lecturer's preparation. Looking inside a bare scene is no reason to save it."""
        document = self._session.document
        is_only_a_look = not (document.is_modified or document.in_gesture or _is_for_teaching(document.lesson))
        document.edit(scene)
        if is_only_a_look:
            document.history.setClean()

    def _toggle_part(self, part: str) -> None:
        self._parts[part] = not self.shows(part)
        self.refresh()

    def _ask_why(self) -> None:
        self._was_asked_why = not self.shows("panels")
        self.refresh()

    def _follow_document(self, new_data: bool) -> None:
        if new_data:
            self._was_asked_why = False
            self.refresh()
