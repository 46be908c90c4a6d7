"""The commands that write and arrange a lesson's pages, and choose their stops. Each is one step of undo."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QMainWindow

from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.editing import is_blank, with_pages_from
from ssl_core.scenes.scene import Scene
from ssl_core.teaching.stops import good_stops

from ..canvas.canvas import Canvas
from ..canvas.shots import shots_of
from ..dialogs.lesson_dialog import LessonDialog
from ..dialogs.pages_dialog import PagesDialog
from ..dialogs.prompts import run_dialog
from ..dialogs.sentence_dialog import SentenceDialog
from ..drawing.captions import sentence_of
from ..drawing.stage import Stage
from ..models.session import Session
from ..panels.thumbnails import Thumbnails
from .preferences import Preferences


class Pages:
    def __init__(self, window: QMainWindow, session: Session, canvas: Canvas, preferences: Preferences) -> None:
        self._window, self._session, self._canvas, self._preferences = window, session, canvas, preferences
        self._document = session.document
        self.thumbnails = Thumbnails(canvas.look.theme, window)

    @property
    def _scene(self) -> Scene:
        return self._document.scene

    def handlers(self) -> dict[str, Callable[[], object]]:
        document = self._document
        return {
            "write": self._write,
            "add_slide": self._add_slide,
            "add_scene": self._add_scene,
            "duplicate_page": lambda: self._add(replace(self._scene)),
            "bring_pages": self._bring,
            "remove_scene": self._remove,
            "scene_earlier": lambda: document.move_page(document.index, document.index - 1),
            "scene_later": lambda: document.move_page(document.index, document.index + 1),
            "stop_here": lambda: self.toggle_stop(self._session.player.index),
            "write_sentence": self._write_sentence,
            "good_stops": self._choose_good_stops,
            "keep_stops": self._keep_stops,
            "clear_stops": lambda: document.write(replace(self._scene.with_stops(()), sentences=())),
        }

    def enabled(self, on_side_trip: bool) -> dict[str, bool]:
        session, scene, index, count = (
            self._session,
            self._scene,
            self._document.index,
            len(self._document.lesson.scenes),
        )
        possible = {
            "remove_scene": count > 1,
            **dict.fromkeys(("previous_scene", "scene_earlier"), index > 0),
            **dict.fromkeys(("next_scene", "scene_later"), index < count - 1),
            **dict.fromkeys(("stop_here", "write_sentence"), session.run is not None),
            "good_stops": session.is_complete,
            "keep_stops": session.is_complete and scene.has_stale_stops,
            "clear_stops": bool(scene.stops or scene.sentences),
        }
        # Writing would take the what-if into the lesson unasked.
        return possible | {name: possible.get(name, True) and not on_side_trip for name in self.handlers()}

    def toggle_stop(self, step: int) -> None:
        self._document.write(self._scene.with_stops({*self._scene.fitting_stops} ^ {step}))

    def _keep_stops(self) -> None:
        last = len(self._session.player.timeline) - 1
        scene = self._scene.with_stops(min(stop, last) for stop in (*self._scene.stops, *self._scene.fitting_sentences))
        sentences = tuple(replace(said, step=min(said.step, last), run="") for said in self._scene.sentences)
        self._document.write(replace(scene, sentences=sentences))

    def _choose_good_stops(self) -> None:
        steps = good_stops(self._session.player.timeline.logs)
        self._document.write(self._scene.with_stops([*steps, *self._scene.fitting_sentences]))

    def _write_sentence(self) -> None:
        self._session.player.pause()
        document, step = self._document, self._session.player.index
        usual = sentence_of(replace(shots_of(self._session)[0], message=None))
        dialog = SentenceDialog(self._window, document.lesson, document.index, step, usual)
        self._take_words(dialog, document.index, is_new_page=False)

    def _write(self) -> None:
        session, canvas, document = self._session, self._canvas, self._document
        session.player.pause()
        stage = Stage(shots_of(session), canvas.bounds, replace(canvas.look, steady=False), active=-1)
        folder = self._preferences.last_folder
        dialog = LessonDialog(self._window, document.lesson, document.index, session.player.index, stage, folder)
        self._take_words(dialog, document.index, is_new_page=False)

    def _add_slide(self) -> None:
        """The page comes into being only when its dialog is accepted. It takes the place of a blank page."""
        self._session.player.pause()
        lesson, after, canvas = self._document.lesson, self._document.index + 1, self._canvas
        index = after - is_blank(self._scene)
        scenes = (*lesson.scenes[:index], Scene(setups=self._scene.setups), *lesson.scenes[after:])
        stage, folder = Stage([], canvas.bounds, canvas.look), self._preferences.last_folder
        dialog = LessonDialog(self._window, replace(lesson, scenes=scenes), index, 0, stage, folder)
        dialog.start_with_slide()
        self._take_words(dialog, index, is_new_page=True)

    def _take_words(self, dialog: LessonDialog | SentenceDialog, index: int, is_new_page: bool) -> None:
        document = self._document
        dialog.edited.connect(lambda: document.set_draft(lambda: (dialog.lesson, index)))
        try:
            if run_dialog(dialog):
                document.edit_lesson(dialog.lesson, index, new_data=is_new_page)
        finally:
            document.set_draft(None)

    def _add_scene(self) -> None:
        """A new scene starts with the data of the one before it, since most are variations."""
        earlier = reversed(self._document.lesson.scenes[: self._document.index + 1])
        model = next((scene for scene in earlier if not scene.is_only_slide), None)
        scene = builtin("moons") if model is None else model
        self._add(replace(scene.with_stops(()), title="", notes="", questions=(), sentences=(), slide="", images={}))

    def _add(self, scene: Scene) -> None:
        scenes, after = self._document.lesson.scenes, self._document.index + 1
        index = after - (is_blank(self._scene) and not is_blank(scene))
        self._document.arrange([*scenes[:index], scene, *scenes[after:]], index)

    def _bring(self) -> None:
        self._session.player.pause()
        dialog, index = (
            PagesDialog(self._window, self.thumbnails, self._preferences.last_folder),
            self._document.index + 1,
        )
        if run_dialog(dialog) and dialog.chosen:
            lesson = with_pages_from(self._document.lesson, index, dialog.pages.lesson, dialog.chosen)
            self._document.edit_lesson(lesson, index, new_data=True)

    def _remove(self) -> None:
        scenes, index = list(self._document.lesson.scenes), self._document.index
        del scenes[index]
        self._document.arrange(scenes, min(index, len(scenes) - 1))
