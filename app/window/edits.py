"""The menu commands that change a scene. Each is one step of undo."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QInputDialog, QMainWindow

from ssl_core.runs.tasks import task_of
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Scene

from ..canvas.canvas import Canvas
from ..dialogs.classes_dialog import ClassesDialog
from ..dialogs.generate_dialog import GenerateDialog
from ..dialogs.prompts import run_dialog
from ..i18n import say, tr
from ..keys import with_native_keys
from ..models import comparing
from ..models.session import Session

_NOTICE_MS = 6000


class Edits:
    def __init__(self, window: QMainWindow, session: Session, canvas: Canvas) -> None:
        self._window, self._session, self._canvas, self._document = window, session, canvas, session.document
        self._dataset = "moons"
        self._draws = 0

    @property
    def _scene(self) -> Scene:
        return self._document.scene

    def load_dataset(self, name: str) -> None:
        """The algorithm stays. Only the book's watermelons bring their own."""
        self._dataset, scene = name, builtin(name)
        self._document.edit(scene if name == "watermelon" else comparing.with_setups_of(self._scene, scene), True, name)
        self.mention_undo()

    def mention_undo(self) -> None:
        self._window.statusBar().showMessage(
            with_native_keys(tr("Undo (Ctrl+Z) brings the earlier data back.")), _NOTICE_MS
        )

    def generate(self) -> None:
        setups = self._scene.setups
        dialog = GenerateDialog(self._window, self._dataset)

        def preview(scene: Scene) -> None:
            fits = task_of(setups[0]) is task_of(scene)
            self._document.preview(replace(scene, setups=setups) if fits else scene, new_data=True)

        dialog.generated.connect(preview)
        dialog.take_defaults()
        dialog.move(self._window.geometry().topRight() + dialog.rect().topLeft() - dialog.rect().topRight())
        if run_dialog(dialog):
            self._dataset = dialog.shape.currentData()
            self._document.commit(new_data=True)
        else:
            self._document.abandon(new_data=True)

    def keep_labels(self) -> None:
        task = task_of(self._scene)
        prompt, usual = say(task.keep_question), task.kept_on_request
        count, agreed = QInputDialog.getInt(self._window, tr("Keep a few labels"), prompt, usual, 0, len(self._scene))
        if agreed:
            self._document.edit(self._scene.with_labels_kept(count, seed=self._draws))
            self._draws += 1

    def clear(self) -> None:
        """A drawn scene keeps its classes; the canvas goes back to its blank span."""
        scene = self._scene
        classes = scene.classes if scene.is_planar and scene.target is None else Scene().classes
        self._document.edit(comparing.ready_to_draw(Scene(classes=classes, setups=scene.setups)), new_data=True)

    def clear_labels(self) -> None:
        self._document.edit(self._scene.with_labels(np.arange(len(self._scene)), -1))

    def clear_links(self) -> None:
        empty = {name: getattr(Scene(), name) for name in ("must_link", "cannot_link", "first_means", "new_points")}
        self._document.edit(replace(self._scene, **empty))

    def delete(self) -> None:
        if len(self._session.selection):
            self._document.edit(
                self._session.without_points(np.isin(np.arange(len(self._scene)), self._session.selection))
            )

    def rename_classes(self) -> None:
        dialog = ClassesDialog(self._window, self._scene.classes, self._canvas.look.theme)
        if run_dialog(dialog) and dialog.names != self._scene.classes:
            self._document.edit(replace(self._scene, classes=dialog.names))
