"""Which tool is in hand, and the class buttons."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, count
from string import ascii_uppercase

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog

from ssl_core.algorithms import catalog
from ssl_core.text import Text

from ..canvas import tools
from ..canvas.canvas import Canvas
from ..drawing.icons import class_icon, class_label
from ..i18n import say, tr
from ..models.session import Session
from ..panels.widgets import tip
from .commands import CLASS_BUTTONS, COMMANDS

_MAKERS: dict[str, Callable[[Session], tools.Tool]] = {
    "select": tools.Select,
    "pan": tools.Pan,
    "place": tools.Place,
    "spray": tools.Spray,
    "erase": tools.Erase,
    "must_link": partial(tools.Link, must=True),
    "cannot_link": partial(tools.Link, must=False),
    "first_means": tools.FirstMeans,
    "new_point": tools.NewPoint,
}
_NEED_A_PLANE = ("place", "spray", "new_point")
_SPECIAL = ("must_link", "cannot_link", "first_means", "new_point")
"""Only some algorithms read what these tools make, and none of those for a numeric target."""
_NAMES_WIDTH = 200
"""Pixels for all class names together, so that the toolbar fits a projector."""


def _with_classes(names: tuple[str, ...], at_least: int) -> tuple[str, ...]:
    unused = (name for name in chain(ascii_uppercase, map(str, count(1))) if name not in names)
    return (*names, *(next(unused) for _ in range(at_least - len(names))))


class Toolbox(QObject):
    hint_changed = Signal(str)
    special_changed = Signal(list)
    """The names of the special tools that belong in the toolbar now."""

    def __init__(self, session: Session, canvas: Canvas, actions: Mapping[str, QAction]) -> None:
        super().__init__(canvas)
        self._session, self._canvas, self._actions = session, canvas, actions
        self._current = "select"
        self._shown: object = None
        self._is_locked = False
        session.changed.connect(self.refresh)

    def handlers(self) -> dict[str, Callable[[], object]]:
        return {
            **{name: partial(self.take, name) for name in _MAKERS},
            **{f"class_{label}": partial(self._take_label, label) for label in range(CLASS_BUTTONS)},
            "unlabel": partial(self._take_label, -1),
            "other_class": self._choose_other_class,
            "add_class": lambda: self._take_label(max(len(self._session.scene.classes), 2)),
        }

    def take(self, name: str, tool: tools.Tool | None = None) -> None:
        self._current = name
        self._canvas.set_tool(tool or _MAKERS[name](self._session))
        self._canvas.setFocus()
        self.refresh(force=True)

    def lock(self, locked: bool) -> None:
        """While the toolbar is hidden. A clicker's other buttons send letters, which must not pick up a tool unseen."""
        if locked != self._is_locked:
            self._is_locked = locked
            self.take("select")

    def refresh(self, force: bool = False) -> None:
        scene, tool = self._session.scene, self._canvas.tool
        has_target = scene.target is not None
        special = [name for name in _SPECIAL if name == self._current or not _MAKERS[name](self._session).is_ignored]
        state = (
            scene.classes,
            has_target,
            scene.is_curve,
            scene.is_planar,
            scene.is_only_slide,
            tool.is_ignored,
            special,
        )
        if state == self._shown and not force:
            return
        self._shown = state
        useless = (() if scene.is_planar else _NEED_A_PLANE) + (_SPECIAL if has_target else ())
        if self._current in useless or not self._fits(tool):
            self.take("select")
            return
        self._actions[self._current].setChecked(True)
        for name in _MAKERS:
            self._actions[name].setEnabled(not self._is_locked and name not in useless)
        for name in _NEED_A_PLANE:
            usual = f"{say(COMMANDS[name].text)} ({self._actions[name].shortcut().toString()})"
            reason = tr("Points cannot be drawn here, because the canvas does not show all of their features.")
            self._actions[name].setToolTip(usual if scene.is_planar else reason)
        if has_target:
            self._offer_values()
        else:
            self._name_classes(_with_classes(scene.classes, 2))
        self.special_changed.emit(special)
        self.hint_changed.emit(say(self._hint(tool)))

    def _fits(self, tool: tools.Tool) -> bool:
        """Whether a tool that gives labels gives those of this scene."""
        scene = self._session.scene
        if isinstance(tool, tools.Value):
            return scene.target is not None and tool.is_for_curve == scene.is_curve
        return not isinstance(tool, tools.Label) or tool.label < len(scene.classes)

    def _offer_values(self) -> None:
        """A numeric target has no classes, so one button labels points."""
        self._name_classes((tr("Value"),))
        self._actions["class_0"].setText(tr("Label with a value"))
        self._actions["class_0"].setToolTip(f"{tr('Label with a value')} (1)")
        self._actions["class_0"].setIcon(class_icon(-1, self._canvas.look.theme))
        self._actions["add_class"].setVisible(False)

    def _name_classes(self, names: tuple[str, ...]) -> None:
        for label in range(CLASS_BUTTONS):
            action = self._actions[f"class_{label}"]
            action.setVisible(label < len(names))
            if label < len(names):
                action.setText(tr("Label as {name}", name=class_label(names[label], 200)))
                action.setIconText(class_label(names[label], min(_NAMES_WIDTH // min(len(names), CLASS_BUTTONS), 90)))
                action.setToolTip(tip(f"{tr('Label as {name}', name=names[label])} ({label + 1})"))
                action.setIcon(class_icon(label, self._canvas.look.theme))
        self._actions["add_class"].setVisible(len(names) < CLASS_BUTTONS)
        self._actions["other_class"].setVisible(len(names) > CLASS_BUTTONS)
        self._actions["other_class"].setIcon(class_icon(CLASS_BUTTONS, self._canvas.look.theme))

    def _hint(self, tool: tools.Tool) -> Text:
        if self._session.scene.is_only_slide and isinstance(tool, tools.Select):
            return Text("Page Down goes on, F5 presents, and F2 edits this slide. Draw, or use Data, to add a plot.")
        if isinstance(tool, tools.Place | tools.Spray):
            first = self._actions["class_0"].iconText()
            return Text("{hint} To label a point, choose {name} in the toolbar.", hint=tool.hint, name=first)
        hint = tool.hint if self._session.scene.is_planar else tool.hint_without_plane or tool.hint
        if not (tool.is_ignored and self._session.is_ready):
            return hint
        if isinstance(tool, tools.Label):
            return Text(
                "This algorithm ignores labels; Constrained Seed k-means and the others use them. {hint}",
                hint=hint,
            )
        guides = [algorithm.guide for algorithm in catalog.algorithms().values()]
        takers = [Text(guide.title) for guide in guides if tool.scene_input in guide.inputs]
        return Text("Used only by: {algorithms}. {hint}", algorithms=takers, hint=hint)

    def _take_label(self, label: int) -> None:
        """It also answers an active learner's question, or labels a selection of several points."""
        session, scene = self._session, self._session.scene
        if session.asked_point is not None and session.run is not None and label in session.run.class_ids:
            session.answer(label)
        elif not self._is_locked:
            edited = scene if scene.target else replace(scene, classes=_with_classes(scene.classes, label + 1))
            if len(session.selection) > 1:
                session.document.edit(edited.with_labels(session.selection, label))
            elif edited.classes != scene.classes:
                session.document.edit(edited)
            session.select(np.empty(0, int))
            name = "unlabel" if label < 0 else f"class_{label}" if label < CLASS_BUTTONS else "other_class"
            self.take(name, tools.Value(session) if scene.target and label >= 0 else tools.Label(session, label))
        self._actions[self._current].setChecked(True)

    def _choose_other_class(self) -> None:
        names = self._session.scene.classes
        name, agreed = QInputDialog.getItem(self._canvas, tr("Label"), tr("Class"), names, CLASS_BUTTONS, False)
        if agreed:
            self._take_label(names.index(name))
        self._actions[self._current].setChecked(True)
