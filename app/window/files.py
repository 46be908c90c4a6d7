"""The commands that read and write files."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMainWindow

from ssl_core.arrays import Mask
from ssl_core.lessons.files import SUFFIXES as LESSON_SUFFIXES
from ssl_core.lessons.files import is_markdown
from ssl_core.scenes.editing import is_blank
from ssl_core.scenes.markup import as_plain
from ssl_core.scenes.scene import Feature, Lesson, Scene, Setup
from ssl_core.tables.graph_files import GRAPH_SUFFIXES, is_graph_file, read_graph, with_edges
from ssl_core.tables.links import with_links
from ssl_core.tables.picture_folders import SomeUnreadable, holds_pictures, read_pictures
from ssl_core.tables.reading import SUFFIXES, is_scene_file
from ssl_core.tables.writing import write_points, write_results
from ssl_core.text import InputError, Text

from ..canvas.canvas import Canvas
from ..dialogs import prompts, waiting
from ..dialogs.export_dialog import ExportDialog
from ..dialogs.gallery_dialog import GalleryDialog
from ..dialogs.import_dialog import ImportDialog
from ..export.making import make_film
from ..i18n import language, say, tr
from ..messages import EXPECTED
from ..models import lesson_io
from ..models.errand import Errand
from ..models.following import Following
from ..models.origin import Origin
from ..models.recovery import Orphan, Recovery
from ..models.session import Session
from ..models.table_reader import with_few_labels
from .preferences import Preferences
from .text_notice import TextNotice

_TABLES = " ".join(f"*{suffix}" for suffix in SUFFIXES)
_GRAPHS = " ".join(f"*{suffix}" for suffix in GRAPH_SUFFIXES)
_NOTICE_MS = 10_000
_LONGEST_NAME = 60


class Files:
    def __init__(
        self, window: QMainWindow, session: Session, canvas: Canvas, preferences: Preferences, recovery: Recovery
    ) -> None:
        self._window, self._session, self._canvas, self._preferences = window, session, canvas, preferences
        self._document, self._recovery = session.document, recovery
        self.may_show_file: Callable[[], bool] = lambda: True
        """Asked before a file or a table comes into the window."""
        self._dropped_rows: list[tuple[tuple[Feature, ...], Mask]] = []
        self._after_run: tuple[Scene, Callable[[], None]] | None = None
        self.following = Following(
            self._document, lambda: bool(QApplication.activeModalWidget()) or waiting.is_waiting()
        )
        self.text_notice = TextNotice(self.following)

    def may_drop_work(self) -> bool:
        while self._document.is_modified:  # Also after saving, if the work has changed during the write.
            answer = prompts.ask_to_save(self._window, self._document.name)
            if answer != prompts.Button.Save or not self.save():
                return answer == prompts.Button.Discard
        return True

    def new(self) -> bool:
        if agreed := self.may_drop_work():
            setup = replace(self._session.setup, params={}, supervised=False, standardize=False)
            self._document.open(Lesson((Scene(setups=(setup,)),)), "")
        return agreed

    def open(self) -> None:
        filters = [f"{tr('Scenes, lessons and tables')} (*.md *.json {_TABLES} {_GRAPHS})", f"{tr('All files')} (*)"]
        if path := prompts.file_to_open(self._window, tr("Open"), self._preferences.last_folder, filters):
            self.open_file(path)

    def open_folder(self) -> None:
        if path := prompts.folder_to_open(self._window, tr("Open a folder"), self._preferences.last_folder):
            self.open_file(path)

    def open_file(self, path: Path, edges: Path | None = None) -> None:
        """The file is read first, so that one that cannot be opened costs the user nothing."""
        read = self._read(path)
        may_be_saved_there = self._document.is_modified
        if read is None or not self.may_drop_work():
            return
        if may_be_saved_there and read[0] is not None and read[0] != Origin.of(path):
            read = self._read(path)
        if read is None or not self.may_show_file():
            return
        origin, lesson, notes = read
        before = self._session.setup
        self._document.open(lesson, path.stem, origin)
        self._preferences.add_recent(path)
        if edges is not None:
            notes = [*notes, *self._add_edges(edges)]
        self.mention([*self._switch_from(before), *notes] if origin is None else notes)
        self.offer_crash_copy()

    def offer_crash_copy(self) -> None:
        """Offer the unsaved changes that a crash left of the file just opened."""
        origin = self._document.origin
        if origin is None or (orphan := self.find_crash_copy(origin.path)) is None:
            return
        has_changed = orphan.origin is not None and orphan.origin.digest not in (None, origin.digest)
        answer = prompts.ask_to_recover(self._window, origin.path, has_changed)
        if answer == prompts.Role.AcceptRole:
            self._recovery.adopt(orphan)
        elif answer == prompts.Role.DestructiveRole:
            orphan.discard()
        else:
            orphan.leave()

    def find_crash_copy(self, file: Path | None = None) -> Orphan | None:
        """If the user cancels, the copy stays for another time."""

        def find(errand: Errand) -> Orphan | None:
            if orphan := self._recovery.find(errand, file):
                with suppress(*EXPECTED):  # Whatever is wrong, the copy is now locked and must be handed over.
                    self._session.prepare(orphan.lesson.scenes[orphan.place])
            return orphan

        return waiting.wait_for(self._window, tr("Reading your unsaved work…"), find)

    def mention(self, notes: list[Text]) -> None:
        self._window.statusBar().showMessage(" ".join(map(say, notes)), _NOTICE_MS)

    def _switch_from(self, before: Setup) -> list[Text]:
        """New data comes with an algorithm that suits it."""
        setup, guide = self._session.setup, self._session.guide(self._session.setup)
        title = Text(guide.title) if guide else setup.algorithm
        return [Text("To suit the data, the algorithm is now: {title}.", title=title)] * (
            setup.algorithm != before.algorithm
        )

    def remember_rows(self, scene: Scene, kept: Mask) -> None:
        """A file of links numbers the table's rows. Every edit of the scene shares its features, which identify it."""
        if not kept.all():
            self._dropped_rows.append((scene.features, kept))

    def gallery(self) -> None:
        dialog = GalleryDialog(self._window, self._canvas.look.theme)
        if prompts.run_dialog(dialog) and self.may_drop_work():
            name, lesson = dialog.lessons[dialog.list.currentRow()]
            self._document.open(lesson, name)

    def import_table(self) -> None:
        filters = [f"{tr('Tables')} ({_TABLES})", f"{tr('All files')} (*)"]
        path = prompts.file_to_open(self._window, tr("Import a table"), self._preferences.last_folder, filters)
        if path is not None and (scene := self._imported(path)) is not None and self.may_show_file():
            before = self._session.setup
            self._document.edit(scene, new_data=True, name=path.stem)
            self.mention(self._switch_from(before))
            self._preferences.add_recent(path)

    def paste(self) -> None:
        content = QApplication.clipboard().mimeData()
        if content is not None and content.hasUrls() and content.urls()[0].isLocalFile():
            self.open_file(Path(content.urls()[0].toLocalFile()))
        elif content is None or not content.text().strip():
            raise InputError("The clipboard holds no text. Copy some cells in a spreadsheet first.")
        else:
            self.import_text(content.text())

    def import_text(self, text: str) -> None:
        if (scene := self._imported(text)) is not None and self.may_show_file():
            before = self._session.setup
            self._document.edit(scene, new_data=True)
            self.mention(self._switch_from(before))

    def import_links(self) -> None:
        folder, filters = self._preferences.last_folder, [f"{tr('All files')} (*)"]
        if path := prompts.file_to_open(self._window, tr("Import links"), folder, filters):
            scene, notes = with_links(self._session.scene, path, kept=self._kept_rows())
            guides = [self._session.guide(setup) for setup in scene.setups]
            if not any(guide and "links" in guide.inputs for guide in guides):
                scene = scene.with_setup(Setup("constrained-kmeans"), self._session.active)
            before = self._session.setup
            self._document.edit(scene)
            self.mention([*self._switch_from(before), *notes])

    def import_edges(self) -> None:
        folder, filters = self._preferences.last_folder, [f"{tr('All files')} (*)"]
        if path := prompts.file_to_open(self._window, tr("Import edges"), folder, filters):
            before = self._session.setup
            notes = self._add_edges(path)
            self.mention([*self._switch_from(before), *notes])

    def _add_edges(self, path: Path) -> list[Text]:
        work = partial(with_edges, self._session.scene, path, kept=self._kept_rows())
        if read := self._prepared(path, work):
            scene, notes = read
            guides = [self._session.guide(setup) for setup in scene.setups]
            if scene.target is None and not any(guide and "edges" in guide.inputs for guide in guides):
                scene = scene.with_setup(Setup("gcn"), self._session.active)
            self._document.edit(scene)
        return read[1] if read else []

    def _prepared(self, path: Path, work: Callable[[], tuple[Scene, list[Text]]]) -> tuple[Scene, list[Text]] | None:
        def read(errand: Errand) -> tuple[Scene, list[Text]]:
            scene, notes = errand.compute(0, work)
            errand.compute(0, self._session.prepare, scene)
            return scene, notes

        return waiting.wait_for(self._window, tr("Opening {file}…", file=path.name), read)

    def save(self) -> bool:
        return self._save_to(self._document.path or self._choose_name())

    def save_as(self) -> bool:
        return self._save_to(self._choose_name())

    def save_for_students(self) -> None:
        title = tr("Save a copy without notes and answers")
        if path := prompts.file_to_save(
            self._window, title, self._suggested(f"-students{self._suffix}"), self._suffixes
        ):
            if self._document.path is not None and path.resolve() == self._document.path.resolve():
                raise InputError("{file} is the lesson itself. Choose another name for the copy.", file=path.name)
            if waiting.write_lesson(self._window, self._document.kept_lesson.for_students(), path):
                self._report(path)

    def export_points(self) -> None:
        if path := prompts.file_to_save(self._window, tr("Save the points"), self._suggested("-points.csv")):
            write_points(self._session.scene, path)
            self._report(path)

    def export_results(self) -> None:
        self._once_run(self._write_results)

    @property
    def page_in_place_of_blank(self) -> int | None:
        """A page with nothing to show must not keep the rest of the lesson from being exported."""
        filled = (
            place for place, scene in enumerate(self._document.lesson.scenes) if len(scene) or scene.slide.strip()
        )
        return next(filled, None) if is_blank(self._session.scene) else None

    def export(self, suffix: str | None = None) -> None:
        """With no `suffix`, the format and the pages are chosen as they were last time."""
        if (page := self.page_in_place_of_blank) is not None:
            self._document.go_to(page)
        if self._session.scene.is_only_slide:
            self._export(suffix)
        else:
            self._once_run(lambda: self._export(suffix))

    def resume(self) -> None:
        """Go on with the export that was waiting for a run."""
        due, self._after_run = self._after_run, None
        if due is not None and due[0] is self._session.scene and self._session.is_complete:
            due[1]()

    def _once_run(self, work: Callable[[], None]) -> None:
        self._session.player.pause()
        if self._session.is_complete:
            work()
            return
        if not self._session.is_busy:
            self._session.start(-1)
        self._after_run = self._session.scene, work
        self._window.statusBar().showMessage(tr("The export begins once the run has finished."), _NOTICE_MS)

    def _write_results(self) -> None:
        scene, run = self._session.scene, self._session.run
        path = prompts.file_to_save(
            self._window, tr("Export the results"), self._suggested(f"-{self._session.setup.algorithm}.csv")
        )
        if path is not None and run is not None:
            write_results(scene, run, path)
            self._report(path)

    def _export(self, suffix: str | None) -> None:
        session, look = self._session, self._canvas.look
        film = make_film(
            self._document.lesson,
            session.scene,
            session.shown.playable if session.shown else [],
            lang=language(),
            theme=look.theme.name,
            bounds=self._canvas.bounds if self._canvas.is_zoomed else None,
            why=look.point + 1 if look.why and look.point is not None else None,
            truth=look.truth,
            numbers=look.numbers,
        )
        point = int(session.selection[0]) if len(session.selection) else 0
        dialog = ExportDialog(
            self._window,
            film,
            self._suggested(suffix or self._preferences.export_suffix),
            step=session.player.index,
            point=point,
            lesson=self._document.lesson,
        )
        form, preferences = dialog.form, self._preferences
        form.student.setChecked(preferences.is_on("export/student"))
        if suffix is None and preferences.is_on("export/whole"):
            form.choose_whole_lesson()
        if prompts.run_dialog(dialog) and dialog.saved is not None:
            preferences.remember("export/student", form.student.isChecked())
            if suffix is None:
                preferences.remember("export/format", form.suffix)
                preferences.remember("export/whole", form.is_whole_lesson)
            self._report(dialog.saved, *dialog.remarks)

    def _read(self, path: Path) -> tuple[Origin | None, Lesson, list[Text]] | None:
        def read(errand: Errand) -> tuple[Origin, Lesson, list[Text]]:
            origin, lesson, notes = lesson_io.read(path, errand)
            errand.compute(0, self._session.prepare, lesson.scenes[0])
            return origin, lesson, notes

        if is_scene_file(path):
            return waiting.wait_for(self._window, tr("Opening {file}…", file=path.name), read)
        if (is_graph := is_graph_file(path)) or holds_pictures(path):
            try:
                found = self._prepared(path, lambda: with_few_labels((read_graph if is_graph else read_pictures)(path)))
            except SomeUnreadable as error:
                if not prompts.ask_to_leave_out(self._window, **error.text.values):
                    return None
                found = self._prepared(path, lambda: with_few_labels(read_pictures(path, drop_bad=True)))
            return found and (None, Lesson((found[0],)), found[1])
        return None if (scene := self._imported(path)) is None else (None, Lesson((scene,)), [])

    def _imported(self, source: Path | str) -> Scene | None:
        dialog = ImportDialog(self._window, source)
        if not prompts.run_dialog(dialog):
            return None
        self.remember_rows(dialog.scene, dialog.kept)
        scene = dialog.scene

        def make_ready(errand: Errand) -> Scene:
            errand.compute(0, self._session.prepare, scene)
            return scene

        return waiting.wait_for(self._window, tr("Laying out the points…"), make_ready)

    def _kept_rows(self) -> Mask | None:
        scene = self._session.scene
        kept = next((kept for features, kept in self._dropped_rows if features is scene.features), None)
        if kept is not None and kept.sum() != len(scene):
            raise InputError(
                "Rows were dropped from this table, and points have come or gone since, so the links' numbers could "
                "mean the wrong points. Import the links before you add or erase points."
            )
        return kept

    @property
    def _suffix(self) -> str:
        return ".md" if self._document.path and is_markdown(self._document.path) else ".json"

    @property
    def _suffixes(self) -> list[str]:
        """The form that the lesson has comes first."""
        return sorted(LESSON_SUFFIXES, key=self._suffix.__ne__)

    def _choose_name(self) -> Path | None:
        return prompts.name_to_save(
            self._window, tr("Save as"), self._document.path or self._suggested(self._suffix), self._suffixes
        )

    def _save_to(self, wanted: Path | None) -> bool:
        path = prompts.cleared_for_writing(self._window, wanted, self._choose_name, self._document.origin)
        write = partial(waiting.write_lesson, self._window, came_from=self._document.path)
        if path is None or not self._document.save(path, write):
            return False
        self._preferences.add_recent(path)
        self._report(path)
        return True

    def _suggested(self, ending: str) -> Path:
        """A lesson that has no file yet is named after its title, without the signs that some system forbids."""
        document, algorithm = self._document, self._session.guide(self._session.setup)
        title = as_plain(document.lesson.in_language(document.lesson.title, language())) * (document.path is None)
        title = " ".join(re.sub(r'[\\/:*?"<>|\x00-\x1f]', " ", title).split())[:_LONGEST_NAME].strip(". ")
        name = title or document.name or (algorithm.name if algorithm else "scene")
        return self._preferences.last_folder / f"{name}{ending}"

    def _report(self, path: Path, *remarks: Text) -> None:
        self._preferences.remember("folder", str(path.resolve().parent))
        self.mention([Text("Saved {file}.", file=str(path)), *remarks])
